"""Disassembling and assembling."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks import own_work
from benchmarks.measuring import Bench, Row, best_of, best_pair, command, timed

_SHELL_LOOP = 'for each in "$2"/*.spv; do "$1" "$each" -o "$3/${each##*/}asm"; done'


def large_module(bench: Bench) -> Iterator[Row]:
    ours = own_work.text_clocks(bench.module.read_bytes())
    for title, options in own_work.STYLES.items():
        flags = [f"--{option.replace('_', '-')}" for option in options]
        peer = timed(command(bench.tools / "spirv-dis", *flags, bench.module))
        rounds = min(bench.rounds, 5) if flags else bench.rounds
        against = "`spirv-dis` with those flags" if flags else "`spirv-dis`"
        must, aim = (1.0, 0.5) if flags else (0.55, 0.35)
        ms = best_pair(rounds, ours[title], peer)
        yield Row(title, against, *ms, "ms", must, aim)

    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch, "module.spvasm")
        command(bench.tools / "spirv-dis", bench.module, "-o", source)()
        peer = timed(command(bench.tools / "spirv-as", source, "-o", "-"))
        ms = best_pair(bench.rounds, ours[own_work.ASSEMBLE], peer)
    yield Row(own_work.ASSEMBLE, "`spirv-as`", *ms, "ms", 0.85, 0.6)


def shaders(bench: Bench) -> Iterator[Row]:
    paths = bench.shaders
    processes = [command(bench.tools / "spirv-dis", path) for path in paths]
    peer = timed(lambda: [run() for run in processes])
    ours = own_work.shaders_clock(paths)
    each = best_pair(bench.rounds, ours, lambda: peer() / len(paths))
    kilobytes = sum(path.stat().st_size for path in paths) / len(paths) / 1000
    title = f"`disassemble`, {len(paths)} shaders of {kilobytes:.1f} KB"
    yield Row(title, "a `spirv-dis` process each", *each, "ms", 0.09, 0.05)


def folder(bench: Bench) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        inputs = own_work.fill_folder(Path(scratch), bench.shaders)
        loop = "sh", "-c", _SHELL_LOOP, "sh", bench.tools / "spirv-dis", inputs
        peer = timed(own_work.into_new_folder(Path(scratch), *loop))
        ms = best_of(min(bench.rounds, 3), {"ours": own_work.folder_clock(inputs), "theirs": peer})
    against = "a serial shell loop of `spirv-dis`"
    yield Row(own_work.FOLDER, against, ms["ours"], ms["theirs"], "ms", 0.4, 0.15)


GROUPS = (large_module, shaders, folder)
