"""The general path for reading: splits any instruction's words into operands."""

from __future__ import annotations

from spvtables._binary.tables.sets import find_set
from spvtables._binary.words.numbers import describe, word_count
from spvtables._binary.words.strings import read_string, string_end
from spvtables._core.errors import brief
from spvtables._core.slot import Slot, Slots, take
from spvtables._generated.enumerants import ENUMERANTS
from spvtables._generated.instructions import INSTRUCTIONS
from spvtables._generated.masks import MASKS
from spvtables._generated.opcodes import OpExtInstImport, OpSwitch
from spvtables._generated.roles import EXTENDED, SPEC_CONSTANT_OPERATIONS

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from spvtables._binary.operands.context import Context

# (slot, first word, word after the last)
Span = tuple[Slot, int, int]

# The one problem that Khronos's tools overlook, and so the disassembler too.
OVERLOOKED = "it lacks its last id"

_ONE_PLAIN_WORD = {"id", "integer", "float"}


class Misfit(Exception):
    """Why a word does not fit the grammar."""


def set_bits(mask: int) -> list[int]:
    bits = []
    while mask:
        bits.append(mask & -mask)
        mask &= mask - 1
    return bits


def following(slot: Slot, value: int, context: Context) -> Slots:
    """The operands that an enumerant, a mask or a named instruction brings with it."""
    role = slot.role
    if role == "enum":
        if value not in ENUMERANTS[slot.kind]:
            raise Misfit(f"unknown {slot.spelling} {value}")
        return ENUMERANTS[slot.kind][value][1]
    if role == "mask":
        rows, bits = MASKS[slot.kind], set_bits(value)
        if unknown := sum(bit for bit in bits if bit not in rows):
            raise Misfit(f"unknown {slot.spelling} bits {unknown:#x}")
        return tuple([parameter for bit in bits for parameter in rows[bit][1]])
    if role == "operation":
        if value not in SPEC_CONSTANT_OPERATIONS:
            name = INSTRUCTIONS[value][0] if value in INSTRUCTIONS else f"opcode {value}"
            raise Misfit(f"{name} is not allowed in OpSpecConstantOp")
        return INSTRUCTIONS[value][2]
    if not isinstance(context, str):
        raise Misfit("its set is not an earlier OpExtInstImport")
    ext_set = find_set(context)
    if ext_set is None:
        raise _unknown_set(context)
    operands = ext_set.operands(value)
    if operands is None:
        raise Misfit(f"unknown instruction {value} of the set {brief(context)}")
    return operands


def expect(pending: list[Slot], slot: Slot, operands: Slots) -> None:
    """Put what `slot` brings before the slots that are still to come."""
    if slot.role == "extended":
        pending.clear()  # The set's own list stands in for the core grammar's "any ids".
    pending += operands[::-1]


def walk(words: Sequence[int], context: Context) -> tuple[list[Span], str | None]:
    """The operands that are understood, less type and result, and why the rest are not."""
    spans: list[Span] = []
    try:
        is_complete = _split(words, context, spans)
    except Misfit as misfit:
        return spans, str(misfit)
    return spans, None if is_complete else OVERLOOKED


def names_nothing(words: Sequence[int], context: Context) -> bool:
    """What is printed as OpUnknown gives no friendly name, unless it is an extended instruction."""
    try:
        _split(words, context, [])
    except Misfit:
        return words[0] & 0xFFFF not in EXTENDED
    return False


def _split(words: Sequence[int], context: Context, spans: list[Span]) -> bool:
    """Fills `spans`, or raises Misfit. False means that only the overlooked id is missing."""
    opcode, count = words[0] & 0xFFFF, len(words)
    if opcode not in INSTRUCTIONS:
        raise Misfit(f"unknown opcode {opcode}")
    _, lead, slots = INSTRUCTIONS[opcode]
    if lead >= count:
        raise Misfit("it ends before its result id")
    pending = list(slots[::-1])
    at = 1 + lead
    while at < count:
        if not pending:
            raise Misfit(f"it has {count} words, but its operands end after {at}")
        slot = take(pending)
        end = at + 1
        if slot.role in _ONE_PLAIN_WORD:
            pass
        elif slot.role == "string":
            end = string_end(words, at)
            if not end:
                raise Misfit("a string has no end")
        elif slot.role == "number":
            end = _number_end(words, at, context)
        else:
            expect(pending, slot, following(slot, words[at], context))
        spans.append((slot, at, end))
        at = end
    if pending and not pending[-1].quantifier:
        raise Misfit(f"it ends where {pending[-1]} is expected")
    if pending and pending[-1].quantifier == "~":
        return False
    if opcode == OpExtInstImport and not find_set(name := read_string(words[2:])):
        raise _unknown_set(name)
    return True


def _number_end(words: Sequence[int], at: int, context: Context) -> int:
    if not isinstance(context, tuple):
        if words[0] & 0xFFFF == OpSwitch:
            raise Misfit(f"its selector %{words[1]} is not an earlier integer value")
        raise Misfit(f"its type %{words[1]} is not an earlier OpTypeInt or OpTypeFloat")
    end = at + word_count(context)
    if not at < end <= len(words):
        raise Misfit(f"its words do not hold a {describe(context)}")
    return end


def _unknown_set(name: str) -> Misfit:
    return Misfit(f"unknown extended instruction set {brief(name)}")
