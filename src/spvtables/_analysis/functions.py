"""A module's functions and their blocks."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from spvtables._generated import opcodes
from spvtables._generated.roles import TERMINATORS

if TYPE_CHECKING:
    from collections.abc import Iterable

    from spvtables._binary.instruction import Instruction
    from spvtables._core.ids import Id

_LINE_OPCODES = (opcodes.OpLine, opcodes.OpNoLine)


@dataclass(frozen=True, slots=True, repr=False)
class Block:
    """A basic block. `instructions` begins with its `OpLabel`."""

    id: Id
    instructions: tuple[Instruction, ...]

    @property
    def terminator(self) -> Instruction | None:
        """The branch or return that ends the block, or None if it lacks one."""
        last = next(
            each for each in reversed(self.instructions) if each._form.number not in _LINE_OPCODES
        )
        return last if last._form.number in TERMINATORS else None

    def __repr__(self) -> str:
        return f"<Block %{self.id}: {len(self.instructions)} instructions>"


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
        form = instruction._form
        if form.number == opcodes.OpFunction and form.lead:
            bodies.append([])
            inside = True
        if inside:
            bodies[-1].append(instruction)
            inside = form.number != opcodes.OpFunctionEnd
    return [_function(body) for body in bodies]


def _function(body: list[Instruction]) -> Function:
    parameters = []
    blocks: list[list[Instruction]] = []
    for instruction in body:
        form = instruction._form
        if form.number == opcodes.OpLabel and form.lead:
            blocks.append([instruction])
        elif blocks and form.number != opcodes.OpFunctionEnd:
            blocks[-1].append(instruction)
        elif form.number == opcodes.OpFunctionParameter:
            parameters.append(instruction)
    return Function(
        body[0].result,
        tuple(parameters),
        tuple(Block(block[0].result, tuple(block)) for block in blocks),
        tuple(body),
    )
