"""Where each function and each block of a snapshot begins and ends."""

from functools import cached_property

from spvtables._analysis.snapshot import Snapshot
from spvtables._binary.blocks import BOUNDARIES, Extent, extents
from spvtables._binary.operands.context import lead_of


class Body(Extent):
    """The extent of a function or a graph, with its id."""

    __slots__ = ("id",)

    def __init__(self, id: int, extent: Extent) -> None:
        super().__init__(extent.start, extent.stop, extent.labels, extent.is_ended)
        self.id = id


class Bodies:
    """Get it with `snapshot.derived(Bodies)`. `all` is in order, and `by_id` finds one."""

    def __init__(self, snapshot: Snapshot) -> None:
        words = self._words = snapshot.words
        boundaries = [(index, words[index][0]) for index in snapshot.indices(*BOUNDARIES)]
        self.all = [
            Body(words[each.start][lead_of(words[each.start][0])], each)
            for each in extents(boundaries, len(words))
        ]
        self.by_id = {body.id: body for body in reversed(self.all)}

    @cached_property
    def function_at(self) -> list[int]:
        """For each index, the id of the function that it stands in, or 0."""
        found = [0] * len(self._words)
        for body in self.all:
            found[body.start : body.stop] = [body.id] * (body.stop - body.start)
        return found

    @cached_property
    def block_at(self) -> list[int]:
        """For each index, the label of the block that it stands in, or 0."""
        found = [0] * len(self._words)
        for body in self.all:
            for block in body.blocks:
                found[block.start : block.stop] = [self._words[block.start][1]] * len(block)
        return found
