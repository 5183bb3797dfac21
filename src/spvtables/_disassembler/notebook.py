"""How a module shows in a notebook."""

from spvtables._binary.module import Module
from spvtables._core.limits import MAX_NOTEBOOK_ROWS
from spvtables._core.notebook import listing_html
from spvtables._disassembler.ink import INDENT, RESULT_WIDTH


def module_html(module: Module) -> str:
    lines = [_aligned(module.format(each)) for each in module[:MAX_NOTEBOOK_ROWS]]
    return listing_html(repr(module), lines, len(module))


def _aligned(line: str) -> str:
    if not line.startswith("%"):
        return INDENT + line
    result, equals, rest = line.partition(" = ")
    return result.rjust(RESULT_WIDTH) + equals + rest
