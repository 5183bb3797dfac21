"""Skips a loop that does nothing, gives nothing, and is sure to end."""

from spvtables._binary.tables.known import OP
from spvtables._ir.declarations import fixed_integer
from spvtables._ir.functions import Block, Function
from spvtables._ir.nodes import Node
from spvtables._ir.surgery import branch, drop_incoming
from spvtables._optimize.context import Context
from spvtables._optimize.effects import is_removable
from spvtables._optimize.unreachable import remove_unreachable

_INNER_CONTROL = OP("Branch BranchConditional Switch SelectionMerge")
# A comparison that keeps a loop going -> the step that must make it fail, whatever the limit.
_STEPS = {OP.SLessThan: 1, OP.ULessThan: 1, OP.SGreaterThan: -1, OP.UGreaterThan: -1}


def skip_idle_loops(function: Function, context: Context) -> bool:
    if not context.is_structured:
        return False
    changed = False
    for header, (end, *continues) in function.control.merges.items():
        terminator = header.terminator
        if not continues or terminator.operands[2:3] != [end]:
            continue
        code = _code_of(header, end, context)
        if code and _is_idle(code, end) and _ends(terminator.operands[0], header, code):
            _skip(header, end)
            changed = True
    if changed:
        remove_unreachable(function, reorder=True)
    return changed


def _code_of(header: Block, end: Block, context: Context) -> set[Node] | None:
    """The loop's blocks and instructions; None if one has an effect, or starts another loop."""
    code: set[Node] = {header}
    blocks = [header]
    for block in blocks:
        for node in block.instructions:
            is_control = node.opcode in _INNER_CONTROL or node is header.merge
            if not is_control and not is_removable(node, context):
                return None
            code.add(node)
        for each in block.successors:
            if each not in code and each is not end:
                code.add(each)
                blocks.append(each)
    return code


def _is_idle(code: set[Node], end: Block) -> bool:
    values = [node for node in code if not isinstance(node, Block)]
    return not end.phis and all(code.issuperset(node.users) for node in values)


def _ends(condition: Node, header: Block, code: set[Node]) -> bool:
    if condition.opcode not in _STEPS:
        return False
    counter, limit = condition.operands
    if counter.opcode != OP.Phi or counter.block is not header or limit in code:
        return False
    pairs = zip(counter.operands[::2], counter.operands[1::2], strict=True)
    return all(
        _step(value, counter) == _STEPS[condition.opcode] for value, block in pairs if block in code
    )


def _step(value: Node, counter: Node) -> int | None:
    if value.opcode not in (OP.IAdd, OP.ISub) or value.operands[0] is not counter:
        return None
    step = fixed_integer(value.operands[1])
    return step and (step if value.opcode == OP.IAdd else -step)


def _skip(header: Block, end: Block) -> None:
    assert header.merge is not None
    inside = header.terminator.operands[1]
    header.merge.erase()
    branch(header, end)
    drop_incoming(inside, [header])
