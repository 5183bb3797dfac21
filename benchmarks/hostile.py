"""How time and memory grow on hostile input, under a 1 GiB cap."""

import resource
import subprocess
import sys
import time

from tests.support import CLEAN
from tests.support.exercise import exercise_binary, exercise_listing, exercise_text
from tests.support.large_inputs import BINARIES, TEXTS
from tests.support.large_valid_inputs import VALIDATED, validate

MEMORY_CAP = 1 << 30
# Three times what linear growth gives; quadratic growth gives 100.
MOST_GROWTH = 30
INPUTS = {**BINARIES, **TEXTS, **VALIDATED}


def measure(name: str, size: int) -> None:
    """In a process of its own: the seconds, and the megabytes above those of a warmed-up start."""
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
    exercise_binary(CLEAN)
    exercise_text("OpNoop")
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    given = INPUTS[name][0](size)
    start = time.process_time()
    if name in BINARIES:
        exercise_binary(given)
    elif name in VALIDATED:
        validate(given)
    else:
        exercise_text(given)
        exercise_listing(given.encode())
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(time.process_time() - start, (peak - before) / 1024)


def main() -> int:
    print("| Input | Size | Seconds at a tenth, and in full | Growth | MiB likewise |")
    print("|---|---:|---|---:|---|")
    worst = 0.0
    for name, (_, size) in INPUTS.items():
        commands = ([sys.executable, "-m", __spec__.name, name, str(n)] for n in (size // 10, size))
        small, large = ([*map(float, subprocess.check_output(each).split())] for each in commands)
        worst = max(worst, growth := large[0] / small[0])
        cells = f"{small[0]:.2f}, {large[0]:.2f} | {growth:.1f} | {small[1]:.0f}, {large[1]:.0f}"
        print(f"| {name.replace('_', ' ')} | {size:,} | {cells} |", flush=True)
    return int(worst > MOST_GROWTH)


sys.exit(measure(sys.argv[1], int(sys.argv[2])) if sys.argv[1:] else main())
