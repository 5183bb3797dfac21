"""What signatures cannot say of selections, bit operations and dot products."""

from spvtables._analysis.types.table import TypeInfo
from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import ADDRESSING, CAPABILITY, OP, Known
from spvtables._validate.computations.operation import RESULT, Operation
from spvtables._validate.context import Context
from spvtables._validate.registry import checks
from spvtables._validate.rules import Broken, Rule

PACKED_FORMAT = Rule(
    "packed-format",
    "A dot product takes two 32-bit integers as vectors only if it says how they are packed.",
)

_ENCODING = Known("FPEncoding")
_HANDLES = OP("TypeImage TypeSampler TypeSampledImage")
_AGGREGATES = OP("TypeMatrix TypeArray TypeStruct")
_ACCUMULATING = OP("SDotAccSat UDotAccSat SUDotAccSat")
_FIRST, _SECOND = 3, 4


@checks("Select", by="types")
def _select(v: Context, words: Words) -> None:
    op = Operation(v, words)
    result, condition = op.result_type(), op.type(_FIRST)
    subject = f"OpSelect of {v.describe(result)}"
    if result.is_pointer:
        if v.addressing_model == ADDRESSING.Logical:
            v.require(subject, (CAPABILITY.VariablePointersStorageBuffer,), at=RESULT)
    elif result.opcode in _HANDLES:
        v.require(subject, (CAPABILITY.BindlessTextureNV,), at=RESULT)
    elif result.opcode in _AGGREGATES:
        v.require(subject, version=(1, 4), at=RESULT)
    else:
        is_fit = result.is_scalar or result.is_vector
        op.expect(RESULT, is_fit, "a scalar, a pointer, or a composite of fixed size")
    if condition.is_vector:
        count = op.bind(RESULT, op.size(result), "component count")
        op.match(count, _FIRST, op.size(condition), count.noun)
    elif op.size(result) != 1:
        v.require(f"{subject} by a single bool", version=(1, 4), at=_FIRST)


@checks("BitFieldInsert BitFieldSExtract BitFieldUExtract BitReverse BitCount", by="types")
def _vulkan_bit_operation(v: Context, words: Words) -> None:
    op = Operation(v, words)
    if v.is_vulkan and op.type(_FIRST).width != 32 and not v.options.allow_vulkan_32_bit_bitwise:
        expected = "made of 32-bit integers in Vulkan, unless the device has maintenance9"
        raise op.wrong_type(_FIRST, expected, vuid="VUID-RuntimeSpirv-None-10824")


@checks("Dot", by="types")
def _dot(v: Context, words: Words) -> None:
    if v.types[words[RESULT]].encoding == _ENCODING.BFloat16KHR:
        v.require("OpDot of bfloat16 vectors", (CAPABILITY.BFloat16DotProductKHR,), at=RESULT)


@checks(OP("SDot UDot SUDot") | _ACCUMULATING, by="types")
def _integer_dot(v: Context, words: Words) -> None:
    op = Operation(v, words)
    first, second = op.type(_FIRST), op.type(_SECOND)
    op.expect(_SECOND, first.is_vector == second.is_vector, "a vector if and only if the first is")
    op.match(op.bind(_FIRST, first.width, "width"), _SECOND, second.width, "width")
    count = op.bind(_FIRST, first.count, "component count")
    op.match(count, _SECOND, second.count, count.noun)
    subject = f"{v.subject(words)} of {v.describe(first)}"
    if first.is_vector:
        is_wide_enough = op.result_type().width >= first.width
        op.expect(
            RESULT, is_wide_enough, f"at least {first.width} bits wide, as the components are"
        )
        v.require(subject, _vector_capabilities(first), at=_FIRST)
    elif not op.has(_SECOND + 1 + (words[0] & 0xFFFF in _ACCUMULATING)):
        raise Broken(PACKED_FORMAT, f"{subject} needs a packed vector format as its last operand")
    else:
        v.require(subject, (CAPABILITY.DotProductInput4x8BitPacked,), at=_FIRST)


def _vector_capabilities(vector: TypeInfo) -> tuple[int, ...]:
    if vector.width == 8 and vector.count == 4:
        return CAPABILITY.DotProductInput4x8Bit, CAPABILITY.DotProductInputAll
    return (CAPABILITY.DotProductInputAll,)


@checks("FDot2MixAcc32VALVE FDot2MixAcc16VALVE FDot4MixAcc32VALVE", by="types")
def _mixed_dot_size(v: Context, words: Words) -> None:
    """One vector of the wrong size gets only the signature's warning, as spirv-val lets it pass."""
    op, needed = Operation(v, words), 4 if words[0] & 0xFFFF == OP.FDot4MixAcc32VALVE else 2
    is_either_fit = not {op.type(_FIRST).count, op.type(_SECOND).count}.isdisjoint((needed, None))
    op.expect(_FIRST, is_either_fit, f"a vector of {needed} components")


@checks("FDot2MixAcc32VALVE FDot2MixAcc16VALVE", by="types")
def _mixed_dot(v: Context, words: Words) -> None:
    vector = v.type_of(words[_FIRST])
    if vector.scalar.encoding == _ENCODING.BFloat16KHR:
        capability = CAPABILITY.DotProductBFloat16AccVALVE
    elif words[0] & 0xFFFF == OP.FDot2MixAcc32VALVE:
        capability = CAPABILITY.DotProductFloat16AccFloat32VALVE
    else:
        capability = CAPABILITY.DotProductFloat16AccFloat16VALVE
    v.require(f"{v.subject(words)} of {v.describe(vector)}", (capability,), at=_FIRST)
