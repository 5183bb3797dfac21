"""Pointers to parts, loads and stores, and the parts of values."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from spvtables._analysis.lookups import Lookups
from spvtables._analysis.source.python_origins import Origin
from spvtables._analysis.types.table import TypeInfo
from spvtables._analysis.types.walk import parts_of
from spvtables._binary.tables.known import OP, STORAGE
from spvtables._build.emitting.checking import check_index
from spvtables._build.emitting.emitter import Emitter
from spvtables._build.emitting.origins import caller
from spvtables._build.expressions.coercion import fit, integer, plain_type
from spvtables._build.expressions.constants import index_constant, is_value, plain
from spvtables._build.expressions.types import pointer_to
from spvtables._build.refusals import EditTypeError, NoSuchMember
from spvtables._build.values import Value
from spvtables._core.errors import EditError, brief, suggestion
from spvtables._core.ids import FromId
from spvtables._generated.builder_methods import Operand
from spvtables.enums import MemoryAccess, StorageClass

COMPONENT_NAMES = ("xyzw", "rgba", "stpq")
COMPONENTS = {name: index for names in COMPONENT_NAMES for index, name in enumerate(names)}
_ADDRESS_BYTES = 8


class Reading(NamedTuple):
    """Where a subscript has read a value from, when, and at which line of the program.

    For a part that was taken from such a value, `path` holds the indices after `pointer`.
    """

    pointer: Value
    effects: int
    origin: Origin
    path: tuple[object, ...] = ()


class BlockMember(Value):
    """A pointer to a built-in in a block, such as `gl_PerVertex`. Its id is that of the block.

    It serves in any function, so each use makes its own access chain.
    """

    __slots__ = ("_depth", "_member", "_variable")
    # How many array indices come before the member's.
    _depth: int
    _member: int
    _variable: Value

    def _now(self) -> Value:
        return access(self._language.builder._emitter, self, ())


def pointer_of(e: Emitter, given: object, name: str) -> Value:
    """A pointer, or the place that a subscript has read."""
    if isinstance(given, BlockMember):
        e.value(given._variable)
        return given
    value = e.value(given, name, "the pointer")
    type = value._info
    if type.opcode == OP.TypeUntypedPointerKHR:
        raise EditError(f"{name} cannot see through an untyped pointer; use the Op methods")
    if type.is_pointer:
        return value
    if value._read is None:
        raise EditTypeError(
            f"{name} needs a pointer, but {e.describe(value._id)} has the type "
            f"{e.type_name(type)}; take the part of a value with a subscript or extract(), "
            "or keep the value in a variable()"
        )
    e.notes.places.append(value)
    return access(e, value._read.pointer, value._read.path)


def access(e: Emitter, base: Value, indices: Sequence[object], name: str = "access") -> Value:
    if isinstance(base, BlockMember):
        if len(indices) < base._depth:
            raise EditError("each vertex or primitive has its own of this built-in; give an index")
        indices = (*indices[: base._depth], base._member, *indices[base._depth :])
        base = base._variable
    pointer = base._info
    type, chain = pointer.element, []
    for index in indices:
        chosen, type = part_of(e, type, index, name)
        chain.append(chosen if isinstance(chosen, Value) else index_constant(e, chosen))
    if not chain:
        return base
    return e.op(OP.AccessChain, pointer_to(e, pointer.storage_class or 0, type), base, *chain)


def load(e: Emitter, pointer: Value) -> Value:
    """It keeps the layout that it has in memory."""
    type = pointer._info
    return e.op(OP.Load, type.element, pointer, *_alignment(type))


def read(e: Emitter, pointer: Value) -> Value:
    """What a subscript gives. An array without a length has no value, so it stays a pointer."""
    if e.types.contains(pointer._info.element, _is_open_array):
        return pointer
    value = load(e, pointer)
    value._read = Reading(pointer, e.effects, e.origin or caller())
    return value


def store(e: Emitter, pointer: Value, given: Any, name: str = "store") -> None:
    type = pointer._info
    e._add(OP.Store, (pointer, fit(e, type.element, given, name), *_alignment(type)))


def variable(e: Emitter, type: TypeInfo) -> Value:
    pointer = pointer_to(e, STORAGE.Function, plain_type(e, type))
    return e.op(OP.Variable, pointer, StorageClass.Function)


def global_variable(e: Emitter, type: TypeInfo, storage: StorageClass, name: str | None) -> Value:
    made = e.op(OP.Variable, pointer_to(e, storage, type), storage)
    e.name(made, name)
    return made


def extract(e: Emitter, whole: Value, indices: Sequence[object], name: str = "extract") -> Value:
    type, numbers = whole._info, list[int]()
    for at, index in enumerate(indices):
        chosen, part = part_of(e, type, index, name)
        if isinstance(chosen, Value):
            whole = e.op(OP.CompositeExtract, type, whole, *numbers) if numbers else whole
            if type.is_vector and at == len(indices) - 1:
                return e.op(OP.VectorExtractDynamic, part, whole, chosen)
            # Only memory has parts that are chosen as the shader runs.
            store(e, copy := variable(e, type), whole)
            return load(e, access(e, copy, (chosen, *indices[at + 1 :]), name))
        numbers.append(chosen)
        type = part
    return e.op(OP.CompositeExtract, type, whole, *numbers) if numbers else whole


def part_of(e: Emitter, type: TypeInfo, index: Any, name: str) -> tuple[int | Value, TypeInfo]:
    """The index, as a number where that is known, and the type that it leads to."""
    is_indexed = type.is_array or type.is_vector or type.is_matrix or type.is_cooperative_matrix
    if not (is_indexed or type.is_struct):
        raise EditTypeError(f"{name}: {e.a(type)} has no parts; leave out the index {brief(index)}")
    if is_value(index):
        value = integer(e, index, name, "an index")
        number = e.types.fixed_integer(value._id)
        if number is None and type.is_struct:
            raise EditTypeError(
                f"{name}: a member of {e.type_name(type)} is chosen by a plain int or a name, "
                f"not by the value {e.describe(value._id)}; a buffer's array is its member 0"
            )
        if number is None:
            return value, type.element
    elif isinstance(index, str):
        number = _member_number(e, type, index, name)
    elif isinstance(number := plain(index), (bool, FromId)) or not isinstance(number, int):
        number = e.id(index, name, "an index that is no int")
    check_index(e.module, type, number)
    return number, type.members[number] if type.is_struct else type.element


def member_names(e: Emitter, type: TypeInfo) -> dict[str, int]:
    if type.is_vector:
        return COMPONENTS
    members = Lookups.of(e.module).annotations.names(type.id).items()
    return {text: number for number, text in members if number is not None}


def _member_number(e: Emitter, type: TypeInfo, member: str, name: str) -> int:
    names = member_names(e, type)
    if member not in names:
        raise NoSuchMember(
            f"{name}: {e.type_name(type)} has no member called {brief(member)}"
            f"{suggestion(member, names) or '; give its number'}"
        )
    return names[member]


def _is_open_array(type: TypeInfo) -> bool:
    return type.opcode == OP.TypeRuntimeArray


def _alignment(pointer: TypeInfo) -> tuple[Operand, ...]:
    """An access through a device address must state its alignment."""
    if pointer.storage_class != STORAGE.PhysicalStorageBuffer:
        return ()
    widths, waiting, seen = [8], [pointer.element], set()
    while waiting:
        type = waiting.pop()
        if type.id not in seen:
            seen.add(type.id)
            widths.append(8 * _ADDRESS_BYTES if type.is_pointer else type.width)
            waiting += parts_of(type)
    return MemoryAccess.Aligned, max(widths) // 8
