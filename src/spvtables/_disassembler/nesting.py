"""The order and depth of a function's blocks, for `reorder_blocks` and `nested_indent`."""

from __future__ import annotations

from spvtables._binary.blocks import MERGES, labels_named
from spvtables._generated import opcodes

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from spvtables._disassembler.outline import Outline

# (label, how many levels deeper than its predecessor it stands)
Edge = tuple[int, int]


def arrange(outline: Outline, blocks: list[range]) -> tuple[list[int], list[int]]:
    """From the indexes of each block's instructions to the blocks' reading order, and each one's depth.

    The order is reverse post-order, with a construct's body before its continue and merge
    blocks. Unreachable blocks come last.
    """
    if len(blocks) == 1:
        return [0], [0]
    words, starts = outline.words, outline.starts
    number_of = {words[starts[block[0]] + 1]: number for number, block in enumerate(blocks)}
    depths = {0: 0}
    finished: list[int] = []
    entered: set[int] = set()
    # Each frame holds a block and the successors that it has yet to enter, the next one last.
    frames: list[tuple[int, list[int]]] = [(-1, [0])]
    while frames:
        waiting = frames[-1][1]
        if not waiting:
            finished.append(frames.pop()[0])
        elif (successor := waiting.pop()) not in entered:
            entered.add(successor)
            exits, branches = _edges(outline, blocks[successor])
            for label, deeper in exits + branches:
                if label in number_of:
                    depths.setdefault(number_of[label], depths[successor] + deeper)
            labels = [label for label, _ in branches + exits[::-1] if label in number_of]
            frames.append((successor, [number_of[label] for label in labels]))
    numbers = range(len(blocks))
    order = finished[-2::-1] + [number for number in numbers if number not in entered]
    return order, [depths.get(number, 0) for number in numbers]


def _edges(outline: Outline, block: range) -> tuple[list[Edge], list[Edge]]:
    """The merge and continue targets, and the targets of the branch.

    Like the reference, it looks at the last two instructions only, even if they are marks.
    """
    exits: list[Edge] = []
    if len(block) >= 3:  # A label, a merge instruction and a branch.
        merge = outline.words_at(outline.starts[block[-2]])
        if merge[0] & 0xFFFF in MERGES:
            exits = [(label, deeper) for deeper, label in enumerate(labels_named(merge))]
    at = outline.starts[block[-1]]
    words = outline.words_at(at)
    opcode = words[0] & 0xFFFF
    targets = () if opcode in MERGES else labels_named(words, outline.context(at))
    deeper = 0 if opcode == opcodes.OpBranch and not exits else 2
    return exits, [(label, deeper) for label in targets]
