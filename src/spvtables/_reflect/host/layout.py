"""`HostLayout`: the bytes of a block, for a program on the host."""

from __future__ import annotations

import operator
from collections.abc import Iterable
from functools import cached_property
from typing import Any

from spvtables._core.errors import brief
from spvtables._core.pickling import public
from spvtables._reflect.host.c_header import Header
from spvtables._reflect.host.errors import LayoutError
from spvtables._reflect.host.flat import FlatPacker
from spvtables._reflect.host.packing import ElementPackers, Packing, check_members
from spvtables._reflect.host.records import Record, Records
from spvtables._reflect.host.shapes import PUSH_ALIGNMENT, Shapes, Struct, open_end
from spvtables._reflect.host.unpacking import value_at
from spvtables._reflect.types import Type

# An offset in a module must not decide how much memory is taken, so `pack` makes no more zeros.
_MOST_ZEROS = 256 * 1024 * 1024


@public
class HostLayout(FlatPacker):
    """Converts between Python values and the little-endian bytes of a block.

    A struct is a dict by `Member.key`, in member order. An array, a vector or a matrix is a list,
    and `value[i]` is always the shader's `m[i]`, whatever the majorness. A pointer is its address.

    Args:
        type: A reflected type with explicit offsets, such as a resource's or a push constant's.
        transpose: How to read a numpy array that is given for a matrix: False if `array[i]` is the
            shader's `m[i]`, and True if `array[:, i]` is. Without it such an array is refused.

    Raises:
        LayoutError: The module does not say where each number of the type lies.
    """

    def __init__(self, type: Type, *, transpose: bool | None = None) -> None:
        if not isinstance(type, Type):
            raise TypeError(f"expected a Type, such as resource.type, got {brief(type)}")
        if transpose not in (None, True, False):
            raise TypeError(f"transpose must be True, False or None, got {brief(transpose)}")
        self._type, self._transpose = type, transpose
        self._shapes = Shapes()
        self._shape = self._shapes.of(type)
        self._open_end = open_end(self._shape)
        self._packers: ElementPackers = {}
        super().__init__(self._shape, self._shape.size, transpose)

    @property
    def type(self) -> Type:
        """The type that it lays out."""
        return self._type

    @property
    def size(self) -> int:
        """The bytes from offset 0 to the end, with an empty runtime array.

        A buffer is padded to its alignment, and push constants to a multiple of 4.
        """
        return self._shape.size

    @property
    def offset(self) -> int:
        """Where the first member starts. For push constants it is where their range starts."""
        fields = self._shape.fields.values() if isinstance(self._shape, Struct) else ()
        first, placement = min((field.offset for field in fields), default=0), self._type._placement
        is_pushed = placement is not None and placement.memory == "push constants"
        return first - first % PUSH_ALIGNMENT if is_pushed else first

    @property
    def stride(self) -> int | None:
        """The bytes of each element of the runtime array, or None if there is no such array."""
        return self._open_end[1].stride if self._open_end else None

    def size_for(self, length: int) -> int:
        """The size with `length` elements in the runtime array.

        Args:
            length: The number of elements.

        Raises:
            LayoutError: `length` is negative, or there is no runtime array for it.
        """
        if (length := operator.index(length)) < 0:
            raise LayoutError(f"a length cannot be {brief(length)}")
        if self._open_end is None:
            if length:
                raise LayoutError(f"{self.type} has no runtime array")
            return self.size
        offset, array = self._open_end
        return offset + length * array.stride if length else self.size

    def _pack_in_general(self, values: Any, partial: bool) -> bytes:
        packing = Packing(self._packers, self._transpose, partial=partial, keep_padding=False)
        packing.add(self._shape, values, 0, "")
        size = max(self.size, packing.end)
        if size - sum(len(run) for _, run in packing.runs) > _MOST_ZEROS:
            raise LayoutError(
                f"the block has {brief(size)} bytes, far more than the values fill; "
                "use pack_into with a buffer of your own"
            )
        data = bytearray(size)
        for start, run in packing.runs:
            data[start : start + len(run)] = run
        return bytes(data)

    def pack_into(
        self, buffer: Any, values: Any, *, offset: int = 0, partial: bool = False
    ) -> None:
        """Writes into an existing buffer, whose padding keeps its bytes. If it raises, nothing is written.

        Args:
            buffer: A bytearray, or any other writable buffer without gaps.
            values: As for `pack`.
            offset: The byte of `buffer` at which the block starts.
            partial: Let `values` leave parts out. Those keep their bytes.

        Raises:
            LayoutError: `pack` refuses the values, or the buffer is too short.
            TypeError: The buffer is read-only.
        """
        packing = Packing(self._packers, self._transpose, partial=partial, keep_padding=True)
        packing.add(self._shape, values, 0, "")
        with _window(buffer, offset, max(self._shape.extent, packing.end)) as block:
            if block.readonly:
                raise TypeError("the buffer is read-only; use a bytearray")
            for start, run in packing.runs:
                block[start : start + len(run)] = run

    def unpack(self, data: Any, *, offset: int = 0, members: Iterable[str] | None = None) -> Any:
        """The values that a block's bytes hold.

        A runtime array takes every whole element that the data holds, as it does in the shader.

        Args:
            data: Bytes, or any other buffer without gaps.
            offset: The byte of `data` at which the block starts.
            members: The keys of the only members to read.

        Raises:
            LayoutError: The data is too short, or a member is unknown.
        """
        shape = self._shape
        with _window(data, offset, shape.extent) as block:
            if members is None:
                return value_at(shape, block, 0)
            if not isinstance(shape, Struct):
                raise LayoutError(f"{self.type} has no members")
            keys = dict.fromkeys([members] if isinstance(members, str) else members)
            check_members(shape, keys, "")
            return {
                key: value_at(field.shape, block, field.offset)
                for key, field in shape.fields.items()
                if key in keys
            }

    @cached_property
    def dtype(self) -> Any:
        """A structured numpy dtype of `size` bytes. It imports numpy."""
        return self.dtype_for(0)

    def dtype_for(self, length: int) -> Any:
        """The dtype with `length` elements in the runtime array.

        Args:
            length: The number of elements.

        Raises:
            LayoutError: `size_for` refuses `length`, or the block is too large or deep for numpy.
        """
        from spvtables._reflect.host.python_types import dtype_of  # It loads ctypes.

        return dtype_of(self._record(length))

    @cached_property
    def ctype(self) -> Any:
        """A `ctypes.Structure` of `size` bytes, with the members that `to_c` declares."""
        return self.ctype_for(0)

    def ctype_for(self, length: int) -> Any:
        """The structure with `length` elements in the runtime array.

        Args:
            length: The number of elements.

        Raises:
            LayoutError: `size_for` refuses `length`, or the size is more than ctypes allows.
        """
        from spvtables._reflect.host.python_types import ctype_of  # It loads ctypes.

        return ctype_of(self._record(length))

    def to_c(self, *, name: str | None = None, prefix: str = "") -> str:
        """A header for C and C++ that declares the block, and the structs that it holds or points to.

        A runtime array is declared with one element.

        Args:
            name: Replaces the name of the block.
            prefix: Goes before the name of every struct.
        """
        header = Header(prefix)
        header.add_blocks(self._shapes, {self._shape: name})
        return header.text()

    def _record(self, length: int) -> Record:
        self.size_for(length)  # It refuses a wrong length.
        return Records(length).of(self._shape)

    def __reduce__(self) -> tuple[Any, ...]:
        return HostLayout, (self.type,), {"transpose": self._transpose}

    def __setstate__(self, state: dict[str, Any]) -> None:
        HostLayout.__init__(self, self.type, **state)

    def __repr__(self) -> str:
        more = f" and {self.stride} for each element" if self.stride else ""
        return f"<HostLayout of {self.type}: {self.size} bytes{more}>"


def _window(buffer: Any, offset: int, needed: int) -> memoryview:
    """The bytes of `buffer` from `offset` on, of which there must be `needed`."""
    if operator.index(offset) < 0:
        raise LayoutError(f"an offset cannot be {brief(offset)}")
    with memoryview(buffer) as view:
        if view.nbytes < offset + needed:
            start = f" from byte {brief(offset)} on" if offset else ""
            raise LayoutError(
                f"{brief(needed)} bytes are needed{start}, but there are {view.nbytes}"
            )
        return view.cast("B")[offset:]
