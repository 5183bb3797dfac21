"""An image or a sampler must be loaded, or combined, in the very block that uses it.

Validators check that only for OpSampledImage, but drivers rely on all of it.
"""

from spvtables._binary.tables.known import OP, STORAGE
from spvtables._ir.functions import Block, Function
from spvtables._ir.nodes import Node
from spvtables._optimize.debug import is_debug

_TYPES = OP("TypeImage TypeSampler TypeSampledImage")
_DERIVED = OP("SampledImage Image CopyObject")


def is_handle(node: Node) -> bool:
    return node.type.opcode in _TYPES


def remake_handles(function: Function) -> None:
    """Gives each block its own, after blocks were split. What is left unused is dead code."""
    for block in function.blocks:
        copies: dict[Node, Node] = {}
        for user in block.instructions:
            if user.opcode != OP.Phi and not is_debug(user):
                _remake_operands(user, block, copies)


def _remake_operands(user: Node, block: Block, copies: dict[Node, Node]) -> None:
    waiting = [user]
    while waiting:
        node = waiting[-1]
        handle = next((e for e in node.inputs if e.block is not block and _can_remake(e)), None)
        if handle is None:
            waiting.pop()
            if waiting:
                user.insert_before(node)
            continue
        if handle not in copies:
            copies[handle] = handle.blank_copy()
            copies[handle].set_operands(handle.operands)
            waiting.append(copies[handle])
        node.replace_operand(handle, copies[handle])


def _can_remake(node: Node) -> bool:
    if node.block is None or not is_handle(node):
        return False
    if node.opcode == OP.Load:
        return bool(node.operands[0].type.storage_class == STORAGE.UniformConstant)
    return node.opcode in _DERIVED
