"""Folds constants and applies identities, in one walk, so that each result feeds the next."""

from spvtables._binary.tables.known import OP
from spvtables._ir.control import Control
from spvtables._ir.declarations import Constant
from spvtables._ir.functions import Block, Function
from spvtables._ir.nodes import Node
from spvtables._ir.surgery import incoming
from spvtables._optimize import composites, identities
from spvtables._optimize.context import Context
from spvtables._optimize.dead_branches import taken_target
from spvtables._optimize.effects import is_undecorated
from spvtables._optimize.folding import fold

# A rule gives a node's replacement, or the node itself if it has changed it, or None.
_RULES = identities.RULES | composites.RULES


def simplify(function: Function, context: Context) -> bool:
    control = function.control
    # Following only the branches that are taken lets a chain of decisions fold in one walk.
    taken: dict[Block, list[Block]] = {}
    reached = {control.entry}
    changed = False
    for block in control.order:
        for node in block.instructions:
            if not is_undecorated(node):
                continue
            if node.opcode == OP.Phi:
                found = _only_value(node, control) or _only_constant(node, taken)
            else:
                found = _rewrite(node, context)
            if found:
                changed = True
                if found is not node:
                    node.replace(found)
        target = taken_target(block.terminator)
        is_reached = block in reached or not context.is_structured
        taken[block] = ([target] if target else block.successors) if is_reached else []
        reached.update(taken[block])
    return changed


def _rewrite(node: Node, context: Context) -> Node | None:
    result = None
    while True:
        rule = _RULES.get(node.name)
        found = (rule and rule(node, context)) or fold(node, context)
        if found is not node:
            return found or result
        result = node


def _only_value(phi: Node, control: Control) -> Node | None:
    values = dict.fromkeys(phi.operands[::2])
    values.pop(phi, None)
    defined: list[Node] = [value for value in values if value.opcode != OP.Undef] or [*values][:1]
    if len(defined) != 1:
        return None
    # An undefined value may as well be the other one, if that one is there to be had.
    value = defined[0]
    if len(values) > 1 and value.block and phi.block:
        dominates = control.dominators.dominates(value.block, phi.block)
        return value if dominates and value.block is not phi.block else None
    return value


def _only_constant(phi: Node, taken: dict[Block, list[Block]]) -> Node | None:
    values = {
        value for value, block in incoming(phi) if block not in taken or phi.block in taken[block]
    }
    value = values.pop() if len(values) == 1 else None
    return value if isinstance(value, Constant) else None
