"""Time and memory on ten times the input."""

from collections.abc import Iterator

from benchmarks import own_work
from benchmarks.measuring import Bench, Row, best_pair, peak_megabytes, timed

_LIMIT = 1.3
# Operands are not kept, so its peak is that of reading opcodes, and tracing it is slow.
_SAME_MEMORY = "decode and read operands"


def tenfold(bench: Bench) -> Iterator[Row]:
    for title, (once, large) in own_work.growth_work(bench.module.read_bytes()).items():
        # The ten results are kept, so that both sides fill as much fresh memory, and give the
        # collector as much to visit. docs/performance.md has the measurement.
        ten_times = timed(lambda once=once: [once() for _ in range(10)])
        ms = best_pair(min(bench.rounds, 4), timed(large), ten_times)
        yield Row(title, "10 x libclc", *ms, "ms", _LIMIT)
        if not title.endswith(_SAME_MEMORY):
            peaks = peak_megabytes(large), 10 * peak_megabytes(once)
            yield Row(f"{title}, memory", "10 x libclc", *peaks, "MB", _LIMIT)


GROUPS = (tenfold,)
