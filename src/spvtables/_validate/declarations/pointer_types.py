"""The declarations of pointers, and of the buffers of a descriptor heap."""

from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import CAPABILITY, OP, STORAGE
from spvtables._generated.storage_classes import IN_VULKAN, UNTYPED_POINTERS_IN_VULKAN
from spvtables._validate.context import Context
from spvtables._validate.faults import (
    class_name,
    declared_type,
    mismatch,
    one_of,
    unfit,
)
from spvtables._validate.registry import checks, checks_in_module
from spvtables._validate.rules import Rule
from spvtables._validate.type_kinds import is_typed_pointer

POINTER_TYPE = Rule(
    "pointer-type",
    "A pointer type names a type to point to, and a storage class that the target has.",
)
FORWARD_POINTER = Rule(
    "forward-pointer",
    "OpTypeForwardPointer announces a later OpTypePointer to a struct, with the same storage "
    "class. In Vulkan, that class is PhysicalStorageBuffer.",
)
BUFFER_CLASSES = STORAGE("Uniform StorageBuffer")


@checks("TypePointer")
def _pointer(v: Context, words: Words) -> None:
    if v.opcode_of(words[3]) == OP.TypeFunction:
        v.require("a pointer to a function", capabilities=(CAPABILITY.FunctionPointersINTEL,), at=3)
    else:
        declared_type(v, POINTER_TYPE, words, 3)
    if v.is_vulkan and words[2] not in IN_VULKAN:
        complaint = f"is {class_name(words[2])}, which Vulkan does not have"
        raise unfit(v, POINTER_TYPE, words, 2, complaint, "None-04643")


@checks("TypeUntypedPointerKHR")
def _untyped_pointer(v: Context, words: Words) -> None:
    if not v.is_vulkan:
        return
    capabilities = UNTYPED_POINTERS_IN_VULKAN.get(words[2])
    if capabilities is None:
        allowed = one_of("StorageClass", UNTYPED_POINTERS_IN_VULKAN)
        complaint = f"is {class_name(words[2])}, but in Vulkan must be {allowed}"
        raise unfit(v, POINTER_TYPE, words, 2, complaint, "OpTypeUntypedPointerKHR-11417")
    if capabilities:
        subject = f"an untyped pointer into {class_name(words[2])}"
        v.require(subject, capabilities=capabilities, at=2)


@checks_in_module("TypeForwardPointer")
def _forward_pointer(v: Context, words: Words) -> None:
    pointer = declared_type(v, FORWARD_POINTER, words, 1)
    if not is_typed_pointer(pointer) or not pointer.element.is_struct:
        raise mismatch(v, FORWARD_POINTER, words, 1, "a pointer to a struct")
    stated = class_name(words[2])
    if words[2] != pointer.storage_class:
        complaint = (
            f"is {stated}, but {v.name(pointer.id)} points into {class_name(pointer.storage_class)}"
        )
        raise unfit(v, FORWARD_POINTER, words, 2, complaint)
    if v.is_vulkan and words[2] != STORAGE.PhysicalStorageBuffer:
        complaint = f"is {stated}, but in Vulkan must be PhysicalStorageBuffer"
        raise unfit(v, FORWARD_POINTER, words, 2, complaint, "OpTypeForwardPointer-04711")


@checks("TypeBufferEXT")
def _buffer(v: Context, words: Words) -> None:
    if words[2] not in BUFFER_CLASSES:
        complaint = f"is {class_name(words[2])}, but must be Uniform or StorageBuffer"
        raise unfit(v, POINTER_TYPE, words, 2, complaint)
