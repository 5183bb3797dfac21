"""A module: a header and a mutable sequence of instructions, with look-ups by id."""

from __future__ import annotations

from functools import partial

from spvtables._binary.container import index
from spvtables._binary.container.bulk import all_bytes, all_instructions, native_bytes
from spvtables._binary.container.chunks import Chunks
from spvtables._binary.container.sequence import InstructionSequence, checked_instruction, distinct
from spvtables._binary.header import Header, header_from_words
from spvtables._binary.instruction import Instruction, construct, detached
from spvtables._binary.operands.anatomy import anatomy_of
from spvtables._binary.operands.context import Context, Source, find_context
from spvtables._binary.operands.typed_operands import table_of
from spvtables._binary.words import framing
from spvtables._core.errors import EditError, EncodeError, UnknownNameError
from spvtables._core.ids import HasId, Id, as_id
from spvtables._core.limits import MAX_WORD
from spvtables._core.pickling import public

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import Any

    from spvtables._analysis.control.functions import Function
    from spvtables._analysis.ids.applied_decorations import AppliedDecoration
    from spvtables.enums import Op


@public
class Module(InstructionSequence):
    """A header and a mutable sequence of instructions.

    Many instructions are equal, so anchors, `index` and `remove` go by identity; `in`, `count`
    and `==` go by value. A loop visits the instructions that were there when it began, whatever
    it inserts, replaces or removes.

    Assigning to an index or a slice puts the very objects there. If one of them also stands
    elsewhere in the module, that other place gets a copy.

    Args:
        instructions: What the module starts with. An object that comes twice is copied.
        header: By default that of SPIR-V 1.0.

    Raises:
        TypeError: One of `instructions` is not an `Instruction`.
    """

    def __init__(
        self, instructions: Iterable[Instruction] = (), *, header: Header | None = None
    ) -> None:
        super().__init__(distinct(instructions))
        self._padding = 0
        # Instructions of this source are covered by the header's bound, as far as it was right.
        self._source: Source | None = None
        # The input, for as long as nothing has changed.
        self._input: bytes | None = None
        self._next_id: int | None = None
        self._needed_bound: int | None = None
        self.header = Header() if header is None else header

    @property
    def header(self) -> Header:
        """The header as it will be encoded: its bound rises when new instructions need it."""
        bound = self._bound()
        if bound > MAX_WORD:
            raise EncodeError(f"no bound can be above the id {MAX_WORD}")
        return self._header if bound == self._header.bound else self._header.replace(bound=bound)

    @header.setter
    def header(self, header: Header) -> None:
        if not isinstance(header, Header):
            raise TypeError(f"expected a Header, not {type(header).__name__}")
        self._header = header
        self._changed((), ())

    def new_id(self) -> Id:
        """An id that the module does not use, and that no earlier call returned.

        Raises:
            EditError: The module has run out of ids.
        """
        if self._next_id is None:
            results = [result for each in self for result in index.by_result(each)]
            self._next_id = max(self._bound(), max(results, default=0) + 1)
        new = max(self._next_id, self._header.bound)
        if new >= MAX_WORD:
            raise EditError("the module has run out of ids; edit.compact_ids() frees unused ones")
        self._next_id = new + 1
        return Id(new)

    def make(
        self,
        opcode: Op | int,
        operands: Iterable[object] = (),
        *,
        type_id: int | HasId | None = None,
        result_id: int | HasId | None = None,
    ) -> Instruction:
        """Like `Instruction(...)`, but looks up a constant's type, a selector or a set here.

        The instruction is not added to the module. The arguments are those of `Instruction`.

        Raises:
            EncodeError: The operands do not fit the opcode, or what they refer to is not here.
        """
        return construct(opcode, operands, type_id, result_id, self._find_context)

    def find(self, *opcodes: Op | int) -> list[Instruction]:
        """The instructions that have one of `opcodes`, in order.

        Raises:
            UnknownNameError: One of them is a member of another enum than `Op`.
        """
        for opcode in opcodes:
            if not isinstance(opcode, int):
                raise TypeError(f"an opcode is an Op or an int, not {type(opcode).__name__}")
            if table_of(opcode) not in (None, "Op"):
                raise UnknownNameError(f"expected an Op, not {opcode!r} of {table_of(opcode)}")
        groups = list(filter(None, map(self._index(index.by_opcode).get, set(opcodes))))
        found = [each for group in groups for each in group]
        return self._items.in_order(found) if len(groups) > 1 else found

    def definition(self, id: int | HasId) -> Instruction | None:
        """The instruction whose result is `id`, or None."""
        return self._index(index.by_result).first(_checked_id(id))

    def type_of(self, id: int | HasId) -> Id | None:
        """The result type of the definition of `id`, or None."""
        definition = self.definition(id)
        return None if definition is None else definition.type_id

    def uses(self, id: int | HasId) -> list[Instruction]:
        """The instructions that have `id` among their `ids`, names and decorations included.

        The list is complete only if `possible_uses` is empty.
        """
        return self._index(index.by_used_id).get(_checked_id(id))

    def possible_uses(self, id: int | HasId) -> list[Instruction]:
        """The instructions that hold the number `id` in words which the grammar does not explain.

        Nobody can tell whether such a word is an id or a literal, so `uses` leaves them out.
        """
        return self._index(index.by_opaque_word).get(_checked_id(id))

    # These five reach up to the layers that answer them, which load on first use.

    def name_of(self, id: int | HasId, *, member: int | None = None) -> str | None:
        """What `OpName` calls `id`, or `OpMemberName` one of its members; None if nothing does."""
        from spvtables._analysis.lookups import Lookups

        return Lookups.of(self).name(_checked_id(id), member)

    def decorations(self, id: int | HasId) -> list[AppliedDecoration]:
        """The decorations of `id` and of its members, those that come through a group included."""
        from spvtables._analysis.ids.applied_decorations import decorations_of

        return decorations_of(self, _checked_id(id))

    def functions(self) -> list[Function]:
        """The functions with their blocks, as they are now."""
        from spvtables._analysis.control.functions import functions_of

        return functions_of(self)

    def format(self, instruction: Instruction) -> str:
        """`instruction` as one line of assembly, with this module's friendly names."""
        from spvtables._disassembler.module_names import format_in_module

        return format_in_module(self, checked_instruction(instruction))

    def _repr_html_(self) -> str:
        from spvtables._disassembler.notebook import module_html

        return module_html(self)

    def copy(self) -> Module:
        """A module that can be edited apart from this one. The instructions are shared."""
        twin = Module.__new__(Module)
        vars(twin).update(vars(self))
        InstructionSequence.__init__(twin, list(self))
        return twin

    __copy__ = copy

    def _read(self, data: bytes) -> None:
        """Makes an empty module the one that `data` holds."""
        words, byte_order = framing.as_words(data)
        count, end = framing.measure(words)
        self._header = header_from_words(words[: framing.HEADER_WORDS], byte_order)
        self._source = Source(words)
        self._items = Chunks(count, partial(all_instructions, self._source, count))
        self._padding = len(words) - end
        self._input, self._needed_bound = data, 0

    def _swap_id(self, instruction: Instruction, old: int, new: int) -> Instruction:
        """Replaces it by a copy that has `new` for `old`, at the speed of copying memory.

        All its operands must be ids, and the module must define both, so that the bound stays.
        """
        form, start = instruction._form, instruction._at
        data = native_bytes(form.words[start : start + form.count])
        changed, wanted, at = bytearray(data), native_bytes([old]), 4 * form.lead
        while (at := changed.find(wanted, at + 1)) >= 0:
            if at % 4 == 0:
                changed[at : at + 4] = native_bytes([new])
        bounds = self._needed_bound, self._next_id
        self._needed_bound = self._next_id = None
        try:
            return self.replace(instruction, detached(memoryview(changed).cast("I"), None))
        finally:
            self._needed_bound, self._next_id = bounds

    def _bytes(self) -> bytes:
        return self._input or all_bytes(self.header, self, self._padding)

    def _saved_state(self) -> Any:
        return self._header, self._next_id, self._source, self._input, self._needed_bound

    def _restore_state(self, state: Any) -> None:
        self._changed((), ())
        self._header, self._next_id, self._source, self._input, self._needed_bound = state

    def _find_context(self, opcode: int, anchor: int) -> Context:
        def words_of(id: int) -> tuple[int, ...] | None:
            definition = self.definition(id)
            return None if definition is None else definition.words

        return find_context(opcode, anchor, words_of)

    def _changed(self, added: Sequence[Instruction], removed: Sequence[Instruction]) -> None:
        self._input = None
        if self._analyses:
            super()._changed(added, removed)
        if len(added) + len(removed) > 2:
            self._needed_bound = None
        if (
            removed
            and self._needed_bound is not None
            and self._needed_bound <= self._bound_for(removed)
        ):
            self._needed_bound = None
        if self._needed_bound is not None or self._next_id is not None:
            needed = self._bound_for(added)
            if self._needed_bound is not None and self._needed_bound < needed:
                self._needed_bound = needed
            if self._next_id is not None and self._next_id < needed:
                self._next_id = needed

    def _bound(self) -> int:
        if self._needed_bound is None:
            self._needed_bound = max(self._bound_for(self), 0)
        return max(self._needed_bound, self._header.bound)

    def _bound_for(self, instructions: Iterable[Instruction]) -> int:
        """The bound that those of them need that are new to the module; -1 if there are none."""
        # Every edit runs this. With generators and `max` it took a tenth of a Builder's time.
        highest = -2
        for each in instructions:
            form = each._form
            if form.source is not self._source:
                words = each.words
                result = words[form.lead] if form.lead else 0
                if result > highest:
                    highest = result
                for place in anatomy_of(words, form.source.context(each._at)).ids:
                    if words[place] > highest:
                        highest = words[place]
        return highest + 1

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Module):
            return NotImplemented
        return (self.header, self._padding, self[:]) == (other.header, other._padding, other[:])

    def __reduce__(self) -> tuple[object, ...]:
        return Module, (), (self._bytes(), self._next_id)

    def __setstate__(self, state: tuple[bytes, int | None]) -> None:
        self._read(state[0])
        self._next_id = state[1]

    def __repr__(self) -> str:
        version = "{}.{}".format(*self._header.version)
        return f"<Module: SPIR-V {version}, {len(self)} instructions, bound {self._bound()}>"


def _checked_id(given: int | HasId) -> int:
    id = as_id(given)
    if not hasattr(id, "__index__"):
        raise TypeError(f"expected an id, not {type(id).__name__}; an instruction's is its .result")
    return id


def _unpickled(data: bytes, next_id: int | None) -> Module:
    """Pickles of version 0.1.0 name this function."""
    module = Module()
    module.__setstate__((data, next_id))
    return module


def checked_module(module: Module) -> Module:
    if not isinstance(module, Module):
        raise TypeError(f"expected a Module, not {type(module).__name__}; see decode() and load()")
    return module
