"""Decoding, disassembling and assembling."""

import itertools
import shutil
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import spvtables as spv
from benchmarks import workloads
from benchmarks.measuring import (
    Bench,
    Row,
    best_of,
    command,
    peak_megabytes,
    spvtables_command,
    timed,
)

FOLDER_SIZE = 1000


def large_module(bench: Bench) -> Iterator[Row]:
    path, tools, rounds = bench.module, bench.tools, bench.rounds
    data = path.read_bytes()
    text = spv.disassemble(data)
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch, "module.spvasm")
        source.write_bytes(text.encode("utf-8", "surrogateescape"))
        ms = best_of(
            rounds,
            {
                "spirv-dis": timed(command(tools / "spirv-dis", path)),
                "dis": timed(partial(spv.disassemble, data)),
                "opcodes": timed(partial(workloads.read_opcodes, data)),
                "operands": timed(partial(workloads.read_operands, data)),
                "spirv-as": timed(command(tools / "spirv-as", source, "-o", "-")),
                "as": timed(partial(spv.assemble, text)),
                "edited": timed(partial(workloads.edit_and_encode, data)),
                "insertions": partial(workloads.time_insertions, data),
                "floor": timed(partial(workloads.step_over, data)),
            },
        )
    for work, key, peer, must, aim in (
        ("`disassemble`, libclc", "dis", "spirv-dis", 1.0, 0.5),
        ("`assemble`, libclc", "as", "spirv-as", 1.5, 0.9),
        ("Decode, read each opcode and result id, encode", "opcodes", "spirv-dis", 0.75, 0.25),
        ("Decode and read every typed operand", "operands", "spirv-dis", 1.25, 0.6),
        ("10,000 insertions, each after a look-up", "insertions", "spirv-dis", 4.0, None),
        ("Decode, remove an instruction, encode", "edited", "spirv-dis", None, None),
        ("The floor: step over the instructions", "floor", "spirv-dis", None, None),
    ):
        yield Row(work, f"`{peer}`", ms[key], ms[peer], "ms", must, aim)

    size = len(data) / 1e6
    # A module makes its instructions on first use, so `decode` alone would show next to nothing.
    decoded = peak_megabytes(lambda: spv.decode(data)[0])
    streamed = peak_megabytes(partial(workloads.stream, data))
    yield Row("Peak memory of a decoded module", "the file's size", decoded, size, "MB", 16, 4)
    yield Row("Peak memory of streaming", "the file's size", streamed, size, "MB", 2, 0.1)


def shaders(bench: Bench) -> Iterator[Row]:
    paths, tools, rounds = bench.shaders, bench.tools, bench.rounds
    binaries = [path.read_bytes() for path in paths]
    processes = [command(tools / "spirv-dis", path) for path in paths]
    ms = best_of(
        rounds,
        {
            "theirs": timed(lambda: [run() for run in processes]),
            "ours": timed(lambda: [spv.disassemble(data) for data in binaries]),
        },
    )
    work = f"`disassemble`, {len(paths)} shaders of {sum(map(len, binaries)) / len(paths) / 1000:.1f} KB"
    each = (ms["ours"] / len(paths), ms["theirs"] / len(paths))
    yield Row(work, "a `spirv-dis` process each", *each, "ms", 0.2, 0.05)

    with tempfile.TemporaryDirectory() as scratch:
        inputs = Path(scratch, "in")
        inputs.mkdir()
        for number, path in zip(range(FOLDER_SIZE), itertools.cycle(paths)):
            shutil.copy(path, inputs / f"{number}.spv")
        loop = 'for each in "$2"/*.spv; do "$1" "$each" -o "$3/${each##*/}asm"; done'

        def into_new_folder(*arguments: object) -> object:
            return command(*arguments, tempfile.mkdtemp(dir=scratch))()

        ours = spvtables_command("dis", inputs, "--out-dir")
        ms = best_of(
            min(rounds, 3),
            {
                "theirs": timed(
                    partial(into_new_folder, "sh", "-c", loop, "sh", tools / "spirv-dis", inputs)
                ),
                "ours": timed(partial(into_new_folder, *ours)),
            },
        )
    work = f"`spvtables dis` on {FOLDER_SIZE:,} shaders, whole process"
    yield Row(work, "a shell loop of `spirv-dis`", ms["ours"], ms["theirs"], "ms", 0.4, 0.15)


GROUPS = (large_module, shaders)
