"""Clocks, fresh interpreters and memory."""

import gc
import os
import subprocess
import sys
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import spvtables

ROOT = Path(__file__).parent.parent
SOURCE = Path(spvtables.__file__).parent.parent
# The name of the clock that a row is measured against.
PEER = "theirs"

Work = Callable[[], object]
Clock = Callable[[], float]


@dataclass(frozen=True)
class Bench:
    """What every group of rows is given."""

    module: Path  # The large input.
    shaders: list[Path]  # Ordinary shaders, of about 2 KB.
    tools: Path  # The folder of spirv-dis, spirv-as and spirv-val.
    rounds: int


@dataclass(frozen=True)
class Row:
    """`ours` and `theirs` are in `unit`. A row without `must` is only for information."""

    work: str
    against: str
    ours: float
    theirs: float
    unit: str = "ms"
    must: float | None = None
    aim: float | None = None

    @property
    def ratio(self) -> float:
        return self.ours / self.theirs

    @property
    def is_missed(self) -> bool:
        return self.must is not None and self.ratio > self.must


def timed(work: Work) -> Clock:
    def clock() -> float:
        gc.collect()
        start = time.perf_counter()
        result = work()
        elapsed = time.perf_counter() - start
        del result
        return 1000 * elapsed

    return clock


def command(*arguments: object) -> Work:
    words = list(map(str, arguments))
    quiet = subprocess.DEVNULL
    return lambda: subprocess.run(words, stdout=quiet, stderr=quiet, check=True)


def spvtables_command(*arguments: object) -> list[object]:
    """The words that start `spvtables`: its installed script, or else what that would run."""
    if SOURCE.is_relative_to(sys.prefix) and not os.environ.get("PYTHONPATH"):
        return [Path(sys.executable).with_name("spvtables"), *arguments]
    script = f"import sys; sys.path.insert(0, {str(SOURCE)!r}); from spvtables._cli.main import main; sys.exit(main())"
    return [sys.executable, "-I", "-c", script, *arguments]


def fresh(code: str, setup: str = "") -> Clock:
    """Times `code` from inside a new interpreter, so that start-up does not count."""
    script = (
        f"import sys, time\nsys.path.insert(0, {str(SOURCE)!r})\n"
        f"{setup}\nstart = time.perf_counter()\n{code}\n"
        "print(time.perf_counter() - start)"
    )
    return lambda: 1000 * float(subprocess.check_output([sys.executable, "-I", "-c", script]))


def measure(name: str, clock: Clock) -> float:
    """`worker.py` replaces this, to take turns with another process."""
    return clock()


def best_of(rounds: int, clocks: dict[str, Clock]) -> dict[str, float]:
    """Each round runs every clock once, so that a slow spell hits us and the peers alike."""
    times = [{name: measure(name, clock) for name, clock in clocks.items()} for _ in range(rounds)]
    return {name: min(each[name] for each in times) for name in clocks}


def best_pair(rounds: int, ours: Clock, theirs: Clock) -> tuple[float, float]:
    """The best of each. The number of rounds never depends on what they show."""
    best = best_of(rounds, {"ours": ours, PEER: theirs})
    return best["ours"], best[PEER]


def peak_megabytes(work: Work) -> float:
    gc.collect()
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()
