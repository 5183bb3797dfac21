"""A module's functions and their blocks."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from spvtables._core.pickling import public
from spvtables._generated import opcodes
from spvtables._generated.roles import BETWEEN_BODIES, TERMINATORS

if TYPE_CHECKING:
    from collections.abc import Iterable

    from spvtables._binary.instruction import Instruction
    from spvtables._core.ids import Id


@public
@dataclass(frozen=True, slots=True, repr=False)
class Block:
    """A basic block. `instructions` begins with its `OpLabel`."""

    id: Id
    instructions: tuple[Instruction, ...]

    @property
    def terminator(self) -> Instruction | None:
        """The branch or return that ends the block, or None if it lacks one."""
        # Line and scope marks may follow it.
        last = next(
            each for each in reversed(self.instructions) if each._number not in BETWEEN_BODIES
        )
        return last if last._number in TERMINATORS else None

    def __repr__(self) -> str:
        return f"<Block %{self.id}: {len(self.instructions)} instructions>"


@public
@dataclass(frozen=True, slots=True, repr=False)
class Function:
    """`instructions` runs from `OpFunction` to `OpFunctionEnd`. A declaration has no blocks."""

    id: Id
    parameters: tuple[Instruction, ...]
    blocks: tuple[Block, ...]
    instructions: tuple[Instruction, ...]

    def __repr__(self) -> str:
        return f"<Function %{self.id}: {len(self.blocks)} blocks>"


def functions_of(instructions: Iterable[Instruction]) -> list[Function]:
    """A function that lacks its `OpFunctionEnd` runs up to the next one."""
    bodies: list[list[Instruction]] = []
    inside = False
    for instruction in instructions:
        opcode = instruction._number
        if opcode == opcodes.OpFunction and instruction.result_id is not None:
            bodies.append([])
            inside = True
        if inside:
            bodies[-1].append(instruction)
            inside = opcode != opcodes.OpFunctionEnd
    return [_function(body) for body in bodies]


def _function(body: list[Instruction]) -> Function:
    parameters = []
    blocks: list[list[Instruction]] = []
    for instruction in body:
        opcode = instruction._number
        if opcode == opcodes.OpLabel and instruction.result_id is not None:
            blocks.append([instruction])
        elif blocks and opcode != opcodes.OpFunctionEnd:
            blocks[-1].append(instruction)
        elif opcode == opcodes.OpFunctionParameter:
            parameters.append(instruction)
    return Function(
        body[0].result,
        tuple(parameters),
        tuple(Block(block[0].result, tuple(block)) for block in blocks),
        tuple(body),
    )
