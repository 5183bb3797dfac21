"""The general path for writing: checks typed operands and turns them into words."""

from __future__ import annotations

from spvtables._binary.operands.context import Context, anchor_of
from spvtables._binary.operands.typed_operands import table_for, table_of
from spvtables._binary.operands.walker import Misfit, expect, following
from spvtables._binary.tables.sets import SETS_BY_MODULE
from spvtables._binary.words.framing import MAGIC_WORDS
from spvtables._binary.words.numbers import (
    FLOAT32,
    FLOAT_FORMATS,
    UINT32,
    NumberType,
    describe,
    fits,
    split_words,
    word_count,
)
from spvtables._binary.words.strings import string_words
from spvtables._core.errors import EncodeError, brief
from spvtables._core.ids import Id, as_id
from spvtables._core.limits import MAX_INSTRUCTION_WORDS, MAX_WORD
from spvtables._core.slot import NO_RESULT, TYPE_AND_RESULT, Slot, Slots, take
from spvtables._generated.instructions import INSTRUCTIONS

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence
    from typing import Any

    # From (opcode, anchor id) to the context. It raises Misfit where it cannot tell.
    Resolver = Callable[[int, int], Context]

_ID = Slot("id", "IdRef", "", "")


class _Unknown(Misfit):
    """A well-formed value that the grammar does not explain."""


def no_context(opcode: int, anchor: int) -> Context:
    raise _Unknown(
        f"it depends on the definition of %{anchor}, which is never guessed; use module.make()"
    )


def known_opcode(opcode: int) -> int:
    if not isinstance(opcode, int):
        raise TypeError(f"an opcode is an Op or an int, not {type(opcode).__name__}")
    if table_of(opcode) not in (None, "Op"):
        raise EncodeError(f"the opcode must be an Op, not {opcode!r} of {table_of(opcode)}")
    if opcode not in INSTRUCTIONS:
        raise EncodeError(f"unknown opcode {brief(opcode)}; Instruction.from_words() takes any")
    return int(opcode)


def id_word(value: object, opname: str, what: str) -> int:
    if type(value) is Id and 0 < value <= MAX_WORD:
        return int(value)
    try:
        return _plain_word(_ID, value, None)
    except Misfit as misfit:
        raise EncodeError(f"{opname}: {what} must be an id, {misfit}") from None


def lead_words(opname: str, lead: int, type_id: object, result_id: object) -> list[int]:
    words = []
    for what, value, wanted in (
        ("type_id", type_id, lead == TYPE_AND_RESULT),
        ("result_id", result_id, lead != NO_RESULT),
    ):
        if wanted != (value is not None):
            raise EncodeError(f"{opname} {'needs a' if wanted else 'takes no'} {what}")
        if wanted:
            words.append(id_word(value, opname, what))
    return words


def write(
    opname: str,
    slots: Slots,
    words: list[int],
    operands: Iterable[object],
    resolve: Resolver,
    *,
    keep_unknown: bool = False,
    convert: Callable[[Slot, object], object] | None = None,
) -> Context:
    """Add `operands` to `words`, which holds the opcode, type and result, and finish the head.

    With `keep_unknown`, plain ints from the first one that the grammar does not explain are
    taken as raw words. `convert` may change or refuse each value first, but for an `Id` where one
    belongs.
    """
    if isinstance(operands, (str, bytes)):
        raise TypeError("operands is a tuple of values; a single string needs a trailing comma")
    values = list(operands)
    pending = list(slots[::-1])
    context: Context = None
    for number, value in enumerate(values, 1):
        slot = take(pending) if pending else None
        # Most operands are ids. Taking them here saves four calls each.
        if type(value) is Id and slot and slot.role == "id" and 0 < value <= MAX_WORD:
            words.append(int(value))
            continue
        try:
            if slot is None:
                raise _Unknown(f"expected no more than {number - 1}")
            if slot.role in ("number", "extended") and context is None:
                context = resolve(words[0], anchor_of(words) or 0)
            operand = convert(slot, value) if convert else value
            _write_operand(slot, operand, context, words, pending)
        except Misfit as misfit:
            rest = values[number - 1 :]
            if keep_unknown and all(type(each) is int and not each >> 32 for each in rest):
                words += rest  # type: ignore[arg-type]
                break
            reason = f": {misfit}" if isinstance(misfit, _Unknown) else f" must be {slot}, {misfit}"
            raise EncodeError(f"{opname}: operand {number}{reason}") from None
    else:
        if pending and pending[-1].quantifier in ("", "~") and not keep_unknown:
            raise EncodeError(
                f"{opname}: operand {len(values) + 1} is missing; expected {pending[-1]}"
            )
    if len(words) > MAX_INSTRUCTION_WORDS:
        raise EncodeError(
            f"{opname} would have {len(words):,} words; the limit is {MAX_INSTRUCTION_WORDS:,}"
        )
    words[0] |= len(words) << 16
    return context


def checked_words(words: Iterable[int]) -> tuple[int, ...]:
    """Raw words, checked only for framing."""
    checked = tuple(words)
    for word in checked:
        if not (hasattr(word, "__index__") and 0 <= word <= MAX_WORD):
            raise EncodeError(f"a word must be an unsigned 32-bit integer, not {brief(word)}")
    if not checked or checked[0] >> 16 != len(checked) or checked[0] in MAGIC_WORDS:
        raise EncodeError(
            f"the first word must hold the word count, {len(checked)}, in its high half, "
            "and cannot be the magic number"
        )
    return tuple(map(int, checked))


def _write_operand(
    slot: Slot, value: object, context: Context, words: list[int], pending: list[Slot]
) -> None:
    role = slot.role
    if role == "string":
        if not isinstance(value, str):
            raise Misfit(f"not {brief(value)}")
        try:
            words += string_words(value)
        except ValueError as error:
            raise Misfit(f"but {error}") from None
    elif role == "float":
        words += _number_words(value, FLOAT32)
    elif role == "number":
        if not isinstance(context, tuple):
            raise _Unknown(f"%{words[1]} does not give it an integer or float type")
        words += _number_words(value, context)
    else:
        word = _plain_word(slot, value, context)
        if role not in ("id", "integer"):
            try:
                expect(pending, slot, following(slot, word, context))
            except Misfit as misfit:
                raise _Unknown(misfit) from None
        words.append(word)


def _plain_word(slot: Slot, value: Any, context: Context) -> int:
    """Members of different enums compare equal, so the type is checked as well as the number."""
    value = as_id(value)
    if type(value) is not int and not (type(value) is Id and slot.role == "id"):
        table = table_of(value)
        if (
            not hasattr(value, "__index__")
            or (isinstance(value, Id) and slot.role != "id")
            or (isinstance(value, bool) and slot.role != "integer")
            or (table and not _same_table(table, table_for(slot, context)))
        ):
            raise Misfit(f"not {brief(value)}")
    word: int = int(value)
    if not fits(word, UINT32) or (slot.role == "id" and not word):
        raise Misfit(f"not {brief(word)}")
    return word


def _same_table(given: str, wanted: str | None) -> bool:
    """Two grammar files may describe versions of one set."""
    if given == wanted:
        return True
    first, second = (
        SETS_BY_MODULE.get(key.removesuffix(".Op")) if key else None for key in (given, wanted)
    )
    return first is not None and second is not None and first.pattern == second.pattern


def _number_words(value: Any, number_type: NumberType) -> Sequence[int]:
    layout = FLOAT_FORMATS.get(number_type)
    count = word_count(number_type)
    if not isinstance(as_id(value), Id) and hasattr(value, "__float__" if layout else "__index__"):
        if layout:
            try:
                return split_words(layout.from_float(float(value)), count)
            except (OverflowError, ValueError):
                pass
        elif 0 < count < MAX_INSTRUCTION_WORDS and fits(int(value), number_type):
            return split_words(int(value), count)
    raise Misfit(f"and {brief(value)} does not fit the type, {describe(number_type)}")
