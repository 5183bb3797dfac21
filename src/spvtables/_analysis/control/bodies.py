"""Where each function and each block of a snapshot begins and ends."""

from bisect import bisect_left
from functools import cached_property

from spvtables._analysis.snapshot import Snapshot
from spvtables._binary.operands.context import lead_of
from spvtables._binary.tables.known import OP
from spvtables._generated.roles import BODY_ENDS, BODY_STARTS


class Body:
    """A function, or a graph. It takes the indices from `start` up to, and not including, `stop`.

    `labels` holds the index of each OpLabel. A body that lacks its end runs up to the next one.
    """

    __slots__ = ("id", "labels", "start", "stop")

    def __init__(self, id: int, start: int, stop: int, labels: tuple[int, ...]) -> None:
        self.id = id
        self.start = start
        self.stop = stop
        self.labels = labels


class Bodies:
    """Get it with `snapshot.derived(Bodies)`. `all` is in order, and `by_id` finds one."""

    def __init__(self, snapshot: Snapshot) -> None:
        words = self._words = snapshot.words
        labels = tuple([index for index in snapshot.indices(OP.Label) if len(words[index]) > 1])
        marks = snapshot.indices(*BODY_STARTS, *BODY_ENDS)
        self.all: list[Body] = []
        for start, following in zip(marks, [*marks[1:], len(words)], strict=False):
            if words[start][0] & 0xFFFF in BODY_STARTS and (lead := lead_of(words[start][0])):
                is_ended = following < len(words) and words[following][0] & 0xFFFF in BODY_ENDS
                inside = labels[bisect_left(labels, start) : bisect_left(labels, following)]
                self.all.append(Body(words[start][lead], start, following + is_ended, inside))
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
            for start, stop in zip(body.labels, [*body.labels[1:], body.stop], strict=False):
                found[start:stop] = [self._words[start][1]] * (stop - start)
        return found
