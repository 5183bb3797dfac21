"""Where each number of a block lies, as a tree of scalars, arrays and structs.

A shape's `size` includes the padding after an array's last element. Its `extent` ends with its
last number. HLSL's packing may put the next member between the two.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from spvtables._analysis.types import extents
from spvtables._analysis.types.extents import Extent, round_up
from spvtables._binary.words.floats import FloatFormat
from spvtables._binary.words.numbers import FLOAT_FORMATS
from spvtables._core.limits import MAX_EMPTY_STRUCTS, MAX_FRIENDLY_NAME, MAX_LAYOUT_DEPTH
from spvtables._reflect.host.errors import LayoutError, faulty, member_path
from spvtables._reflect.types import Member, Placement, Type, is_wrapper

# The `struct` module's codes, by width.
_SIGNED_CODES = {8: "b", 16: "h", 32: "i", 64: "q"}
_FLOAT_CODES = {16: "e", 32: "f", 64: "d"}
PUSH_ALIGNMENT = 4


@dataclass(frozen=True, eq=False, kw_only=True)
class Shape:
    """`parts` counts the values in it, itself included, and `depth` how deep they nest.

    `name` is its type as the source has it, without a compiler's wrappers.
    """

    type: Type
    name: str
    measured: Extent
    parts: int = 1
    depth: int = 0

    @property
    def size(self) -> int:
        return self.measured.span or 0

    @property
    def extent(self) -> int:
        return self.measured.size


@dataclass(frozen=True, eq=False, kw_only=True)
class Scalar(Shape):
    """A number or an address. A float that `struct` lacks has a `format`, and travels as bits."""

    code: str
    format: FloatFormat | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class Array(Shape):
    """An array, a vector or a matrix. A runtime array has no `count`.

    The columns of a row-major matrix are `interleaved`, and `rows` is that matrix as it is stored.
    `matrix` is the matrix that it is, or that it is an array of.
    """

    element: Shape
    count: int | None
    stride: int
    interleaved: bool = False
    rows: Array | None = None
    is_matrix: bool = False

    @cached_property
    def matrix(self) -> Array | None:
        if self.is_matrix:
            return self
        return self.element.matrix if isinstance(self.element, Array) else None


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

    @cached_property
    def by_offset(self) -> list[Field]:
        return sorted(self.fields.values(), key=_place)


def open_end(shape: Shape) -> tuple[int, Array] | None:
    """The offset and the shape of the runtime array with which a shape ends."""
    offset = 0
    while isinstance(shape, Struct) and shape.fields:
        last = next(reversed(shape.fields.values()))
        offset, shape = offset + last.offset, last.shape
    return (offset, shape) if isinstance(shape, Array) and shape.count is None else None


def matrix_of(shape: Shape) -> Array | None:
    return shape.matrix if isinstance(shape, Array) else None


class Shapes:
    """Finds the shapes of one module's types, each once."""

    def __init__(self) -> None:
        self._structs: dict[int, Shape] = {}
        self._blocks: dict[tuple[Shape, Placement], Struct] = {}

    def of(self, type: Type) -> Shape:
        """Raises LayoutError where the module does not say where every number lies."""
        shape, placement = self._shape(type, None, "", 0), type._placement
        if placement is None or not isinstance(shape, Struct):
            return shape
        if (shape, placement) not in self._blocks:
            self._blocks[shape, placement] = _as_block(shape, placement)
        return self._blocks[shape, placement]

    def _shape(self, type: Type, member: Member | None, path: str, depth: int) -> Shape:
        known = self._structs.get(type.id)
        if depth + (known.depth if known else 0) > MAX_LAYOUT_DEPTH:
            raise LayoutError(f"types nest more than {MAX_LAYOUT_DEPTH} deep", path)
        if known:
            return known
        if type.kind == "struct":
            shape = self._wrapped(type, path, depth) or self._struct(type, path, depth)
            return self._structs.setdefault(type.id, shape)
        if type.element is None or type.kind not in ("array", "runtime_array", "vector", "matrix"):
            return _scalar(type, path)
        if type.kind != "runtime_array" and (type.count is None or type.count < 1):
            raise faulty("length", f"the length of {type} is not known, or is less than 1", path)
        if type.kind == "vector":
            component = _scalar(type.element, path)
            return _array(type, component, type.count, component.size, path)
        if type.kind == "matrix":
            return _matrix(type, self._shape(type.element, None, path, depth + 1), member, path)
        if type.stride is None:
            raise LayoutError(f"{type} has no ArrayStride, so it has no layout in bytes", path)
        element = self._shape(type.element, member, f"{path}[0]", depth + 1)
        return _array(type, element, type.count, type.stride, path)

    def _wrapped(self, type: Type, path: str, depth: int) -> Shape | None:
        """What one of Slang's wrappers holds."""
        name, members = type.name or "", type.members
        if not (is_wrapper(type) and members[0].offset == 0):
            return None
        held = self._shape(members[0].type, members[0], path, depth + 1)
        if name.startswith("_Array_") or not isinstance(held, Array) or not held.count:
            return held
        if not (isinstance(line := held.element, Array) and isinstance(line.element, Scalar)):
            return held
        # Slang's columns are SPIR-V's rows.
        matrix = _by_rows(held, path) if "_ColMajor" in name else replace(held, is_matrix=True)
        rows = (matrix.element if isinstance(matrix.element, Array) else line).count
        lengths = f"{matrix.count}" + f"x{rows}" * (rows != matrix.count)
        return replace(matrix, name=f"{line.name.partition('vec')[0]}mat{lengths}")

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
            name=str(type),
            fields=fields,
            measured=_measured(fields),
            parts=1 + sum(each.shape.parts for each in fields.values()),
            depth=1 + max((each.shape.depth for each in fields.values()), default=0),
        )
        if not struct.size and struct.parts > MAX_EMPTY_STRUCTS:
            raise LayoutError(f"it holds more than {MAX_EMPTY_STRUCTS} empty structs", path)
        return struct


def pointees(shapes: Shapes, roots: list[Shape]) -> Iterator[Struct]:
    """The other structs with a layout that `roots` reach through pointers, each once."""
    listed, seen, waiting = set(roots), set(roots), list(dict.fromkeys(roots))
    for shape in waiting:
        parts: list[Shape] = []
        if isinstance(shape, Struct):
            parts = [field.shape for field in shape.fields.values()]
        elif isinstance(shape, Array):
            parts = [shape.element]
        elif shape.type.element and shape.type.element.kind == "struct":
            try:
                parts = [shapes.of(shape.type.element)]
            except LayoutError:
                continue  # Its address is all that the block itself needs.
            if isinstance(parts[0], Struct) and parts[0] not in listed:
                listed.add(parts[0])
                yield parts[0]
        waiting += [part for part in dict.fromkeys(parts) if part not in seen]
        seen.update(parts)


def _measured(fields: dict[str, Field]) -> Extent:
    return extents.of_struct((each.offset, each.shape.measured) for each in fields.values())


def _as_block(struct: Struct, placement: Placement) -> Struct:
    """The struct with the padding that Vulkan and WebGPU want of a whole block."""
    fields = struct.fields
    if base := placement.base:
        fields = {key: replace(each, offset=each.offset + base) for key, each in fields.items()}
    measured = _measured(fields)
    if placement.memory == "push constants":
        alignment = PUSH_ALIGNMENT
    else:
        least = extents.VEC4_BYTES if placement.memory == "uniform buffer" else PUSH_ALIGNMENT
        alignment = max(measured.alignment, least)
    # Padding after a runtime array would be more elements to the shader.
    span = round_up(measured.span or 0, 1 if open_end(struct) else alignment)
    if span == struct.size and not base:
        return struct
    return replace(struct, fields=fields, measured=measured._replace(span=span))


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
            message = f"it starts at byte {after.offset}, but the member before it ends at {end}"
            raise faulty("overlap", message, member_path(path, after.member.key))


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
    return Scalar(
        type=type, name=str(type), measured=extents.of_vector(width // 8), code=code, format=format
    )


def _array(type: Type, element: Shape, count: int | None, stride: int, path: str) -> Array:
    if open_end(element):
        raise LayoutError("a runtime array cannot lie inside another array", path)
    if stride < max(element.extent, 1):
        message = f"the stride of {stride} is too small for elements of {element.extent} bytes"
        raise faulty("overlap", message, path)
    name, measured = str(type), extents.of_array(element.measured, count or 0, stride)
    if type.kind == "vector":
        measured = measured._replace(
            alignment=extents.of_vector(element.size, count or 0).alignment
        )
    elif type.kind != "matrix" and element.name != str(type.element):
        base, bracket, lengths = element.name.partition("[")
        name = f"{base}[{count or ''}]{bracket}{lengths}"[:MAX_FRIENDLY_NAME]
    return Array(
        type=type,
        element=element,
        count=count,
        stride=stride,
        name=name,
        measured=measured,
        parts=1 + (count or 0) * element.parts,
        depth=1 + element.depth,
    )


def _matrix(type: Type, column: Shape, member: Member | None, path: str) -> Array:
    stride = member.matrix_stride if member else None
    if stride is None or not (member and isinstance(column, Array)):
        raise LayoutError(f"{type} has no MatrixStride, so it has no layout in bytes", path)
    if not member.row_major:
        return replace(_array(type, column, type.count, stride, path), is_matrix=True)
    row = _array(column.type, column.element, type.count, column.stride, path)
    return _by_rows(_array(type, row, column.count, stride, path), path)


def _by_rows(rows: Array, path: str) -> Array:
    """The matrix whose `rows` are stored one after the other."""
    row = rows.element
    assert isinstance(row, Array)
    spread = _array(row.type, row.element, rows.count, rows.stride, path)
    return replace(
        rows,
        element=replace(spread, name=f"{row.name[:-1]}{rows.count}", interleaved=True),
        count=row.count,
        stride=row.stride,
        interleaved=True,
        rows=rows,
        is_matrix=True,
    )
