"""The Builder's variables, loads and stores, barriers and atomics."""

from spvtables._analysis.types.table import TypeInfo
from spvtables._binary.tables.known import OP, STORAGE
from spvtables._build.emitting.emitter import Emitter
from spvtables._build.emitting.undoing import whole_call
from spvtables._build.expressions import memory, subscripts
from spvtables._build.expressions.carried import Carried
from spvtables._build.expressions.coercion import fit, plain_type
from spvtables._build.expressions.constants import is_value, plain
from spvtables._build.expressions.layouts import array_of
from spvtables._build.expressions.types import kind_of, named_type
from spvtables._build.refusals import EditTypeError
from spvtables._build.values import Argument, Index, Integer, Reference, Value
from spvtables._core.errors import EditError, brief
from spvtables._core.ids import Id
from spvtables._generated.builder_methods import Operand
from spvtables.enums import MemorySemantics, Scope, StorageClass

# The instructions for floats, for signed integers and for unsigned ones.
_ATOMICS = {
    "add": (OP.AtomicFAddEXT, OP.AtomicIAdd, OP.AtomicIAdd),
    "min": (OP.AtomicFMinEXT, OP.AtomicSMin, OP.AtomicUMin),
    "max": (OP.AtomicFMaxEXT, OP.AtomicSMax, OP.AtomicUMax),
    "sub": (None, OP.AtomicISub, OP.AtomicISub),
    "and": (None, OP.AtomicAnd, OP.AtomicAnd),
    "or": (None, OP.AtomicOr, OP.AtomicOr),
    "xor": (None, OP.AtomicXor, OP.AtomicXor),
    "exchange": (OP.AtomicExchange,) * 3,
    "compare_exchange": (None, OP.AtomicCompareExchange, OP.AtomicCompareExchange),
    "load": (OP.AtomicLoad,) * 3,
    "store": (OP.AtomicStore,) * 3,
}


class Memory:
    _emitter: Emitter

    @whole_call
    def access(self, base: Reference, /, *indices: Index) -> Value:
        """A pointer to a part of what another points to. Its type is worked out.

        Args:
            base: The pointer to the whole.
            indices: Each is a value, an int, a member's name, or "x" to "w" for a vector.

        Raises:
            EditError: `base` is no pointer, or its type does not have such an index.
        """
        return memory.access(
            self._emitter, memory.pointer_of(self._emitter, base, "access"), indices
        )

    @whole_call
    def load(self, pointer: Reference, /, *indices: Index) -> Value:
        """The value behind `pointer`, or behind `access(pointer, *indices)`.

        Raises:
            EditError: `pointer` is none, or an index does not fit.
        """
        e = self._emitter
        value = memory.load(e, memory.access(e, memory.pointer_of(e, pointer, "load"), indices))
        wanted = plain_type(e, value._info)
        return value if wanted.id == value._info.id else fit(e, wanted, value, "load")

    @whole_call
    def store(self, pointer: Reference, value: Argument, /) -> None:
        """Write `value`, or a constant of it, through `pointer`.

        Raises:
            EditError: The value's type is not the one that is pointed to.
        """
        memory.store(self._emitter, memory.pointer_of(self._emitter, pointer, "store"), value)

    @whole_call
    def extract(self, composite: Reference, /, *indices: Index) -> Value:
        """A part of a value.

        Args:
            composite: A vector, a matrix, an array or a struct.
            indices: As for `access`.

        Raises:
            EditError: The type does not have such an index.
        """
        e = self._emitter
        whole = e.value(composite, "extract", "the composite")
        if whole._info.is_pointer:
            raise EditTypeError("extract takes a value; for a pointer, write load(pointer, index)")
        return memory.extract(e, whole, indices)

    @whole_call
    def array_length(self, buffer: Reference, /) -> Value:
        """How many elements the array at the end of a storage `buffer` has, as a `u32`.

        Raises:
            EditError: `buffer` does not end in an array without a length.
        """
        e = self._emitter
        pointer = memory.pointer_of(e, buffer, "array_length")
        chain = pointer._instruction
        if pointer._info.element.is_array and chain._number == OP.AccessChain:
            pointer = memory.access(e, e.value(chain.operands[0]), chain.operands[1:-1])
        block = pointer._info.element
        if not (block.members and block.members[-1].opcode == OP.TypeRuntimeArray):
            raise EditTypeError("array_length takes a buffer whose array has no length; use len()")
        return e.op(OP.ArrayLength, named_type(e, "u32"), pointer, len(block.members) - 1)

    @whole_call
    def variable(
        self, type: Id, initial: Argument | None = None, *, name: str | None = None
    ) -> Value:
        """A pointer to a new variable of the open function.

        Args:
            type: What it holds.
            initial: A value, or anything that `constant` takes, to store in it here.
            name: A name for debuggers and reflection.

        Raises:
            EditError: No function is open, or `initial` does not fit the type.
        """
        e = self._emitter
        variable = memory.variable(e, e.type(type, "variable"))
        e.name(variable, name)
        if initial is not None:
            memory.store(e, variable, initial)
        return variable

    @whole_call
    def carry(self, initial: Argument, *, type: Id | None = None) -> Carried:
        """A value to carry round loops and out of branches.

        Args:
            initial: A value, a float for an `f32` or, with `type`, anything that `constant` takes.
            type: Its type, if `initial` does not tell.

        Raises:
            EditError: `initial` does not fit `type`.
        """
        e = self._emitter
        if type is not None:
            return Carried(e, fit(e, e.type(type, "carry"), initial, "carry"))
        if is_value(initial):
            return Carried(e, e.value(initial, "carry", "the initial value"))
        if not isinstance(plain(initial), float):
            raise EditTypeError(
                f"carry cannot tell the type of {brief(initial)}; give type=, or write b.u32(0)"
            )
        return Carried(e, fit(e, named_type(e, "f32"), initial, "carry"))

    @whole_call
    def workgroup_memory(self, type: Id, /, *lengths: Integer, name: str | None = None) -> Value:
        """A pointer to new memory that a workgroup shares.

        Args:
            type: What it holds.
            lengths: Make it an array with these lengths, outermost first.
            name: A name for debuggers and reflection.

        Raises:
            EditError: A length is below 1.
        """
        e = self._emitter
        held = plain_type(e, e.type(type, "workgroup_memory"))
        for length in reversed(lengths):
            held = array_of(e, held, length)
        return memory.global_variable(e, held, StorageClass.Workgroup, name)

    def barrier(self) -> None:
        """Wait for the whole workgroup, and see what it has written to workgroup memory."""
        semantics = MemorySemantics.AcquireRelease | MemorySemantics.WorkgroupMemory
        self._emitter.OpControlBarrier(Scope.Workgroup, Scope.Workgroup, semantics)

    def atomic_add(self, place: Reference, value: Argument, /) -> Value:
        """Add `value` to `place` in one step, and give what was there before.

        The place is a pointer, or a subscript such as `counts[i]`. Like the other atomics, it
        orders no other access to memory.
        """
        return self._atomic("add", place, value)

    def atomic_sub(self, place: Reference, value: Argument, /) -> Value:
        """Subtract `value` from `place` in one step, and give what was there before."""
        return self._atomic("sub", place, value)

    def atomic_min(self, place: Reference, value: Argument, /) -> Value:
        """Lower `place` to `value` in one step, and give what was there before."""
        return self._atomic("min", place, value)

    def atomic_max(self, place: Reference, value: Argument, /) -> Value:
        """Raise `place` to `value` in one step, and give what was there before."""
        return self._atomic("max", place, value)

    def atomic_and(self, place: Reference, value: Argument, /) -> Value:
        """Do `place &= value` in one step, and give what was there before."""
        return self._atomic("and", place, value)

    def atomic_or(self, place: Reference, value: Argument, /) -> Value:
        """Do `place |= value` in one step, and give what was there before."""
        return self._atomic("or", place, value)

    def atomic_xor(self, place: Reference, value: Argument, /) -> Value:
        """Do `place ^= value` in one step, and give what was there before."""
        return self._atomic("xor", place, value)

    def atomic_exchange(self, place: Reference, value: Argument, /) -> Value:
        """Write `value` to `place` in one step, and give what was there before."""
        return self._atomic("exchange", place, value)

    def atomic_compare_exchange(
        self, place: Reference, expected: Argument, value: Argument, /
    ) -> Value:
        """Write `value` to `place` if that holds `expected`, and give what was there before."""
        return self._atomic("compare_exchange", place, value, expected)

    def atomic_load(self, place: Reference, /) -> Value:
        """Read `place` while others may be changing it with atomics."""
        return self._atomic("load", place)

    @whole_call
    def atomic_store(self, place: Reference, value: Argument, /) -> None:
        """Write `value` to `place` while others may be using it with atomics."""
        opcode, _, operands = _atomic_parts(self._emitter, "store", place, value)
        self._emitter._add(opcode, operands)

    @whole_call
    def _atomic(self, action: str, place: Reference, *given: Argument) -> Value:
        opcode, type, operands = _atomic_parts(self._emitter, action, place, *given)
        return self._emitter.op(opcode, type, *operands)


def _atomic_parts(
    e: Emitter, action: str, place: Reference, *given: Argument
) -> tuple[int, TypeInfo, list[Operand]]:
    name = f"atomic_{action}"
    pointer = memory.pointer_of(e, place, name)
    pointer = memory.access(e, pointer, subscripts.contents(e, pointer)[0])
    type = pointer._info.element
    opcodes = dict(zip(("float", "int", "uint"), _ATOMICS[action], strict=True))
    opcode = opcodes.get(kind_of(type)) if type.is_scalar else None
    if opcode is None:
        raise EditError(f"{name} does not take {e.a(type)}; use an integer")
    is_local = pointer._info.storage_class == STORAGE.Workgroup
    orders = [MemorySemantics.None_] * max(len(given), 1)
    scope = Scope.Workgroup if is_local else Scope.Device
    return opcode, type, [pointer, scope, *orders, *(fit(e, type, each, name) for each in given)]
