"""Works out an operation on constants, where its result does not depend on the device."""

from math import isfinite
from typing import Any

from spvtables._analysis.values.arithmetic import to_bits
from spvtables._analysis.values.semantics import evaluate, traits_of
from spvtables._binary.tables.known import OP
from spvtables._ir.declarations import Constant, Type
from spvtables._ir.nodes import Node
from spvtables._optimize.context import Context

_FIXED = OP(
    "Constant ConstantTrue ConstantFalse ConstantNull ConstantComposite "
    "ConstantCompositeReplicateEXT"
)
_SMALLEST_NORMAL = {16: 2.0**-14, 32: 2.0**-126, 64: 2.0**-1022}


def fold(node: Node, context: Context) -> Node | None:
    operands = node.operands
    if not operands or not isinstance(operands[0], Constant):
        return None
    # Vulkan lets a quotient be a little off, but there is no doubt which one is right.
    if not traits_of(node.name).exact and node.opcode != OP.FDiv:
        return None
    values = [value_of(each, context) if isinstance(each, Node) else None for each in operands]
    if None in values or not context.can_compute_with(node.type):
        return None
    typed = [(value, each.type) for value, each in zip(values, operands, strict=True)]
    return _constant(evaluate(node.name, node.type, typed), node.type, context)


def is_fixed(node: Node) -> bool:
    """Whether it is a constant that specialisation cannot change."""
    return node.opcode in _FIXED


def part_of(constant: Node, index: int, context: Context) -> Node | None:
    """A part of a composite that `is_fixed`."""
    assert isinstance(constant, Constant)
    type, program = constant.type.part(index), context.program
    if constant.opcode != OP.ConstantNull:
        parts = constant.operands
        part: Node = parts[index if constant.opcode == OP.ConstantComposite else 0]
        return part
    return program.scalar(type, 0) if type.is_scalar else program.declare(OP.ConstantNull, type)


def value_of(node: Node | None, context: Context) -> Any:
    """A number or a bool, or a tuple for a vector or a matrix. None unless it is safe to use."""
    if not (isinstance(node, Constant) and is_fixed(node)):
        return None
    type = node.type
    if type.is_scalar:
        return value if _is_ordinary(value := node.value, type, context) else None
    if not (type.is_vector or type.is_matrix) or not type.count:
        return None
    parts = tuple([value_of(part_of(node, at, context), context) for at in range(type.count)])
    return None if None in parts else parts


def _is_ordinary(value: Any, type: Type, context: Context) -> bool:
    """Devices differ in what they make of NaNs, infinities and denormal numbers."""
    if value is None or not type.is_float:
        return value is not None
    if context.has_float_controls or type.encoding is not None:
        return False
    return isfinite(value) and not 0 < abs(value) < _SMALLEST_NORMAL[type.width]


def _constant(value: Any, type: Type, context: Context) -> Node | None:
    if type.is_scalar:
        if not _is_ordinary(value, type, context):
            return None
        bits = to_bits(value, type) if type.is_float else value  # type: ignore[arg-type]
        return context.program.scalar(type, int(bits or 0))
    if not isinstance(value, tuple) or not (type.is_vector or type.is_matrix or type.is_struct):
        return None
    parts = [_constant(each, type.part(at), context) for at, each in enumerate(value)]
    return None if None in parts else context.program.declare(OP.ConstantComposite, type, parts)
