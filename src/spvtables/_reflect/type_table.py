"""Reads the types that an interface needs into a flat table."""

import re
from functools import cache
from typing import Any, NamedTuple

from spvtables._analysis.snapshot import Snapshot
from spvtables._analysis.types.names import type_name
from spvtables._analysis.types.table import UNKNOWN, TypeInfo
from spvtables._analysis.values.constants import Constants
from spvtables._binary.tables.known import DECORATION, OP, STORAGE
from spvtables._binary.tables.spellings import name_of
from spvtables._core.ids import Id
from spvtables._core.limits import MAX_DESCRIPTOR_COUNT, MAX_FRIENDLY_NAME
from spvtables._reflect import rows
from spvtables._reflect.decorations import NONE, Decorations, DecorationsById, enumerant
from spvtables._reflect.rows import Row
from spvtables._reflect.types import ARRAY_KINDS, Type

_POINTER_SIZE = 8


class Descriptors(NamedTuple):
    """A type without the arrays around it, and how many elements those hold."""

    type: Type
    total: int | None = 1
    count_id: Id | None = None


class TypeTable:
    def __init__(
        self, snapshot: Snapshot, constants: Constants, decorations: DecorationsById
    ) -> None:
        self._snapshot = snapshot
        self._constants = constants
        self._decorations = decorations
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
        # A type follows its parts, except pointers, so every size is known when it is needed.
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
        if own := decorations.get(None):
            row.stride = self._number(own, DECORATION.ArrayStride, DECORATION.ArrayStrideIdEXT)
        if info.is_int or info.is_float:
            row.width, row.size = info.width, info.width // 8
            row.signed = info.signed if info.is_int else None
            row.encoding = enumerant("FPEncoding", info.encoding)
        elif info.is_pointer:
            row.storage_class = enumerant("StorageClass", info.storage_class)
            row.size = self._size(info)
        elif info.is_image:
            row.dim, row.format = enumerant("Dim", info.dim), enumerant("ImageFormat", info.format)
            row.depth, row.sampled = info.depth, info.sampled
            row.arrayed, row.multisampled = bool(info.arrayed), bool(info.multisampled)
        elif info.is_struct:
            row.members = tuple(
                self._member(type, id, names.get(number), decorations.get(number, NONE))
                for number, (type, id) in enumerate(zip(info.members, info.member_ids, strict=True))
            )
            row.size = self._struct_size(row.members)
        elif info.is_array or info.is_vector or info.is_matrix:
            self._read_count(row, info)
        return row

    def _read_count(self, row: Row, info: TypeInfo) -> None:
        row.count = self._constants.count(info)
        if info.count is None and len(info.words) > 3:
            row.count_id = Id(info.words[3])
        if info.is_vector:
            row.size = _product(row.count, info.width // 8 or None)
        elif info.is_array:
            row.size = _product(row.count, row.stride)

    def _member(
        self, type: TypeInfo, id: int, name: str | None, stated: Decorations
    ) -> dict[str, Any]:
        matrix_stride, row_major = (
            stated.value(DECORATION.MatrixStride),
            DECORATION.RowMajor in stated,
        )
        size = self._size(type)
        if type.is_matrix:
            size = _product(type.element.count if row_major else type.count, matrix_stride)
        fields = {
            "name": name,
            "type": Id(id),
            "offset": self._number(stated, DECORATION.Offset, DECORATION.OffsetIdEXT),
            "size": size,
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

    def _number(self, stated: Decorations, by_literal: int, by_id: int) -> int | None:
        if by_id in stated:
            return self._constants.integer(stated.value(by_id) or 0)
        return stated.value(by_literal)

    def _size(self, type: TypeInfo) -> int | None:
        if type.is_pointer:
            return _POINTER_SIZE if type.storage_class == STORAGE.PhysicalStorageBuffer else None
        return self._rows.get(type.id, rows.UNKNOWN).size

    def _struct_size(self, members: tuple[dict[str, Any], ...]) -> int | None:
        end = 0
        for member in members:
            is_open = self._rows.get(member["type"], rows.UNKNOWN).kind == "runtime_array"
            size = 0 if is_open else member["size"]
            if size is None or member["offset"] is None:
                return None
            end = max(end, member["offset"] + size)
        return end


@cache
def _kind(opcode: int) -> str:
    """`OpTypeAccelerationStructureKHR` gives "acceleration_structure"."""
    if opcode == OP.TypeVectorIdEXT:
        return "vector"
    return "_".join(re.findall(r"[A-Z][a-z0-9]+", name_of("Op", opcode))[2:]).lower()


def _product(count: int | None, size: int | None) -> int | None:
    return None if count is None or size is None else count * size
