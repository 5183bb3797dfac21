"""Joins blocks that always run one after the other, and skips the empty arms of a selection."""

from spvtables._binary.blocks import MERGES
from spvtables._binary.tables.known import OP
from spvtables._ir.control import Control
from spvtables._ir.functions import Block, Function
from spvtables._ir.surgery import bypass, join_successor
from spvtables._optimize.context import Context

_AFTER_LOOP_MERGE = OP("Branch BranchConditional")


def merge_blocks(function: Function, context: Context) -> bool:
    control = function.control
    gone: set[Block] = set()
    for block in control.order:
        while block not in gone and _can_join(block, control):
            gone.add(join_successor(block))
    for block in control.order:
        if block not in gone and _skip_empty_arm(block):
            gone.add(block)
    if gone:
        function.blocks = [block for block in function.blocks if block not in gone]
    return bool(gone)


def is_named_by_merge(block: Block) -> bool:
    return any(user.opcode in MERGES for user in block.users)


def _can_join(block: Block, control: Control) -> bool:
    if block.terminator.opcode != OP.Branch:
        return False
    successor: Block = block.terminator.operands[0]
    if successor is block or not successor.only_predecessor:
        return False
    if block.merge and (successor.merge or successor.terminator.opcode not in _AFTER_LOOP_MERGE):
        return False
    merges = [user for user in successor.users if user.opcode in MERGES]
    if not merges:
        return True
    # Invocations come together again at a merge block, so no code may move across its start.
    header = merges[0].block
    if len(merges) > 1 or merges[0].operands[0] is successor or header is None:
        return False
    if block is header:
        return header in successor.successors
    inner = control.constructs.innermost.get(block)
    is_in_the_loop_itself = inner is not None and inner.header is header
    return is_in_the_loop_itself and not is_named_by_merge(block)


def _skip_empty_arm(arm: Block) -> bool:
    if arm.first is not arm.last or arm.terminator.opcode != OP.Branch or is_named_by_merge(arm):
        return False
    target, header = arm.terminator.operands[0], arm.only_predecessor
    if not header or header.merge_targets != (target,) or header.terminator.opcode == OP.Switch:
        return False
    # A branch's two ways must differ, for phis and, since SPIR-V 1.6, in any case.
    if target in header.successors:
        return False
    bypass(arm)
    return True
