"""Constants other than composites, and OpUndef."""

from spvtables._analysis.types.table import TypeInfo
from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import OP, STORAGE
from spvtables._validate.context import Context
from spvtables._validate.faults import (
    RESULT,
    declared_type,
    mismatch,
    tolerate,
    unfit,
)
from spvtables._validate.registry import checks, covers
from spvtables._validate.rules import Broken, Rule
from spvtables._validate.type_kinds import (
    DESCRIPTORS,
    has_stride,
    is_shaped_tensor,
)

CONSTANT_TYPE = Rule(
    "constant-type",
    "Each instruction that makes a constant serves some types only: OpConstantTrue a bool, "
    "OpConstant a number, and OpConstantNull a type that has a zero.",
)
CONSTANT_DATA = Rule(
    "constant-data",
    "OpConstantDataKHR fills an array of integers, with just as many words as the elements need "
    "when they are packed without gaps.",
)

_WITH_NULL = OP(
    "TypeBool TypeInt TypeFloat TypeVector TypeVectorIdEXT TypeMatrix TypeArray TypeStruct "
    "TypeEvent TypeDeviceEvent TypeReserveId TypeQueue "
    "TypeCooperativeMatrixKHR TypeCooperativeMatrixNV"
)

# A number cannot be read unless its type is right, and a string has no type.
covers("Constant SpecConstant ConstantStringAMDX SpecConstantStringAMDX")


@checks("ConstantTrue ConstantFalse SpecConstantTrue SpecConstantFalse")
def _truth(v: Context, words: Words) -> None:
    if not v.types[words[RESULT]].is_bool:
        raise mismatch(v, CONSTANT_TYPE, words, RESULT, "a bool")


@checks("SpecConstantTargetINTEL SpecConstantArchitectureINTEL SpecConstantCapabilitiesINTEL")
def _truth_about_the_device(v: Context, words: Words) -> None:
    if not v.types[words[RESULT]].is_bool:
        tolerate(v, mismatch(v, CONSTANT_TYPE, words, RESULT, "a bool"))


@checks("ConstantSampler")
def _sampler(v: Context, words: Words) -> None:
    if v.types[words[RESULT]].opcode != OP.TypeSampler:
        raise mismatch(v, CONSTANT_TYPE, words, RESULT, "a sampler")
    if words[4] > 1:
        v.warn(CONSTANT_TYPE, f"{v.operand(words, 4)} is {words[4]}, but must be 0 or 1", at=4)


@checks("ConstantNull", by="types")
def _null(v: Context, words: Words) -> None:
    if v.types.contains(v.types[words[RESULT]], _lacks_null):
        raise mismatch(v, CONSTANT_TYPE, words, RESULT, "a type that has a null value throughout")


def _lacks_null(type: TypeInfo) -> bool:
    if type.is_pointer:
        return type.storage_class == STORAGE.PhysicalStorageBuffer
    if type.opcode == OP.TypeTensorARM:
        return not is_shaped_tensor(type)
    return type.opcode not in _WITH_NULL


@checks("Undef", by="types")
def _undefined(v: Context, words: Words) -> None:
    if declared_type(v, CONSTANT_TYPE, words, RESULT).is_void:
        raise mismatch(v, CONSTANT_TYPE, words, RESULT, "a type that has values")


@checks("ConstantSizeOfEXT")
def _size_of_descriptor(v: Context, words: Words) -> None:
    result = v.types[words[RESULT]]
    if not result.is_int or result.width not in (32, 64):
        raise mismatch(v, CONSTANT_TYPE, words, RESULT, "an integer of 32 or 64 bits")
    if declared_type(v, CONSTANT_TYPE, words, 3).opcode not in DESCRIPTORS:
        expected = "an image, a sampler, a buffer, a tensor or an acceleration structure"
        raise mismatch(v, CONSTANT_TYPE, words, 3, expected)


@checks("ConstantDataKHR")
def _data(v: Context, words: Words) -> None:
    array = v.types[words[RESULT]]
    if array.opcode != OP.TypeArray or not array.element.is_int:
        raise mismatch(v, CONSTANT_DATA, words, RESULT, "an array of integers")
    if array.count is not None:
        needed = -(-array.count * array.element.width // 32)
        if needed != len(words) - 3:
            complaint = (
                f"is {v.describe(array)}, which takes {needed} words of data, not {len(words) - 3}"
            )
            raise unfit(v, CONSTANT_DATA, words, RESULT, complaint)
    if has_stride(v, array):
        v.warn(CONSTANT_DATA, f"{v.operand(words, RESULT)} must have no ArrayStride", at=RESULT)


@checks("SpecConstantDataKHR")
def _specialised_data(v: Context, words: Words) -> None:
    try:
        _data(v, words)
    except Broken as fault:
        tolerate(v, fault)
