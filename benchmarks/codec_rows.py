"""Decoding, editing and encoding. No native tool does just that, so `spirv-dis` is the yardstick."""

from collections.abc import Iterator
from functools import partial

from benchmarks import own_work, workloads
from benchmarks.measuring import Bench, Row, best_of, command, timed

_FLOOR = "The floor: step over the instructions"
_LIMITS = {
    own_work.OPCODES: (0.75, 0.25),
    own_work.OPERANDS: (1.25, 0.6),
    own_work.INSERTIONS: (4.0, None),
    own_work.DECODED_MEMORY: (16, 4),
    own_work.STREAMED_MEMORY: (2, 0.1),
}


def time(bench: Bench) -> Iterator[Row]:
    data = bench.module.read_bytes()
    ours = {**own_work.codec_clocks(data), _FLOOR: timed(partial(workloads.step_over, data))}
    peer = timed(command(bench.tools / "spirv-dis", bench.module))
    ms = best_of(bench.rounds, {**ours, "theirs": peer})
    for title in ours:
        yield Row(title, "`spirv-dis`", ms[title], ms["theirs"], "ms", *_LIMITS.get(title, ()))


def memory(bench: Bench) -> Iterator[Row]:
    data = bench.module.read_bytes()
    for title, gauge in own_work.memory_gauges(data).items():
        yield Row(title, "the file's size", gauge(), len(data) / 1e6, "MB", *_LIMITS[title])


GROUPS = (time, memory)
