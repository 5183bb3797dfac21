"""What a run leaves behind, as text, as plain data and as files."""

from __future__ import annotations

import json
from collections.abc import Iterator
from io import BytesIO
from typing import Any, NamedTuple

import numpy as np

from spvtables._cli.running.values import plain, suffix_of
from spvtables._core.errors import SpirvError, printable
from spvtables._diff.behaviour.fields import Field, fields_of
from spvtables._reflect.host.layout import HostLayout
from spvtables._reflect.types import Type
from spvtables._run.images.texture import Texture

_MOST_PRINTED = 256


class Product(NamedTuple):
    """A resource or an output. `block` is a buffer's type, and `value` has the form it was given in."""

    name: str
    value: Any
    block: Type | None = None

    @property
    def _is_array(self) -> bool:
        return self.block is None or isinstance(self.value, np.ndarray)

    def _bytes(self) -> bytes:
        if isinstance(self.value, bytes):
            return self.value
        if self.block is None or self._is_array:
            array = self.array()
            return bytes(array.astype(array.dtype.newbyteorder("<")).tobytes())
        whole = (
            self.value if isinstance(self.value, dict) else {self.block.members[0].key: self.value}
        )
        return HostLayout(self.block).pack(whole)

    def _contents(self) -> tuple[HostLayout, int, bytes]:
        """The layout, the length of its runtime array, and bytes of just that size."""
        assert self.block
        layout, data = HostLayout(self.block), self._bytes()
        start = layout.size_for(1) - layout.stride if layout.stride else 0
        # The last element needs none of its padding.
        end = max((each.end for each in fields_of(self.block, 1)), default=0)
        length = max((len(data) - max(end, start)) // layout.stride + 1, 0) if layout.stride else 0
        size = layout.size_for(length)
        return layout, length, data[:size].ljust(size, b"\0")

    def _parts(self) -> Iterator[tuple[Field, Any]]:
        layout, length, data = self._contents()
        for field in fields_of(layout.type, length):
            yield field, (
                field.view(data) if all(field.shape) else np.zeros(field.shape, field.dtype)
            )

    def array(self) -> Any:
        """A block of one kind of number gives those numbers, and any other block a record."""
        if self._is_array:
            value = self.value.pixels if isinstance(self.value, Texture) else self.value
            return np.frombuffer(value, np.uint8) if isinstance(value, bytes) else np.asarray(value)
        if len(fields := list(self._parts())) == 1:
            return fields[0][1]
        layout, length, data = self._contents()
        return np.frombuffer(data, layout.dtype_for(length))[0]

    def plain(self) -> Any:
        if self._is_array:
            return plain(self.array())
        if not isinstance(self.value, bytes):
            return plain(self.value)
        layout, _, data = self._contents()
        return plain(layout.unpack(data))

    def lines(self) -> Iterator[str]:
        name = printable(self.name)
        if self._is_array or not self.block:
            yield _line(name, self.array())
            return
        # The members of a block that has no variable's name stand by themselves.
        prefix = "" if self.name == self.block.name else name
        for field, values in self._parts():
            yield _line(field.name(prefix).rstrip("[]"), values)

    def file(self, path: str) -> bytes | str:
        """Its contents, in the form that the suffix names."""
        suffix = suffix_of(path)
        if suffix == ".json":
            return json.dumps(self.plain()) + "\n"
        if suffix == ".npy":
            np.save(file := BytesIO(), self.array(), allow_pickle=False)
            return file.getvalue()
        return self._picture(path) if picture_kind(path) else self._bytes()

    def _picture(self, path: str) -> bytes:
        from spvtables._run.images.pictures import picture_of

        array = self.array()
        is_picture = array.ndim == 2 or (array.ndim == 3 and array.shape[-1] <= 4)
        if not (is_picture and array.size) or array.dtype.names:
            raise SpirvError(
                f"{printable(self.name)} has the shape {array.shape}, which is no picture's; "
                "save it as .npy"
            )
        try:
            return picture_of(array, picture_kind(path) or "")
        except (OSError, ValueError, KeyError) as error:
            raise SpirvError(f"Pillow cannot write {printable(path)}: {error}") from None


RAW = ("", ".bin", ".raw", ".dat")


def picture_kind(path: str) -> str | None:
    """Pillow's name for the format that a suffix stands for."""
    if suffix_of(path) in (*RAW, ".json", ".npy"):
        return None
    from PIL import Image

    kind = Image.registered_extensions().get(suffix_of(path))
    return kind if kind in Image.SAVE else None


def _line(name: str, values: Any) -> str:
    prefix = f"{name} = "
    text = np.array2string(
        np.asarray(values),
        max_line_width=100,
        separator=", ",
        prefix=prefix[:24],
        threshold=_MOST_PRINTED,
        formatter={"all": str},
    )
    return prefix + text
