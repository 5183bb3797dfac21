"""Reads a module's types into a flat table, in one pass."""

import re
from typing import Any

from spvtables._analysis.constants import Constants
from spvtables._analysis.lookups import Lookups
from spvtables._binary.instruction import Instruction
from spvtables._binary.module import Module
from spvtables._edit.decorate import first_parameters
from spvtables._generated.roles import TYPES
from spvtables._reflect.types import Row
from spvtables.enums import Decoration, Op, StorageClass

# What each operand of a type says, in order.
_FIELDS: dict[str, tuple[str, ...]] = {
    "int": ("width", "signed"),
    "float": ("width",),
    "vector": ("element", "count"),
    "matrix": ("element", "count"),
    "array": ("element", "count_id"),
    "runtime_array": ("element",),
    "pointer": ("storage_class", "element"),
    "untyped_pointer": ("storage_class",),
    "image": ("element", "dim", "depth", "arrayed", "multisampled", "sampled", "format"),
    "sampled_image": ("element",),
    "tensor": ("element",),
}
_FLAGS = ("signed", "arrayed", "multisampled")
_POINTER_SIZE = 8


def read_types(module: Module, constants: Constants) -> dict[int, Row]:
    """A type follows its parts, except pointers, so every size is known when it is needed."""
    table: dict[int, Row] = {}
    for forward in module.find(Op.TypeForwardPointer):
        if not forward.problem:
            table[forward.operands[0]] = Row(size=_pointer_size(forward.operands[1]))
    for instruction in module.find(*TYPES):
        if (id := instruction.result_id) is not None and module.definition(id) is instruction:
            table[id] = _row(module, instruction, constants, table)
    return table


def _row(
    module: Module, instruction: Instruction, constants: Constants, table: dict[int, Row]
) -> Row:
    # "OpTypeAccelerationStructureKHR" gives "acceleration_structure".
    kind = "_".join(re.findall(r"[A-Z][a-z0-9]+", instruction.name)[2:]).lower()
    names = Lookups.of(module).annotations.names(instruction.result)
    decorations = first_parameters(module.decorations(instruction.result))
    fields: dict[str, Any] = dict(zip(_FIELDS.get(kind, ()), instruction.operands, strict=False))
    fields.update({flag: bool(fields[flag]) for flag in _FLAGS if flag in fields})
    stride = decorations.get((None, Decoration.ArrayStride))
    row = Row(kind, names.get(None), stride=stride, **fields)

    if row.count_id is not None:
        row.count = constants.integer(row.count_id)
        length = module.definition(row.count_id)
        if length and length.opcode == Op.Constant:
            row.count_id = None
    if row.width is not None:
        row.size = row.width // 8
    elif row.storage_class is not None:
        row.size = _pointer_size(row.storage_class)
    elif kind == "array":
        row.size = _product(row.count, stride)
    elif kind == "vector":
        component = table.get(row.element or 0, Row())
        row.size = _product(row.count, component.size if component.width else None)
    elif kind == "struct":
        row.members = tuple(
            _member(number, type_id, names, decorations, table)
            for number, type_id in enumerate(instruction.operands)
        )
        row.size = _struct_size(row.members, table)
    return row


def _member(
    number: int,
    type_id: int,
    names: dict[int | None, str],
    decorations: dict[tuple[int | None, int], int],
    table: dict[int, Row],
) -> dict[str, Any]:
    row = table.get(type_id, Row())
    matrix_stride = decorations.get((number, Decoration.MatrixStride))
    row_major = (number, Decoration.RowMajor) in decorations
    size = row.size
    if row.kind == "matrix":
        column = table.get(row.element or 0, Row())
        size = _product(column.count if row_major else row.count, matrix_stride)
    return {
        "name": names.get(number),
        "type": type_id,
        "offset": decorations.get((number, Decoration.Offset)),
        "size": size,
        "matrix_stride": matrix_stride,
        "row_major": row_major,
        "read_only": (number, Decoration.NonWritable) in decorations,
        "location": decorations.get((number, Decoration.Location)),
        "built_in": decorations.get((number, Decoration.BuiltIn)),
    }


def _struct_size(members: tuple[dict[str, Any], ...], table: dict[int, Row]) -> int | None:
    end = 0
    for member in members:
        is_open = table.get(member["type"], Row()).kind == "runtime_array"
        size = 0 if is_open else member["size"]
        if size is None or member["offset"] is None:
            return None
        end = max(end, member["offset"] + size)
    return end


def _pointer_size(storage_class: int) -> int | None:
    return _POINTER_SIZE if storage_class == StorageClass.PhysicalStorageBuffer else None


def _product(count: int | None, size: int | None) -> int | None:
    return None if count is None or size is None else count * size
