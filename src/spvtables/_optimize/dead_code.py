"""Removes the instructions whose results nothing needs, and the stores that nothing reads."""

from spvtables._binary.tables.known import OP
from spvtables._ir.declarations import Variable
from spvtables._ir.functions import Function
from spvtables._ir.nodes import Node
from spvtables._optimize import debug
from spvtables._optimize.context import Context
from spvtables._optimize.effects import is_removable
from spvtables._optimize.pointers import is_plain_access, root_of

# With no other effect, a function that has only these always comes back.
_ONWARD = OP("Branch BranchConditional Switch SelectionMerge Return ReturnValue Unreachable")


def remove_dead_code(function: Function, context: Context) -> bool:
    instructions = function.instructions
    # A store to a local variable is needed only if the variable is.
    stores: dict[Node, list[Node]] = {}
    needed, descriptions = [], []
    for node in instructions:
        if node.opcode == OP.Store and _is_to_local(node, context):
            stores.setdefault(root_of(node.operands[0]), []).append(node)
        elif node.name in (debug.DECLARE, debug.VALUE):
            descriptions.append(node)
        elif not is_removable(node, context):
            needed.append(node)
    _note_if_harmless(function, needed, context)

    dead = set(instructions).difference(needed, descriptions)
    for node in needed:
        for each in node.operands if node not in stores else [*node.operands, *stores[node]]:
            if each in dead:
                dead.remove(each)
                needed.append(each)
    for node in descriptions:
        _forget(node, dead, context)
    for node in dead:
        node.erase()
    return bool(dead)


def _is_to_local(store: Node, context: Context) -> bool:
    root = root_of(store.operands[0])
    return isinstance(root, Variable) and bool(root.block) and is_plain_access(store, context)


def _forget(description: Node, dead: set[Node], context: Context) -> None:
    """A variable whose value is gone must not seem to keep the one before."""
    gone = [each for each in description.inputs if each in dead]
    value = description.operands[1]
    if gone == [value] and description.name == debug.VALUE and context.can_compute_with(value.type):
        description.set_operand(1, context.program.undefined(value.type))
    elif gone:
        description.erase()


def _note_if_harmless(function: Function, needed: list[Node], context: Context) -> None:
    # Without structure, a loop has no mark, and it may be one that never ends.
    if len(function.blocks) == 1 or context.is_structured:
        is_harmless = all(
            node.opcode in _ONWARD or node.name == debug.DEFINITION for node in needed
        )
        if is_harmless:
            context.harmless.add(function)
