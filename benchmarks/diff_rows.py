"""Comparing two modules."""

from collections.abc import Iterator

import spvtables as spv
from benchmarks.measuring import Bench, Row, best_pair, command, timed
from tests.support.alike import ALIKE, many_entry_points

_LIMIT = 10
_FEW, _MANY = 500, 5000
# Linear growth gives 10, and quadratic growth 100.
_GROWTH_LIMIT = 20


def _with_one_change(data: bytes) -> bytes:
    module = spv.decode(data)
    additions = module.find(spv.Op.IAdd)
    chosen = additions[len(additions) // 2]
    module.replace(chosen, chosen.replace(operands=(chosen.operands[0], chosen.type)))
    return spv.encode(module)


def _clock(old: bytes):
    new = _with_one_change(old)
    assert len(spv.diff(old, new).added) == 1
    return timed(lambda: str(spv.diff(old, new)))


def large_module(bench: Bench) -> Iterator[Row]:
    peer = timed(command(bench.tools / "spirv-dis", bench.module))
    ms = best_pair(min(bench.rounds, 3), _clock(bench.module.read_bytes()), peer)
    yield Row("`diff` against a copy with one change", "`spirv-dis`", *ms, "ms", _LIMIT)


def identical_parts(bench: Bench) -> Iterator[Row]:
    for name in ("called_functions", "chained_blocks"):
        clocks = (_clock(ALIKE[name](size)) for size in (_MANY, _FEW))
        ms = best_pair(min(bench.rounds, 3), *clocks)
        title = f"`diff`, {_MANY:,} identical {name.partition('_')[2]}"
        yield Row(title, f"{_FEW} of them", *ms, "ms", _GROWTH_LIMIT)


def entry_points(bench: Bench) -> Iterator[Row]:
    clocks = (_clock(many_entry_points(size)) for size in (2000, 200))
    ms = best_pair(min(bench.rounds, 3), *clocks)
    title = "`diff`, 2,000 entry points over 2,000 buffers"
    yield Row(title, "200 over 200", *ms, "ms", _GROWTH_LIMIT)


GROUPS = (large_module, identical_parts, entry_points)
