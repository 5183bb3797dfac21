"""A shape as C can declare it. The C header, the ctypes structure and the dtype are made from it.

C has no strides. So a struct in an array is padded to the stride, and any other element that is
smaller than its stride is wrapped in a record whose one slot is `value`. Where the next member
starts in the padding of an array's last element, that element gets a slot of its own, `NAME_last`.
"""

from __future__ import annotations

from dataclasses import dataclass
from itertools import zip_longest

from spvtables._reflect.host.shapes import Array, Scalar, Shape, Struct, open_end
from spvtables._reflect.naming import UniqueNames


@dataclass(frozen=True, eq=False)
class Repeat:
    """An array without gaps."""

    element: Storage
    count: int
    size: int


@dataclass(frozen=True, eq=False)
class Slot:
    """A member of a record. `shape` is that of the struct's member that it holds, or holds part of."""

    key: str
    offset: int
    storage: Storage
    shape: Shape | None


@dataclass(frozen=True, eq=False)
class Record:
    """A struct whose slots are sorted by offset and do not overlap."""

    name: str
    slots: list[Slot]
    size: int


Storage = Scalar | Repeat | Record


class Records:
    """Makes each record once. A runtime array gets `length` elements."""

    def __init__(self, length: int) -> None:
        self._length = length
        self._records: dict[tuple[Struct, int], Record] = {}

    def of(self, shape: Shape, name: str | None = None) -> Record:
        """A shape that is no struct becomes the slot `value`."""
        size, name = self._size(shape), name or shape.type.name or f"Block{shape.type.id}"
        if isinstance(shape, Struct):
            return self._record(shape, size, name)
        return Record(name, self._wrapped(shape, size, name), size)

    def _size(self, shape: Shape) -> int:
        offset, array = open_end(shape) or (0, None)
        return offset + self._length * array.stride if array else shape.size

    def _record(self, shape: Struct, size: int, name: str) -> Record:
        if (shape, size) not in self._records:
            fields, slots = shape.by_offset, []
            keys = UniqueNames(shape.fields)
            for field, following in zip_longest(fields, fields[1:]):
                room = (following.offset if following else size) - field.offset
                key = field.member.key
                pieces = self._pieces(field.shape, room, f"{name}_{key}")
                for number, (offset, storage) in enumerate(pieces):
                    key = keys.claim(f"{key}_last") if number else key
                    slots.append(Slot(key, field.offset + offset, storage, field.shape))
            self._records[shape, size] = Record(name, slots, size)
        return self._records[shape, size]

    def _pieces(self, shape: Shape, room: int, name: str) -> list[tuple[int, Storage]]:
        """What holds a shape in `room` bytes, with offsets: one piece, unless it must be split."""
        if isinstance(shape, Scalar):
            return [(0, shape)]
        if isinstance(shape, Struct):
            size = min(self._size(shape), room)
            return [(0, self._record(shape, size, shape.type.name or name))]
        assert isinstance(shape, Array)
        array = shape.rows or shape
        count = self._length if array.count is None else array.count
        whole = min(count, room // array.stride)
        pieces: list[tuple[int, Storage]] = []
        if whole or not count:
            pieces.append((0, Repeat(self._element(array, name), whole, whole * array.stride)))
        if whole < count:
            start = whole * array.stride
            last = self._pieces(array.element, room - start, f"{name}_last")
            pieces += [(start + offset, storage) for offset, storage in last]
        return pieces

    def _element(self, array: Array, name: str) -> Storage:
        if isinstance(array.element, Struct):
            return self._record(array.element, array.stride, array.element.type.name or name)
        slots = self._wrapped(array.element, array.stride, name)
        if slots[0].storage.size == array.stride:
            return slots[0].storage
        return Record(name, slots, array.stride)

    def _wrapped(self, shape: Shape, size: int, name: str) -> list[Slot]:
        return [
            Slot("value" + "_last" * number, offset, storage, None)
            for number, (offset, storage) in enumerate(self._pieces(shape, size, name))
        ]
