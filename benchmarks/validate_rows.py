"""The validator against spirv-val."""

import tempfile
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path

import spvtables as spv
from benchmarks.measuring import Bench, Row, best_pair, command, spvtables_command, timed

_FOLDER_SIZE = 1000


def _valid_shaders(bench: Bench) -> list[Path]:
    """Both tools stop early on a module that is not valid."""
    return [path for path in bench.shaders if spv.validate(path.read_bytes()).ok]


def large_module(bench: Bench) -> Iterator[Row]:
    data = bench.module.read_bytes()
    clocks = {
        "ours": timed(lambda: spv.validate(data).check()),
        "theirs": timed(command(bench.tools / "spirv-val", bench.module)),
    }
    best = best_pair(min(bench.rounds, 7), *clocks.values())
    yield Row("`validate`, libclc", "`spirv-val`", *best, "ms", 1.0, 0.4)


def shaders(bench: Bench) -> Iterator[Row]:
    paths = _valid_shaders(bench)
    binaries = [path.read_bytes() for path in paths]
    commands = [command(bench.tools / "spirv-val", path) for path in paths]
    clocks = {
        "ours": timed(lambda: [spv.validate(data) for data in binaries]),
        "theirs": timed(lambda: [run() for run in commands]),
    }
    best = best_pair(bench.rounds, *clocks.values())
    ours, theirs = (each / len(paths) for each in best)
    title = f"`validate`, {len(paths)} shaders"
    yield Row(title, "a `spirv-val` process each", ours, theirs, "ms", 0.5, 0.2)


def folder(bench: Bench) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        for number, path in zip(range(_FOLDER_SIZE), cycle(_valid_shaders(bench))):
            Path(name, f"{number}.spv").write_bytes(path.read_bytes())
        loop = 'for file in "$1"/*.spv; do "$0" "$file"; done'
        clocks = {
            "ours": timed(command(*spvtables_command("val", name))),
            "theirs": timed(command("sh", "-c", loop, bench.tools / "spirv-val", name)),
        }
        best = best_pair(min(bench.rounds, 3), *clocks.values())
    title = "`spvtables val` on 1,000 shaders, a pool of processes"
    yield Row(title, "a serial shell loop of `spirv-val`", *best, "ms", 0.5, 0.2)


GROUPS = (large_module, shaders, folder)
