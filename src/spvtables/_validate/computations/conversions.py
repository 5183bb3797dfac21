"""What signatures cannot say of conversions: total sizes, addressing models and Vulkan's limits."""

from spvtables._analysis.types.table import TypeInfo
from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import ADDRESSING, CAPABILITY, OP, STORAGE, Known
from spvtables._binary.tables.spellings import name_of
from spvtables._validate.computations.cooperative_matrices import match_shapes
from spvtables._validate.computations.operation import RESULT, Operation, is_sized_by_id
from spvtables._validate.context import Context
from spvtables._validate.registry import checks
from spvtables._validate.rules import Broken, Rule

BIT_WIDTH = Rule(
    "bitcast-width",
    "OpBitcast keeps every bit, so its operand and its result must have the same total size. "
    "OpBitcastExtractEXT takes fewer bits than its base has.",
)
ADDRESS_CONVERSION = Rule(
    "address-conversion",
    "Only a pointer that is a real address converts to or from an integer. That needs a physical "
    "addressing model, or the storage class PhysicalStorageBuffer.",
    immediate=False,
)

_OPERAND = 3
_ENCODING = Known("FPEncoding")
_NARROW = _ENCODING("Float4E2M1EXT Float6E2M3EXT Float6E3M2EXT")
_MICROSCALING = _NARROW | _ENCODING("Float8UnsignedE8M0EXT MXInt8EXT")
_NUMERIC_OR_POINTER = "an integer or float scalar or vector, or a pointer"


def _is_numeric(op: Operation, type: TypeInfo) -> bool:
    component = op.component(type)
    return component.is_int or component.is_float


@checks("Bitcast", by="types")
def _bitcast(v: Context, words: Words) -> None:
    op = Operation(v, words)
    result, source = op.result_type(), op.type(_OPERAND)
    for at, type in ((RESULT, result), (_OPERAND, source)):
        is_fit = _is_numeric(op, type) or type.is_pointer or type.is_cooperative_matrix
        op.expect(at, is_fit, _NUMERIC_OR_POINTER)
    if result.is_cooperative_matrix or source.is_cooperative_matrix:
        is_pair = result.is_cooperative_matrix and source.is_cooperative_matrix
        op.expect(_OPERAND, is_pair, "a cooperative matrix if and only if its result is one")
        match_shapes(op, _OPERAND)
    elif is_sized_by_id(result) != is_sized_by_id(source):
        is_long = v.has(CAPABILITY.LongVectorEXT)
        op.expect(_OPERAND, is_long, "a cooperative vector if and only if its result is one")
    elif is_sized_by_id(result):
        count = op.bind(RESULT, result.count, "component count")
        op.match(count, _OPERAND, source.count, count.noun)
    if result.is_pointer != source.is_pointer:
        _expect_address(op, *((_OPERAND, source) if result.is_pointer else (RESULT, result)))
    elif (has := source.width * op.size(source)) != (needs := result.width * op.size(result)):
        complaint = f"is {v.describe(source)} of {has} bits, but {v.describe(result)} has {needs}"
        finding = op.broken(BIT_WIDTH, _OPERAND, complaint)
        if not result.is_cooperative_matrix:
            raise finding
        op.warn(finding)


def _expect_address(op: Operation, at: int, type: TypeInfo) -> None:
    """The side of a bitcast that faces a pointer."""
    is_pair_of_words = type.is_vector and type.scalar.is_int and type.width == 32
    op.expect(
        at, type.is_int or is_pair_of_words, "a pointer, an integer or a 32-bit integer vector"
    )
    if is_pair_of_words:
        subject = "a bitcast between a pointer and a vector"
        extensions = ("SPV_KHR_physical_storage_buffer",)
        op.v.require(subject, extensions=extensions, version=(1, 5), at=at)


@checks("BitcastExtractEXT", by="types")
def _bitcast_extract(v: Context, words: Words) -> None:
    op = Operation(v, words)
    result, base = op.result_type(), op.type(_OPERAND)
    if base.width <= result.width:
        complaint = (
            f"has {base.width}-bit components, but needs more than its result's {result.width}"
        )
        raise op.broken(BIT_WIDTH, _OPERAND, complaint)
    if v.is_vulkan and result.scalar.encoding not in _NARROW:
        vuid = "VUID-StandaloneSpirv-Result-12468"
        raise op.wrong_type(RESULT, "made of 4-bit or 6-bit floats in Vulkan", vuid=vuid)
    if v.is_vulkan and not base.scalar.is_int:
        vuid = "VUID-StandaloneSpirv-Base-12469"
        raise op.wrong_type(_OPERAND, "made of integers in Vulkan", vuid=vuid)


@checks("ConvertFToU ConvertFToS ConvertSToF ConvertUToF FConvert", by="types")
def _microscaling(v: Context, words: Words) -> None:
    if not v.is_vulkan:
        return
    op = Operation(v, words)
    sides = {RESULT: op.result_type(), _OPERAND: op.type(_OPERAND)}
    vuid = "VUID-StandaloneSpirv-OpConvertFToU-12465"
    if words[0] & 0xFFFF == OP.FConvert:
        sides, vuid = {RESULT: sides[RESULT]}, "VUID-StandaloneSpirv-OpFConvert-12466"
    for at, type in sides.items():
        if type.scalar.encoding in _MICROSCALING:
            raise op.wrong_type(at, "of a type that is not for microscaling in Vulkan", vuid=vuid)


@checks("ConvertPtrToU ConvertUToPtr", by="types")
def _address(v: Context, words: Words) -> None:
    op = Operation(v, words)
    sides = [(RESULT, op.result_type()), (_OPERAND, op.type(_OPERAND))]
    if words[0] & 0xFFFF == OP.ConvertUToPtr:
        sides.reverse()
    (integer_at, integer), (pointer_at, pointer) = sides
    if integer.is_vector or pointer.is_vector:
        subject = f"{v.subject(words)} on vectors"
        v.require(subject, capabilities=(CAPABILITY.MaskedGatherScatterINTEL,))
    if v.addressing_model == ADDRESSING.Logical:
        message = f"{v.subject(words)} needs addresses, but the addressing model is Logical"
        raise Broken(ADDRESS_CONVERSION, message)
    if v.addressing_model == ADDRESSING.PhysicalStorageBuffer64:
        storage = op.component(pointer).storage_class or 0
        if storage != STORAGE.PhysicalStorageBuffer:
            found = f"points into {name_of('StorageClass', storage)}"
            complaint = f"{found}, but only PhysicalStorageBuffer has addresses"
            raise op.broken(ADDRESS_CONVERSION, pointer_at, complaint)
        if v.is_vulkan and integer.width != 64:
            vuid = "VUID-StandaloneSpirv-PhysicalStorageBuffer64-04710"
            raise op.wrong_type(integer_at, "a 64-bit integer in Vulkan", vuid=vuid)


@checks("PtrCastToGeneric GenericCastToPtr GenericCastToPtrExplicit", by="types")
def _generic_cast(v: Context, words: Words) -> None:
    op = Operation(v, words)
    is_alike = op.type(_OPERAND).opcode == op.result_type().opcode
    op.expect(_OPERAND, is_alike, "untyped if and only if its result is")


@checks("GenericCastToPtrExplicit", by="types")
def _explicit_cast(v: Context, words: Words) -> None:
    op = Operation(v, words)
    stated = name_of("StorageClass", words[4])
    op.expect(RESULT, op.result_type().storage_class == words[4], f"a pointer into {stated}")
