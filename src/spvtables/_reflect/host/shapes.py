"""Where each number of a block lies, as a tree of scalars, arrays and structs.

A shape's `size` includes the padding after an array's last element. Its `extent` ends with its
last number. HLSL's packing may put the next member between the two.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import pairwise

from spvtables._binary.words.floats import FloatFormat
from spvtables._binary.words.numbers import FLOAT_FORMATS
from spvtables._core.limits import MAX_EMPTY_STRUCTS, MAX_LAYOUT_DEPTH
from spvtables._reflect.host.errors import LayoutError, member_path
from spvtables._reflect.types import Member, Type

# The `struct` module's codes, by width.
_SIGNED_CODES = {8: "b", 16: "h", 32: "i", 64: "q"}
_FLOAT_CODES = {16: "e", 32: "f", 64: "d"}


@dataclass(frozen=True, eq=False, kw_only=True)
class Shape:
    """`parts` counts the values in it, itself included, and `depth` how deep they nest."""

    type: Type
    size: int
    extent: int
    parts: int = 1
    depth: int = 0


@dataclass(frozen=True, eq=False, kw_only=True)
class Scalar(Shape):
    """A number or an address. A float that `struct` lacks has a `format`, and travels as bits."""

    code: str
    format: FloatFormat | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class Array(Shape):
    """An array, a vector or a matrix. A runtime array has no `count`.

    The columns of a row-major matrix are `interleaved`, and `rows` is that matrix as it is stored.
    """

    element: Shape
    count: int | None
    stride: int
    interleaved: bool = False
    rows: Array | None = None


@dataclass(frozen=True, eq=False)
class Field:
    """A member of a struct, with its offset in that struct."""

    member: Member
    offset: int
    shape: Shape


@dataclass(frozen=True, eq=False, kw_only=True)
class Struct(Shape):
    """`fields` is by key and in member order, which need not be the order of the offsets."""

    fields: dict[str, Field]

    def by_offset(self) -> list[Field]:
        return sorted(self.fields.values(), key=_place)


def open_end(shape: Shape) -> tuple[int, Array] | None:
    """The offset and the shape of the runtime array with which a shape ends."""
    offset = 0
    while isinstance(shape, Struct) and shape.fields:
        last = next(reversed(shape.fields.values()))
        offset, shape = offset + last.offset, last.shape
    return (offset, shape) if isinstance(shape, Array) and shape.count is None else None


class Shapes:
    """Finds the shapes of one module's types, each once."""

    def __init__(self) -> None:
        self._structs: dict[int, Struct] = {}

    def of(self, type: Type) -> Shape:
        """Raises LayoutError where the module does not say where every number lies."""
        return self._shape(type, None, "", 0)

    def _shape(self, type: Type, member: Member | None, path: str, depth: int) -> Shape:
        known = self._structs.get(type.id)
        if depth + (known.depth if known else 0) > MAX_LAYOUT_DEPTH:
            raise LayoutError(f"types nest more than {MAX_LAYOUT_DEPTH} deep", path)
        if known:
            return known
        if type.kind == "struct":
            return self._structs.setdefault(type.id, self._struct(type, path, depth))
        if type.element is None or type.kind not in ("array", "runtime_array", "vector", "matrix"):
            return _scalar(type, path)
        if type.kind != "runtime_array" and (type.count is None or type.count < 1):
            raise LayoutError(f"the length of {type} is not known, or is less than 1", path)
        if type.kind == "vector":
            component = _scalar(type.element, path)
            return _array(type, component, type.count, component.size, path)
        if type.kind == "matrix":
            return _matrix(type, self._shape(type.element, None, path, depth + 1), member, path)
        if type.stride is None:
            raise LayoutError(f"{type} has no ArrayStride, so it has no layout in bytes", path)
        element = self._shape(type.element, member, f"{path}[0]", depth + 1)
        return _array(type, element, type.count, type.stride, path)

    def _struct(self, type: Type, path: str, depth: int) -> Struct:
        fields = {}
        for member in type.members:
            inner = member_path(path, member.key)
            if member.offset is None:
                raise LayoutError(f"it has no Offset, so {type} has no layout in bytes", inner)
            shape = self._shape(member.type, member, inner, depth + 1)
            fields[member.key] = Field(member, member.offset, shape)
        _check_places(list(fields.values()), path)
        struct = Struct(
            type=type,
            fields=fields,
            size=max((each.offset + each.shape.size for each in fields.values()), default=0),
            extent=max((each.offset + each.shape.extent for each in fields.values()), default=0),
            parts=1 + sum(each.shape.parts for each in fields.values()),
            depth=1 + max((each.shape.depth for each in fields.values()), default=0),
        )
        if not struct.size and struct.parts > MAX_EMPTY_STRUCTS:
            raise LayoutError(f"it holds more than {MAX_EMPTY_STRUCTS} empty structs", path)
        return struct


def _place(field: Field) -> tuple[int, bool]:
    """An empty struct comes before the member that shares its offset."""
    return field.offset, bool(field.shape.size or open_end(field.shape))


def _check_places(fields: list[Field], path: str) -> None:
    ordered = sorted(fields, key=_place)
    for field in fields:
        if open_end(field.shape) and not field is fields[-1] is ordered[-1]:
            raise LayoutError("a runtime array must come last", member_path(path, field.member.key))
    for before, after in pairwise(ordered):
        if (end := before.offset + before.shape.extent) > after.offset:
            raise LayoutError(
                f"it starts at byte {after.offset}, but the member before it ends at {end}",
                member_path(path, after.member.key),
            )


def _scalar(type: Type, path: str) -> Scalar:
    width = 8 * (type.size or 0)
    if width not in _SIGNED_CODES or not (type.width == width or type.storage_class is not None):
        raise LayoutError(f"{type} has no layout in bytes", path)
    code, format = _SIGNED_CODES[width], None
    if type.kind == "float" and type.encoding is None and width in _FLOAT_CODES:
        code = _FLOAT_CODES[width]
    elif not type.signed:
        code = code.upper()
        if type.kind == "float":
            format = FLOAT_FORMATS.get(("float", width, type.encoding))
    return Scalar(type=type, size=width // 8, extent=width // 8, code=code, format=format)


def _array(type: Type, element: Shape, count: int | None, stride: int, path: str) -> Array:
    if open_end(element):
        raise LayoutError("a runtime array cannot lie inside another array", path)
    if stride < max(element.extent, 1):
        message = f"the stride of {stride} is too small for elements of {element.extent} bytes"
        raise LayoutError(message, path)
    return Array(
        type=type,
        element=element,
        count=count,
        stride=stride,
        size=(count or 0) * stride,
        extent=(count - 1) * stride + element.extent if count else 0,
        parts=1 + (count or 0) * element.parts,
        depth=1 + element.depth,
    )


def _matrix(type: Type, column: Shape, member: Member | None, path: str) -> Array:
    stride = member.matrix_stride if member else None
    if stride is None or not (member and isinstance(column, Array)):
        raise LayoutError(f"{type} has no MatrixStride, so it has no layout in bytes", path)
    if not member.row_major:
        return _array(type, column, type.count, stride, path)
    row = _array(column.type, column.element, type.count, column.stride, path)
    rows = _array(type, row, column.count, stride, path)
    spread = _array(column.type, column.element, column.count, stride, path)
    return replace(
        rows,
        element=replace(spread, interleaved=True),
        count=type.count,
        stride=column.stride,
        interleaved=True,
        rows=rows,
    )
