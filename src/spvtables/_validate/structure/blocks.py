"""A function is made of blocks, and some instructions have a fixed place in a block."""

from spvtables._analysis.bodies import Body
from spvtables._analysis.extended import is_debug_information, is_non_semantic
from spvtables._binary.anatomy import Words
from spvtables._binary.known import OP, STORAGE
from spvtables._generated.roles import EXTENDED, TERMINATORS, VARIABLES
from spvtables._validate.registry import checks_module, covers
from spvtables._validate.rules import Rule
from spvtables._validate.validation import Validation

FUNCTION_LAYOUT = Rule(
    "function-layout",
    "A function is an OpFunction, its parameters, its blocks and an OpFunctionEnd. A block is an "
    "OpLabel, some instructions, and one branch or return. Functions without blocks come first.",
    is_always_a_cause=True,
)
PLACE_IN_BLOCK = Rule(
    "place-in-block",
    "A function's variables come first in its first block, and phis come first in any other. "
    "A merge instruction stands directly before the branch that it describes.",
    is_always_a_cause=True,
)

_LINES = OP("Line NoLine")
_BRANCHES_AFTER = {
    OP.LoopMerge: (OP("Branch BranchConditional"), "an OpBranch or an OpBranchConditional"),
    OP.SelectionMerge: (OP("BranchConditional Switch"), "an OpBranchConditional or an OpSwitch"),
}

covers("Label FunctionEnd Unreachable NoLine")


def check_blocks(v: Validation) -> bool:
    """Says whether every function is made of whole blocks."""
    words, before = v.snapshot.words, len(v.problems)
    ends = iter(v.snapshot.indices(*TERMINATORS))
    next_end, has_definition = next(ends, len(words)), False
    for body in v.bodies.all:
        if words[body.start][0] & 0xFFFF != OP.Function:
            continue
        if not _check_frame(v, body):
            return False
        if has_definition and not body.labels:
            message = f"{v.name(body.id)} has no blocks, so it must precede the functions that do"
            v.report(FUNCTION_LAYOUT, message, body.stop - 1)
        has_definition |= bool(body.labels)
        for start, stop in zip(body.labels, [*body.labels[1:], body.stop - 1], strict=False):
            if next_end != stop - 1 and not _check_end(v, start, next_end, stop):
                return False
            next_end = next(ends, len(words))
    return len(v.problems) == before


def _check_frame(v: Validation, body: Body) -> bool:
    words = v.snapshot.words
    if words[body.stop - 1][0] & 0xFFFF != OP.FunctionEnd:
        message = f"the function {v.name(body.id)} has no OpFunctionEnd"
        v.report(FUNCTION_LAYOUT, message, body.stop if body.stop < len(words) else body.start)
        return False
    for index in range(body.start + 1, body.labels[0] if body.labels else body.stop - 1):
        opcode = words[index][0] & 0xFFFF
        if opcode != OP.FunctionParameter and not _may_stand_outside_blocks(v, words[index]):
            message = f"{v.subject(words[index])} must stand in a block, but no OpLabel precedes it"
            v.report(FUNCTION_LAYOUT, message, index)
            return False
    return True


def _check_end(v: Validation, start: int, end: int, stop: int) -> bool:
    """`end` is the index of the first terminator from `start` on."""
    words = v.snapshot.words
    block = v.name(words[start][1])
    if end >= stop:
        v.report(FUNCTION_LAYOUT, f"the block {block} does not end in a branch or a return", stop)
        return False
    for index in range(end + 1, stop):
        if not _may_stand_outside_blocks(v, words[index]):
            subject, last = v.subject(words[index]), v.subject(words[end])
            message = f"{subject} follows the {last} that ends {block}, so it needs an OpLabel"
            v.report(FUNCTION_LAYOUT, message, index)
            return False
    return True


def _may_stand_outside_blocks(v: Validation, words: Words) -> bool:
    opcode = words[0] & 0xFFFF
    return opcode in _LINES or (
        opcode in EXTENDED and is_debug_information(v.anatomy(words).ext_set)
    )


@checks_module
def _places(v: Validation) -> None:
    words, block_at = v.snapshot.words, v.bodies.block_at
    first_labels = {body.labels[0] for body in v.bodies.all if body.labels}
    for index in v.snapshot.indices(OP.FunctionParameter):
        if block_at[index]:
            message = "OpFunctionParameter must follow its OpFunction, before the first block"
            v.report(PLACE_IN_BLOCK, message, index)
    for index in _first_of_runs(v.snapshot.indices(*VARIABLES)):
        if block_at[index] and words[index][3] == STORAGE.Function:
            before = _before(v, index)
            if before not in first_labels and words[before][0] & 0xFFFF not in VARIABLES:
                message = "a function's variables must come first in its first block"
                v.report(PLACE_IN_BLOCK, message, index)
    for index in _first_of_runs(v.snapshot.indices(OP.Phi)):
        before = _before(v, index)
        if before in first_labels:
            v.report(PLACE_IN_BLOCK, "a function's first block cannot have an OpPhi", index)
        elif words[before][0] & 0xFFFF not in (OP.Label, OP.Phi):
            message = f"an OpPhi must come first in its block, but {v.subject(words[before])} does"
            v.report(PLACE_IN_BLOCK, message, index)
    for opcode, (branches, expected) in _BRANCHES_AFTER.items():
        for index in v.snapshot.indices(opcode):
            if words[index + 1][0] & 0xFFFF not in branches:
                subject, found = v.subject(words[index]), v.subject(words[index + 1])
                message = f"{subject} must be directly followed by {expected}, not by {found}"
                v.report(PLACE_IN_BLOCK, message, index)


def _first_of_runs(indices: list[int]) -> list[int]:
    return [
        index for index, last in zip(indices, [-1, *indices], strict=False) if index != last + 1
    ]


def _before(v: Validation, index: int) -> int:
    """The index of the instruction before, passing over the marks that may stand anywhere."""
    words = v.snapshot.words
    while True:
        index -= 1
        opcode = words[index][0] & 0xFFFF
        ext_set = v.anatomy(words[index]).ext_set if opcode in EXTENDED else None
        if opcode not in _LINES and (not is_debug_information(ext_set) or is_non_semantic(ext_set)):
            return index
