"""Specialised printers for the common instructions whose layout the first word does not fix.

Like the generated ones, each raises LookupError for what it leaves to the general path.
"""

from __future__ import annotations

from spvtables._binary.sets import find_set
from spvtables._binary.strings import whole_string
from spvtables._disassembler.general_printer import INDENT, RESULT_WIDTH, quoted
from spvtables._generated import opcodes
from spvtables._generated.enumerants import ENUMERANTS

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from spvtables._disassembler.outline import Outline
    from spvtables._generated.printers import Names, Printer, Texts


def shortcuts(outline: Outline) -> dict[int, Printer]:
    """By opcode. `outline.literals` holds the constants that naming has already printed."""
    literals, context = outline.literals, outline.context

    def constant(w: Sequence[int], i: int, n: Names, op: str, c: Texts) -> str:
        return f"{n[w[i + 2]].rjust(RESULT_WIDTH)} = OpConstant {n[w[i + 1]]} {literals[i]}"

    def name(w: Sequence[int], i: int, n: Names, op: str, c: Texts) -> str:
        text = quoted(whole_string(w[i + 2 : i + (w[i] >> 16)]))
        return f"{INDENT}OpName {n[w[i + 1]]} {text}"

    def member_name(w: Sequence[int], i: int, n: Names, op: str, c: Texts) -> str:
        text = quoted(whole_string(w[i + 3 : i + (w[i] >> 16)]))
        return f"{INDENT}OpMemberName {n[w[i + 1]]} {w[i + 2]} {text}"

    def linkage(w: Sequence[int], i: int, n: Names, op: str, c: Texts) -> str:
        last = i + (w[i] >> 16) - 1
        decoration = ENUMERANTS["Decoration"][w[i + 2]][0]
        if decoration != "LinkageAttributes":
            raise KeyError
        text, kind = quoted(whole_string(w[i + 3 : last])), ENUMERANTS["LinkageType"][w[last]][0]
        return f"{INDENT}OpDecorate {n[w[i + 1]]} {decoration} {text} {kind}"

    def extended(w: Sequence[int], i: int, n: Names, op: str, c: Texts) -> str:
        count, imported = w[i] >> 16, context(i)
        ext_set = find_set(imported) if count >= 5 and isinstance(imported, str) else None
        called = ext_set and not ext_set.by_number and ext_set.name_for_ids(w[i + 4], count - 5)
        if not called:
            raise KeyError
        start = f"{n[w[i + 2]].rjust(RESULT_WIDTH)} = OpExtInst {n[w[i + 1]]} {n[w[i + 3]]}"
        return " ".join([start, called, *[f"{n[id]}" for id in w[i + 5 : i + count]]])

    return {
        opcodes.OpConstant: constant,
        opcodes.OpName: name,
        opcodes.OpMemberName: member_name,
        opcodes.OpExtInst: extended,
        opcodes.OpDecorate: linkage,
    }
