"""What signatures cannot say of GLSL.std.450: the input to interpolate, and narrow exponents."""

from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import CAPABILITY, OP, STORAGE
from spvtables._validate.computations.extended import checks_extended
from spvtables._validate.computations.operation import FIRST_ARGUMENT, RESULT, Operation
from spvtables._validate.context import Context
from spvtables._validate.rules import Broken, Rule

RETIRED_INSTRUCTION = Rule(
    "retired-instruction", "The number of GLSL.std.450's IMix is reserved. It has no meaning."
)

_GLSL = "glsl_std_450"


@checks_extended(_GLSL, "InterpolateAtCentroid InterpolateAtSample InterpolateAtOffset")
def _interpolant(v: Context, words: Words) -> None:
    op = Operation(v, words)
    v.require(v.subject(words), (CAPABILITY.InterpolationFunction,))
    pointer = op.type(FIRST_ARGUMENT)
    # HLSL passes the value, and legalisation replaces it with the pointer that it came from.
    if v.options.before_hlsl_legalization and op.defining_opcode(FIRST_ARGUMENT) == OP.Load:
        pointer = v.type_of(v.definitions[words[FIRST_ARGUMENT]][3])
    op.expect(FIRST_ARGUMENT, pointer.storage_class == STORAGE.Input, "a pointer into Input")
    op.match(op.bind(RESULT, op.result_type()), FIRST_ARGUMENT, pointer.element, "pointee")


@checks_extended(_GLSL, "Frexp FrexpStruct", by="types")
def _exponent(v: Context, words: Words) -> None:
    op = Operation(v, words)
    result = op.result_type()
    exponent = result.members[1] if result.is_struct else op.type(FIRST_ARGUMENT + 1).element
    if exponent.width == 16:
        subject = f"{v.subject(words)} with a 16-bit exponent"
        v.require(subject, extensions=("SPV_AMD_gpu_shader_int16",))


@checks_extended(_GLSL, "IMix", by="types")
def _integer_mix(v: Context, words: Words) -> None:
    raise Broken(RETIRED_INSTRUCTION, "IMix is reserved: OpSelect chooses between integers")
