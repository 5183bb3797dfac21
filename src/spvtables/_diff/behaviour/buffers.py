"""Made-up buffers, with those that their pointers lead to."""

from __future__ import annotations

from collections import deque
from typing import Any, NamedTuple

import numpy as np

from spvtables._core.errors import SpirvError
from spvtables._diff.behaviour.fields import Field, fields_of
from spvtables._diff.behaviour.numbers import Numbers
from spvtables._reflect.types import Type
from spvtables._run.addresses import buffer_address
from spvtables._run.lanes.dtypes import encoded

MOST_BYTES = 64 * 1024 * 1024
# A runtime array of large elements is made shorter, to stay near this size.
_USUAL_BYTES = 1024 * 1024
# Pointers beyond these are null, so that a shader which follows a list comes to its end.
_DEEPEST, _MOST_TARGETS = 4, 32
_TARGETS_OF_AN_ARRAY = 2


class Buffer(NamedTuple):
    """`name` comes before the names of its fields. `data` is an array of bytes."""

    name: str
    fields: list[Field]
    data: Any


class Buffers:
    """Runtime arrays have `length` elements. Lone 64-bit integers are pointers of the type `cast`.

    `addressed` has the buffers that pointers lead to, by the key under which `run` takes them.
    """

    def __init__(self, numbers: Numbers, length: int, cast: Type | None) -> None:
        self._numbers, self._length, self._cast = numbers, length, cast
        self._bytes = 0
        self._targets = 0
        self._waiting: deque[tuple[str, Type, int]] = deque()
        self.addressed: dict[str, Buffer] = {}

    def make(self, place: object, name: str, types: list[Type]) -> Buffer:
        """It suits all the `types`, and has the fields of the first."""
        made = self._filled(place, name, [self._fields(each, None) for each in types], 0)
        while self._waiting:
            key, pointer, depth = self._waiting.popleft()
            target = pointer.element
            fields = self._fields(target, _stride(pointer, target)) if target else []
            self.addressed[key] = self._filled(key, f"({key})", [fields], depth)
        return made

    def _fields(self, type: Type, stride: int | None) -> list[Field]:
        fields = fields_of(type, self._length, stride)
        excess = max((each.end for each in fields), default=0) // _USUAL_BYTES
        return fields_of(type, max(self._length // excess, 4), stride) if excess > 1 else fields

    def _filled(self, place: object, name: str, layouts: list[list[Field]], depth: int) -> Buffer:
        size = max((field.end for fields in layouts for field in fields), default=0)
        size += -size % 16
        # Fields may overlap where a stride is missing, so their numbers count too.
        numbers = sum(int(np.prod(x.shape, dtype=float)) for fields in layouts for x in fields)
        self._bytes += max(size, numbers // len(layouts))
        if self._bytes > MOST_BYTES:
            raise SpirvError(f"cannot make up buffers of more than {MOST_BYTES:,} bytes")
        data = np.zeros(size, np.uint8)
        # The first layout is filled last, and so decides where they overlap.
        own = set(map(_extent, layouts[0]))
        others = {_extent(x): x for fields in layouts[1:] for x in fields if _extent(x) not in own}
        for field in (*others.values(), *layouts[0]):
            self._fill(data, field, (place, field.offset), name, depth)
        return Buffer(name, layouts[0], data)

    def _is_pointer(self, field: Field) -> bool:
        if "pointer" in field.type.kind:
            return True
        is_pair = field.dtype == np.uint32 and field.shape == (2,) and not field.is_listed
        return self._cast is not None and (is_pair or field.dtype == np.uint64)

    def _fill(self, data: Any, field: Field, place: object, name: str, depth: int) -> None:
        type, view = field.type, field.view(data)
        if self._is_pointer(field):
            pointer = type if "pointer" in type.kind else self._cast
            assert pointer
            count = _TARGETS_OF_AN_ARRAY if field.is_listed else 1
            label = field.name(name).replace("[]", "")
            targets = np.array([self._target(label, pointer, depth) for _ in range(count)], "<u8")
            is_pair = field.dtype.itemsize == 4
            choice = self._numbers.random(place).choice
            view[...] = targets.view("<u4") if is_pair else choice(targets, field.shape)
        elif type.encoding is not None:
            values = self._numbers.of(place, np.dtype("f4"), field.shape, field.is_listed)
            view[...] = encoded(values, ("float", type.width or 0, type.encoding))
        else:
            view[...] = self._numbers.of(place, field.dtype, field.shape, field.is_listed)

    def _target(self, label: str, pointer: Type, depth: int) -> int:
        if depth >= _DEEPEST or self._targets >= _MOST_TARGETS:
            return 0
        self._targets += 1
        key = f"target {self._targets} of {label.rpartition('.')[2]}"
        self._waiting.append((key, pointer, depth + 1))
        return buffer_address(key)


def _extent(field: Field) -> tuple[object, ...]:
    return field.offset, field.shape, field.strides, field.dtype


def _stride(pointer: Type, target: Type) -> int | None:
    """Code may step from one target to the next, unless the target has an open end of its own."""
    if any(each.type.kind == "runtime_array" for each in target.members) or not target.size:
        return None
    widest = max((each.dtype.itemsize for each in fields_of(target, 1)), default=1)
    return pointer.stride or target.size + -target.size % widest
