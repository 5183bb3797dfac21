"""Removes what no effect needs: values, stores that nothing reads, and whole branches and loops."""

from collections import defaultdict

from spvtables._analysis.control.constructs import LOOP, Construct
from spvtables._binary.tables.known import OP
from spvtables._ir.declarations import Variable
from spvtables._ir.functions import Block, Function
from spvtables._ir.nodes import Node
from spvtables._ir.surgery import branch
from spvtables._optimize import debug
from spvtables._optimize.context import Context
from spvtables._optimize.effects import is_removable
from spvtables._optimize.loops import is_counted
from spvtables._optimize.pointers import is_plain_access, root_of

_BRANCHES = OP("Branch BranchConditional Switch SelectionMerge LoopMerge")
_ENDS = OP("Return ReturnValue Unreachable")


def remove_dead_code(function: Function, context: Context) -> bool:
    instructions = function.instructions
    needs = _Needs(function, context)
    needed, descriptions = [], []
    for node in instructions:
        if node.opcode == OP.Store and _is_to_local(node, context):
            needs.more[root_of(node.operands[0])].append(node)
        elif node.name in (debug.DECLARE, debug.VALUE):
            descriptions.append(node)
        elif node.opcode not in _BRANCHES and not is_removable(node, context):
            needed.append(node)
    if needs.is_sure_to_end and all(e.opcode in _ENDS or debug.is_debug(e) for e in needed):
        context.harmless.add(function)

    needed += needs.branches
    dead = set(instructions).difference(needed, descriptions)
    for node in needed:
        for each in needs.of(node):
            if each in dead:
                dead.remove(each)
                needed.append(each)
    if not dead:
        return False
    for node in descriptions:
        _forget(node, dead, context)
    _erase(function, dead, needs)
    return True


class _Needs:
    """A construct stands or falls with its header's branch, which is the guard of its blocks."""

    def __init__(self, function: Function, context: Context) -> None:
        self.more: dict[Node, list[Node]] = defaultdict(list)
        self.guards: dict[Block | None, Node] = {}
        # The same, but that a loop's header counts as outside the loop.
        self.around: dict[Block, Node] = {}
        # Those that stay whatever else does.
        self.branches: list[Node] = []
        blocks, control = function.blocks, function.control
        constructs = control.constructs if context.is_structured and control.merges else None
        if constructs is None or len(constructs.innermost) < len(blocks):
            self.branches = [e for block in blocks for e in (block.merge, block.terminator) if e]
            self.is_sure_to_end = not control.merges and (context.is_structured or not blocks[1:])
            return
        self.is_sure_to_end = True
        naming = defaultdict(list)
        for header, ends in control.merges.items():
            for end in ends:
                naming[end].append(header)
        for block in blocks:
            last, merge, inner = block.terminator, block.merge, constructs.innermost[block]
            guard = _guard_of(inner.parent if merge else inner)
            if guard:
                self.guards[block] = self.around[block] = guard
            if merge:
                self.more[last].append(merge)
            else:
                (self.more[guard] if guard else self.branches).append(last)
            # A break matters as soon as what it breaks out of does.
            for target in control.successors[block]:
                for header in naming.get(target, ()):
                    self.more[header.terminator].append(last)
            if merge and inner.kind == LOOP:
                self.more[last] += filter(None, [guard])
                self.guards[block] = last
                if not is_counted(block, control):
                    self.branches.append(last)
                    self.is_sure_to_end = False

    def of(self, node: Node) -> list[object]:
        found = [*node.operands, self.guards.get(node.block), *self.more.get(node, ())]
        if node.opcode == OP.Phi:
            found += [block.terminator for block in node.operands[1::2]]
        return found


def _guard_of(construct: Construct[Block] | None) -> Node | None:
    return construct.owner.header.terminator if construct and construct.parent else None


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


def _erase(function: Function, dead: set[Node], needs: _Needs) -> None:
    """The header of an outermost dead construct leads straight to its merge block."""
    gone = {block for block in function.blocks if needs.around.get(block) in dead}
    shortcuts = [
        (block, block.merge_targets[0], block.terminator.place)
        for block in function.blocks
        if block.terminator in dead and block not in gone
    ]
    for node in dead.union(*[block.instructions for block in gone]):
        node.erase()
    for header, end, place in shortcuts:
        branch(header, end).place = place
    if gone:
        function.blocks = [block for block in function.blocks if block not in gone]
