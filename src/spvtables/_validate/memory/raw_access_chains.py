"""OpRawAccessChainNV, which makes a pointer from a byte offset into a buffer."""

from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import OP, STORAGE, KnownBits
from spvtables._generated.storage_classes import WITH_RAW_ACCESS
from spvtables._validate.context import Context
from spvtables._validate.faults import (
    RESULT,
    mismatch,
    tolerate,
    unfit,
    wrong_class,
    wrong_source,
)
from spvtables._validate.registry import checks
from spvtables._validate.rules import Broken, Rule
from spvtables._validate.type_kinds import is_int32, is_typed_pointer

RAW_CHAIN = Rule(
    "raw-access-chain",
    "OpRawAccessChainNV points to a scalar or a vector in a buffer. Its stride is an OpConstant, "
    "and its index and offset are 32-bit integers. It checks bounds in one way at most.",
)

_BASE, _STRIDE, _INDEX, _OFFSET, _ROBUSTNESS = range(3, 8)
_PER_ELEMENT = KnownBits("RawAccessChainOperands").RobustnessPerElementNV
_AGGREGATES = OP("TypeArray TypeMatrix TypeStruct")


@checks("RawAccessChainNV", by="operands")
def _raw_access_chain(v: Context, words: Words) -> None:
    result = v.types[words[RESULT]]
    if not is_typed_pointer(result) or result.element.opcode in _AGGREGATES:
        raise mismatch(v, RAW_CHAIN, words, RESULT, "a pointer to a scalar or a vector")
    if result.storage_class not in WITH_RAW_ACCESS:
        raise wrong_class(v, RAW_CHAIN, words, RESULT, WITH_RAW_ACCESS)
    if v.opcode_of(words[_STRIDE]) != OP.Constant:
        raise wrong_source(v, RAW_CHAIN, words, _STRIDE, "an OpConstant")
    if not v.type_of(words[_STRIDE]).is_int:
        raise mismatch(v, RAW_CHAIN, words, _STRIDE, "an integer")
    for at in (_INDEX, _OFFSET):
        if not is_int32(v.type_of(words[at])):
            raise mismatch(v, RAW_CHAIN, words, at, "a 32-bit integer")
    robustness = words[_ROBUSTNESS] if len(words) > _ROBUSTNESS else 0
    if robustness & _PER_ELEMENT and v.integer(words[_STRIDE]) == 0:
        raise unfit(v, RAW_CHAIN, words, _STRIDE, "is 0, but RobustnessPerElementNV needs one")
    if robustness and result.storage_class == STORAGE.PhysicalStorageBuffer:
        message = "PhysicalStorageBuffer has no bounds for OpRawAccessChainNV to check"
        raise Broken(RAW_CHAIN, message, at=_ROBUSTNESS)
    if robustness.bit_count() > 1:
        message = "OpRawAccessChainNV checks bounds for each component or each element, not both"
        raise Broken(RAW_CHAIN, message, at=_ROBUSTNESS)
    if v.type_of(words[_BASE]).storage_class != result.storage_class:
        tolerate(v, mismatch(v, RAW_CHAIN, words, _BASE, "a pointer in the result's storage class"))
