"""The fast path of packing: gathers a value's numbers into one list for one `struct` call.

It gives up on anything unusual. `packing.py` defines the result, and
finds the path of a fault.
"""

import struct
from collections.abc import Callable, Iterator, Mapping, Sequence
from operator import itemgetter
from typing import Any

from spvtables._reflect.host.shapes import Array, Scalar, Shape, Struct, open_end

GAVE_UP = (struct.error, OverflowError, LookupError, TypeError, ValueError, NotImplementedError)

# A plan lists every number, so a larger shape is packed an element at a time.
_MOST_PARTS = 4096
# `struct` makes room for the bytes before it looks at any value.
_MOST_BYTES = 1 << 20
_PLAIN = frozenset((list, tuple))

# Appends the numbers of several values of one shape to a list.
_Gather = Callable[[Sequence[Any], list[Any]], None]


def as_sequence(value: Any) -> Sequence[Any] | None:
    """The items of a list, a numpy array or the like; None for text and for what has no order."""
    if hasattr(value, "tolist"):
        if has_fields(value):
            return list(value) if value.ndim else None
        value = value.tolist()
    if type(value) in _PLAIN:
        items: Sequence[Any] = value
        return items
    is_indexed = hasattr(value, "__len__") and hasattr(value, "__getitem__")
    return list(value) if is_indexed and not isinstance(value, (str, bytes, Mapping)) else None


def is_matrix_array(shape: Array, value: Any) -> bool:
    """Whether a numpy array, or the like, stands for the matrix or the matrices of this shape."""
    return shape.matrix is not None and getattr(value, "ndim", 0) == shape.depth


def elements_of(shape: Array, value: Any, transpose: bool | None) -> Sequence[Any] | None:
    """As `as_sequence`. It is None for a numpy matrix too, unless `transpose` says how to read it."""
    if is_matrix_array(shape, value):
        if transpose is None:
            return None
        if transpose:
            return _transposed(value.tolist(), shape.depth)
    return as_sequence(value)


def _transposed(items: list[Any], depth: int) -> list[Any]:
    return [*zip(*items, strict=True)] if depth == 2 else [_transposed(x, depth - 1) for x in items]


def has_fields(value: Any) -> bool:
    """Whether it is a numpy record or an array of them, whose names `tolist` would drop."""
    return getattr(getattr(value, "dtype", None), "names", None) is not None


class FlatPacker:
    """Packs a shape into `size` bytes, with zeros as padding.

    `HostLayout` inherits `pack`, since one more call makes packing a `vec4` a fifth slower.
    """

    def __init__(self, shape: Shape, size: int, transpose: bool | None) -> None:
        self._gather: _Gather | None = None
        if shape.parts > _MOST_PARTS or open_end(shape) or size > _MOST_BYTES:
            return
        scalars = list(_scalars(shape, 0))
        if any(scalar.format for _, scalar in scalars):
            return
        order = sorted(range(len(scalars)), key=lambda index: scalars[index][0])
        codes, end = [], 0
        for offset, scalar in (scalars[index] for index in order):
            codes.append(f"{offset - end}x{scalar.code}")
            end = offset + scalar.size
        self._gather = _gatherer(shape, transpose)
        self._reorder = None if order == sorted(order) else itemgetter(*order)
        self._pack_numbers = struct.Struct(f"<{''.join(codes)}{size - end}x").pack

    def pack(self, values: Any, *, partial: bool = False) -> bytes:
        """The block's bytes from offset 0 on, with zeros as padding.

        Args:
            values: Dicts, lists and numbers. Tuples and numpy arrays serve as lists, but a numpy
                array for a matrix needs the layout's `transpose`.
            partial: Let members be left out, and an array be a dict from indices to some of its
                elements. The rest is zero.

        Raises:
            LayoutError: A member is missing or unknown, or a value has the wrong shape or is out
                of range. Its `path` says where.
        """
        if gather := self._gather:
            try:
                numbers: list[Any] = []
                gather((values,), numbers)
                reorder = self._reorder
                return self._pack_numbers(*(reorder(numbers) if reorder else numbers))
            except GAVE_UP:
                pass
        return self._pack_in_general(values, partial)

    def _pack_in_general(self, values: Any, partial: bool) -> bytes:
        raise ValueError


def is_dense(shape: Shape, size: int) -> bool:
    """Whether the shape is small enough to be packed flat, and its numbers fill `size` bytes."""
    return shape.parts <= _MOST_PARTS and sum(each.size for _, each in _scalars(shape, 0)) == size


def _scalars(shape: Shape, offset: int) -> Iterator[tuple[int, Scalar]]:
    if isinstance(shape, Scalar):
        yield offset, shape
    elif isinstance(shape, Array):
        for index in range(shape.count or 0):
            yield from _scalars(shape.element, offset + index * shape.stride)
    elif isinstance(shape, Struct):
        for field in shape.fields.values():
            yield from _scalars(field.shape, offset + field.offset)


def _gatherer(shape: Shape, transpose: bool | None) -> _Gather:
    """A call costs as much as gathering a vector, so each takes all the elements of an array."""
    if isinstance(shape, Struct):
        return _struct_gatherer(shape, transpose)
    if not isinstance(shape, Array):
        return lambda values, numbers: numbers.extend(values)
    length, gather_elements = _plan_for(shape, transpose)

    def gather(values: Sequence[Any], numbers: list[Any]) -> None:
        for items in values:
            match items:
                case [*_] if len(items) == length:
                    pass
                case _:
                    items = _items(shape, items, transpose)
            if gather_elements:
                gather_elements(items, numbers)
            else:
                numbers += items

    return gather


def _struct_gatherer(shape: Struct, transpose: bool | None) -> _Gather:
    plan = [(key, *_plan_for(field.shape, transpose)) for key, field in shape.fields.items()]
    count = len(plan)

    def gather(values: Sequence[Any], numbers: list[Any]) -> None:
        for value in values:
            if type(value) is not dict or len(value) != count:
                raise ValueError
            for key, length, gather_inner in plan:
                if length:
                    match items := value[key]:
                        case [*_] if len(items) == length:
                            pass
                        case _:
                            items = _items(shape.fields[key].shape, items, transpose)
                    if gather_inner:
                        gather_inner(items, numbers)
                    else:
                        numbers += items
                elif gather_inner:
                    gather_inner((value[key],), numbers)
                else:
                    numbers.append(value[key])

    return gather


def _plan_for(shape: Shape, transpose: bool | None) -> tuple[int | None, _Gather | None]:
    """An array's length, and what gathers its elements, or the shape itself, unless it is a scalar."""
    length, inner = (shape.count, shape.element) if isinstance(shape, Array) else (None, shape)
    return length, None if isinstance(inner, Scalar) else _gatherer(inner, transpose)


def _items(shape: Any, value: Any, transpose: bool | None) -> Sequence[Any]:
    items = elements_of(shape, value, transpose)
    if items is None or len(items) != shape.count:
        raise ValueError
    return items
