"""Places what must stand at the start of a block: a function's variables, and phis."""

from collections.abc import Sequence

from spvtables._analysis.control.enclosing_block import (
    BOUNDARIES,
    backwards,
    first_unmarked,
    label_of,
    leading_after,
)
from spvtables._binary.container.analysis import Analysis
from spvtables._binary.instruction import Instruction
from spvtables._binary.module import Module
from spvtables._binary.tables.known import OP
from spvtables._generated import roles

# No block is open after one of these.
BEFORE_A_LABEL = roles.TERMINATORS | OP("Function FunctionParameter")


class _LastVariables(Analysis):
    """The variable that each function got last, so that adding many takes linear time."""

    def __init__(self, module: Module) -> None:
        # By `id()` of the function, which is kept so that no other object gets that number.
        self.pairs: dict[int, tuple[Instruction, Instruction]] = {}

    def follow(self, added: Sequence[Instruction], removed: Sequence[Instruction]) -> bool:
        return not any(each._number in roles.VARIABLES for each in removed)


def place_variable(module: Module, function: Instruction, variable: Instruction) -> bool:
    """Put it after the function's other variables. False if the function has no block yet."""
    pairs = _LastVariables.of(module).pairs
    last = pairs[id(function)][1] if id(function) in pairs else _first_label(module, function)
    if last is not None:
        module.insert_after(_last_leading(module, last), variable)
        pairs[id(function)] = function, variable
    return last is not None


def hoist_phi(module: Module, previous: Instruction, phi: Instruction) -> bool:
    """Put it after the phis of its block, unless it may follow `previous`. Says whether it did."""
    code = first_unmarked(backwards(module, previous))
    if code is None or code._number in (OP.Label, OP.Phi) or code._number in BEFORE_A_LABEL:
        return False
    if label := label_of(module, code):
        module.insert_after(_last_leading(module, label), phi)
    return label is not None


def _last_leading(module: Module, start: Instruction) -> Instruction:
    return [start, *leading_after(module, start)][-1]


def _first_label(module: Module, function: Instruction) -> Instruction | None:
    following = module._items.following(function)
    first = next((each for each in following if each._number in BOUNDARIES), None)
    return first if first and first._number == OP.Label else None
