"""Atomic instructions. Each takes a pointer, a scope and semantics, and then its values."""

from spvtables._analysis.types.table import TypeInfo
from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import CAPABILITY, OP, STORAGE, Known
from spvtables._generated.groups import ATOMICS
from spvtables._generated.storage_classes import (
    WITH_ATOMICS,
    WITH_ATOMICS_IN_OPENCL,
    WITH_ATOMICS_IN_VULKAN,
)
from spvtables._validate.context import Context
from spvtables._validate.faults import RESULT, different, mismatch, wrong_class
from spvtables._validate.memory.scopes import check_memory_scope
from spvtables._validate.memory.semantics import check_semantics, check_unequal
from spvtables._validate.registry import checks
from spvtables._validate.rules import Rule
from spvtables._validate.type_kinds import is_int32, is_number, is_typed_pointer

ATOMIC_TYPE = Rule(
    "atomic-type",
    "An atomic works on one integer or float, which is the type of its result, of its values and "
    "of what its pointer points to. An atomic flag is a 32-bit integer.",
)
ATOMIC_STORAGE = Rule(
    "atomic-storage",
    "Atomics work on memory that invocations share and may write, such as StorageBuffer and "
    "Workgroup. Vulkan and OpenCL each allow only their own storage classes.",
)

_WITHOUT_RESULT = OP("AtomicStore AtomicFlagClear")
_FLAGS = OP("AtomicFlagTestAndSet AtomicFlagClear")
_COMPARING = OP("AtomicCompareExchange AtomicCompareExchangeWeak")
_OF_ANY_NUMBER = OP("AtomicLoad AtomicStore AtomicExchange")
# The atomics of floats -> the part of their capabilities' names that follows the width.
_OF_FLOATS = {OP.AtomicFAddEXT: "Add", OP.AtomicFMinEXT: "MinMax", OP.AtomicFMaxEXT: "MinMax"}
# spirv-val lets OpAtomicStore pass with these, and no other atomic with any special encoding.
_STORABLE = Known("FPEncoding")("BFloat16KHR Float8E4M3EXT Float8E5M2EXT")


@checks(ATOMICS, by="operands")
def _atomic(v: Context, words: Words) -> None:
    opcode = words[0] & 0xFFFF
    pointer_at = 1 if opcode in _WITHOUT_RESULT else 3
    scope_at, semantics_at = pointer_at + 1, pointer_at + 2
    values_at = semantics_at + (2 if opcode in _COMPARING else 1)
    pointer = v.type_of(words[pointer_at])
    if not pointer.is_pointer:
        raise mismatch(v, ATOMIC_TYPE, words, pointer_at, "a pointer")
    if opcode in _FLAGS:
        _check_flag(v, words, pointer_at, pointer)
    else:
        # The type of a store is that of its value.
        type_at = values_at if opcode == OP.AtomicStore else RESULT
        type = v.type_of(words[type_at]) if opcode == OP.AtomicStore else v.types[words[RESULT]]
        _check_number(v, words, type_at, type)
        if is_typed_pointer(pointer) and pointer.element is not type:
            raise different(v, ATOMIC_TYPE, words, type_at, pointer.element, "like the pointee")
        for at in range(values_at, len(words)):
            if v.type_of(words[at]) is not type:
                raise different(v, ATOMIC_TYPE, words, at, type, "like the result")
    _check_storage(v, words, pointer_at, pointer)
    check_memory_scope(v, words, scope_at)
    semantics = check_semantics(v, words, semantics_at, scope_at)
    if opcode in _COMPARING:
        unequal = check_semantics(v, words, semantics_at + 1, scope_at)
        if unequal is not None:
            check_unequal(v, words, semantics_at + 1, semantics, unequal)


def _check_flag(v: Context, words: Words, at: int, pointer: TypeInfo) -> None:
    if words[0] & 0xFFFF == OP.AtomicFlagTestAndSet and not v.types[words[RESULT]].is_bool:
        raise mismatch(v, ATOMIC_TYPE, words, RESULT, "a bool")
    if not is_int32(pointer.element):
        raise mismatch(v, ATOMIC_TYPE, words, at, "a pointer to a 32-bit integer")


def _check_number(v: Context, words: Words, at: int, type: TypeInfo) -> None:
    opcode = words[0] & 0xFFFF
    subject = f"{v.subject(words)} on {v.describe(type)}"
    if is_half_vector(type) and (opcode in _OF_FLOATS or opcode == OP.AtomicExchange):
        v.require(subject, capabilities=(CAPABILITY.AtomicFloat16VectorNV,), at=at)
    elif opcode in _OF_FLOATS:
        if not type.is_float:
            raise mismatch(v, ATOMIC_TYPE, words, at, "a float")
        if type.width in (16, 32, 64):
            needed = CAPABILITY[f"AtomicFloat{type.width}{_OF_FLOATS[opcode]}EXT"]
            is_kernel = not v.has(CAPABILITY.Shader)
            v.require(subject, capabilities=(needed,), at=at, as_warning=is_kernel)
    elif opcode in _OF_ANY_NUMBER:
        if not is_number(type):
            raise mismatch(v, ATOMIC_TYPE, words, at, "an integer or a float")
    elif not type.is_int:
        raise mismatch(v, ATOMIC_TYPE, words, at, "an integer")
    if type.is_int and type.width == 64:
        v.require("an atomic of 64 bits", capabilities=(CAPABILITY.Int64Atomics,), at=at)
    encoding = type.scalar.encoding
    if encoding is not None and not (opcode == OP.AtomicStore and encoding in _STORABLE):
        raise mismatch(v, ATOMIC_TYPE, words, at, "an integer or an IEEE float")


def is_half_vector(type: TypeInfo) -> bool:
    """Whether this is one of the two vectors that AtomicFloat16VectorNV lets an atomic work on."""
    return type.is_vector and type.count in (2, 4) and type.scalar.is_float and type.width == 16


def _check_storage(v: Context, words: Words, at: int, pointer: TypeInfo) -> None:
    allowed = WITH_ATOMICS
    if v.is_vulkan:
        allowed = WITH_ATOMICS_IN_VULKAN
    elif v.env.is_opencl:
        allowed = WITH_ATOMICS_IN_OPENCL
    elif v.has(CAPABILITY.Shader):
        allowed -= {STORAGE.Function}
    if pointer.storage_class not in allowed:
        raise wrong_class(v, ATOMIC_STORAGE, words, at, allowed, "None-04686")
