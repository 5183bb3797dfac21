"""How types lie in a buffer: their alignments, sizes, offsets and strides under Vulkan's rules."""

from __future__ import annotations

from operator import attrgetter
from typing import TYPE_CHECKING, Any, NamedTuple

from spvtables._analysis.types import extents
from spvtables._analysis.types.extents import VEC4_BYTES as VEC4_BYTES
from spvtables._analysis.types.extents import Extent as Extent
from spvtables._analysis.types.extents import round_up as round_up
from spvtables._analysis.types.walk import bottom_up
from spvtables._binary.tables.known import DECORATION, OP, STORAGE

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from spvtables._analysis.ids.annotations import Annotations
    from spvtables._analysis.types.table import TypeInfo

_BOOL_BYTES = 4
_HANDLES = OP("TypeImage TypeSampler TypeSampledImage")


class Packing(NamedTuple):
    """One set of layout rules.

    With `extended`, arrays, structs and matrices are aligned to 16 bytes. With `scalar`, everything
    is aligned like its scalars. With `relaxed`, only a member that is a vector is.
    """

    name: str
    extended: bool = False
    relaxed: bool = False
    scalar: bool = False


STD140 = Packing("std140", extended=True)
STD430 = Packing("std430")
RELAXED_STD140 = Packing("relaxed std140", extended=True, relaxed=True)
RELAXED_STD430 = Packing("relaxed std430", relaxed=True)
SCALAR = Packing("the scalar layout", scalar=True)


class MatrixOrder(NamedTuple):
    """How a member's matrices are stored. A `stride` of None stands for the natural one."""

    row_major: bool = False
    stride: int | None = None


BY_COLUMN = MatrixOrder()


_UNMEASURED = Extent(1, 0, False)


def straddles(offset: int, size: int) -> bool:
    """Whether a vector crosses a 16-byte line that it could have stayed behind."""
    if size > VEC4_BYTES:
        return offset % VEC4_BYTES != 0
    return offset % VEC4_BYTES + size > VEC4_BYTES


class BlockLayout:
    """Measures types under one packing. Answers are remembered, so make a new one after an edit.

    An Offset, ArrayStride or MatrixStride that the module states is taken as it is. One that it
    leaves out gets its natural value, the smallest that the rules allow. `length_of` gives an
    array's length or None, and `handle_size` is that of a bindless image or sampler. `value_of`
    gives a constant's value, for the offsets and strides that are stated by an id.
    """

    def __init__(
        self,
        annotations: Annotations[Any],
        packing: Packing,
        *,
        length_of: Callable[[TypeInfo], int | None] = attrgetter("count"),
        handle_size: int = 0,
        value_of: Callable[[int], int | None] | None = None,
    ) -> None:
        self.packing = packing
        self._annotations = annotations
        self._length_of = length_of
        self._handle_size = handle_size
        self._value_of = value_of
        # Those of row-major types are second. Only arrays of matrices differ between the two.
        self._extents: tuple[dict[int, Extent], dict[int, Extent]] = ({}, {})

    def extent(self, type: TypeInfo, order: MatrixOrder = BY_COLUMN) -> Extent:
        """`order` counts only for a matrix, or an array of them."""
        row_major = order.row_major and type.without_arrays.is_matrix
        known = self._extents[row_major]
        if type.id not in known:
            for part in bottom_up(type, known) if type.is_struct or type.is_array else (type,):
                known[part.id] = self._measure(part, row_major)
        return self._known(type, order)

    def alignment(self, type: TypeInfo, order: MatrixOrder = BY_COLUMN) -> int:
        return self.extent(type, order).alignment

    def size(self, type: TypeInfo, order: MatrixOrder = BY_COLUMN) -> int:
        return self.extent(type, order).size

    def member_alignment(self, type: TypeInfo, order: MatrixOrder = BY_COLUMN) -> int:
        """What the offset of a member of this type must be a multiple of."""
        is_relaxed = self.packing.relaxed and type.is_vector
        return self.alignment(type.element if is_relaxed else type, order)

    def array_stride(self, element: TypeInfo, order: MatrixOrder = BY_COLUMN) -> int:
        """The natural stride of an array of `element`."""
        return self._stride_for(self.extent(element, order))

    def matrix_stride(self, matrix: TypeInfo, row_major: bool = False) -> int:
        """The natural stride from one column to the next, or from one row to the next."""
        return self._stride_for(self._line(matrix, row_major))

    def order_of(self, struct: TypeInfo, member: int) -> MatrixOrder:
        annotations = self._annotations
        return MatrixOrder(
            annotations.has(struct.id, DECORATION.RowMajor, member),
            annotations.value(struct.id, DECORATION.MatrixStride, member),
        )

    def offset_of(self, struct: TypeInfo, member: int) -> int | None:
        """The offset that the module states."""
        return self._stated(struct.id, member, DECORATION.Offset, DECORATION.OffsetIdEXT)

    def stride_of(self, type: TypeInfo) -> int | None:
        """The stride that the module states for an array or a pointer."""
        return self._stated(type.id, None, DECORATION.ArrayStride, DECORATION.ArrayStrideIdEXT)

    def variable_size(self, type: TypeInfo) -> int | None:
        """The bytes of a variable. Vulkan does not count the padding at the end of a block."""
        extent = self.extent(type)
        if not extent.is_exact:
            return extent.span
        return extent.size if self._is_block(type) else self.free_after(type, extent, 0)

    def workgroup_memory(self, types: Iterable[TypeInfo]) -> int | None:
        """The bytes of variables of these types. Blocks share theirs, and others follow each other."""
        end = largest_block = 0
        for type in types:
            if (size := self.variable_size(type)) is None:
                return None
            if self._is_block(type):
                largest_block = max(largest_block, size)
            else:
                end = round_up(end, self.alignment(type)) + size
        return end + largest_block

    def offsets(self, members: Iterable[tuple[TypeInfo, MatrixOrder]]) -> list[int]:
        """The natural offsets of a struct that would have these members."""
        found, free = [], 0
        for type, order in members:
            extent = self.extent(type, order)
            found.append(self._next_offset(type, extent, free))
            free = self.free_after(type, extent, found[-1])
        return found

    def free_after(self, type: TypeInfo, extent: Extent, offset: int) -> int:
        """The first offset that the next member may take. A struct or array keeps its padding."""
        end = offset + extent.size
        is_padded = not self.packing.scalar and (type.is_struct or type.is_array or type.is_matrix)
        return round_up(end, extent.alignment) if is_padded else end

    def _is_block(self, type: TypeInfo) -> bool:
        return self._annotations.has(type.without_arrays.id, DECORATION.Block)

    def _stated(self, id: int, member: int | None, by_literal: int, by_id: int) -> int | None:
        number = self._annotations.value(id, by_literal, member)
        if number is None and self._value_of:
            return self._value_of(self._annotations.value(id, by_id, member) or 0)
        return number

    def _next_offset(self, type: TypeInfo, extent: Extent, free: int) -> int:
        if not (self.packing.relaxed and type.is_vector):
            return round_up(free, extent.alignment)
        offset = round_up(free, _scalar_bytes(type))
        return round_up(offset, VEC4_BYTES) if straddles(offset, extent.size) else offset

    def _known(self, type: TypeInfo, order: MatrixOrder) -> Extent:
        """What is remembered rests on the natural matrix stride, so put in the stated one."""
        matrix = type.without_arrays
        if not matrix.is_matrix:
            return self._extents[False].get(type.id, _UNMEASURED)
        extent = self._extents[order.row_major].get(type.id, _UNMEASURED)
        if order.stride is None or not extent.size:
            return extent
        natural, stated = self._matrix(matrix, MatrixOrder(order.row_major)), self._matrix(
            matrix, order
        )
        if type is matrix:
            return stated
        return extent._replace(size=extent.size - natural.size + stated.size)

    def _measure(self, type: TypeInfo, row_major: bool) -> Extent:
        if type.is_struct:
            return self._struct(type)
        if type.is_array:
            return self._array(type, self._known(type.element, MatrixOrder(row_major)))
        if type.is_matrix:
            return self._matrix(type, MatrixOrder(row_major))
        if type.is_scalar or type.is_vector:
            count = self._length_of(type) if type.count is None else type.count
            extent = self._vector(type, count or 0)
            if count is None or not type.width:
                return extent._replace(is_exact=count is not None, span=None)
            return extent
        if type.storage_class == STORAGE.PhysicalStorageBuffer:
            return extents.of_vector(extents.ADDRESS_BYTES)
        size = (
            extents.ADDRESS_BYTES
            if type.is_pointer
            else self._handle_size * (type.opcode in _HANDLES)
        )
        return Extent(size, size) if size else _UNMEASURED

    def _struct(self, struct: TypeInfo) -> Extent:
        placed, free = [], 0
        for member, type in enumerate(struct.members):
            order = self.order_of(struct, member) if type.without_arrays.is_matrix else BY_COLUMN
            # The walk has measured the member by column only. No struct lies inside a matrix.
            extent = self.extent(type, order) if order.row_major else self._known(type, order)
            if (offset := self.offset_of(struct, member)) is None:
                offset, extent = self._next_offset(type, extent, free), extent._replace(span=None)
            free = self.free_after(type, extent, offset)
            placed.append((offset, extent))
        return self._aggregate(extents.of_struct(placed))

    def _array(self, array: TypeInfo, element: Extent) -> Extent:
        length, stride = self._length_of(array), self.stride_of(array)
        if length is None or length < 1:
            span = 0 if length == 0 or array.opcode == OP.TypeRuntimeArray else None
            return self._aggregate(Extent(element.alignment, 0, False, span))
        return self._repeated(element, length, stride)

    def _matrix(self, matrix: TypeInfo, order: MatrixOrder) -> Extent:
        line = self._line(matrix, order.row_major)
        if order.row_major:
            return self._repeated(line, matrix.element.count or 1, order.stride)
        # As spirv-val has it, the last column keeps its padding, though the last row does not.
        stride = self._stride_for(line) if order.stride is None else order.stride
        return self._repeated(line._replace(size=stride), matrix.count or 0, order.stride)

    def _repeated(self, element: Extent, count: int, stride: int | None) -> Extent:
        if stride is not None:
            return self._aggregate(extents.of_array(element, count, stride))
        natural = extents.of_array(element, count, self._stride_for(element))
        return self._aggregate(natural._replace(span=None))

    def _line(self, matrix: TypeInfo, row_major: bool) -> Extent:
        """A matrix is stored as an array of its columns, or of its rows."""
        return self._vector(matrix, (matrix if row_major else matrix.element).count or 0)

    def _vector(self, type: TypeInfo, count: int) -> Extent:
        return extents.of_vector(_scalar_bytes(type), count, is_tight=self.packing.scalar)

    def _aggregate(self, extent: Extent) -> Extent:
        if not self.packing.extended:
            return extent
        return extent._replace(alignment=self._extended(extent.alignment))

    def _stride_for(self, element: Extent) -> int:
        return round_up(element.size, self._extended(element.alignment))

    def _extended(self, alignment: int) -> int:
        return round_up(alignment, VEC4_BYTES) if self.packing.extended else alignment


def _scalar_bytes(type: TypeInfo) -> int:
    return _BOOL_BYTES if type.scalar.is_bool else max(type.width // 8, 1)
