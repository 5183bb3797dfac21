"""Where each scalar of a type lies in a run's memory, and what it is called."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from spvtables._binary.tables.known import DECORATION, OP
from spvtables._core.errors import printable
from spvtables._ir.declarations import Type
from spvtables._run.lanes.dtypes import dtype_of, host_dtype_of

_COMPONENTS = "xyzw"


class Shape:
    """Offsets and sizes count cells. A runtime array has no `count`, and takes no cells.

    A struct has `members`, each with its offset. Any other composite has an `element`.
    """

    def __init__(self, type: Type, size: int) -> None:
        self.type = type
        self.size = size
        self.count: int | None = 0
        self.stride = 0
        self.members: list[tuple[int, Shape]] = []
        self.element: Shape | None = None
        self.is_scalar = type.is_scalar or type.is_pointer
        self.dtype = dtype_of(type)

    def part(self, index: int) -> tuple[int, Shape]:
        return (index * self.stride, self.element) if self.element else self.members[index]

    @property
    def parts(self) -> list[tuple[int, Shape]]:
        return [self.part(index) for index in range(self.count or 0)]

    @cached_property
    def scalars(self) -> list[tuple[int, Shape]]:
        """Each with its offset, in the order of a value's parts."""
        if not (self.element or self.type.is_struct):
            return [(0, self)]
        return [(at + more, each) for at, part in self.parts for more, each in part.scalars]

    @cached_property
    def cells(self) -> Any:
        """The offset of every cell that is no padding."""
        found = [at + more for at, each in self.scalars for more in range(each.size)]
        return np.array(found, np.intp)

    @cached_property
    def dtypes(self) -> dict[Any, Type]:
        """What the caller would call each kind of scalar in it, with that scalar's type."""
        parts = [self.element] if self.element else [each for _, each in self.members]
        found = {key: type for each in parts for key, type in each.dtypes.items()}
        return {host_dtype_of(self.type): self.type} if self.is_scalar else found

    @property
    def widest(self) -> int:
        """The bytes of its largest scalar."""
        return max((each.itemsize for each in self.dtypes), default=1)

    def assemble(self, scalars: Any) -> Any:
        """The value that has the scalars which an iterator gives."""
        if self.element:
            return tuple([self.element.assemble(scalars) for _ in range(self.count or 0)])
        if self.type.is_struct:
            return tuple([member.assemble(scalars) for _, member in self.members])
        return next(scalars)

    def path_to(self, offset: int, wanted: Shape | None = None) -> str:
        """Such as ".lights[2].color.x", down to `wanted`, or else to a scalar."""
        shape, path = self, ""
        while shape.members or shape.element:
            if wanted and shape.type is wanted.type:
                break
            if shape.members:
                starts = [
                    (at, index) for index, (at, _) in enumerate(shape.members) if at <= offset
                ]
                index = max(starts, default=(0, 0))[1]
            elif shape.element and shape.element.stride > shape.stride:  # A row-major matrix.
                index = offset % shape.element.stride // shape.stride
            else:
                index = offset // (shape.stride or 1)
            path += shape.step_name(index)
            start, shape = shape.part(index)
            offset -= start
        return path

    def step_name(self, index: int) -> str:
        if self.type.is_struct:
            return f".{printable(self.type.member_name(index) or str(index))}"
        is_named = self.type.is_vector and 0 <= index < (self.count or 0) <= len(_COMPONENTS)
        return f".{_COMPONENTS[index]}" if is_named else f"[{index}]"


class Shapes:
    """Without `cell_bytes`, each scalar takes one cell and decorations do not count."""

    def __init__(self, length_of: Callable[[Type], int], cell_bytes: int | None = None) -> None:
        self._length_of = length_of
        self.cell_bytes = cell_bytes
        self._known: dict[object, Shape] = {}

    def of(self, type: Type, matrix_stride: int = 0, is_row_major: bool = False) -> Shape:
        key = (type, matrix_stride, is_row_major)
        return self._known.get(key) or self._known.setdefault(key, self._make(*key))

    def stated(self, type: Type, decoration: int, member: int | None = None) -> int | None:
        """An offset or a stride, in cells."""
        value = self.cell_bytes and type.decoration_value(decoration, member)
        return None if value is None or not self.cell_bytes else value // self.cell_bytes

    def _make(self, type: Type, matrix_stride: int, is_row_major: bool) -> Shape:
        if type.is_struct:
            return self._struct(type)
        if not (type.is_array or type.is_vector or type.is_matrix):
            cell_bytes = self.cell_bytes
            return Shape(type, max(dtype_of(type).itemsize // cell_bytes, 1) if cell_bytes else 1)
        element = (
            self.of(type.element)
            if type.is_vector
            else self.of(type.element, matrix_stride, is_row_major)
        )
        stride = self.stated(type, DECORATION.ArrayStride) or element.size
        if type.is_matrix and matrix_stride:
            stride = self.of(type.scalar).size if is_row_major else matrix_stride
        elif type.is_vector and is_row_major:
            stride = matrix_stride
        count = None if type.opcode == OP.TypeRuntimeArray else self._length_of(type)
        shape = Shape(type, (count - 1) * stride + element.size if count else 0)
        shape.element, shape.count, shape.stride = element, count, stride
        return shape

    def _struct(self, type: Type) -> Shape:
        shape = Shape(type, 0)
        for index, member in enumerate(type.members):
            matrix_stride = self.stated(type, DECORATION.MatrixStride, index) or 0
            is_row_major = bool(matrix_stride and type.decoration(DECORATION.RowMajor, index))
            part = self.of(member, matrix_stride, is_row_major)
            offset = self.stated(type, DECORATION.Offset, index)
            shape.members.append((shape.size if offset is None else offset, part))
            shape.size = max(shape.size, shape.members[-1][0] + part.size)
        shape.count = len(shape.members)
        return shape
