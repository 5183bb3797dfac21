"""Small questions about types that several subjects ask."""

from __future__ import annotations

from collections.abc import Callable

from spvtables._analysis.types.table import TypeInfo
from spvtables._binary.tables.known import ADDRESSING, BUILT_IN, DECORATION, OP, STORAGE
from spvtables._validate.context import Context

DESCRIPTORS = OP("TypeImage TypeSampler TypeBufferEXT TypeAccelerationStructureKHR TypeTensorARM")
LOGICAL_MODELS = ADDRESSING("Logical PhysicalStorageBuffer64")
_HEAPS = BUILT_IN("SamplerHeapEXT ResourceHeapEXT")


def is_number(type: TypeInfo) -> bool:
    return type.is_int or type.is_float


def is_int32(type: TypeInfo) -> bool:
    return type.is_int and type.width == 32


def is_float32(type: TypeInfo) -> bool:
    return type.is_float and type.width == 32


def component(type: TypeInfo) -> TypeInfo:
    """A vector's component. Any other type stands for itself."""
    return type.element if type.is_vector else type


def is_runtime_array(type: TypeInfo) -> bool:
    return type.opcode == OP.TypeRuntimeArray


def is_shaped_tensor(type: TypeInfo) -> bool:
    """Whether this is a tensor that states its rank and its shape."""
    return type.opcode == OP.TypeTensorARM and len(type.words) == 5


def is_typed_pointer(type: TypeInfo) -> bool:
    return type.opcode == OP.TypePointer


def is_untyped_pointer(type: TypeInfo) -> bool:
    return type.opcode == OP.TypeUntypedPointerKHR


def is_logical_pointer(type: TypeInfo) -> bool:
    """Whether this is a pointer without an address, given one of the `LOGICAL_MODELS`."""
    return type.is_pointer and type.storage_class != STORAGE.PhysicalStorageBuffer


def reaches(v: Context, type: TypeInfo, test: Callable[[TypeInfo], bool]) -> bool:
    """Whether `test` holds for a part of the type, or of what it points to.

    A tensor is a handle, so its elements are no part of it. Nor is what a forward pointer points
    to, which is how compilers declare a buffer reference.
    """
    is_tensor = type.without_arrays.opcode == OP.TypeTensorARM
    return not is_tensor and v.types.contains(
        type, test, through_pointers=True, stop_at=v.forward_pointers
    )


def is_block(v: Context, type: TypeInfo) -> bool:
    """Whether this is a struct with the decoration Block or BufferBlock."""
    has = v.annotations.has
    return type.is_struct and (
        has(type.id, DECORATION.Block) or has(type.id, DECORATION.BufferBlock)
    )


def is_block_array(v: Context, type: TypeInfo) -> bool:
    return type.is_array and is_block(v, type.element)


def has_stride(v: Context, type: TypeInfo) -> bool:
    has = v.annotations.has
    return has(type.id, DECORATION.ArrayStride) or has(type.id, DECORATION.ArrayStrideIdEXT)


def is_heap(v: Context, variable: int) -> bool:
    return v.annotations.value(variable, DECORATION.BuiltIn) in _HEAPS
