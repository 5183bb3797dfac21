"""The language that a module was compiled from, as far as that changes how we speak of it."""

from spvtables._analysis.snapshot import Snapshot
from spvtables._binary.module import Module
from spvtables._binary.tables.known import OP
from spvtables._binary.tables.spellings import name_of
from spvtables._disassembler.disassembler import generator_name

_ROW_LANGUAGES = ("HLSL", "Slang")
# The compilers of those, for a module that is stripped. Spiregg is DXC's back end.
_ROW_COMPILERS = ("spiregg", "Slang")


def indexes_rows(module: Module) -> bool:
    """Whether the source calls `m[i]` a row. SPIR-V and GLSL call it a column."""
    stated = [words[1] for words in Snapshot.of(module).find(OP.Source) if words[1:2] > (0,)]
    if stated:
        return name_of("SourceLanguage", stated[0]) in _ROW_LANGUAGES
    return any(each in generator_name(module.header.generator) for each in _ROW_COMPILERS)


def majorness(row_major: bool, *, by_rows: bool) -> str:
    """The source's word for a matrix that SPIR-V calls `row_major`, or not."""
    return "row" if row_major != by_rows else "column"
