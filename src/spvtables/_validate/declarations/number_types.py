"""The declarations of integers, floats, vectors and matrices."""

from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import CAPABILITY, OP, Known
from spvtables._binary.tables.spellings import name_of
from spvtables._validate.context import Context
from spvtables._validate.faults import (
    declared_type,
    mismatch,
    standalone,
    tolerate,
    unfit,
    wrong_source,
)
from spvtables._validate.registry import checks
from spvtables._validate.rules import Rule
from spvtables._validate.type_kinds import is_int32, is_typed_pointer

NUMBER_TYPE = Rule(
    "number-type",
    "An integer has 8, 16, 32 or 64 bits and a signedness of 0 or 1; in a kernel that is always 0. "
    "A float has 16, 32 or 64 bits, or the width of the encoding that it names.",
)
VECTOR_TYPE = Rule(
    "vector-type",
    "A vector has 2, 3 or 4 components of one scalar type. The capability Vector16 adds 8 and 16 "
    "components, and LongVectorEXT any number from 1.",
)
MATRIX_TYPE = Rule("matrix-type", "A matrix has 2, 3 or 4 columns, which are vectors of floats.")


def _capabilities(names: str) -> tuple[int, ...]:
    """In the order given, since the first is the one to declare when none is there."""
    return tuple(CAPABILITY[name] for name in names.split())


_STORAGE_OF_16_BITS = (
    "StorageBuffer16BitAccess UniformAndStorageBuffer16BitAccess StoragePushConstant16 "
    "StorageInputOutput16 WorkgroupMemoryExplicitLayout16BitAccessKHR"
)
_ANY_WIDTH = CAPABILITY.ArbitraryPrecisionIntegersINTEL
# width -> the capabilities of which any one allows it
_INTEGER_WIDTHS = {
    4: (CAPABILITY.Int4TypeINTEL, _ANY_WIDTH),
    8: _capabilities(
        "Int8 StorageBuffer8BitAccess UniformAndStorageBuffer8BitAccess StoragePushConstant8 "
        "WorkgroupMemoryExplicitLayout8BitAccessKHR"
    ),
    16: _capabilities(f"Int16 {_STORAGE_OF_16_BITS}"),
    64: _capabilities("Int64"),
}
_LONG_VECTORS = _capabilities("LongVectorEXT")
_HALF = _capabilities(f"Float16 Float16Buffer {_STORAGE_OF_16_BITS}")
_HALF_EXTENSIONS = ("SPV_AMD_gpu_shader_half_float", "SPV_AMD_gpu_shader_half_float_fetch")
_ENCODING = Known("FPEncoding")
_ENCODED_WIDTHS = {
    _ENCODING.BFloat16KHR: 16,
    _ENCODING.Float8E4M3EXT: 8,
    _ENCODING.Float8E5M2EXT: 8,
    _ENCODING.Float8UnsignedE8M0EXT: 8,
    _ENCODING.MXInt8EXT: 8,
    _ENCODING.Float6E2M3EXT: 6,
    _ENCODING.Float6E3M2EXT: 6,
    _ENCODING.Float4E2M1EXT: 4,
}


@checks("TypeInt")
def _integer(v: Context, words: Words) -> None:
    width, signedness = words[2:]
    if width in _INTEGER_WIDTHS:
        v.require(f"an integer of {width} bits", capabilities=_INTEGER_WIDTHS[width], at=2)
    elif not width:
        raise unfit(v, NUMBER_TYPE, words, 2, "is 0, but must be 8, 16, 32 or 64")
    elif width != 32:
        subject = f"an integer of {width} bits, in place of 8, 16, 32 or 64,"
        v.require(subject, capabilities=(_ANY_WIDTH,), at=2)
    if signedness > 1 or (signedness and v.has(CAPABILITY.Kernel)):
        expected = "0 or 1" if signedness > 1 else "0 with the capability Kernel"
        fault = unfit(v, NUMBER_TYPE, words, 3, f"is {signedness}, but must be {expected}")
        if width == 32:
            raise fault
        tolerate(v, fault)


@checks("TypeFloat")
def _float(v: Context, words: Words) -> None:
    width = words[2]
    if len(words) > 3:
        expected = _ENCODED_WIDTHS.get(words[3], width)
        if width != expected:
            encoding = name_of("FPEncoding", words[3])
            raise unfit(v, NUMBER_TYPE, words, 2, f"is {width}, but {encoding} has {expected} bits")
    elif width == 16:
        v.require("a float of 16 bits", capabilities=_HALF, extensions=_HALF_EXTENSIONS, at=2)
    elif width == 64:
        v.require("a float of 64 bits", capabilities=(CAPABILITY.Float64,), at=2)
    elif width != 32:
        complaint = f"is {width}, but must be 16, 32 or 64 unless an encoding follows"
        raise unfit(v, NUMBER_TYPE, words, 2, complaint)


@checks("TypeVector")
def _vector(v: Context, words: Words) -> None:
    part, count = declared_type(v, VECTOR_TYPE, words, 2), words[3]
    if is_typed_pointer(part):
        v.require("a vector of pointers", capabilities=(CAPABILITY.MaskedGatherScatterINTEL,), at=2)
    elif not part.is_scalar:
        raise mismatch(v, VECTOR_TYPE, words, 2, "an integer, a float or a bool")
    if not count:
        raise unfit(v, VECTOR_TYPE, words, 3, "is 0, but must be 2, 3 or 4", "None-12295")
    if not 2 <= count <= 4:
        needed = _LONG_VECTORS
        if count in (8, 16):
            needed = _capabilities(
                "LongVectorEXT Vector16" if v.is_vulkan else "Vector16 LongVectorEXT"
            )
        subject = f"a vector with a count of {count}, in place of 2, 3 or 4,"
        v.require(subject, capabilities=needed, at=3, vuid=standalone(v, "None-12295"))


@checks("TypeVectorIdEXT")
def _vector_counted_by_id(v: Context, words: Words) -> None:
    part = declared_type(v, VECTOR_TYPE, words, 2)
    if not part.is_scalar:
        raise mismatch(v, VECTOR_TYPE, words, 2, "an integer, a float or a bool")
    if part.is_bool:
        v.require("an OpTypeVectorIdEXT of bools", capabilities=_LONG_VECTORS, at=2)
    if not v.is_constant(words[3]):
        raise wrong_source(v, VECTOR_TYPE, words, 3, "a constant")
    if not is_int32(v.type_of(words[3])):
        raise mismatch(v, VECTOR_TYPE, words, 3, "a 32-bit integer")
    if v.integer(words[3]) == 0:
        raise unfit(v, VECTOR_TYPE, words, 3, "is 0, but must be at least 1")


@checks("TypeMatrix")
def _matrix(v: Context, words: Words) -> None:
    column = declared_type(v, MATRIX_TYPE, words, 2)
    if column.opcode != OP.TypeVector or not column.element.is_float:
        raise mismatch(v, MATRIX_TYPE, words, 2, "a vector of floats")
    if not 2 <= words[3] <= 4:
        raise unfit(v, MATRIX_TYPE, words, 3, f"is {words[3]}, but must be 2, 3 or 4")
