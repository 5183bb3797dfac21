"""The general path for printing: one instruction as a line of assembly."""

from __future__ import annotations

from spvtables._binary.operands.walker import OVERLOOKED, Span, set_bits, walk
from spvtables._binary.tables.sets import find_set
from spvtables._binary.words.numbers import FLOAT32
from spvtables._binary.words.strings import read_string
from spvtables._core.slot import TYPE_AND_RESULT
from spvtables._disassembler.ink import escaped, pen_for
from spvtables._disassembler.number_text import immediates, number_text
from spvtables._generated.enumerants import ENUMERANTS
from spvtables._generated.instructions import INSTRUCTIONS
from spvtables._generated.masks import MASKS

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Protocol

    from spvtables._binary.operands.context import Context
    from spvtables._disassembler.ink import Pen

    class Names(Protocol):
        """The names of ids, without their "%". An id that has none is printed as its number."""

        def get(self, id: int, /) -> str | None: ...


_BARE = pen_for(color=False, indent=False, nested=False)


def operand_texts(
    words: Sequence[int], spans: list[Span], context: Context, names: Names, pen: Pen = _BARE
) -> list[str]:
    texts = []
    for slot, start, end in spans:
        role, word = slot.role, words[start]
        if role == "id":
            text = f"%{names.get(word) or word}"
        elif role == "enum":
            text = ENUMERANTS[slot.kind][word][0]
        elif role == "integer":
            text = str(word)
        elif role == "string":
            text = escaped(read_string(words[start:end]))
        elif role == "mask":
            rows = MASKS[slot.kind]
            text = "|".join([rows[bit][0] for bit in set_bits(word) or [0] if bit in rows])
        elif role == "operation":
            text = INSTRUCTIONS[word][0].removeprefix("Op")
        elif role == "extended":
            ext_set = find_set(str(context))
            named = ext_set and not ext_set.by_number and ext_set.rows.get(word)
            text = named[0] if named else str(word)
        else:
            number_type = context if role == "number" and isinstance(context, tuple) else FLOAT32
            text = number_text(words[start:end], number_type) or immediates(words[start:end])
        before, after = pen.brushes[role]
        texts.append(f"{before}{text}{after}")
    return texts


def join_line(words: Sequence[int], texts: list[str], names: Names, pen: Pen) -> str:
    """Put the result, the opcode and the result type before the operands."""
    opname, lead, _ = INSTRUCTIONS[words[0] & 0xFFFF]
    opening = pen.opcode(opname, bool(lead))
    if lead:
        result = f"%{names.get(words[lead]) or words[lead]}".rjust(pen.width)
        opening = f"{pen.brushes['result'][0]}{result}{opening}"
    if lead == TYPE_AND_RESULT:
        before, after = pen.brushes["id"]
        opening = f"{opening} {before}%{names.get(words[1]) or words[1]}{after}"
    return " ".join([opening, *texts])


def raw_line(words: Sequence[int]) -> str:
    return " ".join([f"OpUnknown({words[0] & 0xFFFF}, {len(words)})", *map(str, words[1:])])


def format_any(words: Sequence[int], context: Context, names: Names) -> str:
    """A line for any instruction, with no colour and no indent."""
    spans, problem = walk(words, context)
    if problem not in (None, OVERLOOKED):
        return raw_line(words)
    return join_line(words, operand_texts(words, spans, context, names), names, _BARE)
