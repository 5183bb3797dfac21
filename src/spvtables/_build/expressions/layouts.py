"""Arrays and structs, and their copies that are laid out for a buffer."""

from collections.abc import Mapping, Sequence
from typing import Any

from spvtables._analysis.lookups import Lookups
from spvtables._analysis.types.block_layout import (
    BY_COLUMN,
    SCALAR,
    STD140,
    STD430,
    BlockLayout,
    MatrixOrder,
)
from spvtables._analysis.types.table import TypeInfo
from spvtables._analysis.types.walk import bottom_up
from spvtables._analysis.values.constants import Constants
from spvtables._binary.tables.known import DECORATION, OP, STORAGE
from spvtables._build.emitting.emitter import Emitter
from spvtables._build.emitting.remembered import Remembered
from spvtables._build.expressions.coercion import integer
from spvtables._build.expressions.constants import index_constant, is_value
from spvtables._core.errors import EditError, EditOperandError, brief
from spvtables._core.ids import Id
from spvtables.enums import Decoration

Members = Mapping[str, Id] | Sequence[Id]
# Each member's name, if it has one, and its type.
Named = list[tuple[str | None, TypeInfo]]

_PACKINGS = {"std140": STD140, "std430": STD430, "scalar": SCALAR}


def array_of(e: Emitter, element: TypeInfo, length: Any = None) -> TypeInfo:
    """It is made once."""
    if is_value(length):
        length = integer(e, length, "array", "the length").id
    elif length is not None:
        if length < 1:
            raise EditOperandError(f"give an array a length of 1 or more, not {brief(length)}")
        length = index_constant(e, length).id
    key = Id(element.id), length
    known = e.notes.arrays.get(key)
    if known is None or not _is_plain_array(e, known, *key):
        known = e.notes.arrays[key] = _new_array(e, *key)
    return e.types[known]


def _is_plain_array(e: Emitter, id: Id, element: Id, length: Id | None) -> bool:
    """An edit, a failed call or a decoration may have come between."""
    type, annotations = e.types[id], Lookups.of(e.module).annotations
    operands = (element,) if length is None else (element, length)
    return type.is_array and type.words[2:] == operands and not annotations.decorations(id)


def _new_array(e: Emitter, element: Id, length: Id | None) -> Id:
    return e.OpTypeArray(element, length) if length else e.OpTypeRuntimeArray(element)


def new_struct(e: Emitter, members: Named, id: Id | None = None) -> Id:
    struct = e.OpTypeStruct(*(Id(type.id) for _, type in members), result_id=id)
    for number, (name, _) in enumerate(members):
        if name is not None:
            e.OpMemberName(struct, number, name)
    return struct


def named_members(e: Emitter, members: Members, name: str) -> Named:
    if not isinstance(members, (Mapping, Sequence)) or isinstance(members, str):
        raise EditOperandError(f"give {name} a dict of names and types, not {brief(members)}")
    pairs = members.items() if isinstance(members, Mapping) else ((None, e) for e in members)
    return [(key, e.type(type, name, "a member")) for key, type in pairs]


def members_of(e: Emitter, struct: TypeInfo) -> Named:
    names = Lookups.of(e.module).annotations.names(struct.id)
    return [(names.get(number), type) for number, type in enumerate(struct.members)]


def laid_out_struct(e: Emitter, members: Named, layout: str, row_major: bool, id: Id | None) -> Id:
    """A new struct with offsets, whose arrays and structs have their layout too."""
    if layout not in _PACKINGS:
        raise EditOperandError(f'use "std140", "std430" or "scalar", not {brief(layout)}')
    lookups = Lookups.of(e.module)
    rules = BlockLayout(lookups.annotations, _PACKINGS[layout], length_of=Constants(lookups).count)
    order = MatrixOrder(row_major)
    copies = e.notes.laid_out.setdefault((layout, row_major), Remembered(e.module))
    for _, member in members:
        for type in bottom_up(member, copies):
            copy = _copy_of(e, type, rules, order, copies)
            copies.add(type.id, copy, copy)
    return _with_offsets(e, members, rules, order, copies, id)


def _copy_of(
    e: Emitter, type: TypeInfo, rules: BlockLayout, order: MatrixOrder, copies: Remembered[int]
) -> int:
    annotations = Lookups.of(e.module).annotations
    if not (type.is_struct or type.is_array):
        _refuse_without_size(e, type)
        return type.id
    if has_layout(e, type):
        return type.id
    if type.is_struct:
        copy = _with_offsets(e, members_of(e, type), rules, order, copies)
        e.name(copy, annotations.names(type.id).get(None))
    else:
        element = e.types[copies.get(type.element_id, type.element_id)]
        length = None if type.opcode == OP.TypeRuntimeArray else Id(type.words[-1])
        copy = _new_array(e, Id(element.id), length)
        e.OpDecorate(copy, Decoration.ArrayStride, rules.array_stride(element, order))
    e.notes.plain_types.add(copy, type.id, type.id)
    return copy


def _with_offsets(
    e: Emitter,
    members: Named,
    rules: BlockLayout,
    order: MatrixOrder,
    copies: Remembered[int],
    id: Id | None = None,
) -> Id:
    members = [(name, e.types[copies.get(type.id, type.id)]) for name, type in members]
    if any(type.opcode == OP.TypeRuntimeArray for _, type in members[:-1]):
        raise EditError("an array without a length must be the last member; move it there")
    struct = new_struct(e, members, id)
    orders = [order if type.without_arrays.is_matrix else BY_COLUMN for _, type in members]
    offsets = rules.offsets((type, each) for (_, type), each in zip(members, orders, strict=True))
    for number, (_, type) in enumerate(members):
        e.OpMemberDecorate(struct, number, Decoration.Offset, offsets[number])
        if (matrix := type.without_arrays).is_matrix:
            major = Decoration.RowMajor if order.row_major else Decoration.ColMajor
            stride = rules.matrix_stride(matrix, order.row_major)
            e.OpMemberDecorate(struct, number, major)
            e.OpMemberDecorate(struct, number, Decoration.MatrixStride, stride)
    return struct


def has_layout(e: Emitter, type: TypeInfo) -> bool:
    stated = Lookups.of(e.module).annotations.firsts(type.id)
    return (None, DECORATION.ArrayStride) in stated or (0, DECORATION.Offset) in stated


def _refuse_without_size(e: Emitter, type: TypeInfo) -> None:
    if type.scalar.is_bool:
        raise EditError("a bool has no size in a buffer; use a 32-bit integer")
    if not (type.width or type.storage_class == STORAGE.PhysicalStorageBuffer):
        raise EditError(
            f"{e.a(type)} cannot stand in a buffer; use numbers, vectors, "
            "matrices, and arrays and structs of those"
        )
