"""The fast path of packing: gathers a value's numbers into one list for one `struct` call.

It gives up on anything unusual by raising one of `GAVE_UP`. `packing.py` defines the result, and
finds the path of a fault.
"""

import struct
from collections.abc import Callable, Iterator, Mapping, Sequence
from operator import itemgetter
from typing import Any

from spvtables._reflect.host.shapes import Array, Scalar, Shape, Struct, open_end

GAVE_UP = (struct.error, OverflowError, LookupError, TypeError, ValueError)

# A plan lists every number, so a larger shape is packed an element at a time.
_MOST_PARTS = 4096
_PLAIN = frozenset((list, tuple))

_Gather = Callable[[Any, list[Any]], None]


def as_sequence(value: Any) -> Sequence[Any] | None:
    """The items of a list, a numpy array or the like; None for text and for what has no order."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if type(value) in _PLAIN:
        items: Sequence[Any] = value
        return items
    is_indexed = hasattr(value, "__len__") and hasattr(value, "__getitem__")
    return list(value) if is_indexed and not isinstance(value, (str, bytes, Mapping)) else None


def flat_packer(shape: Shape, size: int) -> Callable[[Any], bytes] | None:
    """A function from a value to `size` bytes with zeros as padding, if the shape allows one."""
    if shape.parts > _MOST_PARTS or open_end(shape):
        return None
    scalars = list(_scalars(shape, 0))
    if any(scalar.format for _, scalar in scalars):
        return None
    order = sorted(range(len(scalars)), key=lambda index: scalars[index][0])
    codes, end = [], 0
    for offset, scalar in (scalars[index] for index in order):
        codes.append(f"{offset - end}x{scalar.code}")
        end = offset + scalar.size
    try:
        pack = struct.Struct(f"<{''.join(codes)}{size - end}x").pack
    except struct.error:  # It is larger than any buffer.
        return None
    if isinstance(shape, Scalar):
        return pack
    gather = _gatherer(shape)
    reorder = None if order == sorted(order) else itemgetter(*order)

    def pack_value(value: Any) -> bytes:
        numbers: list[Any] = []
        gather(value, numbers)
        return pack(*(reorder(numbers) if reorder else numbers))

    return pack_value


def is_dense(shape: Shape, size: int) -> bool:
    """Whether the numbers of a shape that has a flat packer fill `size` bytes."""
    return sum(scalar.size for _, scalar in _scalars(shape, 0)) == size


def _scalars(shape: Shape, offset: int) -> Iterator[tuple[int, Scalar]]:
    if isinstance(shape, Scalar):
        yield offset, shape
    elif isinstance(shape, Array):
        for index in range(shape.count or 0):
            yield from _scalars(shape.element, offset + index * shape.stride)
    elif isinstance(shape, Struct):
        for field in shape.fields.values():
            yield from _scalars(field.shape, offset + field.offset)


def _vector_length(shape: Shape) -> int:
    """The length of an array of scalars, and 0 for any other shape."""
    is_vector = isinstance(shape, Array) and isinstance(shape.element, Scalar)
    return shape.parts - 1 if is_vector else 0


def _items(value: Any, count: int | None) -> Sequence[Any]:
    items = as_sequence(value)
    if items is None or len(items) != count:
        raise ValueError
    return items


def _gatherer(shape: Shape) -> _Gather:
    """Scalars and vectors are gathered in their parent's loop, since a call costs as much again."""
    if isinstance(shape, Struct):
        return _struct_gatherer(shape)
    assert isinstance(shape, Array)
    count, length = shape.count, _vector_length(shape.element)
    if isinstance(shape.element, Scalar):
        return lambda value, numbers: numbers.extend(_items(value, count))
    gather_element = _gatherer(shape.element)

    def gather(value: Any, numbers: list[Any]) -> None:
        for item in (
            value if type(value) in _PLAIN and len(value) == count else _items(value, count)
        ):
            if length and type(item) in _PLAIN and len(item) == length:
                numbers += item
            else:
                gather_element(item, numbers)

    return gather


def _struct_gatherer(shape: Struct) -> _Gather:
    plan = [
        (
            key,
            _vector_length(each.shape),
            None if isinstance(each.shape, Scalar) else _gatherer(each.shape),
        )
        for key, each in shape.fields.items()
    ]
    count = len(plan)

    def gather(value: Any, numbers: list[Any]) -> None:
        if type(value) is not dict or len(value) != count:
            raise ValueError
        for key, length, gather_member in plan:
            item = value[key]
            if gather_member is None:
                numbers.append(item)
            elif length and type(item) in _PLAIN and len(item) == length:
                numbers += item
            else:
                gather_member(item, numbers)

    return gather
