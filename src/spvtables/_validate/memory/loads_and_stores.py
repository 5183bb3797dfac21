"""OpLoad and OpStore, and their predicated forms."""

from spvtables._analysis.interface.entry_points import Entry
from spvtables._analysis.types.table import TypeInfo
from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import ADDRESSING, DECORATION, OP, STAGE, STORAGE
from spvtables._generated.logical_pointers import MAKE, MAKE_VARIABLE
from spvtables._generated.storage_classes import READ_ONLY
from spvtables._validate.context import Context
from spvtables._validate.faults import (
    RESULT,
    class_name,
    different,
    mismatch,
    standalone,
    unfit,
    wrong_source,
)
from spvtables._validate.memory._memory_operands import (
    BIT,
    MEMORY_OPERAND,
    READ,
    WRITE,
    check_memory_operands,
)
from spvtables._validate.memory._origins import Origins
from spvtables._validate.memory.pointer_passing import ANY_VARIABLE_POINTERS
from spvtables._validate.registry import checks, checks_module
from spvtables._validate.rules import OPERAND_TYPE, Broken, Rule
from spvtables._validate.type_kinds import component, is_number, is_runtime_array
from spvtables._validate.validation import Validation

NOT_A_POINTER = Rule(
    "not-a-pointer",
    "Memory is read and written through a pointer. With logical addressing, that must come from a "
    "variable, a parameter or an access chain.",
)
POINTEE_TYPE = Rule(
    "pointee-type",
    "A load gives, and a store takes, just the type that the pointer points to. That type must "
    "have a size, so it is neither void nor a runtime array.",
)
READ_ONLY_MEMORY = Rule(
    "read-only-memory",
    "Input, UniformConstant and PushConstant cannot be written. Nor, in Vulkan, can a uniform "
    "buffer, or a variable that holds an image or a sampler.",
)

_HANDLES = OP("TypeImage TypeSampler TypeSampledImage TypeAccelerationStructureKHR")
_HIT_STAGES = STAGE("AnyHitKHR ClosestHitKHR")


def accessed_pointer(v: Context, words: Words, at: int) -> TypeInfo:
    """The type of the pointer at word `at`, if memory may be reached through it."""
    pointer = v.type_of(words[at])
    if not pointer.is_pointer:
        raise mismatch(v, NOT_A_POINTER, words, at, "a pointer")
    if v.addressing_model == ADDRESSING.Logical and (source := v.opcode_of(words[at])) not in MAKE:
        if source not in MAKE_VARIABLE:
            expected = "a variable, a parameter or an access chain"
            raise wrong_source(v, NOT_A_POINTER, words, at, expected)
        v.require("a variable pointer", capabilities=ANY_VARIABLE_POINTERS, at=at)
    return pointer


@checks("Load", by="operands")
def _load(v: Context, words: Words) -> None:
    result, pointer = v.types[words[RESULT]], accessed_pointer(v, words, 3)
    if pointer.element_id and pointer.element is not result:
        raise different(v, POINTEE_TYPE, words, RESULT, pointer.element, "like the pointee")
    if v.types.contains(result, is_runtime_array) and not v.options.before_hlsl_legalization:
        raise mismatch(v, POINTEE_TYPE, words, RESULT, "of a fixed size")
    if len(words) > 4 or pointer.storage_class == STORAGE.PhysicalStorageBuffer:
        check_memory_operands(v, words, 4, result, (pointer,), READ)


@checks("Store", by="operands")
def _store(v: Context, words: Words) -> None:
    pointer, stored = accessed_pointer(v, words, 1), v.type_of(words[2])
    storage_class = pointer.storage_class
    if storage_class in READ_ONLY:
        complaint = f"points into {class_name(storage_class)}, which cannot be written"
        raise unfit(v, READ_ONLY_MEMORY, words, 1, complaint)
    if stored.is_void:
        raise mismatch(v, POINTEE_TYPE, words, 2, "a value")
    is_same = not pointer.element_id or pointer.element is stored
    if not (
        is_same or (v.options.relax_struct_store and _have_one_layout(v, pointer.element, stored))
    ):
        raise different(v, POINTEE_TYPE, words, 2, pointer.element, "like the pointee")
    if len(words) > 3 or storage_class == STORAGE.PhysicalStorageBuffer:
        check_memory_operands(v, words, 3, stored, (pointer,), WRITE)
    if storage_class == STORAGE.HitAttributeKHR:
        vuid = standalone(v, "HitAttributeKHR-04703")
        v.for_entries(_only_reads_hits, READ_ONLY_MEMORY, vuid=vuid)
    is_final = v.is_vulkan and not v.options.before_hlsl_legalization
    if is_final and stored.without_arrays.opcode in _HANDLES:
        complaint = f"is {v.describe(stored)}, which cannot be stored in Vulkan"
        raise unfit(v, READ_ONLY_MEMORY, words, 2, complaint, "OpTypeImage-06924")


def _only_reads_hits(entry: Entry) -> str | None:
    if entry.stage not in _HIT_STAGES:
        return None
    return "only an intersection shader may write to HitAttributeKHR"


def _have_one_layout(v: Context, first: TypeInfo, second: TypeInfo) -> bool:
    """Whether two structs have the same members, at the same offsets where both state them."""
    waiting, seen = [(first, second)], set()
    while waiting:
        one, other = pair = waiting.pop()
        if one is other or pair in seen:
            continue
        seen.add(pair)
        if not (one.is_struct and other.is_struct and one.count == other.count):
            return False
        for member in range(len(one.members)):
            offsets = {v.annotations.value(each.id, DECORATION.Offset, member) for each in pair}
            if len(offsets - {None}) > 1:
                return False
        waiting += (
            members
            for members in zip(one.members, other.members, strict=True)
            if members[0].is_struct and members[1].is_struct
        )
    return True


@checks_module
def _uniform_buffers_are_not_written(v: Validation) -> None:
    if not v.is_vulkan:
        return
    uniforms = {
        words[2]
        for words in v.find(OP.Variable)
        if words[3] == STORAGE.Uniform
        and v.annotations.has(v.types[words[RESULT]].element.without_arrays.id, DECORATION.Block)
    }
    origins = v.snapshot.derived(Origins)
    for words in v.find(OP.Store) if uniforms else ():
        if (variable := origins[words[1]]) in uniforms:
            message = (
                f"{v.operand(words, 1)} points into the uniform buffer {v.name(variable)}, "
                "which cannot be written"
            )
            vuid = standalone(v, "Uniform-06925")
            v.report(READ_ONLY_MEMORY, message, words, at=1, vuid=vuid, related=(variable,))


@checks("PredicatedLoadINTEL")
def _predicated_load(v: Context, words: Words) -> None:
    result, pointer = v.types[words[RESULT]], accessed_pointer(v, words, 3)
    _check_predicated(v, words, pointer, result, data_at=RESULT, predicate_at=4, mask_at=6)
    if v.type_of(words[5]) is not result:
        raise different(v, OPERAND_TYPE, words, 5, result, "like the result")
    check_memory_operands(v, words, 6, result, (pointer,), READ)


@checks("PredicatedStoreINTEL")
def _predicated_store(v: Context, words: Words) -> None:
    pointer, stored = accessed_pointer(v, words, 1), v.type_of(words[2])
    _check_predicated(v, words, pointer, stored, data_at=2, predicate_at=3, mask_at=4)
    check_memory_operands(v, words, 4, stored, (pointer,), WRITE)


def _check_predicated(
    v: Context,
    words: Words,
    pointer: TypeInfo,
    data: TypeInfo,
    *,
    data_at: int,
    predicate_at: int,
    mask_at: int,
) -> None:
    if not is_number(component(data)):
        raise mismatch(v, POINTEE_TYPE, words, data_at, "a number or a vector of numbers")
    if pointer.element_id and pointer.element is not data:
        raise different(v, POINTEE_TYPE, words, data_at, pointer.element, "like the pointee")
    if not v.type_of(words[predicate_at]).is_bool:
        raise mismatch(v, OPERAND_TYPE, words, predicate_at, "a bool")
    if mask_at < len(words) and words[mask_at] & BIT.Volatile:
        raise Broken(MEMORY_OPERAND, f"{v.subject(words)} cannot be Volatile", at=mask_at)
