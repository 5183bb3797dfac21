"""Removes the blocks that nothing reaches, but for the stubs that structured control flow needs."""

from spvtables._analysis.control.graphs import depth_first
from spvtables._binary.tables.known import OP
from spvtables._ir.declarations import NO_TYPE
from spvtables._ir.functions import Block, Function
from spvtables._ir.nodes import Node
from spvtables._ir.surgery import drop_incoming


def remove_unreachable(function: Function, *, reorder: bool = False) -> bool:
    """`reorder` is for a caller who has taken a branch away, after which more blocks dominate."""
    control = function.control
    position = {block: at for at, block in enumerate(control.order)}
    # A merge block -> None, and a continue target -> its loop's header.
    stubs: dict[Block, Block | None] = {}
    is_possible = True
    for header, (merge, *continues) in control.merges.items():
        if header in position:
            stubs[merge] = None
            for target in continues:
                stubs[target] = header
                # A continue construct that never ends must still seem to lead back.
                is_possible &= target not in position or any(
                    position.get(each, -1) >= position[header] for each in header.predecessors
                )
    dead = {
        block: None
        for block in function.blocks
        if is_possible and block not in position and not _is_stub(block, stubs)
    }
    for target in {each: None for block in dead for each in block.successors if each not in dead}:
        drop_incoming(target, dead)
    for block in dead:
        for node in block.instructions:
            node.erase()
        if block in stubs:
            _make_stub(block, stubs[block])
    if dead or reorder:
        function.blocks = [block for block in function.blocks if block.last]
        edges = function.control.structural_successors
        ordered = depth_first(edges, [function.blocks[0]])[1][::-1]
        function.blocks = list(dict.fromkeys([*ordered, *function.blocks]))
    return bool(dead)


def _is_stub(block: Block, stubs: dict[Block, Block | None]) -> bool:
    if block not in stubs or block.first is not block.last:
        return False
    header, last = stubs[block], block.terminator
    if header is None:
        return last.opcode == OP.Unreachable
    # What it hands to the header may come from a block that is about to go.
    is_idle = all(_from(block, phi) is phi or not _from(block, phi).block for phi in header.phis)
    return last.operands == [header] and is_idle


def _from(block: Block, phi: Node) -> Node:
    found: Node = phi.operands[phi.operands.index(block) - 1] if block in phi.operands else phi
    return found


def _make_stub(block: Block, header: Block | None) -> None:
    if header is None:
        block.insert(Node(OP.Unreachable, NO_TYPE))
        return
    block.insert(Node(OP.Branch, NO_TYPE, [header]))
    for phi in header.phis:
        phi.set_operands([*phi.operands, phi, block])
