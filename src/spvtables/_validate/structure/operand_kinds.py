"""An operand is a value, unless its instruction is one that takes types or labels."""

from itertools import compress

from spvtables._analysis.snapshot import Snapshot
from spvtables._analysis.source.debug_sets import is_debug_information, is_non_semantic
from spvtables._binary.operands.anatomy import Anatomy, Words
from spvtables._binary.operands.context import lead_of
from spvtables._binary.tables.known import OP
from spvtables._binary.tables.spellings import name_of
from spvtables._core.slot import TYPE_AND_RESULT
from spvtables._generated.opcodes import OpFunction
from spvtables._generated.roles import DEBUG, DECORATIONS, EXTENDED, TYPES
from spvtables._validate.context import Context
from spvtables._validate.rules import Broken, Rule

NOT_A_TYPE = Rule("not-a-type", "The id that stands first in an instruction must be a type.")
NOT_A_VALUE = Rule(
    "not-a-value",
    "An operand must be a value: a constant, a variable or the result of an operation. "
    "A type, a label or a string has no value.",
)
FUNCTION_AS_VALUE = Rule(
    "function-as-value",
    "A function can be called, named, decorated or made an entry point. It is not a value.",
)

_MAY_NAME_FUNCTIONS = DECORATIONS | OP(
    "Name EntryPoint ConditionalEntryPointINTEL ExecutionMode "
    "ExecutionModeId FunctionCall EnqueueKernel GetKernelNDrangeSubGroupCount "
    "GetKernelNDrangeMaxSubGroupSize GetKernelWorkGroupSize GetKernelMaxNumSubgroups "
    "GetKernelPreferredWorkGroupSizeMultiple GetKernelLocalSizeForSubgroupCount "
    "CooperativeMatrixPerElementOpNV CooperativeMatrixReduceNV CooperativeMatrixLoadTensorNV "
    "ConstantFunctionPointerINTEL"
)
_TYPES_OF_VALUES = TYPES - OP("TypeFunction")
_ABOUT_ANYTHING = TYPES | DEBUG | DECORATIONS | OP("TypeForwardPointer TypeStructContinuedINTEL")
_TAKE_TYPES = _ABOUT_ANYTHING | OP(
    "Function SizeOf CooperativeMatrixLengthNV CooperativeMatrixLengthKHR UntypedArrayLengthKHR "
    "UntypedVariableKHR UntypedAccessChainKHR UntypedInBoundsAccessChainKHR "
    "UntypedPtrAccessChainKHR UntypedInBoundsPtrAccessChainKHR ConstantSizeOfEXT "
    "UntypedImageTexelPointerEXT ExecutionModeId AsmINTEL AbortKHR"
)
_TAKE_OTHER_IDS = (
    _TAKE_TYPES
    | EXTENDED
    | OP(
        "Branch BranchConditional Switch Phi SelectionMerge LoopMerge AliasScopeDeclINTEL "
        "AliasScopeListDeclINTEL"
    )
)
_SPEC_OPERATIONS_ON_TYPES = OP("CooperativeMatrixLengthNV CooperativeMatrixLengthKHR")
# These may stand anywhere. An instruction that needs a value refuses them for their type.
_LET_PASS = OP("AliasScopeListDeclINTEL AsmTargetINTEL String")


def check_operand_kinds(v: Context, words: Words) -> None:
    opcode = words[0] & 0xFFFF
    anatomy, definitions = v.anatomy(words), v.definitions
    for at in anatomy.ids:
        head = definitions[words[at]][0]
        if at == 1 and anatomy.has_type:
            if head & 0xFFFF not in TYPES:
                raise Broken(NOT_A_TYPE, _message(v, words, at, "a type"), at=at)
            if head & 0xFFFF == OP.TypeFunction:
                message = f"{v.operand(words, at)} is a function type, which no value has"
                raise Broken(NOT_A_TYPE, message, at=at)
        elif head & 0xFFFF == OP.Function:
            if opcode not in _MAY_NAME_FUNCTIONS and not _is_remark(anatomy):
                message = f"{v.operand(words, at)} is the function {v.name(words[at])}"
                raise Broken(FUNCTION_AS_VALUE, f"{message}, which is no value", at=at)
        elif lead_of(head) != TYPE_AND_RESULT and not _is_allowed(v, words, head & 0xFFFF):
            raise Broken(NOT_A_VALUE, _message(v, words, at, "a value"), at=at)


def _is_allowed(v: Context, words: Words, defining: int) -> bool:
    opcode = words[0] & 0xFFFF
    if opcode == OP.SpecConstantOp:
        return words[3] in _SPEC_OPERATIONS_ON_TYPES or words[3] in _TAKE_TYPES
    if defining not in TYPES:
        return opcode in _TAKE_OTHER_IDS or defining in _LET_PASS
    if opcode in EXTENDED:
        return _is_remark(v.anatomy(words))
    return opcode in _TAKE_TYPES


def _is_remark(anatomy: Anatomy) -> bool:
    return is_non_semantic(anatomy.ext_set) or is_debug_information(anatomy.ext_set)


def _message(v: Context, words: Words, at: int, expected: str) -> str:
    found = name_of("Op", v.opcode_of(words[at]))
    return f"{v.operand(words, at)} must be {expected}, but {v.name(words[at])} is an {found}"


def doubtful_instructions(snapshot: Snapshot) -> set[int]:
    """The indices of the few that `check_operand_kinds` could refuse."""
    words, uses = snapshot.words, snapshot.uses
    # By the index of a definition: None for a value, or else the opcodes that may always use it.
    takers: list[frozenset[int] | None] = [None] * (len(words) + 1)
    for anatomy, indices in snapshot.alike.items():
        if not anatomy.result:
            continue
        if anatomy.opcode == OpFunction:
            allowed = _MAY_NAME_FUNCTIONS
        elif not anatomy.has_type:
            allowed = _TAKE_TYPES if anatomy.opcode in TYPES else _TAKE_OTHER_IDS
        else:
            continue
        for index in indices:
            takers[index] = allowed
    of_operands = list(map(takers.__getitem__, uses.definers))
    found = {
        index
        for index, opcodes in zip(
            compress(uses.users, of_operands), filter(None, of_operands), strict=True
        )
        if words[index][0] & 0xFFFF not in opcodes
    }
    result_types, definitions = set().union(*uses.types_of.values()), snapshot.definitions
    if wrong := {id for id in result_types if definitions[id][0] & 0xFFFF not in _TYPES_OF_VALUES}:
        found.update(index for _, index in uses.as_result_type(wrong))
    return found
