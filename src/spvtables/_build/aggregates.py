"""The Builder's arrays and structs, and their copies that are laid out for a buffer."""

from collections.abc import Mapping, Sequence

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
from spvtables._binary.module import Module
from spvtables._binary.tables.known import DECORATION, OP, STORAGE
from spvtables._build.calls import whole_call
from spvtables._build.remembered import Remembered
from spvtables._build.values import Values
from spvtables._core.errors import EditError, EditOperandError, brief
from spvtables._core.ids import Id
from spvtables.enums import Decoration

Members = Mapping[str, Id] | Sequence[Id]
# Each member's name, if it has one, and its type.
Named = list[tuple[str | None, TypeInfo]]

_PACKINGS = {"std140": STD140, "std430": STD430, "scalar": SCALAR}


class Aggregates(Values):
    def __init__(self, module: Module, *, check: bool) -> None:
        super().__init__(module, check=check)
        self._arrays: dict[tuple[Id, Id | None], Id] = {}
        # (layout, whether matrices are row-major) -> the user's type -> its copy
        self._laid_out: dict[tuple[str, bool], Remembered[int]] = {}

    @whole_call
    def array(self, element: Id, length: int | Id | None = None) -> Id:
        """An array type, which is made once.

        Args:
            element: The type of its elements.
            length: A plain int, or the id of a constant. Without one, the array runs to the end of
                a storage buffer.

        Raises:
            EditError: `length` is below 1.
        """
        self._type(element, "array", "the element")
        if length is not None and not isinstance(length, Id):
            if length < 1:
                raise EditOperandError(f"give an array a length of 1 or more, not {brief(length)}")
            length = self.constant(self.OpTypeInt(32, 0), length)
        known = self._arrays.get((element, length))
        if known is None or not self._is_plain_array(known, element, length):
            known = self._arrays[element, length] = self._new_array(element, length)
        return known

    @whole_call
    def struct(self, members: Members, *, name: str | None = None) -> Id:
        """A new struct type.

        It has no offsets. A buffer lays out its own copy, and `load` and `store` convert between
        the two.

        Args:
            members: A dict of names and types, or a sequence of types.
            name: A name for debuggers and reflection.

        Raises:
            EditError: A member is not a type.
        """
        return self._name(self._new_struct(self._named_members(members, "struct")), name)

    def _is_plain_array(self, id: Id, element: Id, length: Id | None) -> bool:
        """An edit, a failed call or a decoration may have come between."""
        type, annotations = self._types[id], Lookups.of(self._module).annotations
        operands = (element,) if length is None else (element, length)
        return type.is_array and type.words[2:] == operands and not annotations.decorations(id)

    def _new_array(self, element: Id, length: Id | None) -> Id:
        return self.OpTypeArray(element, length) if length else self.OpTypeRuntimeArray(element)

    def _new_struct(self, members: Named, id: Id | None = None) -> Id:
        struct = self.OpTypeStruct(*(Id(type.id) for _, type in members), result_id=id)
        for number, (name, _) in enumerate(members):
            if name is not None:
                self.OpMemberName(struct, number, name)
        return struct

    def _named_members(self, members: Members, name: str) -> Named:
        if not isinstance(members, (Mapping, Sequence)) or isinstance(members, str):
            raise EditOperandError(f"give {name} a dict of names and types, not {brief(members)}")
        pairs = members.items() if isinstance(members, Mapping) else ((None, e) for e in members)
        return [(key, self._type(type, name, "a member")) for key, type in pairs]

    def _members_of(self, struct: TypeInfo) -> Named:
        names = Lookups.of(self._module).annotations.names(struct.id)
        return [(names.get(number), type) for number, type in enumerate(struct.members)]

    def _laid_out_struct(self, members: Named, layout: str, row_major: bool, id: Id | None) -> Id:
        """A new struct with offsets, whose arrays and structs have their layout too."""
        if layout not in _PACKINGS:
            raise EditOperandError(f'use "std140", "std430" or "scalar", not {brief(layout)}')
        lookups = Lookups.of(self._module)
        rules = BlockLayout(
            lookups.annotations, _PACKINGS[layout], length_of=Constants(lookups).count
        )
        order = MatrixOrder(row_major)
        copies = self._laid_out.setdefault((layout, row_major), Remembered(self._module))
        for _, member in members:
            for type in bottom_up(member, copies):
                copy = self._copy_of(type, rules, order, copies)
                copies.add(type.id, copy, copy)
        return self._with_offsets(members, rules, order, copies, id)

    def _copy_of(
        self, type: TypeInfo, rules: BlockLayout, order: MatrixOrder, copies: Remembered[int]
    ) -> int:
        annotations = Lookups.of(self._module).annotations
        if not (type.is_struct or type.is_array):
            self._refuse_without_size(type)
            return type.id
        if self._has_layout(type):
            return type.id
        if type.is_struct:
            copy = self._with_offsets(self._members_of(type), rules, order, copies)
            self._name(copy, annotations.names(type.id).get(None))
        else:
            element = self._types[copies.get(type.element_id, type.element_id)]
            length = None if type.opcode == OP.TypeRuntimeArray else Id(type.words[-1])
            copy = self._new_array(Id(element.id), length)
            self.OpDecorate(copy, Decoration.ArrayStride, rules.array_stride(element, order))
        self._plain_types.add(copy, type.id, type.id)
        return copy

    def _with_offsets(
        self,
        members: Named,
        rules: BlockLayout,
        order: MatrixOrder,
        copies: Remembered[int],
        id: Id | None = None,
    ) -> Id:
        members = [(name, self._types[copies.get(type.id, type.id)]) for name, type in members]
        if any(type.opcode == OP.TypeRuntimeArray for _, type in members[:-1]):
            raise EditError("an array without a length must be the last member; move it there")
        struct = self._new_struct(members, id)
        orders = [order if type.without_arrays.is_matrix else BY_COLUMN for _, type in members]
        offsets = rules.offsets(
            (type, each) for (_, type), each in zip(members, orders, strict=True)
        )
        for number, (_, type) in enumerate(members):
            self.OpMemberDecorate(struct, number, Decoration.Offset, offsets[number])
            if (matrix := type.without_arrays).is_matrix:
                major = Decoration.RowMajor if order.row_major else Decoration.ColMajor
                stride = rules.matrix_stride(matrix, order.row_major)
                self.OpMemberDecorate(struct, number, major)
                self.OpMemberDecorate(struct, number, Decoration.MatrixStride, stride)
        return struct

    def _has_layout(self, type: TypeInfo) -> bool:
        stated = Lookups.of(self._module).annotations.firsts(type.id)
        return (None, DECORATION.ArrayStride) in stated or (0, DECORATION.Offset) in stated

    def _refuse_without_size(self, type: TypeInfo) -> None:
        if type.scalar.is_bool:
            raise EditError("a bool has no size in a buffer; use a 32-bit integer")
        if not (type.width or type.storage_class == STORAGE.PhysicalStorageBuffer):
            raise EditError(
                f"a {self._type_name(type)} cannot stand in a buffer; use numbers, vectors, "
                "matrices, and arrays and structs of those"
            )
