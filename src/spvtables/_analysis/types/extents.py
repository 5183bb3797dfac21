"""How many bytes a type takes, given its parts. Every size in the package is worked out here."""

from collections.abc import Iterable
from typing import NamedTuple

VEC4_BYTES = 16
ADDRESS_BYTES = 8
# Sizes stop growing here, so that arrays nested without limit do not make huge numbers.
_LARGEST = 1 << 64


class Extent(NamedTuple):
    """A type has two sizes: for `float[2]` at a stride of 16, `size` is 20 and `span` is 32.

    `size` runs to the last byte that is used. `span` includes the padding after an array's last
    element, and is None unless the module itself says where everything lies. An array whose length
    is not known counts as empty, and makes `is_exact` false.
    """

    alignment: int
    size: int
    is_exact: bool = True
    span: int | None = None


def round_up(number: int, multiple: int) -> int:
    return -(-number // multiple) * multiple


def of_vector(scalar_bytes: int, count: int = 1, *, is_tight: bool = False) -> Extent:
    """A vector of three is aligned like one of four, unless the layout `is_tight`."""
    multiple = 1 if is_tight or count < 2 else 2 if count == 2 else 4
    return Extent(scalar_bytes * multiple, scalar_bytes * count, True, scalar_bytes * count)


def of_array(element: Extent, count: int, stride: int) -> Extent:
    """A matrix is an array too, of its columns or of its rows."""
    size = min((count - 1) * stride + element.size, _LARGEST) if count else 0
    return Extent(element.alignment, size, element.is_exact, count * stride)


def of_struct(members: Iterable[tuple[int, Extent]]) -> Extent:
    """Each member comes with its offset. The struct ends with the one that reaches furthest."""
    alignment, size, is_exact = 1, 0, True
    span: int | None = 0
    for offset, member in members:
        alignment, size = max(alignment, member.alignment), max(size, offset + member.size)
        is_exact &= member.is_exact
        span = None if span is None or member.span is None else max(span, offset + member.span)
    return Extent(alignment, min(size, _LARGEST), is_exact, span)
