"""The general path for printing: one instruction as a line of assembly."""

from __future__ import annotations

from spvtables._binary.numbers import FLOAT32
from spvtables._binary.sets import find_set
from spvtables._binary.strings import read_string
from spvtables._binary.walker import OVERLOOKED, Span, set_bits, walk
from spvtables._disassembler.number_text import immediates, number_text
from spvtables._generated.enumerants import ENUMERANTS
from spvtables._generated.instructions import INSTRUCTIONS
from spvtables._generated.masks import MASKS

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from spvtables._binary.context import Context

# The column at which opcodes start, and the room that this leaves before " = ".
INDENT = " " * 15
RESULT_WIDTH = len(INDENT) - len(" = ")

RESET = "\x1b[0m"
GREY = "\x1b[1;30m"
_RED, _GREEN, _YELLOW, _BLUE = (f"\x1b[{code}m" for code in (31, 32, 33, 34))


def operand_texts(
    words: Sequence[int], spans: list[Span], context: Context, names: dict[int, str]
) -> list[str]:
    """`names` holds ids' names with their "%"; an id without one is printed as its number."""
    texts = []
    for slot, start, end in spans:
        role, word = slot.role, words[start]
        if role == "id":
            text = names.get(word) or f"%{word}"
        elif role == "integer":
            text = str(word)
        elif role == "enum":
            text = ENUMERANTS[slot.kind][word][0]
        elif role == "string":
            text = quoted(read_string(words[start:end]))
        elif role == "mask":
            rows = MASKS[slot.kind]
            text = "|".join([rows[bit][0] for bit in set_bits(word) or [0] if bit in rows])
        elif role == "operation":
            text = INSTRUCTIONS[word][0][2:]
        elif role == "extended":
            ext_set = find_set(str(context))
            named = ext_set and not ext_set.by_number and ext_set.rows.get(word)
            text = named[0] if named else str(word)
        else:
            number_type = context if role == "number" and isinstance(context, tuple) else FLOAT32
            text = number_text(words[start:end], number_type) or immediates(words[start:end])
        texts.append(text)
    return texts


def quoted(string: str) -> str:
    escaped = string.replace("\\", "\\\\").replace('"', '\\"')
    return f'"{escaped}"'


def painted(spans: list[Span], texts: list[str]) -> list[str]:
    """The operands in the reference's colours, redundant resets included."""
    return [_paint(slot.role, text) for (slot, _, _), text in zip(spans, texts, strict=True)]


def _paint(role: str, text: str) -> str:
    if role == "id":
        return f"{_YELLOW}{text}{RESET}"
    if role == "string":
        return f'"{_GREEN}{text[1:-1]}{RESET}"{RESET}'
    if role in ("enum", "mask"):
        return f"{text}{RESET}"
    return f"{_RED}{text}{RESET}{'' if role in ('extended', 'operation') else RESET}"


def join_line(
    words: Sequence[int],
    texts: list[str],
    names: dict[int, str],
    *,
    indent: bool = False,
    color: bool = False,
) -> str:
    """Put the result, the opcode and the result type before the operands."""
    opname, lead, _ = INSTRUCTIONS[words[0] & 0xFFFF]
    if not lead:
        return " ".join([INDENT + opname if indent else opname, *texts])
    result = (names.get(words[lead]) or f"%{words[lead]}").rjust(RESULT_WIDTH * indent)
    parts = [f"{_BLUE}{result}{RESET}" if color else result, "=", opname]
    if lead == 2:
        result_type = names.get(words[1]) or f"%{words[1]}"
        parts.append(_paint("id", result_type) if color else result_type)
    return " ".join(parts + texts)


def raw_line(words: Sequence[int]) -> str:
    return " ".join([f"OpUnknown({words[0] & 0xFFFF}, {len(words)})", *map(str, words[1:])])


def format_any(words: Sequence[int], context: Context, names: dict[int, str]) -> str:
    """A line for any instruction, with no indent."""
    spans, problem = walk(words, context)
    if problem not in (None, OVERLOOKED):
        return raw_line(words)
    return join_line(words, operand_texts(words, spans, context, names), names)
