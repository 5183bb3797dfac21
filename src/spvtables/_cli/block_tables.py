"""What `layout` shows: a module's blocks, and a row for each member."""

from itertools import zip_longest
from typing import Any, NamedTuple

from spvtables._binary.tables.known import STORAGE
from spvtables._core.limits import MAX_NESTED_ROWS, MAX_QUOTED
from spvtables._reflect.host.shapes import Array, Shape, Struct, matrix_of, open_end
from spvtables._reflect.interface import Interface
from spvtables._reflect.language import majorness
from spvtables._reflect.types import Type, innermost

_WITH_A_LAYOUT = STORAGE("Uniform StorageBuffer ShaderRecordBufferKHR")


class Block(NamedTuple):
    name: str | None
    type: Type
    place: str


def blocks_of(face: Interface) -> list[Block]:
    """Buffers by set and binding, then push constants, then shader records and the like."""
    resources = sorted(face.resources, key=lambda each: (each.set, each.binding))
    blocks = [
        *(
            Block(each.name, each.type, f"set {each.set}, binding {each.binding}")
            for each in resources
        ),
        *(Block(each.name, each.type, "push constants") for each in face.push_constants),
        *(
            Block(each.name, innermost(each.type), each.storage_class.name)
            for each in face.variables
            if each.storage_class in _WITH_A_LAYOUT
        ),
        *(Block(None, type, "from the resource heap") for type in face.heap_blocks),
    ]
    return [block for block in blocks if block.type.kind == "struct"]


class MemberRows:
    """A struct inside a block is spelled out, by its first element if it is in an array.

    Offsets count from the start of the block. `padding` is the gap up to the next member.
    `by_rows` says that the source language calls `m[i]` a row.
    """

    def __init__(self, *, by_rows: bool) -> None:
        self._by_rows = by_rows
        self._rows_left = MAX_NESTED_ROWS
        self._known: dict[Shape, list[dict[str, Any]]] = {}

    def of(self, block: Shape) -> list[dict[str, Any]]:
        if block not in self._known:
            self._known[block] = self._rows(block, 0, block.size, "")
        return self._known[block]

    def _rows(self, struct: Shape, start: int, room: int, path: str) -> list[dict[str, Any]]:
        fields, rows = struct.by_offset if isinstance(struct, Struct) else [], []
        for field, following in zip_longest(fields, fields[1:]):
            member, shape, is_open = field.member, field.shape, open_end(field.shape)
            available = (following.offset if following else room) - field.offset
            size = min(shape.size, available)
            name = path + member.key[:MAX_QUOTED]
            matrix = matrix_of(shape)
            is_array = isinstance(shape, Array) and not shape.is_matrix
            rows.append(
                {
                    "offset": start + field.offset,
                    "size": None if is_open else size,
                    "padding": None if is_open else available - size,
                    "name": name,
                    "type": shape.name,
                    "stride": shape.type.stride if is_array else None,
                    "matrix_stride": matrix and (matrix.rows or matrix).stride,
                    "major": matrix and majorness(matrix.rows is not None, by_rows=self._by_rows),
                }
            )
            while isinstance(shape, Array):
                size, name = shape.stride, f"{name}[0]"
                shape = shape.element
            if isinstance(shape, Struct) and len(shape.fields) <= self._rows_left:
                self._rows_left -= len(shape.fields)
                rows += self._rows(shape, start + field.offset, size, f"{name}.")
        return rows
