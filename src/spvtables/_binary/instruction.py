"""An instruction: an immutable value whose words are the truth."""

from __future__ import annotations

from spvtables._binary.operands import writer
from spvtables._binary.operands.anatomy import Anatomy, anatomy_of
from spvtables._binary.operands.context import Context, Detached, anchor_of
from spvtables._binary.operands.form import Form
from spvtables._binary.operands.typed_operands import read_values
from spvtables._binary.operands.walker import Span, walk
from spvtables._binary.tables.sets import find_set
from spvtables._core.errors import SpirvError, printable
from spvtables._core.ids import HasId, Id, as_id
from spvtables._core.limits import MAX_QUOTED
from spvtables._core.pickling import public
from spvtables._core.slot import TYPE_AND_RESULT
from spvtables._generated.instructions import INSTRUCTIONS

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence
    from typing import Any

    from spvtables._core.descriptors import ExtInstructionInfo, Field, InstructionInfo
    from spvtables.enums import Op


@public
class Instruction:
    """One instruction. Two are equal when their words are.

    `operands` is flat and in binary order, without the result type and the result id. Constants,
    switch cases and extended instructions depend on their module: make those with `Module.make`.

    Args:
        opcode: An `Op`, or its number.
        operands: Ids, enum members, numbers and strings.
        type_id: The result type, if the opcode has one.
        result_id: The id that it defines, if the opcode has one.

    Raises:
        EncodeError: The arguments do not fit the opcode.

    >>> from spvtables import Decoration, Op
    >>> print(Instruction(Op.Decorate, (Id(7), Decoration.Binding, 3)))
    OpDecorate %7 Binding 3
    """

    __slots__ = ("_at", "_form")
    __match_args__ = ("opcode", "operands")
    _at: int
    _form: Form

    def __new__(
        cls,
        opcode: Op | int,
        operands: Iterable[object] = (),
        *,
        type_id: int | HasId | None = None,
        result_id: int | HasId | None = None,
    ) -> Instruction:
        return construct(opcode, operands, type_id, result_id, writer.no_context)

    @staticmethod
    def from_words(words: Iterable[int]) -> Instruction:
        """An instruction of exactly these `words`, first one included, whatever they mean.

        Raises:
            EncodeError: The first word does not give their number, or one is not 32 bits.
        """
        return detached(writer.checked_words(words), None)

    @property
    def opcode(self) -> Op | int:
        """An `Op`, or a plain int when the grammar lacks it."""
        opcode = self._form.opcode
        return self._form.find_opcode() if opcode is None else opcode

    @property
    def name(self) -> str:
        """The grammar's name, such as "OpLoad", or "OpUnknown"."""
        row = INSTRUCTIONS.get(self._form.number)
        return row[0] if row else "OpUnknown"

    @property
    def info(self) -> InstructionInfo | None:
        """The opcode's descriptor, or None when the grammar lacks it."""
        from spvtables._binary.tables.descriptions import descriptors_of  # Saves start-up time.

        return descriptors_of("Op").get(self._form.number)

    @property
    def ext(self) -> ExtInstructionInfo | None:
        """The descriptor of the extended instruction that this one calls, or None."""
        context = self._context
        ext_set = find_set(context) if isinstance(context, str) else None
        if ext_set is None or self._form.count < 5:
            return None
        from spvtables._binary.tables.descriptions import descriptors_of  # Saves start-up time.

        return descriptors_of(ext_set.table).get(self._form.words[self._at + 4])

    @property
    def type_id(self) -> Id | None:
        """The result type, or None."""
        form = self._form
        return Id(form.words[self._at + 1]) if form.lead == TYPE_AND_RESULT else None

    @property
    def result_id(self) -> Id | None:
        """The id that the instruction defines, or None."""
        form = self._form
        return Id(form.words[self._at + form.lead]) if form.lead else None

    @property
    def type(self) -> Id:
        """The result type. Raises `SpirvError` if there is none."""
        if (type_id := self.type_id) is None:
            raise SpirvError(f"{self.name} has no result type")
        return type_id

    @property
    def result(self) -> Id:
        """The id that the instruction defines. Raises `SpirvError` if there is none."""
        if (result_id := self.result_id) is None:
            raise SpirvError(f"{self.name} has no result id")
        return result_id

    @property
    def operands(self) -> tuple[Any, ...]:
        """Ids, enum members, flags, ints, floats and strings; plain ints where not understood."""
        form = self._form
        try:
            return (form.reader or form.find_reader())(form.words, self._at, form.members)
        except KeyError:
            pass
        return self._walked_operands()

    @property
    def fields(self) -> tuple[Field, ...]:
        """`operands`, each with its kind, its name and its place in `words`."""
        from spvtables._core.descriptors import Field  # Saves start-up time.

        words, spans = self.words, self._spans()
        places = [(slot.spelling, slot.name, range(start, end)) for slot, start, end in spans]
        places += [("", "", range(at, at + 1)) for at in range(self._end_of(spans), len(words))]
        return tuple(
            Field(kind, name, value, span)
            for (kind, name, span), value in zip(places, self.operands, strict=True)
        )

    @property
    def ids(self) -> tuple[Id, ...]:
        """The ids that it uses, result type first. Words that are not understood do not count."""
        used = [operand for operand in self.operands if operand.__class__ is Id]
        return (self.type, *used) if self._form.lead == TYPE_AND_RESULT else tuple(used)

    @property
    def words(self) -> tuple[int, ...]:
        """The raw words, first one included."""
        form = self._form
        return tuple(form.words[self._at : self._at + form.count])

    @property
    def offset(self) -> int | None:
        """The byte offset in the input; None for an instruction that was not decoded."""
        return self._form.source.offset(self._at)

    @property
    def problem(self) -> str | None:
        """None, or why the words do not fit the grammar."""
        return walk(self.words, self._context)[1]

    def replace(
        self,
        *,
        operands: Iterable[object] | None = None,
        type_id: int | HasId | None = None,
        result_id: int | HasId | None = None,
    ) -> Instruction:
        """A copy with new `operands`, `type_id` or `result_id`. Other words stay as they are.

        Raises:
            EncodeError: The new parts do not fit the opcode.
        """
        form, old = self._form, self.words
        lead = writer.lead_words(
            self.name,
            form.lead,
            self.type_id if type_id is None else type_id,
            self.result_id if result_id is None else result_id,
        )

        def resolve(opcode: int, anchor: int) -> Context:
            return self._context if anchor == anchor_of(old) else writer.no_context(opcode, anchor)

        if operands is None:
            words = [old[0], *lead, *old[1 + form.lead :]]
            if anchor_of(words) == anchor_of(old):
                return detached(tuple(words), self._context)
            operands = self.operands
        words = [form.number, *lead]
        row = INSTRUCTIONS.get(form.number)
        slots = row[2] if row and row[1] == form.lead else ()
        odd = self.problem is not None
        context = writer.write(self.name, slots, words, operands, resolve, keep_unknown=odd)
        return detached(writer.checked_words(words), context)

    def map_ids(self, function: Callable[[Id], int | HasId]) -> Instruction:
        """A copy in which each of `ids` is replaced by what `function` returns for it.

        The result id and the literals stay. Returns `self` if nothing changes.

        Raises:
            EncodeError: `function` returns something that is not an id.
        """
        words = list(self.words)
        places = [start for slot, start, _ in self._spans() if slot.role == "id"]
        changed = False
        for at in [1, *places] if self._form.lead == TYPE_AND_RESULT else places:
            new = as_id(function(Id(words[at])))
            if new != words[at]:
                words[at] = writer.id_word(new, self.name, f"the replacement of %{words[at]}")
                changed = True
        return detached(tuple(words), self._context) if changed else self

    # The interface for the rest of the package, which never reads `_form` or `_at`.

    @property
    def _number(self) -> int:
        """The opcode as a plain int, which needs no enum."""
        return self._form.number

    @property
    def _anatomy(self) -> Anatomy:
        return anatomy_of(self.words, self._context)

    @property
    def _opaque_words(self) -> tuple[int, ...]:
        """The words that the grammar does not explain. Any of them may be an id."""
        return self.words[self._anatomy.understood :]

    @property
    def _context(self) -> Context:
        return self._form.source.context(self._at)

    def _spans(self) -> list[Span]:
        return walk(self.words, self._context)[0]

    def _end_of(self, spans: list[Span]) -> int:
        return spans[-1][2] if spans else 1 + self._form.lead

    def _walked_operands(self) -> tuple[Any, ...]:
        words, context = self.words, self._context
        spans = walk(words, context)[0]
        return (*read_values(words, spans, context), *words[self._end_of(spans) :])

    def __eq__(self, other: object) -> bool:
        return self.words == other.words if isinstance(other, Instruction) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.words)

    def __reduce__(self) -> tuple[object, ...]:
        return object.__new__, (Instruction,), (self.words, self._context, self.offset)

    def __setstate__(self, state: tuple[tuple[int, ...], Context, int | None]) -> None:
        self._form, self._at = detached(*state)._form, 0

    def __str__(self) -> str:
        from spvtables._disassembler.general_printer import format_any

        return format_any(self.words, self._context, {})

    def __repr__(self) -> str:
        return f"<Instruction {printable(str(self), MAX_QUOTED)}>"


# Shared by most new instructions, which leaves the collector an object less for each.
_NOWHERE = Detached(None, None)


def detached(words: Sequence[int], context: Context, offset: int | None = None) -> Instruction:
    """An instruction that holds its own words."""
    instruction = object.__new__(Instruction)
    source = _NOWHERE if context is None and offset is None else Detached(context, offset)
    instruction._form = Form(words, words[0], source)
    instruction._at = 0
    return instruction


def construct(
    opcode: int,
    operands: Iterable[object],
    type_id: int | HasId | None,
    result_id: int | HasId | None,
    resolve: writer.Resolver,
) -> Instruction:
    number = writer.known_opcode(opcode)
    name, lead, slots = INSTRUCTIONS[number]
    words = [number, *writer.lead_words(name, lead, type_id, result_id)]
    context = writer.write(name, slots, words, operands, resolve)
    return detached(tuple(words), context)
