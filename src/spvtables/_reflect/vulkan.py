"""The enums of Vulkan's API that reflection speaks in, with Vulkan's names and numbers."""

from enum import IntEnum, IntFlag

from spvtables._binary.tables.known import STAGE
from spvtables._core.pickling import public


@public
class DescriptorType(IntEnum):
    """`VkDescriptorType`, with Vulkan's names and numbers. A shader cannot ask for a dynamic one.

    `ATOMIC_COUNTER` is OpenGL's, and has no number in Vulkan.
    """

    SAMPLER = 0
    COMBINED_IMAGE_SAMPLER = 1
    SAMPLED_IMAGE = 2
    STORAGE_IMAGE = 3
    UNIFORM_TEXEL_BUFFER = 4
    STORAGE_TEXEL_BUFFER = 5
    UNIFORM_BUFFER = 6
    STORAGE_BUFFER = 7
    UNIFORM_BUFFER_DYNAMIC = 8
    STORAGE_BUFFER_DYNAMIC = 9
    INPUT_ATTACHMENT = 10
    ACCELERATION_STRUCTURE_KHR = 1000150000
    MUTABLE_EXT = 1000351000
    SAMPLE_WEIGHT_IMAGE_QCOM = 1000440000
    BLOCK_MATCH_IMAGE_QCOM = 1000440001
    TENSOR_ARM = 1000460000
    ATOMIC_COUNTER = -1


@public
class ShaderStage(IntFlag):
    """`VkShaderStageFlagBits`. A kernel or a graph belongs to no stage."""

    VERTEX = 0x1
    TESSELLATION_CONTROL = 0x2
    TESSELLATION_EVALUATION = 0x4
    GEOMETRY = 0x8
    FRAGMENT = 0x10
    COMPUTE = 0x20
    TASK_EXT = 0x40
    MESH_EXT = 0x80
    RAYGEN_KHR = 0x100
    ANY_HIT_KHR = 0x200
    CLOSEST_HIT_KHR = 0x400
    MISS_KHR = 0x800
    INTERSECTION_KHR = 0x1000
    CALLABLE_KHR = 0x2000
    ALL_GRAPHICS = 0x1F
    TASK_NV = TASK_EXT
    MESH_NV = MESH_EXT
    RAYGEN_NV = RAYGEN_KHR
    ANY_HIT_NV = ANY_HIT_KHR
    CLOSEST_HIT_NV = CLOSEST_HIT_KHR
    MISS_NV = MISS_KHR
    INTERSECTION_NV = INTERSECTION_KHR
    CALLABLE_NV = CALLABLE_KHR


NO_STAGE = ShaderStage(0)
STAGE_OF_MODEL: dict[int | None, ShaderStage] = {
    STAGE.Vertex: ShaderStage.VERTEX,
    STAGE.TessellationControl: ShaderStage.TESSELLATION_CONTROL,
    STAGE.TessellationEvaluation: ShaderStage.TESSELLATION_EVALUATION,
    STAGE.Geometry: ShaderStage.GEOMETRY,
    STAGE.Fragment: ShaderStage.FRAGMENT,
    STAGE.GLCompute: ShaderStage.COMPUTE,
    STAGE.TaskNV: ShaderStage.TASK_EXT,
    STAGE.TaskEXT: ShaderStage.TASK_EXT,
    STAGE.MeshNV: ShaderStage.MESH_EXT,
    STAGE.MeshEXT: ShaderStage.MESH_EXT,
    STAGE.RayGenerationKHR: ShaderStage.RAYGEN_KHR,
    STAGE.AnyHitKHR: ShaderStage.ANY_HIT_KHR,
    STAGE.ClosestHitKHR: ShaderStage.CLOSEST_HIT_KHR,
    STAGE.MissKHR: ShaderStage.MISS_KHR,
    STAGE.IntersectionKHR: ShaderStage.INTERSECTION_KHR,
    STAGE.CallableKHR: ShaderStage.CALLABLE_KHR,
}


def stage_words(stages: ShaderStage) -> str:
    """For messages, as in "vertex and tessellation control"."""
    names = (str(each.name).removesuffix("_EXT").removesuffix("_KHR") for each in stages)
    return " and ".join(names).lower().replace("_", " ") or "no"
