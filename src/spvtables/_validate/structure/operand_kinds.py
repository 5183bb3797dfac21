"""An operand is a value, unless its instruction is one that takes types or labels."""

from spvtables._binary.anatomy import Words
from spvtables._binary.context import lead_of
from spvtables._binary.known import OP
from spvtables._binary.spellings import name_of
from spvtables._core.slot import TYPE_AND_RESULT
from spvtables._generated.roles import DEBUG, DECORATIONS, EXTENDED, TYPES
from spvtables._validate.context import Context
from spvtables._validate.registry import Check
from spvtables._validate.rules import Broken, Rule

NOT_A_TYPE = Rule("not-a-type", "The id that stands first in an instruction must be a type.")
NOT_A_VALUE = Rule(
    "not-a-value",
    "An operand must be a value: a constant, a variable or the result of an operation. "
    "A type, a label or a string has no value.",
)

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


def _operand_kinds(v: Context, words: Words) -> None:
    opcode = words[0] & 0xFFFF
    if opcode in _ABOUT_ANYTHING:
        return
    anatomy, definitions = v.anatomy(words), v.definitions
    for at in anatomy.ids:
        head = definitions[words[at]][0]
        if at == 1 and anatomy.has_type:
            if head & 0xFFFF not in TYPES:
                raise Broken(NOT_A_TYPE, _message(v, words, at, "a type"), at=at)
        elif lead_of(head) != TYPE_AND_RESULT and not _is_allowed(v, words, head & 0xFFFF):
            raise Broken(NOT_A_VALUE, _message(v, words, at, "a value"), at=at)


def _is_allowed(v: Context, words: Words, defining: int) -> bool:
    opcode = words[0] & 0xFFFF
    if opcode == OP.SpecConstantOp:
        return words[3] in _SPEC_OPERATIONS_ON_TYPES or words[3] in _TAKE_TYPES
    if defining not in TYPES:
        return opcode in _TAKE_OTHER_IDS or defining in _LET_PASS
    if opcode in EXTENDED:
        ext_set = v.anatomy(words).ext_set
        return bool(ext_set and (ext_set.tail or "debuginfo" in ext_set.module))
    return opcode in _TAKE_TYPES


def _message(v: Context, words: Words, at: int, expected: str) -> str:
    found = name_of("Op", v.opcode_of(words[at]))
    return f"{v.operand(words, at)} must be {expected}, but {v.name(words[at])} is an {found}"


OPERAND_KINDS = Check(_operand_kinds, by="types")
