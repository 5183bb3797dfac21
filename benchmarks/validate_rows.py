"""The validator against spirv-val."""

import tempfile
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path

import spvtables as spv
from benchmarks.measuring import Bench, Row, best_of, command, spvtables_command, timed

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
    best = best_of(min(bench.rounds, 7), clocks)
    yield Row("validate", "spirv-val", best["ours"], best["theirs"], must=1.0, aim=0.4)


def shaders(bench: Bench) -> Iterator[Row]:
    paths = _valid_shaders(bench)
    binaries = [path.read_bytes() for path in paths]
    commands = [command(bench.tools / "spirv-val", path) for path in paths]
    clocks = {
        "ours": timed(lambda: [spv.validate(data) for data in binaries]),
        "theirs": timed(lambda: [run() for run in commands]),
    }
    ours, theirs = (each / len(paths) for each in best_of(bench.rounds, clocks).values())
    yield Row("validate, small shaders", "one spirv-val each", ours, theirs, must=0.5, aim=0.2)


def folder(bench: Bench) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        for number, path in zip(range(_FOLDER_SIZE), cycle(_valid_shaders(bench))):
            Path(name, f"{number}.spv").write_bytes(path.read_bytes())
        loop = 'for file in "$1"/*.spv; do "$0" "$file"; done'
        clocks = {
            "ours": timed(command(*spvtables_command("val", name))),
            "theirs": timed(command("sh", "-c", loop, bench.tools / "spirv-val", name)),
        }
        best = best_of(min(bench.rounds, 2), clocks)
    against = "a shell loop of spirv-val"
    yield Row("val, folder of 1,000", against, best["ours"], best["theirs"], must=0.5, aim=0.2)


GROUPS = (large_module, shaders, folder)
