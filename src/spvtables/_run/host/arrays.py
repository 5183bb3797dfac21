"""Turns the caller's value for a block into bytes, and the bytes back into the same form."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from spvtables._core.errors import SpirvError
from spvtables._reflect.host.errors import LayoutError
from spvtables._reflect.host.layout import HostLayout
from spvtables._reflect.types import Type
from spvtables._run.memory.shapes import Shape

NEEDS_TRANSPOSE = (
    "has a matrix, and a numpy array does not say which of its indices is the row; pass "
    "transpose=False if array[i] is the shader's m[i], or transpose=True if it is the other way"
)


class Block(NamedTuple):
    """What a shader expects of a buffer. `name` is a noun phrase for messages."""

    name: str
    type: Type
    shape: Shape
    cell_bytes: int


class Contents(NamedTuple):
    """An array of bytes, and how to give such an array the form that the caller used."""

    data: Any
    restore: Callable[[Any], Any]


def contents_of(value: Any, blocks: list[Block], transpose: bool | None) -> Contents:
    """Several `blocks` may share a slot, and the value must suit one. With none, any bytes do."""
    if isinstance(value, bytes | bytearray | memoryview):
        return Contents(np.frombuffer(bytes(value), np.uint8), lambda data: data.tobytes())
    if not blocks:
        if not hasattr(value, "__array__") or np.asarray(value).dtype.hasobject:
            raise SpirvError(
                "a buffer that is reached only by its address must be an array or bytes"
            )
        return _raw(np.asarray(value))
    problems = []
    for block in blocks:
        try:
            if hasattr(value, "__array__"):
                return _from_array(np.asarray(value), block, transpose)
            return _packed(value, block, transpose)
        except SpirvError as error:
            problems.append(error)
    raise problems[0]


def _packed(value: Any, block: Block, transpose: bool | None) -> Contents:
    members = block.type.members
    # A block of one member may be given as that member's value.
    key = members[0].key if len(members) == 1 and not isinstance(value, Mapping) else None
    try:
        layout = HostLayout(block.type, transpose=transpose)
        data = layout.pack(value if key is None else {key: value})
    except LayoutError as error:
        error.add_note(f"in {block.name}")
        raise

    def restore(data: Any) -> Any:
        return layout.unpack(data) if key is None else layout.unpack(data)[key]

    return Contents(np.frombuffer(data, np.uint8), restore)


def _raw(array: Any) -> Contents:
    dtype, shape = array.dtype.newbyteorder("<"), array.shape
    data = np.ascontiguousarray(array, dtype).reshape(-1).view(np.uint8)
    return Contents(data, lambda data: data.view(dtype).reshape(shape).astype(array.dtype))


def _from_array(array: Any, block: Block, transpose: bool | None) -> Contents:
    shape, offset, counts, strides = block.shape, 0, [], []
    is_matrix = False
    while shape.element or len(shape.members) == 1:
        if shape.element:
            counts.append(shape.count)
            strides.append(shape.stride * block.cell_bytes)
            is_matrix |= shape.type.is_matrix
        start, shape = shape.part(0)
        offset += start * block.cell_bytes
    if array.dtype.names:
        is_element = not counts or array.dtype.itemsize == strides[-1]
        if not (
            _has_fields_of(array.dtype, block.shape, block)
            or (is_element and _has_fields_of(array.dtype, shape, block))
        ):
            raise SpirvError(
                f"the fields of the array for {block.name} do not lie where its members do; HostLayout gives a dtype that fits"
            )
        return _raw(array)
    if array.dtype.newbyteorder("=") not in block.shape.dtypes:
        wanted = " and ".join(map(str, block.shape.dtypes))
        raise SpirvError(f"{block.name} holds {wanted}, but the array holds {array.dtype}")
    if is_matrix and transpose:
        counts[-2:], strides[-2:] = counts[:-3:-1], strides[:-3:-1]
    if shape.is_scalar and array.ndim > len(counts) > 1 and counts[0] is None:
        # Such as a picture for a `vec3[]`: its leading axes together count the elements.
        element = array.shape[1 - len(counts) :]
        if list(element) == counts[1:]:
            data, restore = _from_array(array.reshape(-1, *element), block, transpose)
            return Contents(data, lambda data: restore(data).reshape(array.shape))
    if not shape.is_scalar or array.ndim != len(counts):
        return _raw(array)
    if is_matrix and transpose is None:
        raise SpirvError(f"{block.name} {NEEDS_TRANSPOSE}")
    if any(count not in (None, size) for count, size in zip(counts, array.shape, strict=True)):
        return _raw(array)
    # The array has the shader's own axes, so its numbers go where the strides put them.
    size = (
        offset + len(array) * strides[0] if None in counts else block.shape.size * block.cell_bytes
    )

    def numbers(data: Any) -> Any:
        return np.ndarray(array.shape, array.dtype.newbyteorder("<"), data, offset, strides)

    if not array.size or (size == array.nbytes and not is_matrix):
        return _raw(array)
    numbers(data := np.zeros(size, np.uint8))[...] = array
    return Contents(data, lambda data: numbers(data).astype(array.dtype, order="C"))


def _has_fields_of(dtype: Any, shape: Shape, block: Block) -> bool:
    """Whether a field of a fitting kind starts at each member. Further fields may fill padding."""
    fields = {offset: each.base for each, offset, *_ in dtype.fields.values() if each.itemsize}
    for offset, member in shape.members:
        field = fields.get(offset * block.cell_bytes)
        if field is None:
            if member.count is not None:
                return False
        elif not (field.names or field.newbyteorder("=") in member.dtypes):
            return False
    return bool(shape.members)
