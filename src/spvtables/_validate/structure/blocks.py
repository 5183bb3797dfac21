"""A function is made of blocks, and some instructions have a fixed place in a block."""

from collections.abc import Iterator
from itertools import pairwise

from spvtables._analysis.control.bodies import Body
from spvtables._analysis.source.debug_sets import is_debug_information, is_non_semantic
from spvtables._binary.blocks import LINES
from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import OP, STORAGE
from spvtables._generated.roles import BETWEEN_BODIES, EXTENDED, TERMINATORS, VARIABLES
from spvtables._validate.registry import checks_module, covers
from spvtables._validate.rules import Broken, Rule
from spvtables._validate.structure.sections import CODE, SECTION_ORDER, sections_of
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

_BRANCHES_AFTER = {
    OP.LoopMerge: (OP("Branch BranchConditional"), "an OpBranch or an OpBranchConditional"),
    OP.SelectionMerge: (OP("BranchConditional Switch"), "an OpBranchConditional or an OpSwitch"),
}

covers("Label FunctionEnd Unreachable NoLine")


def check_blocks(v: Validation) -> bool:
    """Says whether every function is made of whole blocks. Only the first fault is reported."""
    words, bodies = v.snapshot.words, v.bodies.all
    # Graphs follow the functions, and have rules of their own.
    code_end = min(v.snapshot.indices(OP.GraphEntryPointARM, OP.GraphARM), default=len(words))
    ends = iter([*v.snapshot.indices(*TERMINATORS), len(words)])
    has_definition = False
    try:
        for body, next_start in zip(
            bodies, [*(each.start for each in bodies[1:]), code_end], strict=False
        ):
            if body.start < code_end:
                _check_function(v, body, ends, has_definition)
                has_definition |= bool(body.labels)
                for index in range(body.stop, min(next_start, code_end)):
                    _check_between_functions(v, index)
    except Broken as finding:
        v.record(finding)
        return False
    return True


def _check_function(v: Validation, body: Body, ends: Iterator[int], is_late: bool) -> None:
    """`ends` gives the indices of the terminators that are still to come."""
    words = v.snapshot.words
    is_ended = words[body.stop - 1][0] & 0xFFFF == OP.FunctionEnd
    bounds = [*body.labels, body.stop - is_ended]
    for index in range(body.start + 1, bounds[0]):
        opcode = words[index][0] & 0xFFFF
        if opcode != OP.FunctionParameter and not _may_stand_outside_blocks(v, words[index]):
            message = f"{v.subject(words[index])} must stand in a block, but no OpLabel precedes it"
            raise Broken(FUNCTION_LAYOUT, message, on=index)
    for start, stop in pairwise(bounds):
        if (end := next(ends)) != stop - 1:
            _check_end(v, start, end, stop)
    if not is_ended:
        message = f"the function {v.name(body.id)} has no OpFunctionEnd"
        raise Broken(FUNCTION_LAYOUT, message, on=min(body.stop, len(words) - 1))
    if is_late and not body.labels:
        message = f"{v.name(body.id)} has no blocks, so it must precede the functions that do"
        raise Broken(FUNCTION_LAYOUT, message, on=body.stop - 1)


def _check_end(v: Validation, start: int, end: int, stop: int) -> None:
    """`end` is the index of the first terminator from `start` on."""
    words = v.snapshot.words
    if end >= stop:
        message = f"the block {v.name(words[start][1])} does not end in a branch or a return"
        raise Broken(FUNCTION_LAYOUT, message, on=min(stop, len(words) - 1))
    for index in range(end + 1, stop):
        if not _may_stand_outside_blocks(v, words[index]):
            subject, last, block = v.subject(words[index]), v.subject(words[end]), words[start][1]
            message = (
                f"{subject} follows the {last} that ends {v.name(block)}, so it needs an OpLabel"
            )
            raise Broken(FUNCTION_LAYOUT, message, on=index)


def _check_between_functions(v: Validation, index: int) -> None:
    words = v.snapshot.words[index]
    first, last = sections_of(v.anatomy(words))
    if first == CODE or (last == CODE and words[0] & 0xFFFF not in BETWEEN_BODIES):
        raise Broken(SECTION_ORDER, f"{v.subject(words)} cannot stand outside a function", on=index)


def _may_stand_outside_blocks(v: Validation, words: Words) -> bool:
    opcode = words[0] & 0xFFFF
    return opcode in LINES or (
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
        if opcode not in LINES and (not is_debug_information(ext_set) or is_non_semantic(ext_set)):
            return index
