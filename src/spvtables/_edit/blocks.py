"""Splits a block, and mends what depends on where its two halves stand."""

from collections.abc import Iterable
from itertools import takewhile

from spvtables import ops
from spvtables._analysis.control.enclosing_block import (
    BOUNDARIES,
    LEADING,
    LINES,
    debug_name,
    first_unmarked,
    follows_a_block,
    is_no_code,
    label_of,
    merge_of,
    onwards,
    phis_of,
    targets_of,
    terminator_of,
)
from spvtables._binary.container.landmarks import Landmarks
from spvtables._binary.instruction import Instruction
from spvtables._binary.module import Module
from spvtables._binary.tables.known import OP
from spvtables._core.errors import EditError
from spvtables._core.ids import Id
from spvtables._edit.anchors import current, retarget_phi, rewrite
from spvtables._edit.annotations import copy_decorations
from spvtables._edit.safety import known_uses, make, not_understood, whole_edit
from spvtables._edit.sections import move_before
from spvtables._generated import groups, roles

# A mark holds until the next of its family, or the end of its block. The second of each ends it.
_MARKS = (("OpLine", "OpNoLine"), ("DebugScope", "DebugNoScope"), ("DebugLine", "DebugNoLine"))
_IN_THE_FIRST_BLOCK = "DebugFunctionDefinition"


class _HeldInABlock(Landmarks):
    """What may hold for the rest of its block, but no further."""

    opcodes = LINES | roles.EXTENDED | OP("SampledImage Label")


@whole_edit
def split_block(module: Module, instruction: Instruction) -> Id:
    """Start a new block at `instruction`, let the first part branch to it, and return its label.

    The phis of the blocks that follow in `module` name the new block. A loop's header stays the
    header, and a selection's merge instruction stays with its branch. The new block gets its own
    copy of an `OpSampledImage` that it uses, and of the line and scope that were in force.

    Raises:
        EditError: The instruction is in no block, or is a label, a variable or a phi.
    """
    instruction = current(module, instruction)
    if instruction._number == OP.Label:
        raise EditError("a block already starts at this OpLabel; split before its first code")
    is_inside = label_of(module, instruction) and not follows_a_block(module, instruction)
    if not (is_inside and terminator_of(module, instruction)):
        raise EditError(f"{instruction!r} does not stand in a block that has a branch or a return")
    first_code = next(each for each in onwards(module, instruction) if not is_no_code(each))
    if first_code._number in LEADING:
        raise EditError(
            f"an {first_code.name} must stay at the start of its block; split after the last one"
        )
    return split_before(module, instruction).result


def split_before(module: Module, first: Instruction) -> Instruction:
    """The new OpLabel. `first` stands in a block, which need not have its terminator yet."""
    old = label_of(module, first)
    assert old is not None
    terminator = terminator_of(module, first)
    merge = merge_of(module, terminator) if terminator else None
    if merge and first_unmarked(module._items.preceding(first)) is merge:
        first = merge

    label = module.insert_before(first, make(module, OP.Label, result_id=module.new_id()))
    branch = module.insert_before(label, make(module, OP.Branch, (label.result,)))
    earlier = _HeldInABlock.of(module).walk(branch, forwards=False)
    head = list(takewhile(lambda each: each is not old, earlier))
    _restate_marks(module, head, first)
    if any(each._number == OP.SampledImage for each in head):
        localise_sampled_images(module, label)
    if not follows_a_block(module, old):
        tail = _code_of(module, label)
        move_before(module, branch, [e for e in tail if debug_name(e) == _IN_THE_FIRST_BLOCK])
    if terminator:
        retarget_phis(module, targets_of(terminator), old.result, label.result)
        if merge and merge._number == OP.LoopMerge:
            restore_header(module, old, merge, branch)
    return label


def retarget_phis(module: Module, successors: Iterable[int], old: int, new: int) -> None:
    """The branch to `successors` has moved from the block `old` to `new`."""
    for successor in successors:
        for phi in phis_of(module, successor):
            retarget_phi(module, phi, old, new)


def restore_header(
    module: Module, header: Instruction, loop_merge: Instruction, branch: Instruction
) -> None:
    """Move a loop's merge instruction back to the block that the back edge reaches.

    `branch` is the OpBranch that ends that block.
    """
    if loop_merge.problem:
        raise not_understood(loop_merge, "split the header of a loop")
    loop = ops.LoopMerge(loop_merge)
    move_before(module, branch, [loop_merge])
    if loop.continue_target == header.result and (back_edge := back_edge_of(module, header)):
        # The header can continue its own loop only for as long as it holds the back edge.
        latch = label_of(module, back_edge)
        if latch is None or any(
            each._number in groups.MERGES for each in module.uses(latch.result)
        ):
            latch = split_before(module, back_edge)
        rewrite(module, loop_merge, loop.replace(continue_target=latch.result))


def back_edge_of(module: Module, header: Instruction) -> Instruction | None:
    """The branch that leads back to a loop's header."""
    branches = [each for each in module.uses(header.result) if each._number in groups.BRANCHES]
    is_later = branches and module.index(branches[-1]) > module.index(header)
    return branches[-1] if is_later else None


def localise_sampled_images(module: Module, label: Instruction) -> None:
    """The result of an OpSampledImage may be used only in its own block, so copy it to this one."""
    code = _code_of(module, label)
    own = {each.result_id for each in code}
    copies: dict[int, int] = {}
    for user in code:
        if user._number == OP.Phi or is_no_code(user):
            continue
        for id in (*user.ids, *user._opaque_words):
            source = None if id in own or id in copies else module.definition(id)
            if source and source._number == OP.SampledImage:
                known_uses(module, id, f"copy %{id} to another block")
                copy = module.insert_before(user, source.replace(result_id=module.new_id()))
                copy_decorations(module, id, copy.result)
                copies[id] = copy.result
        rewrite(module, user, user.map_ids(lambda id: copies.get(id, id)))


def _code_of(module: Module, label: Instruction) -> list[Instruction]:
    following = module._items.following(label)
    return list(takewhile(lambda each: each._number not in BOUNDARIES, following))


def _mark_name(instruction: Instruction) -> str | None:
    return instruction.name if instruction._number in LINES else debug_name(instruction)


def _restate_marks(module: Module, head: list[Instruction], first: Instruction) -> None:
    """`head` holds those of the first half, last first."""
    marks = [(name, each) for each in head if (name := _mark_name(each))]
    for start, end in _MARKS:
        name, mark = next((each for each in marks if each[0] in (start, end)), ("", first))
        if name == start and _mark_name(first) not in (start, end):
            fresh = mark if mark.result_id is None else mark.replace(result_id=module.new_id())
            module.insert_before(first, fresh)
