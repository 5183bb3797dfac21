"""Where functions and blocks end, and where branches lead. The module need not be valid.

Everything here works on indices and words, so that it serves every form of a module.
"""

from __future__ import annotations

from spvtables._binary.operands.context import Context, lead_of
from spvtables._binary.operands.walker import walk
from spvtables._generated import opcodes
from spvtables._generated.roles import BETWEEN_BODIES, BODY_ENDS, BODY_STARTS, TERMINATORS

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator, Sequence

MERGES = frozenset((opcodes.OpSelectionMerge, opcodes.OpLoopMerge))
# No block reaches across one of these.
BOUNDARIES = BODY_STARTS | BODY_ENDS | {opcodes.OpLabel}
LINES = frozenset((opcodes.OpLine, opcodes.OpNoLine))

# The words that hold labels. A switch's depend on the width of its selector.
_LABELS_AT = {
    opcodes.OpBranch: range(1, 2),
    opcodes.OpBranchConditional: range(2, 4),
    opcodes.OpSelectionMerge: range(1, 2),
    opcodes.OpLoopMerge: range(1, 3),
}


class Extent:
    """A function, or a graph. It takes the indices from `start` up to, and not including, `stop`.

    `labels` holds the index of each OpLabel. One that lacks its end runs up to the next.
    """

    __slots__ = ("is_ended", "labels", "start", "stop")

    def __init__(self, start: int, stop: int, labels: tuple[int, ...], is_ended: bool) -> None:
        self.start = start
        self.stop = stop
        self.labels = labels
        self.is_ended = is_ended

    @property
    def blocks(self) -> list[range]:
        """The indices of each block. An OpFunctionEnd is in none."""
        return block_ranges(self.labels, self.stop - self.is_ended)


def extents(boundaries: Iterable[tuple[int, int]], count: int) -> Iterator[Extent]:
    """From the index and the first word of each of the `BOUNDARIES` among `count` instructions."""
    start: int | None = None
    labels: list[int] = []
    for index, head in boundaries:
        opcode = head & 0xFFFF
        if opcode != opcodes.OpLabel:
            is_end = opcode in BODY_ENDS
            if start is not None:
                yield Extent(start, index + is_end, tuple(labels), is_end)
            start, labels = index if lead_of(head) and not is_end else None, []
        elif head >> 16 > 1:
            labels.append(index)
    if start is not None:
        yield Extent(start, count, tuple(labels), False)


def block_ranges(labels: Sequence[int], end: int) -> list[range]:
    """Each block runs up to the next label, and the last one up to `end`."""
    return list(map(range, labels, [*labels[1:], end]))


def terminator_and_merge(
    block: range, opcode_at: Callable[[int], int]
) -> tuple[int | None, int | None]:
    """The indices of a block's branch or return and of its merge instruction, if it has them."""
    # Lines and debug scopes may follow the terminator. The label stops both searches.
    last = block[-1]
    while (opcode := opcode_at(last)) in BETWEEN_BODIES:
        last -= 1
    if opcode not in TERMINATORS:
        return None, None
    before = last - 1
    while (opcode := opcode_at(before)) in LINES:
        before -= 1
    return last, before if opcode in MERGES else None


def label_places(words: Sequence[int], context: Context = None) -> Sequence[int]:
    """The words of a branch or a merge instruction that hold labels. A switch needs its context."""
    opcode = words[0] & 0xFFFF
    if opcode == opcodes.OpSwitch:
        return [start for slot, start, _ in walk(words, context)[0] if slot.role == "id"][1:]
    places = _LABELS_AT.get(opcode)
    return places[: max(len(words) - places.start, 0)] if places else ()


def labels_named(words: Sequence[int], context: Context = None) -> tuple[int, ...]:
    """Where a branch leads, in order and with repeats; or a merge block and a continue target."""
    return tuple([words[place] for place in label_places(words, context)])
