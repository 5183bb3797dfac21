"""Takes the branches that a constant decides, and drops the constructs that are left idle."""

from spvtables._analysis.control.constructs import Construct
from spvtables._binary.tables.known import OP
from spvtables._ir.control import Control
from spvtables._ir.declarations import Constant
from spvtables._ir.functions import Block, Function
from spvtables._ir.nodes import Node
from spvtables._ir.surgery import branch, drop_incoming
from spvtables._optimize.context import Context
from spvtables._optimize.folding import is_fixed
from spvtables._optimize.unreachable import remove_unreachable


def remove_dead_branches(function: Function, context: Context) -> bool:
    control = function.control
    changed = sum([_decide(block, control) for block in control.order]) > 0
    changed |= remove_unreachable(function, reorder=changed)
    if _drop_idle_constructs(function):
        remove_unreachable(function, reorder=True)
        changed = True
    return changed


def taken_target(terminator: Node) -> Block | None:
    """The one block that a choice always leads to, if there is one."""
    if terminator.opcode == OP.BranchConditional:
        selector, default, other = terminator.operands[:3]
        cases: dict[int, Block] = {0: other}
    elif terminator.opcode == OP.Switch:
        selector, default, *rest = terminator.operands
        mask = (1 << selector.type.width) - 1
        cases = {bits & mask: target for bits, target in zip(rest[::2], rest[1::2], strict=True)}
    else:
        return None
    found: Block = default
    if isinstance(selector, Constant) and is_fixed(selector):
        return cases.get(selector.bits or 0, found)
    return found if all(target is default for target in cases.values()) else None


def _decide(block: Block, control: Control) -> bool:
    terminator, merge = block.terminator, block.merge
    target = taken_target(terminator)
    if target is None:
        return False
    others = [each for each in block.successors if each is not target]
    if terminator.opcode == OP.Switch and merge:
        # Its breaks may still need it. A case that another leaves for must stay a case.
        cases = [each for each in others if each is not merge.operands[0]]
        if len(terminator.operands) == 2 or any(_is_left_for(each, block) for each in cases):
            return False
        terminator.set_operands([terminator.operands[0], target])
    else:
        # A loop must keep its branch back, even one that is never taken.
        if any(_is_loop_around(each, block, control) for each in others):
            return False
        if merge and merge.opcode == OP.SelectionMerge:
            if _is_left_for(merge.operands[0], block):
                return False
            merge.erase()
        branch(block, target)
    for each in others:
        drop_incoming(each, [block])
    return True


def _is_left_for(target: Block, header: Block) -> bool:
    """Whether a choice leads there which is allowed only since the header names the block."""
    return any(
        each is not header and each.terminator.opcode != OP.Branch for each in target.predecessors
    )


def _is_loop_around(header: Block, block: Block, control: Control) -> bool:
    return len(header.merge_targets) == 2 and control.dominators.dominates(header, block)


def _drop_idle_constructs(function: Function) -> bool:
    """Those are a switch with no case and a loop that runs once, if neither is left early."""
    control = function.control
    reachable = set(control.order)
    dropped: set[Construct[Block]] = set()

    def is_plain(sources: list[Block], construct: Construct[Block]) -> bool:
        """Whether there is at most one, at the construct's own level and with only one way on."""
        for source in sources:
            inner = control.constructs.innermost[source].owner
            while inner in dropped and inner.parent:
                inner = inner.parent.owner
            if inner is not construct or not _has_one_way(source):
                return False
        return len(sources) <= 1

    for header in reversed(control.order):
        targets, merge = control.merges.get(header, ()), header.merge
        if not merge or not _has_one_way(header):
            continue
        back = _branches_back(header, control, reachable)
        if len(targets) == 1 and (header.terminator.opcode != OP.Switch or header.successors[1:]):
            continue
        if any(taken_target(each.terminator) is not targets[0] for each in back):
            continue
        construct = control.constructs.headed[header]
        arrivals = [
            [each for each in target.predecessors if each in reachable] for target in targets
        ]
        if targets[-1] is header:
            arrivals.pop()
        if all(is_plain(sources, construct) for sources in [*arrivals, back]):
            merge.erase()
            for each in back:
                branch(each, targets[0])
            drop_incoming(header, back)
            if header.terminator.opcode == OP.Switch:
                branch(header, header.successors[0])
            dropped.add(construct)
    return bool(dropped)


def _has_one_way(block: Block) -> bool:
    return block.terminator.opcode == OP.Branch or taken_target(block.terminator) is not None


def _branches_back(header: Block, control: Control, reachable: set[Block]) -> list[Block]:
    sources = [each for each in header.predecessors if each in reachable]
    return [each for each in sources if _is_loop_around(header, each, control)]
