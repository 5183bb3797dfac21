"""The dominators and the constructs of one function, each worked out when it is first needed."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from spvtables._analysis.control.constructs import Constructs
from spvtables._analysis.control.graphs import DominatorTree, depth_first
from spvtables._binary.tables.known import OP
from spvtables._ir.phis import Dominance

if TYPE_CHECKING:
    from spvtables._ir.functions import Block


class Control:
    """The structural graph adds an edge from each header to its merge block and continue target.

    It describes the function as it was when it was made, so a pass may go on asking it while it
    changes branches.
    """

    def __init__(self, blocks: list[Block]) -> None:
        self.entry = blocks[0]
        self.successors = {block: block.successors for block in blocks}
        self.merges = {block: targets for block in blocks if (targets := block.merge_targets)}
        self._switches = {block for block in self.merges if block.terminator.opcode == OP.Switch}

    @cached_property
    def order(self) -> list[Block]:
        """The blocks that can be reached. Only the branch back to a loop's start leads backwards."""
        return depth_first(self.successors, [self.entry])[1][::-1]

    @cached_property
    def dominators(self) -> DominatorTree[Block]:
        return DominatorTree(self.successors, self.entry)

    @cached_property
    def dominance(self) -> Dominance[Block]:
        """The dominators with their frontiers, for `Phis`."""
        return Dominance(self.successors, self.entry, self.dominators)

    @cached_property
    def structural_successors(self) -> dict[Block, list[Block]]:
        """In the order that makes a search meet each construct's blocks as a reader expects."""
        return {
            block: list(dict.fromkeys((*self.merges.get(block, ()), *reversed(targets))))
            for block, targets in self.successors.items()
        }

    @cached_property
    def structural_dominators(self) -> DominatorTree[Block]:
        """Its `order` has each construct's blocks before its merge block."""
        return DominatorTree(self.structural_successors, self.entry)

    @cached_property
    def constructs(self) -> Constructs[Block]:
        return Constructs(self.structural_dominators, self.successors, self.merges, self._switches)
