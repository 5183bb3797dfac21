"""Mends a function after the user has split one of its blocks with a label of their own."""

from spvtables._analysis.control.enclosing_block import (
    BOUNDARIES,
    first_unmarked,
    label_of,
    merge_of,
    targets_of,
    terminator_of,
)
from spvtables._binary.instruction import Instruction
from spvtables._binary.module import Module
from spvtables._binary.tables.known import OP
from spvtables._build.emitting.undoing import append, assign
from spvtables._edit.blocks import (
    back_edge_of,
    localise_sampled_images,
    restore_header,
    retarget_phis,
    split_before,
)


class Splits:
    """The mending waits until the user's own blocks are complete."""

    def __init__(self, module: Module) -> None:
        self._module = module
        # Each new label that old code follows, after the label of the block that it split.
        self._pending: list[tuple[Instruction, Instruction]] = []

    def notice(self, label: Instruction) -> None:
        module = self._module
        following, previous = first_unmarked(module._items.following(label)), module.previous(label)
        has_old_code = following and following._number not in BOUNDARIES
        if has_old_code and previous and (split := label_of(module, previous)):
            append(module, self._pending, (split, label))

    def mend(self) -> None:
        module = self._module
        pending = [pair for pair in self._pending if all(map(module._items.holds, pair))]
        assign(module, self, "_pending", [])
        # The label of the block that now holds an old branch -> the label that it stood under.
        originals: dict[Instruction, Instruction] = {}
        for split, label in pending:
            originals[label] = originals.pop(split, split)
        for piece, original in originals.items():
            self._mend_branch(original, piece)
        for _, label in pending:
            localise_sampled_images(module, label)

    def _mend_branch(self, original: Instruction, piece: Instruction) -> None:
        module = self._module
        moved, first = terminator_of(module, piece), terminator_of(module, original)
        if moved is None or first is None:
            return
        left = set(targets_of(moved)).difference(targets_of(first))
        retarget_phis(module, sorted(left), original.result, piece.result)
        merge = merge_of(module, moved)
        if merge and merge._number == OP.LoopMerge and not back_edge_of(module, piece):
            # The loop's merge instruction needs a plain branch to stand before.
            branch = (
                first
                if first._number == OP.Branch
                else module.previous(split_before(module, first))
            )
            assert branch is not None
            restore_header(module, original, merge, branch)
