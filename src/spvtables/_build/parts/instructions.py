"""The Builder's calls that add one instruction, and that choose where code goes."""

from contextlib import AbstractContextManager

from spvtables._binary.instruction import Instruction
from spvtables._binary.tables.known import OP
from spvtables._build.emitting import flow
from spvtables._build.emitting.emitter import Emitter, Operands
from spvtables._build.emitting.undoing import append, put, whole_call
from spvtables._build.expressions.coercion import fit
from spvtables._build.values import Argument, Reference, TypeId, Value
from spvtables._core.errors import EditError
from spvtables._core.ids import Id
from spvtables._generated.builder_methods import BuilderMethods, Operand


class Instructions(BuilderMethods):
    _emitter: Emitter

    @whole_call
    def new_id(self, name: str | None = None) -> Id:
        """An id to use now and define later with `result_id=`. `name` is for error messages."""
        e = self._emitter
        id = e.module.new_id()
        append(e.module, e.promised, id)
        if name:
            put(e.module, e.promised_names, id, name)
        return id

    @whole_call
    def ext(
        self, instruction: int, result_type: Id, /, *operands: Operand, result_id: Id | None = None
    ) -> Value:
        """Call an extended instruction. Its set and its extension are declared once.

        Args:
            instruction: A member of an `Op` in `spvtables.ext`.
            result_type: The type of its result.
            operands: Its operands, in order.
            result_id: An id from `new_id` to define.

        Raises:
            EditError: `instruction` is no such member, or the operands do not fit it.
        """
        return self._emitter.ext(instruction, result_type, *operands, result_id=result_id)

    def value(self, id: Reference, /) -> Value:
        """The `Value` of an `id` of the module, such as an instruction's `result`.

        Raises:
            EditError: The id is not that of a value.
        """
        return self._emitter.value(id, "value", "the argument")

    def type_of(self, value: Reference, /) -> TypeId:
        """The type of `value`.

        Raises:
            EditError: The id is not that of a value.
        """
        e = self._emitter
        return (e.value(value, "type_of", "the argument") if isinstance(value, Id) else value).type

    def after(self, anchor: Instruction) -> AbstractContextManager[None]:
        """In the `with` block, code goes after `anchor`, or as near to there as is allowed.

        Raises:
            EditError: `anchor` is not an instruction of the module.
        """
        return self._emitter.at(self._emitter.cursor_at(anchor, after=True))

    def before(self, anchor: Instruction) -> AbstractContextManager[None]:
        """In the `with` block, code goes before `anchor`, or as near to there as is allowed.

        Raises:
            EditError: `anchor` is not an instruction of the module.
        """
        return self._emitter.at(self._emitter.cursor_at(anchor, after=False))

    @property
    def current_block(self) -> Id:
        """The label of the block that code goes into. Raises `EditError` if there is none."""
        return flow.current_block(self._emitter)

    @whole_call
    def extend_phi(self, phi: Reference, value: Argument, block: Id) -> None:
        """Let `phi` take `value`, or a constant of it, when control comes from `block`.

        Raises:
            EditError: `phi` is none, or it already names that block.
        """
        e = self._emitter
        id, block = e.id(phi, "extend_phi", "the phi"), e.id(block, "extend_phi", "the block")
        old = e.module.definition(id)
        if old is None or old._number != OP.Phi or old.problem:
            raise EditError(f"extend_phi: {e.describe(id)} is not the result of an OpPhi")
        if block in old.operands[1::2]:
            raise EditError(f"{e.describe(id)} already has a value from {e.describe(block)}")
        # It need not exist here, but only at the end of that block.
        source = e.handle_id(value, is_here=False) if isinstance(value, Value) else value
        if not isinstance(source, Id) or e.module.definition(source):
            source = fit(e, e.types[old.type], source, "extend_phi").id
        flow.extend_phi(e, old, source, block)

    def _add(self, opcode: int, operands: Operands) -> None:
        self._emitter._add(opcode, operands)

    def _define(self, opcode: int, type: Id | None, result_id: Id | None, operands: Operands) -> Id:
        return self._emitter._define(opcode, type, result_id, operands)

    def _declare(
        self, opcode: int, type: Id | None, result_id: Id | None, operands: Operands
    ) -> TypeId:
        return self._emitter._declare(opcode, type, result_id, operands)

    def _compute(
        self, opcode: int, type: Id | None, result_id: Id | None, operands: Operands
    ) -> Value:
        return self._emitter._compute(opcode, type, result_id, operands)
