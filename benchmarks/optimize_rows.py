"""The optimiser against `spirv-opt -Os`, and the IR that it works on."""

import subprocess
from collections.abc import Iterator
from pathlib import Path

import spvtables as spv
from benchmarks.measuring import ROOT, Bench, Row, best_pair, command, timed
from spvtables import edit
from spvtables._binary.tables.known import OP
from spvtables._ir.lift import lift
from spvtables._ir.lower import lower
from tests.support.large_programs import PROGRAMS, calls_in_one_block

_GLSLANG = 8
_SIZE = 100
_LINEAR = 1.5


def _shaders(bench: Bench) -> list[Path]:
    """glslang's valid output, with the optimiser's own shaders, which are larger."""
    paths = [*bench.shaders, *sorted((ROOT / "tests/data/optimize/shaders").glob("*.spv"))]
    own = [path for path in paths if spv.read_header(path.read_bytes()).generator >> 16 == _GLSLANG]
    return [path for path in own if spv.validate(path.read_bytes())]


def _optimized(data: bytes) -> bytes:
    edit.optimize(module := spv.decode(data))
    return spv.encode(module)


def _in_functions(data: bytes) -> int:
    opcodes = [each.opcode for each in spv.iter_instructions(data)]
    return len(opcodes) - opcodes.index(spv.Op.Function)


def shaders(bench: Bench) -> Iterator[Row]:
    paths = _shaders(bench)
    binaries = [path.read_bytes() for path in paths]
    commands = [[bench.tools / "spirv-opt", "-Os", path, "-o", "-"] for path in paths]
    ours = sum(_in_functions(_optimized(data)) for data in binaries)
    theirs = sum(_in_functions(subprocess.check_output(each)) for each in commands)
    title = f"`optimize`, {len(paths)} shaders"
    yield Row(
        f"{title}: left in functions", "`spirv-opt -Os`", ours, theirs, "instructions", 1.1, 0.95
    )
    runs = [command(*each) for each in commands]
    clocks = timed(lambda: list(map(_optimized, binaries))), timed(lambda: [run() for run in runs])
    ms = (each / len(paths) for each in best_pair(min(bench.rounds, 7), *clocks))
    yield Row(title, "a `spirv-opt -Os` process each", *ms, "ms", 3.0, 1.0)


def tenfold(bench: Bench) -> Iterator[Row]:
    """The row is that of the shape which grows the most."""
    rows = []
    for make in PROGRAMS:
        small, large = make(_SIZE), make(10 * _SIZE)
        once = timed(lambda large=large: _optimized(large))
        ten_times = timed(lambda small=small: [_optimized(small) for _ in range(10)])
        title = f"`optimize`, the worst of {len(PROGRAMS)} shapes at ten times the size"
        rows.append(Row(title, "10 x the small one", *best_pair(3, once, ten_times), "ms", _LINEAR))
    yield max(rows, key=lambda row: row.ratio)


def _ask_and_change(data: bytes) -> object:
    program = lower(spv.decode(data))
    for function in program.functions[1:]:
        entry, *_, last = function.blocks
        assert function.control.dominators.dominates(entry, last)
        last.body[0].become(OP.IAdd, last.body[0].operands)
    return lift(program)


def ir(bench: Bench) -> Iterator[Row]:
    data = bench.module.read_bytes()
    clocks = timed(lambda: lift(lower(spv.decode(data)))), timed(lambda: spv.validate(data).check())
    yield Row("Lower and lift, libclc", "`validate`", *best_pair(3, *clocks), "ms", 5.0)
    small, large = calls_in_one_block(_SIZE), calls_in_one_block(10 * _SIZE)
    once = timed(lambda: _ask_and_change(large))
    ten_times = timed(lambda: [_ask_and_change(small) for _ in range(10)])
    title = "A dominator query and an edit in each of 1,000 functions"
    yield Row(title, "10 x 100 functions", *best_pair(5, once, ten_times), "ms", _LINEAR)


GROUPS = (shaders, tenfold, ir)
