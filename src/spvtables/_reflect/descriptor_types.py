"""Which type of descriptor a variable needs."""

from spvtables._binary.tables.known import DECORATION, DIM, STORAGE
from spvtables._reflect.decorations import Decorations
from spvtables._reflect.types import Type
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
_BY_KIND = {
    "sampler": DescriptorType.SAMPLER,
    "acceleration_structure": DescriptorType.ACCELERATION_STRUCTURE_KHR,
    "tensor": DescriptorType.TENSOR_ARM,
}
_READ_AND_WRITTEN = 2  # OpTypeImage's Sampled operand


def descriptor_type(
    storage_class: int, type: Type, of_variable: Decorations, of_type: Decorations
) -> DescriptorType | None:
    """`type` is without its arrays. None means that no descriptor can hold it."""
    if storage_class == STORAGE.Uniform:
        # Before SPIR-V 1.3, a storage buffer was a uniform one with this decoration.
        is_storage = DECORATION.BufferBlock in of_type
        return DescriptorType.STORAGE_BUFFER if is_storage else DescriptorType.UNIFORM_BUFFER
    if storage_class not in (STORAGE.UniformConstant, STORAGE.TileAttachmentQCOM):
        return _BY_STORAGE_CLASS.get(storage_class)
    if type.kind == "sampled_image":
        if type.element is not None and type.element.dim == DIM.Buffer:
            return DescriptorType.UNIFORM_TEXEL_BUFFER
        return DescriptorType.COMBINED_IMAGE_SAMPLER
    return _of_image(type, of_variable) if type.kind == "image" else _BY_KIND.get(type.kind)


def _of_image(image: Type, stated: Decorations) -> DescriptorType:
    is_storage = image.sampled == _READ_AND_WRITTEN
    if image.dim == DIM.SubpassData or DECORATION.InputAttachmentIndex in stated:
        return DescriptorType.INPUT_ATTACHMENT
    if image.dim == DIM.Buffer:
        if is_storage:
            return DescriptorType.STORAGE_TEXEL_BUFFER
        return DescriptorType.UNIFORM_TEXEL_BUFFER
    if is_storage:
        return DescriptorType.STORAGE_IMAGE
    if DECORATION.WeightTextureQCOM in stated:
        return DescriptorType.SAMPLE_WEIGHT_IMAGE_QCOM
    if DECORATION.BlockMatchTextureQCOM in stated:
        return DescriptorType.BLOCK_MATCH_IMAGE_QCOM
    return DescriptorType.SAMPLED_IMAGE
