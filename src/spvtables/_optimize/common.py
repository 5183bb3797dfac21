"""Replaces an instruction by an equal one that has always run before it."""

from collections.abc import Hashable

from spvtables._analysis.values.semantics import traits_of
from spvtables._binary.tables.known import OP
from spvtables._ir.functions import Function
from spvtables._ir.nodes import Node
from spvtables._optimize.context import Context
from spvtables._optimize.effects import is_pure
from spvtables._optimize.handles import is_handle
from spvtables._optimize.pointers import is_never_written, is_plain_access, root_of


def share_common_subexpressions(function: Function, context: Context) -> bool:
    tree = function.control.dominators
    # In the tree's preorder, one that does not dominate this block dominates no later one either.
    latest: dict[Hashable, Node] = {}
    changed = False
    for block in sorted(tree.order, key=tree.spans.__getitem__):
        for node in block.instructions:
            if is_pure(node) or node.opcode == OP.Phi or _is_fixed_load(node, context):
                earlier = latest.setdefault(key := _key_of(node), node)
                if earlier is node:
                    continue
                if earlier.block and tree.dominates(earlier.block, block):
                    node.replace(earlier)
                    changed = True
                else:
                    latest[key] = node
    return changed


def _is_fixed_load(node: Node, context: Context) -> bool:
    if node.opcode != OP.Load:
        return False
    return is_never_written(root_of(node.operands[0]), context) and is_plain_access(node, context)


def _key_of(node: Node) -> Hashable:
    operands: Hashable = tuple(node.operands)
    # Which of two NaNs comes through may depend on their order.
    if traits_of(node.name).commutative and not node.type.scalar.is_float:
        operands = frozenset(node.operands[:2]), *node.operands[2:]
    notes = node.decorations and frozenset(note.meaning for note in node.decorations)
    is_of_one_block = node.opcode == OP.Phi or is_handle(node)
    return node.name, node.type, operands, notes, is_of_one_block and node.block
