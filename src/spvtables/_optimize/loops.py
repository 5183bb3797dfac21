"""Tells the loops that count towards a limit from those that may be meant never to end."""

from spvtables._binary.tables.known import OP
from spvtables._ir.control import Control
from spvtables._ir.declarations import fixed_integer
from spvtables._ir.functions import Block
from spvtables._ir.nodes import Node
from spvtables._ir.surgery import incoming

# A comparison -> the direction in which its first operand must move to make it false.
_DIRECTIONS = {
    OP[f"{sign}{relation}{equal}"]: direction
    for sign in "SU"
    for relation, direction in (("LessThan", 1), ("GreaterThan", -1))
    for equal in ("", "Equal")
}


def is_counted(header: Block, control: Control) -> bool:
    """Whether every round of the loop compares a counter with a limit, and leaves once it is met."""
    end, tree = control.merges[header][0], control.dominators
    back = [each for each in header.predecessors if tree.dominates(header, each)]
    for block in end.predecessors:
        is_choice = block.terminator.opcode == OP.BranchConditional
        if is_choice and back and all(tree.dominates(block, each) for each in back):
            condition, if_true = block.terminator.operands[:2]
            stays_if = if_true is not end
            both = condition.opcode == (OP.LogicalAnd if stays_if else OP.LogicalOr)
            tests = condition.operands if both else [condition]
            if any(_must_turn(test, stays_if, header, back, control) for test in tests):
                return True
    return False


def _must_turn(test: Node, value: bool, header: Block, back: list[Block], control: Control) -> bool:
    """Whether a comparison cannot keep that value for ever."""
    if test.opcode not in _DIRECTIONS:
        return False
    counter, limit = test.operands
    if limit.block and control.dominators.dominates(header, limit.block):
        return False
    phi = counter.operands[0] if _step(counter) else counter
    if phi.opcode != OP.Phi or phi.block is not header:
        return False
    nexts = {each for each, block in incoming(phi) if block in back}
    following = nexts.pop()
    step = _step(following)
    if nexts or not step or following.operands[0] is not phi:
        return False
    if (step * _DIRECTIONS[test.opcode] > 0) != value:
        return False
    return _has_room(test, step)


def _step(value: Node) -> int:
    """The constant that it adds, or 0."""
    step = fixed_integer(value.operands[1]) if value.opcode in (OP.IAdd, OP.ISub) else None
    return 0 if step is None else step if value.opcode == OP.IAdd else -step


def _has_room(test: Node, step: int) -> bool:
    """Whether the counter can pass its limit without wrapping round, as `i >= 0u` cannot."""
    limit = test.operands[1]
    bits = fixed_integer(limit)
    size = 1 << limit.type.width
    lowest = -size // 2 if test.name.startswith("S") else 0
    is_strict = not test.name.endswith("Equal") and (step > 0) == (_DIRECTIONS[test.opcode] > 0)
    if bits is None:
        return abs(step) == 1 and is_strict
    farthest = (bits - lowest) % size + step - (is_strict and step // abs(step))
    return bool(0 <= farthest < size)
