"""Linking, and fingerprints."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import spvtables as spv
from benchmarks.measuring import Bench, Row, best_pair, command, timed
from tests.support.alike import called_functions
from tests.support.linking import exported, imported, library, shader

_FEW, _MANY = 200, 2000
# Linear growth gives 10, and quadratic growth 100.
_GROWTH_LIMIT = 20


def large_library(bench: Bench) -> Iterator[Row]:
    call = imported("_Z3tanf") + "%y = OpFunctionCall %float %_Z3tanf %float_1"
    inputs = spv.encode(shader(f"OpCapability Kernel\n{call}", "spv1.0")), bench.module.read_bytes()
    with tempfile.TemporaryDirectory() as folder:
        (kernel := Path(folder, "kernel.spv")).write_bytes(inputs[0])
        words = "--allow-partial-linkage", kernel, bench.module, "-o", "-"
        peer = timed(command(bench.tools / "spirv-link", *words))
        ms = best_pair(min(bench.rounds, 3), timed(lambda: spv.link(inputs)), peer)
    yield Row("`link`, a kernel against libclc", "`spirv-link`", *ms)


def _many_imports(count: int) -> list[bytes]:
    names = [f"f{number}" for number in range(count)]
    calls = "".join(f"%{name}Y = OpFunctionCall %float %{name} %float_1\n" for name in names)
    modules = shader("".join(map(imported, names)) + calls), library("".join(map(exported, names)))
    return list(map(spv.encode, modules))


def growth(bench: Bench) -> Iterator[Row]:
    for title, work, make in (
        (f"`link`, {_MANY:,} imports", spv.link, _many_imports),
        (f"`fingerprint`, {_MANY:,} identical functions", spv.fingerprint, called_functions),
    ):
        clocks = (timed(partial(work, make(count))) for count in (_MANY, _FEW))
        ms = best_pair(min(bench.rounds, 3), *clocks)
        yield Row(title, f"{_FEW} of them", *ms, "ms", _GROWTH_LIMIT)


GROUPS = (large_library, growth)
