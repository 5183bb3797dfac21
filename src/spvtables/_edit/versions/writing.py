"""Writes the few instructions that spell another, among code or among constants."""

from collections.abc import Iterator
from typing import Any

from spvtables._binary.tables.known import DECORATION, OP
from spvtables._core.errors import EditError
from spvtables._ir.declarations import Type
from spvtables._ir.nodes import Node
from spvtables._ir.program import Program, make

# A composite with more parts is not taken apart, since the code would grow beyond use.
_MOST_PARTS = 65_000
_INHERITED = DECORATION("RelaxedPrecision NonUniform")


def code_of(program: Program, *opcodes: int) -> list[Node]:
    return [
        n for function in program.functions for n in function.instructions if n.opcode in opcodes
    ]


def everything_in(program: Program) -> Iterator[Node]:
    """All that can have a decoration."""
    yield from program.globals
    for function in program.functions:
        yield from (function, *function.parameters, *function.instructions)


def undecorate(node: Node, *kinds: int) -> None:
    node.decorations = tuple(note for note in node.decorations if note.kind not in kinds)


def before(program: Program, user: Node, opcode: int, type: Type, *operands: Any) -> Node:
    """A new instruction for `user`. For a constant, that is another constant."""
    if user.block:
        new = user.insert_before(make(opcode, type, operands))
        new.decorations = tuple(note for note in user.decorations if note.kind in _INHERITED)
        return new
    if opcode == OP.CompositeConstruct:
        return program.declare(OP.SpecConstantComposite, type, operands)
    return program.declare(OP.SpecConstantOp, type, (opcode, *operands))


def turn_into(program: Program, node: Node, opcode: int, *operands: Any) -> None:
    """As `before`, but the node itself becomes the instruction."""
    if node.block:
        node.become(opcode, operands)
    elif opcode == OP.CompositeConstruct:
        node.become(OP.SpecConstantComposite, operands)
    else:
        node.set_operands((opcode, *operands))


def part_count(type: Type, subject: str) -> int:
    assert not type.is_scalar
    if type.count is None or type.count > _MOST_PARTS:
        size = "a length that is not fixed" if type.count is None else f"{type.count:,} elements"
        raise EditError(f"{subject} of an array with {size} has no older spelling")
    return type.count
