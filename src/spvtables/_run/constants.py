"""The values of constants, which all lanes share."""

from __future__ import annotations

from typing import Any

import numpy as np

from spvtables._analysis.values.composites import Composite
from spvtables._analysis.values.library import number_type_of
from spvtables._binary.tables.known import OP, STORAGE
from spvtables._ir.declarations import Constant, Type
from spvtables._ir.nodes import Node
from spvtables._run.lanes.dtypes import UNSIGNED, Lanes, dtype_of
from spvtables._run.lanes.operations import from_numbers
from spvtables._run.lanes.values import Undefined, Value
from spvtables._run.machine import Machine
from spvtables._run.memory.buffers import Buffers
from spvtables._run.memory.pointers import NOWHERE, Pointer
from spvtables._run.memory.workgroups import WorkgroupMemory


def constant_value(m: Machine, node: Node) -> Value:
    if not isinstance(node, Constant):
        return undefined_value(m, node)
    if node.opcode == OP.ConstantNull:
        return filled(m, node.type)
    if (parts := node.parts) is not None:
        repeats = m.length_of(node.type) // len(parts) if node.type.is_array else 1
        return tuple([constant_value(m, each) for each in parts]) * repeats
    if node.is_specialisable:
        return _from_analysis(m, node, node.type, m.constants.value(node.id))
    dtype = dtype_of(node.type)
    return UNSIGNED[dtype.itemsize].type(node.bits).view(dtype)


def undefined_value(m: Machine, node: Node) -> Value:
    if not m.check:
        return filled(m, node.type)
    return filled(m, node.type, m.cause(node, f"an Op{node.name}, which leaves it undefined"))


def filled(m: Machine, type: Type, causes: Lanes | None = None) -> Value:
    """Zeros, which are undefined if they have a cause."""
    if type.is_struct:
        return tuple([filled(m, each, causes) for each in type.members])
    if type.is_array or type.is_vector or type.is_matrix:
        return (filled(m, type.element, causes),) * m.length_of(type)
    zero = dtype_of(type).type(0)
    if type.is_pointer and type.storage_class != STORAGE.PhysicalStorageBuffer:
        memory = m.part(WorkgroupMemory if type.storage_class == STORAGE.Workgroup else Buffers)
        zero = Pointer(memory, NOWHERE, m.laid_out.of(type.element), is_loose=True)
    return zero if causes is None else Undefined(zero, causes)


def _from_analysis(m: Machine, node: Node, type: Type, value: Any) -> Value:
    if isinstance(value, Composite):
        count = len(type.members) if type.is_struct else m.length_of(type)
        return tuple(
            [_from_analysis(m, node, type.part(at), value.part(at)) for at in range(count)]
        )
    if value is None:
        cause = m.cause(node, "an operation on specialisation constants, which is undefined")
        return filled(m, type, cause if m.check else None)
    return np.asarray(from_numbers([value], number_type_of(type)))[()]
