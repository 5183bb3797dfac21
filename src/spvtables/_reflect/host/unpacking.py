"""Turns a block's bytes into Python values."""

import struct
from typing import Any

from spvtables._reflect.host.shapes import Array, Scalar, Shape, Struct


def value_at(shape: Shape, data: memoryview, offset: int) -> Any:
    """`data` must hold the shape. A runtime array takes every whole element that follows."""
    if isinstance(shape, Scalar):
        (number,) = struct.unpack_from(f"<{shape.code}", data, offset)
        return shape.format.to_float(number) if shape.format else number
    if isinstance(shape, Struct):
        return {
            key: value_at(field.shape, data, offset + field.offset)
            for key, field in shape.fields.items()
        }
    assert isinstance(shape, Array)
    element, stride = shape.element, shape.stride
    count = (len(data) - offset) // stride if shape.count is None else shape.count
    if isinstance(element, Scalar) and element.size == stride and not element.format:
        return list(struct.unpack_from(f"<{count}{element.code}", data, offset))
    return [value_at(element, data, offset + index * stride) for index in range(count)]
