"""What a view needs from the words: whether they fit the grammar, and changes that spare the rest."""

from __future__ import annotations

from spvtables._binary import writer
from spvtables._binary.context import Context, anchor_of
from spvtables._binary.instruction import Instruction, detached
from spvtables._binary.sets import find_set
from spvtables._binary.walker import expect, following, walk
from spvtables._core.errors import EncodeError
from spvtables._core.ids import Id
from spvtables._core.slot import Slot, take
from spvtables._generated.instructions import INSTRUCTIONS
from spvtables._generated.opcodes import OpExtInstImport

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

_ANY_WORD_FITS = ("id", "integer", "float")
_BRINGS_OPERANDS = ("enum", "mask")


class Kept:
    """Stands for the instruction's own operand at `index`, whose words are to stay as they are."""

    __slots__ = ("index",)

    def __init__(self, index: int) -> None:
        self.index = index


def head_of(instruction: Instruction) -> int:
    """The first word, which holds the opcode and the length."""
    form = instruction._form
    return form.count << 16 | form.number


def length_decides(opcode: int) -> bool:
    """Whether instructions of this opcode and of one length all fit the grammar, or all do not."""
    slots = INSTRUCTIONS[opcode][2] if opcode in INSTRUCTIONS else ()
    return all(slot.role in _ANY_WORD_FITS for slot in slots)


def fitting_operands(instruction: Instruction) -> tuple[Any, ...] | None:
    """`operands`, or None if the instruction has a `problem`."""
    form = instruction._form
    if form.number != OpExtInstImport:  # Its words may read well, and name an unknown set.
        try:
            return (form.reader or form.find_reader())(form.words, instruction._at, form.members)
        except KeyError:
            pass
    return instruction.operands if instruction.problem is None else None


def called_table(instruction: Instruction) -> str | None:
    """The key of the table that an extended instruction's number belongs to, if it is known."""
    context = instruction._context
    ext_set = find_set(context) if isinstance(context, str) else None
    return ext_set.table if ext_set and ext_set.module else None


def parameters_end(slot: Slot, operands: Sequence[Any], at: int) -> int:
    """The index after the enumerant or mask at `operands[at]` and all that it brings."""
    pending = [slot]
    while pending and at < len(operands):
        slot = take(pending)
        if slot.role in _BRINGS_OPERANDS:
            expect(pending, slot, following(slot, int(operands[at]), None))
        at += 1
    return at


def rewritten(
    instruction: Instruction, lead: dict[int, object], operands: Sequence[object] | None
) -> Instruction:
    """A copy with other words before the operands (`lead`, by index) or with other operands.

    Decoding loses some things, such as what pads a string, so `Kept` operands are copied as words.
    A constant, a switch or an extended instruction keeps the type or set that it is read by.
    """
    name, context = instruction.name, instruction._context
    old_words = instruction.words
    words = list(old_words)
    for at, value in lead.items():
        what = "result_id" if at == instruction._form.lead else "result_type"
        words[at] = writer.id_word(value, name, what)
    if operands is None:
        return detached(tuple(words), context)

    old_values, old_spans = instruction.operands, walk(old_words, context)[0]
    values = [
        _stand_in(old_values[each.index]) if type(each) is Kept else each for each in operands
    ]
    _, lead_length, slots = INSTRUCTIONS[instruction._number]
    words = [instruction._number, *words[1 : 1 + lead_length]]

    def resolve(opcode: int, anchor: int) -> Context:
        return context

    writer.write(name, slots, words, values, resolve)
    spans = walk(words, context)[0]
    has_new_number = False
    for each, (slot, start, end) in zip(operands, spans, strict=True):
        if type(each) is Kept:
            old_slot, old_start, old_end = old_spans[each.index]
            if (old_slot.role, old_end - old_start) == (slot.role, end - start):
                words[start:end] = old_words[old_start:old_end]
        elif slot.role == "number":
            has_new_number = True
    if has_new_number and anchor_of(words) != anchor_of(old_words):
        raise EncodeError(
            f"{name}: a new number depends on the definition of %{anchor_of(words)}, "
            "which is never guessed; use module.make()"
        )
    return detached(tuple(words), context)


def _stand_in(value: object) -> object:
    """The writer refuses the id 0, which a decoded instruction may hold."""
    return Id(1) if type(value) is Id and not value else value
