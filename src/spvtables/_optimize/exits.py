"""Says more briefly how code leaves a construct early: by `break`, or by an inlined `return`."""

from spvtables._analysis.control.constructs import LOOP, Construct
from spvtables._binary.tables.known import OP
from spvtables._ir.control import Control
from spvtables._ir.declarations import NO_TYPE
from spvtables._ir.functions import Block, Function
from spvtables._ir.nodes import Node
from spvtables._ir.surgery import branch, bypass
from spvtables._optimize.blocks import is_named_by_merge
from spvtables._optimize.context import Context
from spvtables._optimize.unreachable import remove_unreachable


def shorten_exits(function: Function, context: Context) -> bool:
    control = function.control
    if sum([_make_selection(header, control) for header in control.merges]):
        remove_unreachable(function, reorder=True)
        return True
    gone = {arm for header in control.merges if (arm := _leave_at_once(header, control))}
    if gone:
        function.blocks = [block for block in function.blocks if block not in gone]
    return bool(gone)


def _make_selection(header: Block, control: Control) -> bool:
    """`if (c) return a; return b;` needs no switch around it: the rest is the other arm."""
    merge, switch = header.merge, header.terminator
    if not merge or switch.opcode != OP.Switch or len(switch.operands) != 2:
        return False
    end, first = merge.operands[0], switch.operands[1]
    if first is end or first.terminator.opcode != OP.BranchConditional:
        return False
    inner_ends = first.merge_targets
    if len(inner_ends) > 1 or any(len(each.predecessors) > 1 for each in inner_ends):
        return False
    for block in [source for each in (end, *inner_ends) for source in each.predecessors]:
        inner = control.constructs.innermost.get(block)
        is_level = inner is not None and inner.owner.header in (header, first)
        if block is not first and not (is_level and block.terminator.opcode == OP.Branch):
            return False
    if first.merge:
        first.merge.set_operand(0, end)
    else:
        first.terminator.insert_before(Node(OP.SelectionMerge, NO_TYPE, [end, 0]))
    merge.erase()
    branch(header, first)
    return True


def _leave_at_once(header: Block, control: Control) -> Block | None:
    """`if (c) break;` needs neither an arm nor a merge. Gives the arm that is gone."""
    end, *continues = control.merges[header]
    arms = [each for each in header.successors if each is not end]
    if continues or header.terminator.opcode != OP.BranchConditional or len(arms) != 1:
        return None
    arm = arms[0]
    if arm.first is not arm.last or arm.terminator.opcode != OP.Branch or is_named_by_merge(arm):
        return None
    if end.predecessors != [header] or arm.predecessors != [header]:
        return None
    around = control.constructs.around.get(header)
    if around is None or arm.terminator.operands[0] not in _ways_out(around):
        return None
    assert header.merge is not None
    header.merge.erase()
    bypass(arm)
    return arm


def _ways_out(construct: Construct[Block]) -> list[Block | None]:
    loop, breakable = construct.loop, construct.breakable
    if loop is None:
        return [breakable.merge] if breakable else []
    # A continue construct has only one way out, at its end.
    if loop.kind != LOOP or loop.continue_target is loop.header or breakable is None:
        return []
    return [breakable.merge, loop.continue_target]
