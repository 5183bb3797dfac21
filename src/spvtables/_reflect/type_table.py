"""Reads the types that an interface needs into a flat table."""

import re
from functools import cache
from typing import Any, NamedTuple

from spvtables._analysis.snapshot import Snapshot
from spvtables._analysis.types.block_layout import BY_COLUMN, STD430, BlockLayout, MatrixOrder
from spvtables._analysis.types.names import type_name
from spvtables._analysis.types.table import UNKNOWN, TypeInfo
from spvtables._analysis.values.constants import Constants
from spvtables._binary.tables.known import DECORATION, OP
from spvtables._binary.tables.spellings import name_of
from spvtables._core.ids import Id
from spvtables._core.limits import MAX_DESCRIPTOR_COUNT, MAX_FRIENDLY_NAME
from spvtables._reflect import rows
from spvtables._reflect.decorations import NONE, Decorations, DecorationsById, enumerant
from spvtables._reflect.rows import Row
from spvtables._reflect.types import ARRAY_KINDS, Type


class Descriptors(NamedTuple):
    """A type without the arrays around it, and how many elements those hold."""

    type: Type
    total: int | None = 1
    count_id: Id | None = None


class TypeTable:
    """`layout` measures the types, by std430's rules where the module states no layout."""

    def __init__(
        self, snapshot: Snapshot, constants: Constants, decorations: DecorationsById
    ) -> None:
        self._snapshot = snapshot
        self._constants = constants
        self._decorations = decorations
        self.layout = BlockLayout(
            snapshot.annotations, STD430, length_of=constants.count, value_of=constants.integer
        )
        self._rows: rows.Table = {}
        self._arrays: dict[int, Descriptors] = {}

    def type(self, id: int) -> Type:
        if id not in self._rows:
            self._read(id)
        return Type(self._rows, id)

    def without_arrays(self, type: Type) -> Descriptors:
        return self._arrays.get(type.id) or Descriptors(type)

    def _read(self, root: int) -> None:
        types, found, waiting = self._snapshot.types, {}, [root]
        while waiting:
            id = waiting.pop()
            if id not in found and id not in self._rows and (info := types[id]) is not UNKNOWN:
                found[id] = info
                waiting += info.member_ids if info.is_struct else [info.element_id]
        # An array follows its element, so the count of that is known when it is needed.
        for id in sorted(found, key=self._snapshot.position.__getitem__):
            row = self._rows[id] = self._row(found[id])
            if row.kind in ARRAY_KINDS and row.element is not None:
                inner = self.without_arrays(Type(self._rows, row.element))
                total = _product(inner.total, row.count)
                capped = total and min(total, MAX_DESCRIPTOR_COUNT)
                self._arrays[id] = Descriptors(inner.type, capped, row.count_id or inner.count_id)

    def _row(self, info: TypeInfo) -> Row:
        annotations = self._snapshot.annotations
        names, decorations = annotations.names(info.id), self._decorations[info.id]
        row = Row(
            _kind(info.opcode), names.get(None), Id(info.element_id) if info.element_id else None
        )
        row.text = type_name(info, annotations)[:MAX_FRIENDLY_NAME]
        if None in decorations:
            row.stride = self.layout.stride_of(info)
        row.size = self._size(info)
        if info.is_int or info.is_float:
            row.width = info.width
            row.signed = info.signed if info.is_int else None
            row.encoding = enumerant("FPEncoding", info.encoding)
        elif info.is_pointer:
            row.storage_class = enumerant("StorageClass", info.storage_class)
        elif info.is_image:
            row.dim, row.format = enumerant("Dim", info.dim), enumerant("ImageFormat", info.format)
            row.depth, row.sampled = info.depth, info.sampled
            row.arrayed, row.multisampled = bool(info.arrayed), bool(info.multisampled)
        elif info.is_struct:
            row.members = tuple(
                self._member(info, number, names.get(number), decorations.get(number, NONE))
                for number in range(len(info.member_ids))
            )
        elif info.is_array or info.is_vector or info.is_matrix:
            row.count = self._constants.count(info)
            if info.count is None and len(info.words) > 3:
                row.count_id = Id(info.words[3])
        return row

    def _member(
        self, struct: TypeInfo, number: int, name: str | None, stated: Decorations
    ) -> dict[str, Any]:
        type = struct.members[number]
        row_major, matrix_stride = DECORATION.RowMajor in stated, stated.value(
            DECORATION.MatrixStride
        )
        order = MatrixOrder(row_major, matrix_stride) if type.is_matrix else BY_COLUMN
        fields = {
            "name": name,
            "type": Id(struct.member_ids[number]),
            "offset": self.layout.offset_of(struct, number),
            "size": self._size(type, order),
            "matrix_stride": matrix_stride,
            "row_major": row_major,
            "read_only": DECORATION.NonWritable in stated,
            "location": stated.value(DECORATION.Location),
            "built_in": stated.built_in(),
            **stated.qualifiers(),
        }
        if DECORATION.NonReadable in stated:
            fields["write_only"] = True
        return fields

    def _size(self, type: TypeInfo, order: MatrixOrder = BY_COLUMN) -> int | None:
        return None if type.opcode == OP.TypeRuntimeArray else self.layout.extent(type, order).span


@cache
def _kind(opcode: int) -> str:
    """`OpTypeAccelerationStructureKHR` gives "acceleration_structure"."""
    if opcode == OP.TypeVectorIdEXT:
        return "vector"
    return "_".join(re.findall(r"[A-Z][a-z0-9]+", name_of("Op", opcode))[2:]).lower()


def _product(count: int | None, size: int | None) -> int | None:
    return None if count is None or size is None else count * size
