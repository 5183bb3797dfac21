"""A module's functions and their blocks."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from spvtables._binary.blocks import BOUNDARIES, Extent, extents, terminator_and_merge
from spvtables._core.pickling import public
from spvtables._generated import opcodes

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
        instructions = self.instructions
        at, _ = terminator_and_merge(range(len(instructions)), lambda at: instructions[at]._number)
        return None if at is None else instructions[at]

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


def functions_of(module: Iterable[Instruction]) -> list[Function]:
    """A function that lacks its `OpFunctionEnd` runs up to the next one."""
    instructions = tuple(module)
    boundaries = [
        (index, each.words[0])
        for index, each in enumerate(instructions)
        if each._number in BOUNDARIES
    ]
    return [
        _function(instructions, extent)
        for extent in extents(boundaries, len(instructions))
        if instructions[extent.start]._number == opcodes.OpFunction
    ]


def _function(instructions: tuple[Instruction, ...], extent: Extent) -> Function:
    opening = instructions[extent.start : min(extent.labels, default=extent.stop)]
    blocks = (instructions[block.start : block.stop] for block in extent.blocks)
    return Function(
        opening[0].result,
        tuple(each for each in opening if each._number == opcodes.OpFunctionParameter),
        tuple(Block(block[0].result, block) for block in blocks),
        instructions[extent.start : extent.stop],
    )
