"""Instructions that ask about pointers: comparisons, differences and the length of an array."""

from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import ADDRESSING, DECORATION, OP, STORAGE
from spvtables._generated.storage_classes import VARIABLE_POINTERS
from spvtables._validate.context import Context
from spvtables._validate.faults import (
    RESULT,
    class_name,
    declared_type,
    different,
    mismatch,
    unfit,
    wrong_class,
)
from spvtables._validate.memory.pointer_passing import ANY_VARIABLE_POINTERS
from spvtables._validate.registry import checks
from spvtables._validate.rules import RESULT_TYPE, Rule
from spvtables._validate.type_kinds import (
    LOGICAL_MODELS,
    is_runtime_array,
    is_untyped_pointer,
)

POINTER_COMPARISON = Rule(
    "pointer-comparison",
    "Pointers that are compared or subtracted have one type. With logical addressing they point "
    "into StorageBuffer or Workgroup. Addresses in PhysicalStorageBuffer are compared as integers.",
)
ARRAY_LENGTH = Rule(
    "array-length",
    "OpArrayLength takes a pointer to a struct, and the number of its last member, which is a "
    "runtime array. It gives an unsigned integer.",
)


@checks("PtrEqual PtrNotEqual PtrDiff", by="types")
def _comparison(v: Context, words: Words) -> None:
    result, is_difference = v.types[words[RESULT]], words[0] & 0xFFFF == OP.PtrDiff
    if not (result.is_int if is_difference else result.is_bool):
        raise mismatch(v, RESULT_TYPE, words, RESULT, "an integer" if is_difference else "a bool")
    first, second = v.type_of(words[3]), v.type_of(words[4])
    for at, pointer in ((3, first), (4, second)):
        if not pointer.is_pointer:
            raise mismatch(v, POINTER_COMPARISON, words, at, "a pointer")
    storage_class = first.storage_class
    may_differ = not is_difference and (is_untyped_pointer(first) or is_untyped_pointer(second))
    if first is not second and not (may_differ and second.storage_class == storage_class):
        raise different(v, POINTER_COMPARISON, words, 4, first, "like operand 1")
    if v.addressing_model == ADDRESSING.Logical:
        if storage_class not in VARIABLE_POINTERS:
            raise wrong_class(v, POINTER_COMPARISON, words, 3, VARIABLE_POINTERS)
        subject = f"{v.subject(words)} on pointers into {class_name(storage_class)}"
        v.require(subject, capabilities=VARIABLE_POINTERS[storage_class], at=3)
    elif storage_class == STORAGE.PhysicalStorageBuffer:
        complaint = "points into PhysicalStorageBuffer; use OpConvertPtrToU and compare integers"
        raise unfit(v, POINTER_COMPARISON, words, 3, complaint)
    elif v.addressing_model in LOGICAL_MODELS:
        v.require("comparing logical pointers", capabilities=ANY_VARIABLE_POINTERS, at=3)


@checks("ArrayLength UntypedArrayLengthKHR", by="types")
def _array_length(v: Context, words: Words) -> None:
    result, member_at = v.types[words[RESULT]], len(words) - 1
    if not result.is_int or result.signed or result.width not in (32, 64):
        raise mismatch(v, ARRAY_LENGTH, words, RESULT, "an unsigned integer of 32 or 64 bits")
    pointer = v.type_of(words[member_at - 1])
    if words[0] & 0xFFFF == OP.ArrayLength:
        struct, expected = pointer.element, "a pointer to a struct that ends in a runtime array"
    else:
        if not is_untyped_pointer(pointer):
            raise mismatch(v, ARRAY_LENGTH, words, 4, "an untyped pointer")
        struct = declared_type(v, ARRAY_LENGTH, words, 3)
        expected = "a struct that ends in a runtime array"
    is_open = struct.is_struct and struct.members and is_runtime_array(struct.members[-1])
    if not is_open or not pointer.is_pointer:
        raise mismatch(v, ARRAY_LENGTH, words, 3, expected)
    if words[member_at] != (last := len(struct.members) - 1):
        complaint = f"is {words[member_at]}, but the runtime array is member {last}"
        raise unfit(v, ARRAY_LENGTH, words, member_at, complaint)
    is_uniform = pointer.storage_class == STORAGE.Uniform
    if v.is_vulkan and is_uniform and v.annotations.has(struct.id, DECORATION.Block):
        complaint = "is a uniform buffer, whose length Vulkan does not tell"
        raise unfit(v, ARRAY_LENGTH, words, 3, complaint, "OpArrayLength-11805")
