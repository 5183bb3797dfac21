"""The order and depth of a function's blocks, for `reorder_blocks` and `nested_indent`."""

from __future__ import annotations

from spvtables._binary.walker import walk
from spvtables._generated import opcodes

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from spvtables._disassembler.outline import Outline

# (label, how many levels deeper than its predecessor it stands)
Edge = tuple[int, int]

_MERGES = (opcodes.OpSelectionMerge, opcodes.OpLoopMerge)
# Where the targets stand among a branch's ids.
_TARGETS = {
    opcodes.OpBranch: slice(0, 1),
    opcodes.OpBranchConditional: slice(1, 3),
    opcodes.OpSwitch: slice(1, None),
}


def arrange(outline: Outline, blocks: list[list[int]]) -> tuple[list[int], list[int]]:
    """From each block's instruction starts to the blocks' reading order, and each one's depth.

    The order is reverse post-order, with a construct's body before its continue and merge
    blocks. Unreachable blocks come last.
    """
    number_of = {outline.words[block[0] + 1]: number for number, block in enumerate(blocks)}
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


def _edges(outline: Outline, block: list[int]) -> tuple[list[Edge], list[Edge]]:
    """The merge and continue targets, and the targets of the branch."""
    exits: list[Edge] = []
    if len(block) >= 3 and outline.words[block[-2]] & 0xFFFF in _MERGES:
        exits = [(label, deeper) for deeper, label in enumerate(_ids(outline, block[-2])[:2])]
    opcode = outline.words[block[-1]] & 0xFFFF
    if opcode not in _TARGETS:
        return exits, []
    deeper = 0 if opcode == opcodes.OpBranch and not exits else 2
    return exits, [(label, deeper) for label in _ids(outline, block[-1])[_TARGETS[opcode]]]


def _ids(outline: Outline, at: int) -> list[int]:
    words = outline.words_at(at)
    return [
        words[start] for slot, start, _ in walk(words, outline.context(at))[0] if slot.role == "id"
    ]
