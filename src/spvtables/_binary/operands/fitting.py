"""What a view needs from the words: whether they fit the grammar, and changes that spare the rest."""

from __future__ import annotations

from spvtables._binary.instruction import Instruction, detached
from spvtables._binary.operands import writer
from spvtables._binary.operands.context import Context, anchor_of
from spvtables._binary.operands.walker import expect, following, walk
from spvtables._binary.tables.sets import find_set
from spvtables._core.errors import EncodeError
from spvtables._core.ids import Id
from spvtables._core.limits import MAX_INSTRUCTION_WORDS
from spvtables._core.slot import Slot, take
from spvtables._generated.instructions import INSTRUCTIONS
from spvtables._generated.opcodes import OpExtInstImport

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

_ANY_WORD_FITS = ("id", "integer", "float")
_BRINGS_OPERANDS = ("enum", "mask")
_FIRST_ENUMERANTS: dict[int, int] = {}


class Kept:
    """Stands for the instruction's own operand at `index`, whose words are to stay as they are."""

    __slots__ = ("index",)

    def __init__(self, index: int) -> None:
        self.index = index


def layout_key(instruction: Instruction) -> int:
    """The first word, and above it the first enumerant or mask, which may bring operands."""
    form = instruction._form
    try:
        place = _FIRST_ENUMERANTS[form.number]
    except KeyError:
        place = _FIRST_ENUMERANTS[form.number] = _first_enumerant(form.number)
    if place < form.count:
        return form.words[instruction._at + place] << 32 | form.count << 16 | form.number
    return form.count << 16 | form.number


def key_decides(instruction: Instruction) -> bool:
    """Of an instruction that fits the grammar: whether all with its `layout_key` do."""
    place = _first_enumerant(instruction._number)
    spans = walk(instruction.words, instruction._context)[0]
    return all(slot.role in _ANY_WORD_FITS or start == place for slot, start, _ in spans)


def _first_enumerant(opcode: int) -> int:
    """Its place, if that is fixed; otherwise one beyond every instruction."""
    _, lead, slots = INSTRUCTIONS.get(opcode, ("", 0, ()))
    for place, slot in enumerate(slots, 1 + lead):
        if slot.role in _BRINGS_OPERANDS:
            return place
        if slot.role not in _ANY_WORD_FITS or slot.quantifier == "*" or slot.partner:
            break
    return MAX_INSTRUCTION_WORDS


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
