"""The enums of Vulkan's API that reflection speaks in, and the stage of each execution model."""

from spvtables._binary.tables.known import STAGE
from spvtables._generated.vulkan_enums import DescriptorType as DescriptorType
from spvtables._generated.vulkan_enums import ShaderStage as ShaderStage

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
