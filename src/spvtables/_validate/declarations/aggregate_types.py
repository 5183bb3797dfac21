"""The declarations of arrays, structs and function types, and which types may be declared twice."""

from spvtables._analysis.types.table import UNKNOWN, TypeInfo
from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import CAPABILITY, OP
from spvtables._binary.tables.spellings import name_of
from spvtables._generated.roles import TYPES
from spvtables._validate.context import Context
from spvtables._validate.faults import (
    declared_type,
    mismatch,
    standalone,
    tolerate,
    unfit,
    wrong_source,
)
from spvtables._validate.registry import checks, checks_module, covers
from spvtables._validate.rules import Broken, Rule
from spvtables._validate.type_kinds import (
    is_block,
    is_runtime_array,
    reaches,
)
from spvtables._validate.validation import Validation

ARRAY_TYPE = Rule(
    "array-type",
    "An array's element is any type but void, and its length is an integer constant of at least 1.",
)
STRUCT_TYPE = Rule(
    "struct-type",
    "A struct's members are types other than void. In Vulkan, a struct holds no image or sampler.",
)
RUNTIME_ARRAY = Rule(
    "runtime-array",
    "In Vulkan, an array without a length is either the last member of a buffer's block, or the "
    "outermost array of a variable that holds descriptors.",
    immediate=False,
)
PARAMETER_TYPE = Rule(
    "parameter-type", "A function type lists a return type, and parameter types other than void."
)
DUPLICATE_TYPE = Rule(
    "duplicate-type",
    "Only structs, arrays and pointers may be declared twice, since decorations can tell them "
    "apart. Every other type has one id in a module.",
)

RUNTIME_ARRAY_VUID = "OpTypeRuntimeArray-04680"
_UNIQUE = TYPES - OP(
    "TypeStruct TypeArray TypeRuntimeArray TypeNodePayloadArrayAMDX "
    "TypePointer TypeUntypedPointerKHR"
)
_IMAGES_AND_SAMPLERS = OP("TypeImage TypeSampler TypeSampledImage")
# A module from a linker that has not yet merged its types says so with this extension.
_DUPLICATES_ALLOWED = "SPV_VALIDATOR_ignore_type_decl_unique"

# These have no operand that the grammar does not settle, so it is enough that they are unique.
covers(
    "TypeVoid TypeBool TypeSampler TypeOpaque TypeEvent TypeDeviceEvent TypeReserveId TypeQueue "
    "TypePipe TypePipeStorage TypeNamedBarrier TypeRayQueryKHR TypeAccelerationStructureKHR "
    "TypeHitObjectNV TypeHitObjectEXT TypeBufferSurfaceINTEL TypeTaskSequenceINTEL"
)
covers(opcode for opcode in TYPES if name_of("Op", opcode).startswith("OpTypeAvc"))


@checks("TypeArray TypeRuntimeArray")
def _array_element(v: Context, words: Words) -> None:
    element = declared_type(v, ARRAY_TYPE, words, 2)
    if element.is_void:
        raise mismatch(v, ARRAY_TYPE, words, 2, "a type that has values")
    if v.is_vulkan and is_runtime_array(element):
        raise mismatch(v, RUNTIME_ARRAY, words, 2, "of a fixed size", RUNTIME_ARRAY_VUID)


@checks("TypeArray")
def _array_length(v: Context, words: Words) -> None:
    if not v.is_constant(words[3]):
        raise wrong_source(v, ARRAY_TYPE, words, 3, "a constant")
    if not v.type_of(words[3]).is_int:
        raise mismatch(v, ARRAY_TYPE, words, 3, "an integer")
    length = v.integer(words[3])
    if length is not None and length < 1:
        raise unfit(v, ARRAY_TYPE, words, 3, f"is {length}, but must be at least 1")


@checks("TypeNodePayloadArrayAMDX")
def _payload_array(v: Context, words: Words) -> None:
    if v.opcode_of(words[2]) == OP.TypeFunction:
        declared_type(v, ARRAY_TYPE, words, 2)
    if not v.types[words[2]].is_struct:
        tolerate(v, mismatch(v, ARRAY_TYPE, words, 2, "a struct"))


@checks("TypeStructContinuedINTEL")
def _more_members(v: Context, words: Words) -> None:
    for at in range(1, len(words)):
        if v.types[words[at]] is UNKNOWN or v.types[words[at]].is_void:
            tolerate(v, wrong_source(v, STRUCT_TYPE, words, at, "a type that has values"))


@checks("TypeStruct")
def _struct(v: Context, words: Words) -> None:
    for at in range(2, len(words)):
        member = declared_type(v, STRUCT_TYPE, words, at)
        if member.is_void:
            raise _bad_member(v, STRUCT_TYPE, words, at, "which has no values")
        if v.is_vulkan and not member.scalar.is_scalar:
            _check_vulkan_member(v, words, at, member)


def _check_vulkan_member(v: Context, words: Words, at: int, member: TypeInfo) -> None:
    if is_runtime_array(member):
        if at != len(words) - 1:
            reason = "which only the last member may be"
            raise _bad_member(v, RUNTIME_ARRAY, words, at, reason, RUNTIME_ARRAY_VUID)
        if not is_block(v, v.types[words[1]]):
            reason = "so the struct must be decorated with Block or BufferBlock"
            raise _bad_member(v, RUNTIME_ARRAY, words, at, reason, RUNTIME_ARRAY_VUID)
    if v.options.before_hlsl_legalization or v.has(CAPABILITY.BindlessTextureNV):
        return
    if v.has(CAPABILITY.DescriptorHeapEXT):
        if reaches(v, member, _is_sampled_image):
            reason = "but a struct may hold an image and a sampler only apart"
            raise _bad_member(v, STRUCT_TYPE, words, at, reason, "DescriptorHeapEXT-11482")
    elif reaches(v, member, _is_image_or_sampler):
        reason = "but Vulkan allows no image or sampler in a struct"
        raise _bad_member(v, STRUCT_TYPE, words, at, reason, "None-04667")


def _is_sampled_image(type: TypeInfo) -> bool:
    return type.opcode == OP.TypeSampledImage


def _is_image_or_sampler(type: TypeInfo) -> bool:
    return type.opcode in _IMAGES_AND_SAMPLERS


def _bad_member(
    v: Context, rule: Rule, words: Words, at: int, reason: str, vuid: str = ""
) -> Broken:
    message = f"member {at - 2} of {v.name(words[1])} is {v.describe(v.types[words[at]])}, {reason}"
    return Broken(rule, message, at=at, vuid=standalone(v, vuid))


@checks("TypeFunction")
def _function_type(v: Context, words: Words) -> None:
    declared_type(v, PARAMETER_TYPE, words, 2)
    for at in range(3, len(words)):
        if declared_type(v, PARAMETER_TYPE, words, at).is_void:
            message = (
                f"parameter {at - 3} of {v.name(words[1])} is void; "
                "a function without parameters lists none"
            )
            raise Broken(PARAMETER_TYPE, message, at=at)


@checks_module
def _unique_forward_pointers(v: Validation) -> None:
    announced = set()
    for words in v.find(OP.TypeForwardPointer):
        if words in announced:
            v.report(DUPLICATE_TYPE, f"{v.name(words[1])} is announced a second time", words, at=1)
        announced.add(words)


@checks_module
def _unique_types(v: Validation) -> None:
    if _DUPLICATES_ALLOWED in v.extensions:
        return
    first_ids: dict[tuple[int, Words], int] = {}
    for words in v.find(*_UNIQUE.intersection(v.snapshot.opcodes)):
        first = first_ids.setdefault((words[0], words[2:]), words[1])
        if first != words[1]:
            message = (
                f"{v.name(words[1])} declares {v.type_name(v.types[first])} a second time; "
                f"use {v.name(first)}"
            )
            v.report(DUPLICATE_TYPE, message, words, at=1, related=(first,))
