"""What Vulkan lets a variable of each storage class hold."""

from spvtables._analysis.types.table import UNKNOWN, TypeInfo
from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import CAPABILITY, DECORATION, OP, STORAGE
from spvtables._generated.roles import VARIABLES
from spvtables._generated.storage_classes import LAID_OUT, LOCAL, WITH_LONG_VECTORS_IN_VULKAN
from spvtables._validate.context import Context
from spvtables._validate.declarations.aggregate_types import RUNTIME_ARRAY, RUNTIME_ARRAY_VUID
from spvtables._validate.declarations.pointer_types import BUFFER_CLASSES
from spvtables._validate.declarations.variables import CLASS, cannot_hold, held_by
from spvtables._validate.faults import class_name, standalone, unfit
from spvtables._validate.registry import checks
from spvtables._validate.rules import Rule
from spvtables._validate.type_kinds import is_heap, is_runtime_array, reaches

RESOURCE_TYPE = Rule(
    "resource-type",
    "In Vulkan, UniformConstant holds images, samplers and the like, and Uniform and StorageBuffer "
    "hold a struct. Each may also be an array of those. PushConstant holds one struct. A plain "
    "uniform value must therefore be a member of a block.",
)
UNTYPED_VARIABLE = Rule(
    "untyped-variable",
    "In Vulkan, an untyped variable states its data type unless it is a descriptor heap.",
    immediate=False,
)

_HANDLES = OP("TypeImage TypeSampler TypeSampledImage TypeAccelerationStructureKHR TypeTensorARM")
_WITH_DESCRIPTORS = BUFFER_CLASSES | {STORAGE.UniformConstant}


@checks(VARIABLES, by="types")
def _vulkan_variable(v: Context, words: Words) -> None:
    if not v.is_vulkan or (held := held_by(v, words)) is UNKNOWN:
        return
    storage_class = words[CLASS]
    one = held.element if held.is_array else held
    if storage_class == STORAGE.UniformConstant and one.opcode not in _HANDLES:
        reason = "must hold an image, a sampler or the like, or an array of them"
        raise cannot_hold(v, words, reason, "UniformConstant-04655", RESOURCE_TYPE)
    if storage_class in BUFFER_CLASSES and not one.is_struct:
        reason = "must hold a struct or an array of structs"
        raise cannot_hold(v, words, reason, "Uniform-06807", RESOURCE_TYPE)
    if storage_class == STORAGE.PushConstant and not held.is_struct:
        raise cannot_hold(v, words, "must hold a struct", "PushConstant-06808", RESOURCE_TYPE)
    if reaches(v, held, _is_special):
        _check_runtime_arrays(v, words, held)
        if storage_class not in LOCAL:
            _check_vectors(v, words, held)


def _is_special(type: TypeInfo) -> bool:
    """One search for all that the rest of this file looks for, since few types hold any of it."""
    is_odd_vector = _is_long_vector(type) or _is_counted_by_id(type)
    return is_odd_vector or is_runtime_array(type)


def _check_runtime_arrays(v: Context, words: Words, held: TypeInfo) -> None:
    storage_class = words[CLASS]
    if is_runtime_array(held):
        if storage_class not in _WITH_DESCRIPTORS:
            reason = "only an array of descriptors may leave its length open"
            raise cannot_hold(v, words, reason, RUNTIME_ARRAY_VUID, RUNTIME_ARRAY)
        v.require(
            "a variable that is a runtime array",
            capabilities=(CAPABILITY.RuntimeDescriptorArray,),
            at=1,
            vuid=standalone(v, RUNTIME_ARRAY_VUID),
        )
    elif held.is_struct and held.members and is_runtime_array(held.members[-1]):
        if storage_class not in BUFFER_CLASSES:
            reason = "only a buffer may end in a runtime array"
            raise cannot_hold(v, words, reason, RUNTIME_ARRAY_VUID, RUNTIME_ARRAY)
        is_plain_block = v.annotations.has(held.id, DECORATION.Block)
        if storage_class == STORAGE.StorageBuffer and not is_plain_block:
            reason = "a struct that ends in a runtime array must be a Block in this class"
            raise cannot_hold(v, words, reason, RUNTIME_ARRAY_VUID, RUNTIME_ARRAY)


def _is_long_vector(type: TypeInfo) -> bool:
    return type.is_vector and (type.count or 0) > 4


def _is_counted_by_id(type: TypeInfo) -> bool:
    return type.opcode == OP.TypeVectorIdEXT


def _is_specialised_vector(type: TypeInfo) -> bool:
    return type.is_vector and type.count is None


def _check_vectors(v: Context, words: Words, held: TypeInfo) -> None:
    storage_class, contains = words[CLASS], v.types.contains
    if not v.has(CAPABILITY.LongVectorEXT):
        if reaches(v, held, _is_counted_by_id):
            raise cannot_hold(v, words, "a cooperative vector must be in Function or Private")
        return
    if storage_class not in WITH_LONG_VECTORS_IN_VULKAN and contains(held, _is_long_vector):
        reason = "a vector in this class has 4 components at most"
        raise cannot_hold(v, words, reason, "Type-12297")
    is_laid_out = storage_class in LAID_OUT or (
        storage_class == STORAGE.Workgroup and v.annotations.has(held.id, DECORATION.Block)
    )
    if is_laid_out and contains(held, _is_specialised_vector):
        reason = "a vector with an explicit layout needs a size that cannot be specialised"
        raise cannot_hold(v, words, reason, "Function-12294")


@checks("UntypedVariableKHR")
def _has_data_type(v: Context, words: Words) -> None:
    if not v.is_vulkan or held_by(v, words) is not UNKNOWN:
        return
    complaint = f"is {class_name(words[CLASS])}, so in Vulkan a data type must follow"
    if words[CLASS] != STORAGE.UniformConstant:
        raise unfit(v, UNTYPED_VARIABLE, words, CLASS, complaint, "OpUntypedVariableKHR-11167")
    if not is_heap(v, words[2]):
        complaint += " unless it is the built-in SamplerHeapEXT or ResourceHeapEXT"
        raise unfit(v, UNTYPED_VARIABLE, words, CLASS, complaint, "OpUntypedVariableKHR-11347")
