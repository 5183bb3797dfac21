"""Our side of the rows about the codec, text and start-up, by the row's title."""

import itertools
import math
import shutil
import tempfile
from functools import partial
from pathlib import Path

import spvtables as spv
from benchmarks import workloads
from benchmarks.measuring import (
    ROOT,
    Clock,
    Work,
    command,
    fresh,
    peak_megabytes,
    spvtables_command,
    timed,
)

SMALL_SHADER = ROOT / "examples" / "shaders" / "tint.spv"
FOLDER_SIZE = 1000
_FEWEST_SHADERS = 50

DISASSEMBLE = "`disassemble`, libclc"
# Each with the options that it adds, which are flags of `spirv-dis` too.
STYLES = {
    DISASSEMBLE: (),
    "The same with colour": ("color",),
    "The same with comments and offsets": ("comment", "offsets"),
    "The same with nested indent and reordered blocks": ("nested_indent", "reorder_blocks"),
}
ASSEMBLE = "`assemble`, libclc"
OPCODES = "Decode, read each opcode and result id, encode"
OPERANDS = "Decode and read every typed operand"
INSERTIONS = "10,000 insertions, each after a look-up"
EDITED = "Decode, remove an instruction, encode"
DECODED_MEMORY = "Peak memory of a decoded module"
STREAMED_MEMORY = "Peak memory of streaming"
SHADERS = "`disassemble`, ordinary shaders"
FOLDER = f"`spvtables dis` on {FOLDER_SIZE:,} shaders, a pool of processes"
PACKAGE = "`import spvtables`"
SMALL_ENUM = "`from spvtables import StorageClass`"
LARGE_ENUM = "`from spvtables import Op`"
FIRST_TEXT = "Import and first disassembly of a small shader"
PROCESS = "`spvtables dis` on one small shader, whole process"


def text_clocks(data: bytes) -> dict[str, Clock]:
    clocks = {
        title: timed(partial(spv.disassemble, data, **dict.fromkeys(options, True)))
        for title, options in STYLES.items()
    }
    return {**clocks, ASSEMBLE: timed(partial(spv.assemble, spv.disassemble(data)))}


def codec_clocks(data: bytes) -> dict[str, Clock]:
    return {
        OPCODES: timed(partial(workloads.read_opcodes, data)),
        OPERANDS: timed(partial(workloads.read_operands, data)),
        INSERTIONS: partial(workloads.time_insertions, data),
        EDITED: timed(partial(workloads.edit_and_encode, data)),
    }


def memory_gauges(data: bytes) -> dict[str, Clock]:
    workloads.stream(data)  # What it loads on first use does not count.
    return {
        # A module makes its instructions on first use, so `decode` alone would show next to nothing.
        DECODED_MEMORY: partial(peak_megabytes, lambda: spv.decode(data)[0]),
        STREAMED_MEMORY: partial(peak_megabytes, partial(workloads.stream, data)),
    }


def shaders_clock(paths: list[Path]) -> Clock:
    """The time for one shader. A few are repeated, since one alone would only measure cold caches."""
    binaries = [path.read_bytes() for path in paths] * math.ceil(_FEWEST_SHADERS / len(paths))
    clock = timed(lambda: [spv.disassemble(data) for data in binaries])
    return lambda: clock() / len(binaries)


def fill_folder(scratch: Path, paths: list[Path]) -> Path:
    inputs = scratch / "in"
    inputs.mkdir()
    for number, path in zip(range(FOLDER_SIZE), itertools.cycle(paths)):
        shutil.copy(path, inputs / f"{number}.spv")
    return inputs


def into_new_folder(scratch: Path, *arguments: object) -> Work:
    """A command whose last argument is a folder that it has not seen."""
    return lambda: command(*arguments, tempfile.mkdtemp(dir=scratch))()


def folder_clock(inputs: Path) -> Clock:
    return timed(into_new_folder(inputs.parent, *spvtables_command("dis", inputs, "--out-dir")))


def import_clocks() -> dict[str, Clock]:
    clocks = {title: fresh(title.strip("`")) for title in (PACKAGE, SMALL_ENUM, LARGE_ENUM)}
    read = f"data = open({str(SMALL_SHADER)!r}, 'rb').read()"
    return {**clocks, FIRST_TEXT: fresh("import spvtables; spvtables.disassemble(data)", read)}


def process_clock() -> Clock:
    return timed(command(*spvtables_command("dis", SMALL_SHADER)))


def growth_work(small: bytes) -> dict[str, tuple[Work, Work]]:
    """The work on libclc, and on a module of ten times its size."""
    binaries = small, workloads.repeated(small, 10)
    texts = tuple(map(spv.disassemble, binaries))
    return {
        f"Tenfold module: {title}": (partial(work, once), partial(work, tenfold))
        for title, work, (once, tenfold) in (
            ("`disassemble`", spv.disassemble, binaries),
            ("`assemble`", spv.assemble, texts),
            ("`decode`", spv.decode, binaries),
            ("decode and read operands", workloads.read_operands, binaries),
            ("decode, read opcodes and ids, encode", workloads.read_opcodes, binaries),
        )
    }
