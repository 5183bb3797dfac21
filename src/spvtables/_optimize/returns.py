"""Moves returns out of loops and switches, from where no one branch could reach a caller's code.

A return becomes a break, and the merge block returns if a phi says that it was reached that way.
"""

from spvtables._analysis.control.constructs import CONTINUE, Construct
from spvtables._analysis.control.graphs import DominatorTree
from spvtables._binary.tables.known import OP
from spvtables._ir.declarations import NO_TYPE
from spvtables._ir.functions import Block, Function
from spvtables._ir.nodes import Node
from spvtables._ir.surgery import branch, incoming, set_incoming, split_before
from spvtables._optimize.context import Context

RETURNS = OP("Return ReturnValue")


def move_returns_out(function: Function, context: Context) -> None:
    """It moves all of them or none."""
    # Each construct that a return has to leave -> the returns for which it is the first.
    leaving: dict[Construct[Block], list[Node]] = {}
    for block, inner in function.control.constructs.innermost.items():
        if block.terminator.opcode in RETURNS and (left := _first_to_leave(inner)):
            leaving.setdefault(left, []).append(block.terminator)
            while (outer := _first_to_leave(left.parent)) and outer not in leaving:
                leaving[outer], left = [], outer
    if not all(_can_leave(each, context) for each in leaving):
        return
    if not _keeps_dominance(function, list(leaving)):
        return
    added: dict[Block, list[Block]] = {}
    for construct in sorted(leaving, key=lambda each: -each.depth):
        assert construct.merge is not None
        early, _ = added[construct.merge] = _return_at(construct.merge, leaving[construct], context)
        if outer := _first_to_leave(construct.parent):
            leaving[outer].append(early.terminator)
    blocks = [each for block in function.blocks for each in (block, *added.get(block, ()))]
    function.blocks = blocks
    # Blocks that nothing reached may stand anywhere, and now some of them are reached.
    function.blocks = list(dict.fromkeys([*function.control.structural_dominators.order, *blocks]))


def _first_to_leave(construct: Construct[Block] | None) -> Construct[Block] | None:
    """One branch can leave a loop together with the switches in it."""
    return construct and (construct.loop or construct.breakable)


def _can_leave(construct: Construct[Block], context: Context) -> bool:
    end = construct.merge
    if construct.kind == CONTINUE or end is None or len(end.merge_targets) == 2:
        return False
    return all(context.can_compute_with(phi.type) for phi in end.phis)


def _keeps_dominance(function: Function, constructs: list[Construct[Block]]) -> bool:
    """Whether each value still comes before its uses, if the constructs can be left at any point."""
    edges = dict(function.control.successors)
    for each in constructs:
        assert each.merge is not None
        edges[each.header] = [*edges[each.header], each.merge]
    tree = DominatorTree(edges, function.blocks[0])
    for block in tree.order:
        for node in block.instructions:
            uses = incoming(node) if node.opcode == OP.Phi else [(e, block) for e in node.inputs]
            for value, at in uses:
                if value.block is None or at not in tree.spans:
                    continue
                if value.block not in tree.spans or not tree.dominates(value.block, at):
                    return False
    return True


def _return_at(end: Block, returns: list[Node], context: Context) -> list[Block]:
    """Makes them breaks to `end`. Gives the block that returns for them, and the rest of `end`."""
    program, function, phis = context.program, end.function, end.phis
    sources, others = [each.block for each in returns if each.block], end.predecessors
    for phi in phis:
        set_incoming(phi, [*incoming(phi), *[(program.undefined(phi.type), e) for e in sources]])
    first = phis[-1].next if phis else end.first
    assert first is not None
    rest, early = split_before(first), function.new_block()

    def join(values: list[Node], otherwise: Node) -> Node:
        phi = end.insert(Node(OP.Phi, otherwise.type), end.first)
        set_incoming(phi, [*zip(values, sources, strict=True), *[(otherwise, e) for e in others]])
        return phi

    boolean = program.type(OP.TypeBool)
    has_returned = join([program.scalar(boolean, 1)] * len(sources), program.scalar(boolean, 0))
    results = [value for each in returns for value in each.operands]
    result = [join(results, program.undefined(function.type))] if results else []
    early.insert(Node(returns[0].opcode, NO_TYPE, result)).place = returns[0].place
    end.terminator.insert_before(Node(OP.SelectionMerge, NO_TYPE, [rest, 0]))
    end.terminator.become(OP.BranchConditional, [has_returned, early, rest])
    for block in sources:
        branch(block, end)
    return [early, rest]
