"""Turns Python values into runs of bytes, and names the path of one that does not fit."""

import struct
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from spvtables._core.errors import brief, printable, suggestion
from spvtables._reflect.host.errors import LayoutError, member_path
from spvtables._reflect.host.flat import (
    GAVE_UP,
    FlatPacker,
    as_sequence,
    elements_of,
    has_fields,
    is_dense,
    is_matrix_array,
)
from spvtables._reflect.host.shapes import Array, Scalar, Shape, Struct

# For each array met so far: its element's flat packer, and whether that writes no padding.
ElementPackers = dict[Array, tuple[Callable[[Any], bytes], bool]]

# Elements that lie further apart than this are runs of their own, with no zeros made between them.
_MOST_PADDING = 256
_WHICH_WAY = (
    "a numpy array does not say which of its indices is the row. Pass transpose=False to "
    "HostLayout if array[i] is the shader's m[i], or transpose=True if array[:, i] is. For the "
    "M of numpy's M @ v, that is True for GLSL's m * v, and False for HLSL's mul(m, v)"
)


class Packing:
    """One call's work. Nothing is written until every value is known to fit.

    `runs` holds (offset, bytes) pairs, and `end` is where the last element of a runtime array ends.
    """

    def __init__(
        self, packers: ElementPackers, transpose: bool | None, *, partial: bool, keep_padding: bool
    ) -> None:
        self._packers = packers
        self._transpose = transpose
        self._partial = partial
        self._keep_padding = keep_padding
        self.runs: list[tuple[int, bytes]] = []
        self.end = 0

    def add(self, shape: Shape, value: Any, offset: int, path: str) -> None:
        if isinstance(shape, Scalar):
            self.runs.append((offset, _scalar_bytes(shape, value, path)))
        elif isinstance(shape, Struct):
            self._check_keys(shape, value, path)
            for key, item in value.items():
                field = shape.fields[key]
                self.add(field.shape, item, offset + field.offset, member_path(path, key))
        elif isinstance(shape, Array):
            for index, item in self._elements_left(shape, value, offset, path):
                self.add(shape.element, item, offset + index * shape.stride, f"{path}[{index}]")

    def _check_keys(self, shape: Struct, value: Any, path: str) -> None:
        if not isinstance(value, Mapping):
            raise LayoutError(f"expected a dict for {shape.name}, got {_described(value)}", path)
        check_members(shape, value, path)
        if not self._partial and len(value) < len(shape.fields):
            missing = next(key for key in shape.fields if key not in value)
            raise LayoutError("this member is missing", member_path(path, missing))

    def _elements_left(
        self, shape: Array, value: Any, offset: int, path: str
    ) -> Iterable[tuple[int, Any]]:
        """The elements with their indices, but for those that the fast path has added."""
        if self._partial and isinstance(value, Mapping):
            chosen = [(_index(shape, index, path), item) for index, item in value.items()]
            self._reach(shape, offset, max((index + 1 for index, _ in chosen), default=0))
            return chosen
        if self._transpose is None and is_matrix_array(shape, value):
            raise LayoutError(_WHICH_WAY, path)
        is_raw = isinstance(value, bytes) and shape.element.size == 1
        items = value if is_raw else elements_of(shape, value, self._transpose)
        if items is None or shape.count not in (None, len(items)):
            length = "" if shape.count is None else f" of {shape.count}"
            wanted = f"a list{length} for {shape.name}"
            raise LayoutError(
                f"expected {wanted}, got {_described(value if items is None else items)}", path
            )
        self._reach(shape, offset, len(items))
        if shape not in self._packers:
            packer = _element_packer(shape, self._transpose)
            self._packers[shape] = packer, is_dense(shape.element, shape.stride)
        pack, dense = self._packers[shape]
        gap = shape.stride - shape.element.extent
        if not shape.interleaved and gap <= _MOST_PADDING and (dense or not self._keep_padding):
            try:
                self.runs.append((offset, bytes(gap).join(map(pack, items))))
                return ()
            except GAVE_UP:
                pass
        return enumerate(items)

    def _reach(self, shape: Array, offset: int, length: int) -> None:
        if shape.count is None:
            self.end = offset + length * shape.stride


def _element_packer(array: Array, transpose: bool | None) -> Callable[[Any], bytes]:
    element = array.element
    if isinstance(element, Scalar) and not element.format:
        return struct.Struct(f"<{element.code}").pack
    return FlatPacker(element, element.extent, transpose).pack


def check_members(shape: Struct, keys: Iterable[Any], path: str) -> None:
    for key in keys:
        if key not in shape.fields:
            name = key if isinstance(key, str) else brief(key)
            hint = printable(suggestion(name, shape.fields))
            raise LayoutError(f"{shape.name} has no such member{hint}", member_path(path, name))


def _index(shape: Array, index: Any, path: str) -> int:
    number = index.__index__() if hasattr(index, "__index__") else -1
    if number < 0 or (shape.count is not None and number >= shape.count):
        raise LayoutError(f"{shape.name} has no such element", f"{path}[{brief(index)}]")
    return number


def _scalar_bytes(shape: Scalar, value: Any, path: str) -> bytes:
    number = value.tolist() if hasattr(value, "tolist") else value
    is_float = shape.code in "efd" or shape.format is not None
    if not hasattr(number, "__index__") and not (is_float and hasattr(number, "__float__")):
        wanted = "a number" if is_float else "an integer"
        raise LayoutError(f"expected {wanted} for {shape.name}, got {_described(value)}", path)
    try:
        bits = shape.format.from_float(float(number)) if shape.format else number
        return struct.pack(f"<{shape.code}", bits)
    except GAVE_UP:
        values = 1 << 8 * shape.size
        lowest = -values // 2 if shape.type.signed else 0
        limits = "" if is_float else f", which holds {lowest} to {lowest + values - 1}"
        raise LayoutError(
            f"{brief(number)} is out of range for {shape.name}{limits}", path
        ) from None


def _described(value: Any) -> str:
    if isinstance(value, Mapping):
        return "a dict"
    if has_fields(value) and not value.ndim:
        return "a numpy record; one of this layout's dtype is packed already, so use tobytes()"
    items = as_sequence(value)
    return brief(value) if items is None else f"a list of {len(items)}"
