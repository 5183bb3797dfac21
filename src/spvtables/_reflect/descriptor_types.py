"""Which type of descriptor a variable needs."""

from typing import Any

from spvtables._analysis.ids.annotations import Annotations
from spvtables._analysis.types.table import TypeInfo
from spvtables._binary.tables.known import DECORATION, DIM, OP, STORAGE
from spvtables._reflect.vulkan import DescriptorType

WRITABLE = {
    DescriptorType.STORAGE_BUFFER,
    DescriptorType.STORAGE_IMAGE,
    DescriptorType.STORAGE_TEXEL_BUFFER,
    DescriptorType.TENSOR_ARM,
    DescriptorType.ATOMIC_COUNTER,
}
_BY_STORAGE_CLASS = {
    STORAGE.StorageBuffer: DescriptorType.STORAGE_BUFFER,
    STORAGE.AtomicCounter: DescriptorType.ATOMIC_COUNTER,
}
_BY_OPCODE = {
    OP.TypeSampler: DescriptorType.SAMPLER,
    OP.TypeAccelerationStructureKHR: DescriptorType.ACCELERATION_STRUCTURE_KHR,
    OP.TypeTensorARM: DescriptorType.TENSOR_ARM,
}
_READ_AND_WRITTEN = 2  # OpTypeImage's Sampled operand


def descriptor_type(
    annotations: Annotations[Any], variable: int, storage_class: int, type: TypeInfo
) -> DescriptorType | None:
    """`type` is without its arrays. None means that no descriptor can hold it."""
    if storage_class == STORAGE.Uniform:
        # Before SPIR-V 1.3, a storage buffer was a uniform one with this decoration.
        is_storage = annotations.has(type.id, DECORATION.BufferBlock)
        return DescriptorType.STORAGE_BUFFER if is_storage else DescriptorType.UNIFORM_BUFFER
    if storage_class not in (STORAGE.UniformConstant, STORAGE.TileAttachmentQCOM):
        return _BY_STORAGE_CLASS.get(storage_class)
    if type.opcode == OP.TypeSampledImage:
        if type.element.dim == DIM.Buffer:
            return DescriptorType.UNIFORM_TEXEL_BUFFER
        return DescriptorType.COMBINED_IMAGE_SAMPLER
    return _of_image(annotations, variable, type) if type.is_image else _BY_OPCODE.get(type.opcode)


def _of_image(annotations: Annotations[Any], variable: int, image: TypeInfo) -> DescriptorType:
    is_storage = image.sampled == _READ_AND_WRITTEN
    if image.dim == DIM.SubpassData or annotations.has(variable, DECORATION.InputAttachmentIndex):
        return DescriptorType.INPUT_ATTACHMENT
    if image.dim == DIM.Buffer:
        if is_storage:
            return DescriptorType.STORAGE_TEXEL_BUFFER
        return DescriptorType.UNIFORM_TEXEL_BUFFER
    if is_storage:
        return DescriptorType.STORAGE_IMAGE
    if annotations.has(variable, DECORATION.WeightTextureQCOM):
        return DescriptorType.SAMPLE_WEIGHT_IMAGE_QCOM
    if annotations.has(variable, DECORATION.BlockMatchTextureQCOM):
        return DescriptorType.BLOCK_MATCH_IMAGE_QCOM
    return DescriptorType.SAMPLED_IMAGE
