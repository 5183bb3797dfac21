"""Clocks, fresh interpreters and memory."""

import gc
import subprocess
import sys
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass

Work = Callable[[], object]
Clock = Callable[[], float]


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


def fresh(code: str, setup: str = "") -> Clock:
    """Times `code` from inside a new interpreter, so that start-up does not count."""
    script = (
        f"import time\n{setup}\nstart = time.perf_counter()\n{code}\n"
        "print(time.perf_counter() - start)"
    )
    return lambda: 1000 * float(subprocess.check_output([sys.executable, "-I", "-c", script]))


def best_of(rounds: int, clocks: dict[str, Clock]) -> dict[str, float]:
    """Each round runs every clock once, so that a slow spell hits us and the peers alike."""
    times = [{name: clock() for name, clock in clocks.items()} for _ in range(rounds)]
    return {name: min(each[name] for each in times) for name in clocks}


def peak_megabytes(work: Work) -> float:
    gc.collect()
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()
