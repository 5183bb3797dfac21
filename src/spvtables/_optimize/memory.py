"""Within a block, removes the loads whose value is at hand and the stores that are overwritten."""

from itertools import islice

from spvtables._binary.tables.known import OP
from spvtables._ir.functions import Block, Function
from spvtables._ir.nodes import Node
from spvtables._optimize.context import Context
from spvtables._optimize.debug import is_debug
from spvtables._optimize.effects import is_removable, substitute
from spvtables._optimize.pointers import is_own, is_plain_access, path_of, root_of

# For each variable. It keeps the work linear.
_MOST_REMEMBERED = 16
# Stands for all memory that other invocations see, any part of which may be any other.
_SHARED = None


def remove_needless_accesses(function: Function, context: Context) -> bool:
    return sum([_sweep(block, context) for block in function.blocks]) > 0


def _sweep(block: Block, context: Context) -> bool:
    # By variable and then by pointer: what is there, and the stores that nothing has read yet.
    values: dict[Node | None, dict[Node, Node]] = {}
    unread: dict[Node | None, dict[Node, Node]] = {}
    changed = False
    for node in block.instructions:
        is_access = node.opcode == OP.Load or node.opcode == OP.Store
        if not (is_access and is_plain_access(node, context)):
            if (values or unread) and not _leaves_memory_alone(node, context):
                values, unread = {}, {}
            continue
        pointer = node.operands[0]
        root = root_of(pointer)
        owner = root if is_own(root, context) else _SHARED
        if root.opcode != OP.Variable:  # It may point into any variable.
            unread = {}
            values = values if node.opcode == OP.Load else {}
        known, stores = values.setdefault(owner, {}), unread.setdefault(owner, {})
        if node.opcode == OP.Load and pointer in known and known[pointer].type is node.type:
            substitute(node, known[pointer])
            changed = True
        elif node.opcode == OP.Load:
            unread[owner] = _apart_from(pointer, stores)
            if not node.decorations:
                known[pointer] = node
        elif owner is _SHARED:
            # A store beyond a buffer's end may be dropped, so a load need not give it back.
            known.clear()
        else:
            if pointer in stores:
                stores.pop(pointer).erase()
                changed = True
            stores[pointer] = node
            values[owner] = {**_apart_from(pointer, known), pointer: node.operands[1]}
            values.pop(_SHARED, None)  # That includes what parameters point to.
    return changed


def _leaves_memory_alone(node: Node, context: Context) -> bool:
    return is_debug(node) or (node.opcode != OP.FunctionCall and is_removable(node, context))


def _apart_from(pointer: Node, entries: dict[Node, Node]) -> dict[Node, Node]:
    """Of the latest entries for one variable, those that cannot overlap what `pointer` reaches."""
    if not entries:
        return entries
    path = path_of(pointer)
    latest = list(islice(reversed(entries), _MOST_REMEMBERED))
    return {
        other: entries[other]
        for other in reversed(latest)
        if any(
            first != second and first is not None and second is not None
            for first, second in zip(path, path_of(other), strict=False)
        )
    }
