"""Identities that hold for every value. Hardly any does for floats: think of NaN and of -0."""

from collections.abc import Callable

from spvtables._binary.tables.known import OP
from spvtables._ir.declarations import Constant
from spvtables._ir.nodes import Node
from spvtables._optimize.context import Context
from spvtables._optimize.effects import is_undecorated
from spvtables._optimize.folding import is_fixed
from spvtables._optimize.handles import is_handle

Rule = Callable[[Node, Context], Node | None]

_ONES = -1
# An operation -> the operand that changes nothing, the one that decides the result, and whether
# they may also come first.
_SPECIAL_OPERANDS: dict[str, tuple[int, int | None, bool]] = {
    "IAdd": (0, None, True),
    "ISub": (0, None, False),
    "IMul": (1, 0, True),
    "UDiv": (1, None, False),
    "SDiv": (1, None, False),
    "BitwiseAnd": (_ONES, 0, True),
    "BitwiseOr": (0, _ONES, True),
    "BitwiseXor": (0, None, True),
    "ShiftLeftLogical": (0, None, False),
    "ShiftRightLogical": (0, None, False),
    "ShiftRightArithmetic": (0, None, False),
    "LogicalAnd": (1, 0, True),
    "LogicalOr": (0, 1, True),
    "LogicalEqual": (1, None, True),
    "LogicalNotEqual": (0, None, True),
}
_OPPOSITE_PAIRS = [
    ("IEqual", "INotEqual"),
    ("LogicalEqual", "LogicalNotEqual"),
    *[(f"{sign}LessThan", f"{sign}GreaterThanEqual") for sign in "SU"],
    *[(f"{sign}GreaterThan", f"{sign}LessThanEqual") for sign in "SU"],
]
_OPPOSITES = {OP[a]: OP[b] for pair in _OPPOSITE_PAIRS for a, b in (pair, pair[::-1])}


def every_component(node: Node) -> int | None:
    """The bits of a fixed scalar, or those that all components of a fixed vector have."""
    if not (isinstance(node, Constant) and is_fixed(node)):
        return None
    if node.type.is_scalar or node.opcode == OP.ConstantNull:
        return node.bits or 0
    found = set(map(every_component, node.operands)) if node.type.is_vector else set()
    return found.pop() if len(found) == 1 else None


def _same_as(node: Node, value: Node) -> Node | None:
    """Integer operations may change the sign of the type, which takes a cast."""
    if value.type is node.type:
        return value
    node.become(OP.Bitcast, [value])
    return node


def _with_special_operand(node: Node, context: Context) -> Node | None:
    neutral, deciding, is_either = _SPECIAL_OPERANDS[node.name]
    first, second = node.operands
    for value, other in [(first, second), (second, first)][: 1 + is_either]:
        if (bits := every_component(other)) is not None:
            mask = (1 << (other.type.width or 1)) - 1
            if bits == neutral & mask:
                return _same_as(node, value)
            if deciding is not None and bits == deciding & mask:
                return _same_as(node, other)
    return None


def _undone(node: Node, context: Context) -> Node | None:
    """For an operation that is its own inverse."""
    inner = node.operands[0]
    if inner.opcode == node.opcode and is_undecorated(inner):
        return _same_as(node, inner.operands[0])
    return None


def _not(node: Node, context: Context) -> Node | None:
    inner = node.operands[0]
    if inner.opcode in _OPPOSITES and len(inner.users) == 1 and is_undecorated(inner):
        node.become(_OPPOSITES[inner.opcode], inner.operands)
        return node
    return _undone(node, context)


def _bitcast(node: Node, context: Context) -> Node | None:
    value: Node = node.operands[0]
    if value.opcode == OP.Bitcast and is_undecorated(value):
        value = value.operands[0]
    return value if value.type is node.type and not node.type.is_pointer else None


def _copy(node: Node, context: Context) -> Node | None:
    value: Node = node.operands[0]
    # A copy of an image may be what carries it into another block.
    if is_handle(node) and any(user.block is not value.block for user in node.users):
        return None
    return value if value.type is node.type else None


def _select(node: Node, context: Context) -> Node | None:
    condition, first, second = operands = node.operands
    if (bits := every_component(condition)) is not None or first is second:
        chosen: Node = operands[2 if bits == 0 else 1]
        return chosen
    if condition.type is node.type:
        if every_component(second) == 0:
            node.become(OP.LogicalAnd, [condition, first])
            return node
        if every_component(first) == 1:
            node.become(OP.LogicalOr, [condition, second])
            return node
    return _without_not(node, context)


def _without_not(node: Node, context: Context) -> Node | None:
    """For a choice between two things. A branch may go on with the weights of both."""
    condition, first, second, *weights = node.operands
    if condition.opcode != OP.LogicalNot or not is_undecorated(condition):
        return None
    node.set_operands([condition.operands[0], second, first, *weights[::-1]])
    return node


RULES: dict[str, Rule] = {
    **dict.fromkeys(_SPECIAL_OPERANDS, _with_special_operand),
    **dict.fromkeys(("Not", "SNegate"), _undone),
    "LogicalNot": _not,
    "Bitcast": _bitcast,
    "CopyObject": _copy,
    "Select": _select,
    "BranchConditional": _without_not,
}
