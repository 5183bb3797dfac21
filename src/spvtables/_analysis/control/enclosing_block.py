"""What stands around an instruction of a module that is being edited: its block and its function.

These look only at the neighbourhood, so they also serve a function that is not finished yet.
"""

from collections.abc import Iterator
from itertools import chain

from spvtables._analysis.source.debug_sets import is_debug_information, is_non_semantic
from spvtables._binary.blocks import BOUNDARIES as BOUNDARIES
from spvtables._binary.blocks import LINES as LINES
from spvtables._binary.blocks import MERGES, labels_named
from spvtables._binary.container.landmarks import Landmarks
from spvtables._binary.instruction import Instruction
from spvtables._binary.module import Module
from spvtables._binary.tables.known import OP
from spvtables._binary.tables.sets import ExtSet, find_set
from spvtables._core.ids import Id
from spvtables._generated import roles
from spvtables._generated.extended_sets import LOCAL_DEBUG

# These stand at the start of their block, before any other code.
LEADING = roles.VARIABLES | OP("Phi")
# These stand directly before their block's branch.
BEFORE_BRANCH = MERGES | OP("LoopControlINTEL")


class _BlockEdges(Landmarks):
    opcodes = BOUNDARIES | roles.TERMINATORS


class _FunctionStarts(Landmarks):
    opcodes = roles.BODY_STARTS


def debug_name(instruction: Instruction) -> str | None:
    """The name of an instruction of a debug-information set; None for any other."""
    if not is_debug_information(_set_of(instruction)):
        return None
    return called.name if (called := instruction.ext) else "an unknown debug instruction"


def is_local_debug(instruction: Instruction) -> bool:
    return debug_name(instruction) in LOCAL_DEBUG


def _set_of(instruction: Instruction) -> ExtSet | None:
    return find_set(str(instruction._context)) if instruction._number in roles.EXTENDED else None


def is_mark(instruction: Instruction) -> bool:
    """Lines and debug information, which may stand where no code may."""
    return instruction._number in LINES or debug_name(instruction) is not None


def is_no_code(instruction: Instruction) -> bool:
    """Marks and non-semantic instructions do nothing when the module runs."""
    return is_mark(instruction) or is_non_semantic(_set_of(instruction))


def onwards(module: Module, start: Instruction) -> Iterator[Instruction]:
    """`start` and all after it. No edit may come between two steps."""
    return chain((start,), module._items.following(start))


def backwards(module: Module, start: Instruction) -> Iterator[Instruction]:
    """`start` and all before it, nearest first. No edit may come between two steps."""
    return chain((start,), module._items.preceding(start))


def first_unmarked(instructions: Iterator[Instruction]) -> Instruction | None:
    return next((each for each in instructions if not is_mark(each)), None)


def label_of(module: Module, instruction: Instruction) -> Instruction | None:
    """The nearest OpLabel at or before `instruction` in its function."""
    for each in _BlockEdges.of(module).walk(instruction, forwards=False):
        if each._number in BOUNDARIES:
            return each if each._number == OP.Label and each.result_id is not None else None
    return None


def follows_a_block(module: Module, instruction: Instruction) -> bool:
    """Whether a branch or a return stands before it, with nothing but marks between."""
    previous = first_unmarked(module._items.preceding(instruction))
    return previous is not None and previous._number in roles.TERMINATORS


def terminator_of(module: Module, instruction: Instruction) -> Instruction | None:
    """The branch or return at or after `instruction` in its block."""
    for each in _BlockEdges.of(module).walk(instruction, forwards=True):
        opcode = each._number
        if opcode in roles.TERMINATORS:
            return each
        if opcode in BOUNDARIES and each is not instruction:
            break
    return None


def merge_of(module: Module, terminator: Instruction) -> Instruction | None:
    """The merge instruction that goes with a branch."""
    previous = first_unmarked(module._items.preceding(terminator))
    return previous if previous and previous._number in BEFORE_BRANCH else None


def targets_of(terminator: Instruction) -> list[Id]:
    """The labels that a terminator names, once each."""
    return list(map(Id, dict.fromkeys(labels_named(terminator.words, terminator._context))))


def leading_after(module: Module, start: Instruction) -> list[Instruction]:
    """The variables or phis that follow `start` with no code between."""
    found = []
    for each in module._items.following(start):
        if each._number in LEADING:
            found.append(each)
        elif not is_no_code(each):
            break
    return found


def phis_of(module: Module, label: int) -> list[Instruction]:
    """The phis of a block; none if it is not defined yet."""
    start = module.definition(label)
    leading = leading_after(module, start) if start else ()
    return [each for each in leading if each._number == OP.Phi]


def function_of(module: Module, instruction: Instruction) -> Instruction | None:
    """The nearest start of a function or a graph at or before `instruction`."""
    return next(_FunctionStarts.of(module).walk(instruction, forwards=False), None)


def body_of(module: Module, start: Instruction) -> list[Instruction]:
    """From the start of a function to its end. One that lacks its end runs up to the next."""
    body = [start]
    for each in module._items.following(start):
        if each._number in roles.BODY_STARTS:
            break
        body.append(each)
        if each._number in roles.BODY_ENDS:
            break
    return body
