"""The dominators and the constructs of one function, each worked out when it is first needed."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any

from spvtables._analysis.control.graphs import DominatorTree

if TYPE_CHECKING:
    from spvtables._ir.functions import Block


class Control:
    """The structural graph adds an edge from each header to its merge block and continue target."""

    def __init__(self, blocks: list[Block]) -> None:
        self.entry = blocks[0]
        self.successors: Any = {block: block.successors for block in blocks}

    @cached_property
    def dominators(self) -> Any:
        return DominatorTree(self.successors, self.entry)  # type: ignore[arg-type]

    @cached_property
    def structural_successors(self) -> Any:
        return {
            block: list(dict.fromkeys((*block.merge_targets, *targets)))
            for block, targets in self.successors.items()
        }

    @cached_property
    def structural_dominators(self) -> Any:
        return DominatorTree(self.structural_successors, self.entry)  # type: ignore[arg-type]
