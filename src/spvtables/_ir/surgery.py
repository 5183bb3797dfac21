"""Changes that concern more than one node: copying, and splitting, joining and erasing blocks."""

from collections.abc import Container, Iterable
from typing import Any

from spvtables._binary.tables.known import OP
from spvtables._generated.roles import TERMINATORS
from spvtables._ir.declarations import NO_TYPE
from spvtables._ir.functions import Block, Function
from spvtables._ir.nodes import Node


def clone_blocks(blocks: list[Block], into: Function, copies: dict[Any, Any]) -> list[Block]:
    """Copies that get fresh ids, and that the caller puts among the blocks of `into`.

    `copies` says what stands for the nodes outside that are to change, and gains all that is made.
    """
    originals = []
    for block in blocks:
        twin = copies[block] = block.blank_copy()
        twin.function = into
        for node in block.instructions:
            copies[node] = twin.insert(node.blank_copy())
            originals.append(node)
    for node in originals:
        copies[node].set_operands(map(copies.get, node.operands, node.operands))
    return [copies[block] for block in blocks]


def clone_function(function: Function) -> Function:
    """A copy of a function with blocks, which the caller puts among the program's functions."""
    twin = function.blank_copy()
    twin.set_operands(function.operands)
    twin.parameters = [parameter.blank_copy() for parameter in function.parameters]
    copies = dict(zip(function.parameters, twin.parameters, strict=True))
    twin.blocks = clone_blocks(function.blocks, twin, copies)
    return twin


def branch(block: Block, target: Block) -> Node:
    """Ends a block with a plain branch, in the place of its terminator if it has one."""
    last = block.last
    new = block.insert(Node(OP.Branch, NO_TYPE, [target]))
    if last:
        new.place = last.place
        if last.opcode in TERMINATORS:
            last.erase()
    return new


def move_tail(first: Node, target: Block) -> None:
    """Moves an instruction, and the rest of its block, to the end of `target`."""
    source = first.block
    assert source is not None
    node: Node | None = first
    while node:
        following = node.next
        target.insert(node)
        node = following
    for successor in target.successors:
        for phi in successor.phis:
            phi.replace_operand(source, target)


def split_before(node: Node) -> Block:
    """A new block that begins with `node`, and to which the first half branches.

    The caller puts it among the function's blocks, so that many splits cost one new list.
    A loop's header keeps its OpLoopMerge only if the caller moves that back.
    """
    block = node.block
    assert block is not None
    second = block.function.new_block()
    move_tail(node, second)
    branch(block, second).place = node.place
    return second


def join_successor(block: Block) -> Block:
    """Appends a block's only successor, which has no other predecessor, and returns that.

    The caller takes it from the function's blocks.
    """
    (successor,) = block.successors
    for phi in successor.phis:
        phi.replace(phi.operands[0])
    merge = block.merge
    block.terminator.erase()
    assert successor.first is not None
    move_tail(successor.first, block)
    if merge:
        block.insert(merge, block.terminator)
    successor.replace_uses(block)
    return successor


def bypass(block: Block) -> None:
    """Leads an empty block's only predecessor straight on. The caller takes the block away."""
    (source,), (target,) = block.predecessors, block.successors
    source.terminator.replace_operand(block, target)
    block.terminator.erase()
    block.replace_uses(source)


def incoming(phi: Node) -> list[tuple[Node, Block]]:
    return list(zip(phi.operands[::2], phi.operands[1::2], strict=True))


def set_incoming(phi: Node, pairs: Iterable[tuple[Node, Block]]) -> None:
    phi.set_operands([each for pair in pairs for each in pair])


def drop_incoming(block: Block, sources: Container[Block]) -> None:
    """Tells a block's phis that `sources` no longer lead to it."""
    for phi in block.phis:
        set_incoming(phi, [pair for pair in incoming(phi) if pair[1] not in sources])


def erase_function(function: Function) -> None:
    """Takes its code out of the users of all else. The caller takes it from the program."""
    for node in (function, *function.preamble, *function.instructions, *function.modes):
        node.set_operands(())
