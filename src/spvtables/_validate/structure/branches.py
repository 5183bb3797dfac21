"""Branches, merges and phis: their operands, and the blocks that they name."""

from spvtables._analysis.control.flow import Flow
from spvtables._binary.blocks import label_places
from spvtables._binary.operands.anatomy import Words
from spvtables._binary.operands.walker import set_bits
from spvtables._binary.tables.known import OP, KnownBits
from spvtables._binary.tables.spellings import name_of
from spvtables._validate.context import Context
from spvtables._validate.registry import checks, checks_in_module, checks_module
from spvtables._validate.rules import OPERAND_TYPE, RESULT_TYPE, Broken, Rule
from spvtables._validate.structure.dominance import DOMINANCE, why_unavailable
from spvtables._validate.validation import Validation

BRANCH_TARGET = Rule(
    "branch-target",
    "A branch or a merge instruction names blocks of its own function, and never the first one.",
)
BRANCH_OPERANDS = Rule(
    "branch-operands",
    "A conditional branch has two different targets and either no weights or two. The hints of a "
    "loop must not contradict each other.",
)
BLOCK_ORDER = Rule(
    "block-order",
    "A block stands after every block that dominates it, which means every block that all paths "
    "to it go through.",
)
PHI = Rule(
    "phi",
    "An OpPhi lists one value for each block that branches to its own block, and no others.",
)

_LOOP_CONTROL = KnownBits("LoopControl")
_CONTRADICT_DONT_UNROLL = (
    _LOOP_CONTROL.Unroll | _LOOP_CONTROL.PeelCount | _LOOP_CONTROL.PartialCount
)
_DISTINCT_TARGETS_SINCE = (1, 6)


@checks_in_module("Branch BranchConditional Switch SelectionMerge LoopMerge")
def _targets(v: Validation, words: Words) -> None:
    position, rows, function_at = v.snapshot.position, v.snapshot.words, v.bodies.function_at
    function = function_at[v.index]
    for at in label_places(words, v.snapshot.context(words)):
        target = words[at]
        label = position[target]
        if rows[label][0] & 0xFFFF != OP.Label:
            fault = f"is an {name_of('Op', v.opcode_of(target))} and not an OpLabel"
        elif not v.is_well_nested:
            continue
        elif function_at[label] != function:
            fault = "is a block of another function"
        elif label == v.bodies.by_id[function].labels[0]:
            fault = "is the function's first block, which nothing may lead to"
        else:
            continue
        v.misled_functions.add(function)
        raise Broken(BRANCH_TARGET, f"{v.operand(words, at)} {v.name(target)} {fault}", at=at)


@checks("BranchConditional")
def _conditional(v: Context, words: Words) -> None:
    if not (condition := v.type_of(words[1])).is_bool:
        message = f"{v.operand(words, 1)} is {v.describe(condition)}, but must be a bool"
        raise Broken(OPERAND_TYPE, message, at=1)
    weights = words[4:]
    if len(weights) not in (0, 2):
        message = f"OpBranchConditional takes two weights or none, but has {len(weights)}"
        raise Broken(BRANCH_OPERANDS, message, at=4)
    if words[2] == words[3] and v.version >= _DISTINCT_TARGETS_SINCE:
        message = f"both targets are {v.name(words[2])}, which SPIR-V 1.6 does not allow"
        raise Broken(BRANCH_OPERANDS, message, at=3)
    if weights == (0, 0):
        v.warn(BRANCH_OPERANDS, "both weights are 0, but at least one must be more", at=4)


@checks("Switch")
def _selector(v: Context, words: Words) -> None:
    if not (selector := v.type_of(words[1])).is_int:
        message = f"{v.operand(words, 1)} is {v.describe(selector)}, but must be an integer"
        raise Broken(OPERAND_TYPE, message, at=1)
    cases = [words[start:end] for slot, start, end in v.anatomy(words).spans if slot.role != "id"]
    if len(set(cases)) < len(cases):
        v.warn(BRANCH_OPERANDS, "OpSwitch has two cases with one value")


@checks("LoopMerge")
def _loop_control(v: Context, words: Words) -> None:
    control = words[3]
    if control & _LOOP_CONTROL.DontUnroll and (others := control & _CONTRADICT_DONT_UNROLL):
        other = name_of("LoopControl", set_bits(others)[0])
        raise Broken(BRANCH_OPERANDS, f"a loop cannot be both DontUnroll and {other}", at=3)
    for slot, at, _ in v.anatomy(words).spans:
        if at == _iteration_multiple_at(control) and words[at] == 0 and slot.role == "integer":
            raise Broken(BRANCH_OPERANDS, "a loop's IterationMultiple must be more than 0", at=at)


def _iteration_multiple_at(control: int) -> int | None:
    earlier = (
        _LOOP_CONTROL.DependencyLength | _LOOP_CONTROL.MinIterations | _LOOP_CONTROL.MaxIterations
    )
    return (
        4 + (control & earlier).bit_count() if control & _LOOP_CONTROL.IterationMultiple else None
    )


@checks("Phi", by="types")
def _phi_types(v: Context, words: Words) -> None:
    result = v.types[words[1]]
    if result.is_void:
        raise Broken(RESULT_TYPE, "OpPhi's result type cannot be void", at=1)
    if len(words) % 2 == 0:
        raise Broken(PHI, "OpPhi's last value has no block", at=len(words) - 1)
    for at in range(3, len(words), 2):
        if (found := v.type_of(words[at])) is not result:
            message = f"{v.operand(words, at)} is {v.describe(found)}, but its result is {v.describe(result)}"
            raise Broken(OPERAND_TYPE, message, at=at)


@checks_module
def _blocks_of_each_function(v: Validation) -> None:
    for flow in v.sound_flows():
        start = flow.start
        for label, dominator in flow.dominators.immediate.items():
            if dominator is not None and start[dominator] > start[label]:
                message = f"every path to {v.name(label)} goes through {v.name(dominator)}, which must stand first"
                v.report(BLOCK_ORDER, message, start[dominator])
                break
    for index in v.snapshot.indices(OP.Phi):
        function = v.bodies.function_at[index]
        if function and index not in v.unsound and function not in v.misled_functions:
            _check_phi(v, v.flows.of(v.bodies.by_id[function]), index)


def _check_phi(v: Validation, flow: Flow, index: int) -> None:
    words, block = v.snapshot.words[index], v.bodies.block_at[index]
    waiting = dict.fromkeys(flow.predecessors.get(block, ()))
    for at in range(4, len(words), 2):
        value, parent = words[at - 1 : at + 1]
        if parent not in waiting:
            is_repeated = parent in words[4:at:2]
            fault = "twice" if is_repeated else f"though it does not branch to {v.name(block)}"
            v.report(PHI, f"OpPhi lists {v.name(parent)} {fault}", index, at=at)
            return
        del waiting[parent]
        if block in flow.dominators.immediate and (why := why_unavailable(v, value, parent)):
            message = f"OpPhi's value {v.name(value)} {why}"
            v.report(DOMINANCE, message, index, at=at - 1)
            return
    for parent in list(waiting)[:1]:
        message = f"OpPhi has no value for {v.name(parent)}, which branches to {v.name(block)}"
        v.report(PHI, message, index)
