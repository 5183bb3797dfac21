"""Finds a byte that two views of one block take for different things."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from math import lcm
from typing import NamedTuple

from spvtables._reflect.host.errors import member_path
from spvtables._reflect.host.shapes import Array, Field, Shape, Struct, open_end

# The members that are used, by index, each with those of its own. None stands for the whole.
Used = dict[int, "Used"] | None

_ENDLESS = 1 << 80
# For a whole pipeline. Real blocks take a few steps for each member, however long their arrays.
_MOST_STEPS = 300_000


class Piece(NamedTuple):
    """Something that a stage uses, at its `offset` in the block."""

    shape: Shape
    offset: int
    used: Used
    path: str = ""

    @property
    def end(self) -> int:
        return _ENDLESS if open_end(self.shape) else self.offset + self.shape.extent


def used_parts(paths: tuple[tuple[int, ...], ...], shape: Shape) -> Used:
    """`paths` are a resource's `used_paths`, none of which lies inside another."""
    root: dict[int, Used] = {}
    for path in paths:
        if not (steps := _without_wrappers(path, shape)):
            return None
        node: Used = root
        for step in steps[:-1]:
            node = None if node is None else node.setdefault(step, {})
        if node is not None:
            node[steps[-1]] = None
    return root


def _without_wrappers(path: tuple[int, ...], shape: Shape) -> list[int]:
    """A shape lacks the structs of one member that Slang adds, and so their steps."""
    steps, type = [], shape.type
    for index in path:
        while isinstance(shape, Array) and type.kind != "struct" and type.element:
            shape, type = shape.element, type.element
        if index >= len(type.members):
            break
        member = type.members[index]
        if isinstance(shape, Struct) and shape.type.id == type.id:
            steps.append(index)
            shape = shape.fields[member.key].shape
        type = member.type
    return steps


class Clashes:
    """Numbers, vectors and matrices must coincide. How arrays and structs group them may differ."""

    def __init__(self) -> None:
        self.steps_left = _MOST_STEPS
        self._ordered: dict[Struct, list[tuple[int, Field]]] = {}

    def meetings(self, first: Piece, second: Piece) -> Iterator[tuple[Piece, Piece]]:
        """The numbers, vectors and matrices of the two views that share a byte, in pairs."""
        waiting, seen = [iter([(first, second)])], set()
        while waiting and self.steps_left:
            if (pair := next(waiting[-1], None)) is None:
                waiting.pop()
                continue
            one, other = pair
            self.steps_left -= 1
            if max(one.offset, other.offset) >= min(one.end, other.end):
                continue
            if not (_grain(one) or _grain(other)):
                yield pair
                continue
            key = (one.shape, other.shape, _distance(one, other), id(one.used), id(other.used))
            if key not in seen:
                seen.add(key)
                waiting.append(self._split(one, other))

    def _split(self, one: Piece, other: Piece) -> Iterator[tuple[Piece, Piece]]:
        if _grain(one) >= _grain(other):
            return ((part, other) for part in self._parts(one, other))
        return ((one, part) for part in self._parts(other, one))

    def _parts(self, whole: Piece, window: Piece) -> Iterator[Piece]:
        """The members or elements of `whole` that may reach into `window`."""
        shape, start = whole.shape, max(window.offset - whole.offset, 0)
        stop = min(window.end, whole.end) - whole.offset
        if isinstance(shape, Struct):
            fields = self._by_offset(shape)
            first = max(bisect_right(fields, start, key=lambda each: each[1].offset) - 1, 0)
            for index, field in fields[
                first : bisect_left(fields, stop, key=lambda each: each[1].offset)
            ]:
                if whole.used is None or index in whole.used:
                    used = whole.used and whole.used[index]
                    path = member_path(whole.path, field.member.key)
                    yield Piece(field.shape, whole.offset + field.offset, used, path)
        elif isinstance(shape, Array):
            indices = range(start // shape.stride, -(-stop // shape.stride))
            if isinstance(window.shape, Array) and _grain(window):
                # After this many elements, two arrays meet as they did before.
                indices = indices[: lcm(shape.stride, window.shape.stride) // shape.stride + 1]
            for index in indices:
                offset = whole.offset + index * shape.stride
                yield Piece(shape.element, offset, whole.used, f"{whole.path}[{index}]")

    def _by_offset(self, struct: Struct) -> list[tuple[int, Field]]:
        if struct not in self._ordered:
            numbers = {field: index for index, field in enumerate(struct.fields.values())}
            self._ordered[struct] = [(numbers[field], field) for field in struct.by_offset]
        return self._ordered[struct]


def is_same(one: Piece, other: Piece) -> bool:
    return (one.offset, storage_of(one.shape)) == (other.offset, storage_of(other.shape))


def described(piece: Piece) -> str:
    shape = piece.shape
    if not (isinstance(shape, Array) and shape.is_matrix):
        return shape.name
    return (
        f"{shape.name} ({'transposed, ' * bool(shape.rows)}stride {(shape.rows or shape).stride})"
    )


def storage_of(shape: Shape) -> tuple[object, ...]:
    """Slang and HLSL may name one matrix differently, and a pointer is named for its target."""
    steps = []
    while isinstance(shape, Array):
        steps.append((shape.count, shape.stride))
        shape = shape.element
    return (*steps, shape.type.kind == "pointer" or shape.name)


def _distance(one: Piece, other: Piece) -> tuple[int, int]:
    """What lies wholly inside an array meets the same things one element further on."""
    for side, (inner, outer) in enumerate(((one, other), (other, one)), 1):
        is_inside = outer.offset <= inner.offset and inner.end <= outer.end
        if is_inside and isinstance(outer.shape, Array) and _grain(outer):
            return side, (inner.offset - outer.offset) % outer.shape.stride
    return 0, one.offset - other.offset


def _grain(piece: Piece) -> int:
    """The coarser of two pieces is taken apart first. What has no grain is compared whole."""
    shape = piece.shape
    if isinstance(shape, Struct):
        return piece.end - piece.offset
    if isinstance(shape, Array) and not shape.is_matrix and shape.type.kind != "vector":
        return shape.stride
    return 0
