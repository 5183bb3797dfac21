"""Access chains, which make a pointer to a part of what another pointer points to."""

from spvtables._analysis.ids.access_chains import CHAINS, walked_type
from spvtables._analysis.types.table import UNKNOWN, TypeInfo
from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import CAPABILITY, OP, STORAGE
from spvtables._generated.roles import VARIABLES
from spvtables._generated.storage_classes import (
    LAID_OUT,
    VARIABLE_POINTERS,
    WITH_POINTER_ARITHMETIC_IN_VULKAN,
)
from spvtables._validate.context import Context
from spvtables._validate.declarations.variables import held_by
from spvtables._validate.faults import (
    RESULT,
    class_name,
    declared_type,
    different,
    mismatch,
    standalone,
    tolerate,
    unfit,
    wrong_class,
)
from spvtables._validate.registry import checks
from spvtables._validate.rules import Broken, Rule
from spvtables._validate.type_kinds import (
    LOGICAL_MODELS,
    has_stride,
    is_block,
    is_typed_pointer,
    is_untyped_pointer,
)

CHAIN_BASE = Rule(
    "access-chain-base",
    "An access chain starts from a pointer. To take a part of a value, use OpCompositeExtract.",
)
CHAIN_INDEX = Rule(
    "access-chain-index",
    "Each index of an access chain is an integer that steps into a composite. An index into a "
    "struct is an OpConstant that names one of its members.",
)
CHAIN_RESULT = Rule(
    "access-chain-result",
    "An access chain gives a pointer to the part that its indices reach, in the storage class of "
    "its base.",
)
POINTER_ARITHMETIC = Rule(
    "pointer-arithmetic",
    "OpPtrAccessChain treats its base as one element of an array. In memory with an explicit "
    "layout, the base's type needs an ArrayStride. Blocks are separate buffers, so it cannot step "
    "from one to the next.",
    immediate=False,
)

_OF_LIKE_PARTS = OP(
    "TypeVector TypeVectorIdEXT TypeMatrix TypeArray TypeRuntimeArray TypeNodePayloadArrayAMDX "
    "TypeCooperativeMatrixKHR TypeCooperativeMatrixNV"
)
_STEPPING_CLASSES: dict[int | None, str] = {
    STORAGE.Workgroup: "Base-07651",
    STORAGE.StorageBuffer: "Base-07652",
}


@checks(frozenset(CHAINS), by="operands")
def _access_chain(v: Context, words: Words) -> None:
    is_untyped, base_at, element_at, first = CHAINS[words[0] & 0xFFFF]
    result, base = v.types[words[RESULT]], v.type_of(words[base_at])
    if is_untyped:
        _check_untyped_ends(v, words, result, base)
    elif not is_typed_pointer(base):
        raise mismatch(v, CHAIN_BASE, words, base_at, "a typed pointer")
    elif not is_typed_pointer(result):
        raise mismatch(v, CHAIN_RESULT, words, RESULT, "a typed pointer")
    if result.storage_class != base.storage_class:
        complaint = (
            f"points into {class_name(result.storage_class)}, "
            f"but its base into {class_name(base.storage_class)}"
        )
        raise unfit(v, CHAIN_RESULT, words, RESULT, complaint)
    type = walked_type(v.types, words)
    if element_at:
        _check_element(v, words, base, type)
    for at in range(first, len(words)):
        type = _step(v, words, at, at - first, type)
    if not is_untyped and result.element is not type:
        raise _wrong_pointee(v, words, result.element, type)


def _check_untyped_ends(v: Context, words: Words, result: TypeInfo, base: TypeInfo) -> None:
    if not is_untyped_pointer(result):
        raise mismatch(v, CHAIN_RESULT, words, RESULT, "an untyped pointer")
    walked = declared_type(v, CHAIN_BASE, words, 3)
    if walked.is_pointer:
        raise mismatch(v, CHAIN_BASE, words, 3, "the type that the base points to")
    if not base.is_pointer:
        raise mismatch(v, CHAIN_BASE, words, 4, "a pointer")
    source = v.definitions[words[4]]
    held = held_by(v, source) if source[0] & 0xFFFF in VARIABLES else UNKNOWN
    is_retyped = held is not UNKNOWN and held is not walked
    if is_retyped and (_is_counted_blocks(v, walked) or _is_counted_blocks(v, held)):
        because = f"like {v.name(words[4])}, since an array of blocks cannot be reinterpreted"
        raise different(v, CHAIN_BASE, words, 3, held, because)


def _is_counted_blocks(v: Context, type: TypeInfo) -> bool:
    return type.opcode == OP.TypeArray and is_block(v, type.without_arrays)


def _step(v: Context, words: Words, at: int, number: int, whole: TypeInfo) -> TypeInfo:
    """The type of the part that the index at word `at` picks."""
    index_type = v.type_of(words[at])
    index = v.integer(words[at])
    if not index_type.is_int:
        complaint = f"is {v.describe(index_type)}, but must be an integer"
    elif index is not None and index < 0 and v.addressing_model in LOGICAL_MODELS:
        complaint = f"is {index}, but must not be negative"
    elif whole.opcode in _OF_LIKE_PARTS:
        return whole.element
    elif not whole.is_struct:
        complaint = f"is one too many, since {v.describe(whole)} has no parts"
    elif index is None:
        complaint = (
            f"steps into {v.describe(whole)}, so it must be an OpConstant, not {v.name(words[at])}"
        )
    elif not 0 <= index < len(whole.member_ids):
        complaint = f"is {index}, but {v.describe(whole)} has {_members(len(whole.member_ids))}"
    else:
        return whole.members[index]
    message = f"{v.subject(words)}'s index {number} {complaint}"
    raise Broken(CHAIN_INDEX, message, at=at, related=(whole.id,))


def _members(count: int) -> str:
    return {0: "no members", 1: "only the member 0"}.get(count, f"the members 0 to {count - 1}")


def _wrong_pointee(v: Context, words: Words, stated: TypeInfo, reached: TypeInfo) -> Broken:
    found, expected = v.describe(stated), v.describe(reached)
    if found == expected:
        found, expected = v.name(stated.id), f"{v.name(reached.id)}, which is declared apart"
    message = f"{v.operand(words, RESULT)} points to {found}, but the indices reach {expected}"
    return Broken(CHAIN_RESULT, message, at=RESULT, related=(reached.id,))


def _check_element(v: Context, words: Words, base: TypeInfo, pointee: TypeInfo) -> None:
    opcode, storage_class = words[0] & 0xFFFF, base.storage_class
    _, base_at, element_at, _ = CHAINS[opcode]
    # spirv-val applies none of this to OpInBoundsPtrAccessChain.
    if opcode == OP.InBoundsPtrAccessChain:
        if not v.type_of(words[element_at]).is_int:
            tolerate(v, mismatch(v, CHAIN_INDEX, words, element_at, "an integer"))
        return
    if not v.type_of(words[element_at]).is_int:
        raise mismatch(v, CHAIN_INDEX, words, element_at, "an integer")
    if is_block(v, pointee) and (element := v.integer(words[element_at])):
        complaint = f"is {element}, but must be 0 for the block {v.name(pointee.id)}"
        raise unfit(v, POINTER_ARITHMETIC, words, element_at, complaint)
    if v.has(CAPABILITY.Shader) and _is_laid_out(v, storage_class) and not has_stride(v, base):
        complaint = f"has the type {v.name(base.id)}, which needs the decoration ArrayStride"
        raise unfit(v, POINTER_ARITHMETIC, words, base_at, complaint)
    if not v.is_vulkan:
        return
    if storage_class not in WITH_POINTER_ARITHMETIC_IN_VULKAN:
        allowed = WITH_POINTER_ARITHMETIC_IN_VULKAN
        raise wrong_class(v, POINTER_ARITHMETIC, words, base_at, allowed, "Base-07650")
    if storage_class in VARIABLE_POINTERS:
        v.require(
            f"a variable pointer into {class_name(storage_class)}",
            capabilities=VARIABLE_POINTERS[storage_class],
            at=base_at,
            vuid=standalone(v, _STEPPING_CLASSES[storage_class]),
        )


def _is_laid_out(v: Context, storage_class: int | None) -> bool:
    if storage_class == STORAGE.Workgroup:
        return v.has(CAPABILITY.WorkgroupMemoryExplicitLayoutKHR)
    return storage_class in LAID_OUT and storage_class != STORAGE.ShaderRecordBufferKHR
