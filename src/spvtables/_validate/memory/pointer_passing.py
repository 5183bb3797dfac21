"""Pointers and images that are passed to a function, returned from one, or merged by OpPhi."""

from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import ADDRESSING, CAPABILITY, OP, STORAGE
from spvtables._generated.roles import VARIABLES
from spvtables._generated.storage_classes import AS_ARGUMENTS, VARIABLE_POINTERS
from spvtables._validate.context import Context
from spvtables._validate.faults import RESULT, class_name, defined_by, mismatch
from spvtables._validate.registry import checks
from spvtables._validate.rules import RESULT_TYPE, Broken, Rule
from spvtables._validate.type_kinds import LOGICAL_MODELS, is_logical_pointer

POINTER_ARGUMENT = Rule(
    "pointer-argument",
    "With logical addressing, a pointer argument is a whole variable or parameter, in a storage "
    "class such as Function, Private or Workgroup. To pass a part of one, or an input, copy it "
    "into a Function variable.",
)

_FIRST_ARGUMENT = 4
_DECLARATIONS = VARIABLES | {OP.FunctionParameter}
_IMAGES_AND_SAMPLERS = OP("TypeImage TypeSampler")
ANY_VARIABLE_POINTERS = VARIABLE_POINTERS.get(STORAGE.StorageBuffer, ())


@checks("FunctionCall", by="operands")
def _pointer_arguments(v: Context, words: Words) -> None:
    if v.addressing_model not in LOGICAL_MODELS or v.options.relax_logical_pointer:
        return
    for at in range(_FIRST_ARGUMENT, len(words)):
        if is_logical_pointer(pointer := v.type_of(words[at])):
            _check_argument(v, words, at, pointer.storage_class)


def _check_argument(v: Context, words: Words, at: int, storage_class: int | None) -> None:
    is_whole = v.opcode_of(words[at]) in _DECLARATIONS or storage_class == STORAGE.UniformConstant
    if is_whole and storage_class in AS_ARGUMENTS:
        return
    where = class_name(storage_class)
    if storage_class in VARIABLE_POINTERS:
        subject = f"passing a pointer {'' if is_whole else 'to a part '}into {where}"
        v.require(subject, capabilities=VARIABLE_POINTERS[storage_class], at=at)
        return
    complaint = (
        f"is {defined_by(v, words[at])}, but must be a variable or a parameter"
        if storage_class in AS_ARGUMENTS
        else f"points into {where}, which cannot be passed to a function"
    )
    message = f"OpFunctionCall's argument {at - _FIRST_ARGUMENT} {complaint}"
    raise Broken(POINTER_ARGUMENT, message, at=at)


@checks("ReturnValue", by="types")
def _returned_pointer(v: Context, words: Words) -> None:
    is_strict = v.addressing_model == ADDRESSING.Logical and not v.options.relax_logical_pointer
    if is_strict and v.type_of(words[1]).is_pointer:
        v.require("returning a pointer", capabilities=ANY_VARIABLE_POINTERS, at=1)


@checks("Phi", by="types")
def _merged_value(v: Context, words: Words) -> None:
    type = v.types[words[RESULT]]
    if type.is_pointer and v.addressing_model == ADDRESSING.Logical:
        v.require("OpPhi of pointers", capabilities=ANY_VARIABLE_POINTERS, at=RESULT)
    may_be_image = v.options.before_hlsl_legalization or v.has(CAPABILITY.BindlessTextureNV)
    is_fixed = type.opcode == OP.TypeSampledImage or (
        type.opcode in _IMAGES_AND_SAMPLERS and v.has(CAPABILITY.Shader)
    )
    if is_fixed and not may_be_image:
        raise mismatch(v, RESULT_TYPE, words, RESULT, "neither an image nor a sampler")
