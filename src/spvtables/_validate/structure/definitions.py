"""Each id is defined once, below the bound, and before it is used unless that may come later."""

from array import array
from bisect import bisect_right
from itertools import compress, count, repeat
from operator import ge

from spvtables._analysis.source.debug_sets import is_debug_information
from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import OP
from spvtables._generated.groups import BRANCHES, MERGES
from spvtables._generated.roles import DECORATIONS, EXTENDED, TYPES
from spvtables._validate.rules import Rule
from spvtables._validate.validation import Validation

UNDEFINED_ID = Rule(
    "undefined-id",
    "Every id that an instruction uses must be the result of some instruction.",
    is_always_a_cause=True,
)
REDEFINED_ID = Rule(
    "redefined-id",
    "An id is the result of exactly one instruction. Module.new_id() gives a fresh one.",
    is_always_a_cause=True,
)
ID_BOUND = Rule(
    "id-bound",
    "Every id is greater than 0, and less than the bound in the module's header.",
    is_always_a_cause=True,
)
FORWARD_REFERENCE = Rule(
    "forward-reference",
    "An id is defined before it is used. The exceptions are labels, functions that are called, "
    "the values of a phi, the targets of names and decorations, and forward pointers.",
    is_always_a_cause=True,
)

_ANY_OPERAND = DECORATIONS - OP("GroupDecorate GroupMemberDecorate") | OP(
    "Name MemberName EntryPoint ConditionalEntryPointINTEL ExecutionMode ExecutionModeId "
    "SelectionMerge LoopMerge Branch ConditionalCapabilityINTEL "
    "ConditionalExtensionINTEL"
)
# The opcode -> the words that may name a later id.
_LATER = 1 << 16
_SOME_OPERANDS = {
    **dict.fromkeys(OP("BranchConditional Switch GroupDecorate"), range(2, _LATER)),
    OP.GroupMemberDecorate: range(2, _LATER),
    OP.Phi: range(3, _LATER),
    OP.FunctionCall: range(3, 4),
    OP.ConstantFunctionPointerINTEL: range(3, 4),
    OP.EnqueueKernel: range(9, 10),
    **dict.fromkeys(
        OP("GetKernelNDrangeSubGroupCount GetKernelNDrangeMaxSubGroupSize"), range(4, 5)
    ),
    **dict.fromkeys(
        OP("GetKernelWorkGroupSize GetKernelPreferredWorkGroupSizeMultiple"), range(3, 4)
    ),
    OP.TypeForwardPointer: range(1, 2),
    OP.CooperativeMatrixPerElementOpNV: range(4, 5),
    OP.CooperativeMatrixReduceNV: range(5, 6),
    OP.CooperativeMatrixLoadTensorNV: range(6, _LATER),
    OP.GraphEntryPointARM: range(1, 2),
}
_USUAL_LATER = {OP.FunctionCall: OP.Function, OP.BranchConditional: OP.Label, OP.Switch: OP.Label}
# (set, instruction) -> the words that may name a later id, in the two older debug sets.
_DEBUG_OPERANDS = {
    ("opencl_debuginfo_100", "DebugFunction"): range(14, 15),
    ("opencl_debuginfo_100", "DebugTypeComposite"): range(14, _LATER),
    ("debuginfo", "DebugFunction"): range(14, 15),
    ("debuginfo", "DebugTypeComposite"): range(13, _LATER),
}


def check_definitions(v: Validation) -> None:
    """It runs before the other checks, and marks the instructions that they must not see."""
    snapshot = v.snapshot
    position, bound = snapshot.position, snapshot.header.bound
    for index in snapshot.redefinitions:
        words = snapshot.words[index]
        at = v.anatomy(words).result
        message = f"{v.name(words[at])} is already the result of another instruction"
        v.report(REDEFINED_ID, message, index, at=at, related=(words[at],))
        v.faulty_ids.add(words[at])
        v.is_well_nested &= words[0] & 0xFFFF not in (OP.Label, OP.Function)
    if 0 in position:
        v.report(ID_BOUND, "the result id is 0, but ids begin at 1", position[0])
    if position and (highest := max(position)) >= bound:
        message = f"the id {highest} is not less than the header's bound of {bound}"
        v.report(ID_BOUND, message, position[highest])

    uses, rows = snapshot.uses, snapshot.words
    # Each id must be defined before this index.
    deadlines = uses.users[:]
    for anatomy, indices in snapshot.alike.items():
        if anatomy.opcode in _ANY_OPERAND:
            start, length = uses.start_of[anatomy], len(indices) * len(anatomy.ids)
            deadlines[start : start + length] = array("I", [len(rows)]) * length
    early = compress(count(), map(ge, uses.definers, deadlines))
    doubtful = [
        (uses.users[number], uses.id_at(number))
        for number in early
        if uses.definers[number] == len(rows)
        or not _is_plainly_allowed(rows[uses.users[number]], rows[uses.definers[number]])
    ]
    latest = max(
        map(position.get, set().union(*uses.types_of.values()), repeat(len(rows))), default=0
    )
    for anatomy in uses.types_of:
        indices = snapshot.alike[anatomy]
        for index in indices[: bisect_right(indices, latest)] if indices[0] <= latest else ():
            if position.get(rows[index][1], index) >= index:
                doubtful.append((index, rows[index][1]))
    forward_pointers = {
        rows[index][1]: index for index in snapshot.indices(OP.TypeForwardPointer)[::-1]
    }
    # An undefined id is shown where code uses it, rather than where it is named.
    doubtful.sort(key=lambda use: (rows[use[0]][0] & 0xFFFF in _ANY_OPERAND, use))
    for index, id in doubtful:
        if id not in position:
            _undefined(v, index, id)
        elif index not in v.unsound:
            _check_forward(v, index, id, forward_pointers)


def _is_plainly_allowed(user: Words, later: Words) -> bool:
    """The common cases. A label or a function in the wrong operand is left to other rules."""
    return _USUAL_LATER.get(user[0] & 0xFFFF) == later[0] & 0xFFFF


def _undefined(v: Validation, index: int, id: int) -> None:
    if id not in v.faulty_ids and index not in v.unsound:
        words = v.snapshot.words[index]
        at = next(place for place in v.anatomy(words).ids if words[place] == id)
        message = f"{v.operand(words, at)} is {v.name(id)}, which no instruction defines"
        v.report(UNDEFINED_ID, message, index, at=at)
        v.faulty_ids.add(id)
    _set_aside(v, index)


def _check_forward(v: Validation, index: int, id: int, forward_pointers: dict[int, int]) -> None:
    words = v.snapshot.words[index]
    if words[0] & 0xFFFF in TYPES and forward_pointers.get(id, index) < index:
        return
    allowed = _allowed_places(v, words)
    if allowed.stop >= len(words) and allowed and id not in words[1 : allowed.start]:
        return
    for at in v.anatomy(words).ids:
        if words[at] == id and at not in allowed:
            is_own = v.snapshot.position[id] == index
            fault = "its own result" if is_own else "not defined until later"
            if id not in v.faulty_ids:
                message = f"{v.operand(words, at)} is {v.name(id)}, which is {fault}"
                v.report(FORWARD_REFERENCE, message, index, at=at)
            v.faulty_ids.add(id)
            _set_aside(v, index)
            return


def _set_aside(v: Validation, index: int) -> None:
    if index not in v.unsound:
        v.unsound.add(index)
        words = v.snapshot.words[index]
        if words[0] & 0xFFFF in BRANCHES | MERGES:
            v.misled_functions.add(v.bodies.function_at[index])
        if result := v.anatomy(words).result:
            v.faulty_ids.add(words[result])


def _allowed_places(v: Validation, words: Words) -> range:
    opcode = words[0] & 0xFFFF
    ext_set = v.anatomy(words).ext_set if opcode in EXTENDED else None
    if opcode == OP.ExtInstWithForwardRefsKHR and is_debug_information(ext_set):
        return range(5, _LATER)
    in_set = _DEBUG_OPERANDS.get((ext_set.module, v.subject(words))) if ext_set else None
    return in_set or _SOME_OPERANDS.get(opcode, range(0))
