"""The numbers in a block, as strided views of its bytes."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from spvtables._core.errors import SpirvError, printable
from spvtables._reflect.types import Member, Type, base_of

# A block that names more members than this, counting those of inner structs, is refused.
MOST_FIELDS = 1 << 14
_MOST_AXES = 32  # of a numpy array


class Field(NamedTuple):
    """One scalar `type`, repeated along axes. In `path`, None stands for an axis's index.

    `is_listed` says that an array repeats it, and not only a vector or a matrix.
    """

    type: Type
    path: tuple[str | None, ...] = ()
    offset: int = 0
    shape: tuple[int, ...] = ()
    strides: tuple[int, ...] = ()
    is_listed: bool = False

    @property
    def dtype(self) -> np.dtype[Any]:
        return dtype_of(self.type)

    @property
    def end(self) -> int:
        axes = zip(self.shape, self.strides, strict=True)
        return self.offset + sum((n - 1) * stride for n, stride in axes) + self.dtype.itemsize

    def view(self, data: Any) -> Any:
        return np.ndarray(self.shape, self.dtype, data, self.offset, self.strides)

    def name(self, prefix: str, index: tuple[int, ...] = ()) -> str:
        """Axes beyond `index` are left empty, as in "lights[].color"."""
        indices = iter(index)
        steps = (step or f"[{next(indices, '')}]" for step in self.path)
        return (prefix + "".join(steps)).removeprefix(".")

    def along(self, element: Type, count: int, stride: int) -> Field:
        shape, strides = (*self.shape, count), (*self.strides, stride)
        return self._replace(type=element, path=(*self.path, None), shape=shape, strides=strides)


def dtype_of(type: Type) -> np.dtype[Any]:
    """A pointer is its address, and a float that numpy lacks is its bits."""
    if type.kind == "bool":
        return np.dtype(bool)
    letter = "f" if type.kind == "float" and type.encoding is None else "i" if type.signed else "u"
    return np.dtype(f"<{letter}{max((type.width or 64) // 8, 1)}")


def fields_of(type: Type, length: int, stride: int | None = None) -> list[Field]:
    """A runtime array has `length` elements. With a `stride`, the whole is such an array."""
    whole = Field(type, offset=base_of(type))
    whole = whole if stride is None else whole.along(type, length, stride)
    found: list[Field] = []
    waiting: list[tuple[Field, Member | None]] = [(whole, None)]
    for _ in range(4 * MOST_FIELDS):
        if not waiting:
            return found
        field, member = waiting.pop()
        type, element = field.type, field.type.element
        if len(field.shape) > _MOST_AXES or len(found) > MOST_FIELDS:
            break
        if type.kind == "struct":
            waiting += [(_member(field, each), each) for each in reversed(type.members)]
        elif element is None or "pointer" in type.kind:
            found.append(field)
        else:
            count = length if type.kind == "runtime_array" else type.count or 1
            inner = field.along(element, count, _stride(type, member))
            waiting.append(
                (inner._replace(is_listed=field.is_listed or "array" in type.kind), member)
            )
    raise SpirvError(f"cannot make up a {whole.type}, which has too many parts")


def _member(struct: Field, member: Member) -> Field:
    path = (*struct.path, f".{printable(member.key)}")
    return struct._replace(type=member.type, path=path, offset=struct.offset + (member.offset or 0))


def _stride(type: Type, member: Member | None) -> int:
    element = type.element
    assert element
    if type.kind not in ("matrix", "vector"):
        return type.stride or element.size or 0
    matrix_stride = member and member.matrix_stride
    if matrix_stride and member and member.row_major == (type.kind == "vector"):
        return matrix_stride
    if type.kind == "matrix" and not matrix_stride:
        return element.size or 0
    return dtype_of(element.element or element).itemsize
