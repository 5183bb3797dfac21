"""Whether what a task stage sends fits the mesh stage, and what a ray carries fits its shaders."""

from spvtables._binary.tables.known import DECORATION, STORAGE
from spvtables._reflect.interface import Variable
from spvtables._reflect.pipeline.built_ins import check_draw_index
from spvtables._reflect.pipeline.stages import Findings, Stage
from spvtables._reflect.reflection import Reflection
from spvtables._reflect.stage_variables import StageVariable
from spvtables._reflect.type_changes import TypeChanges, quoted
from spvtables._reflect.vulkan import ShaderStage, stage_words

# For the storage class of what a shader is handed, that of what its caller hands over.
_SENT_AS = {
    STORAGE.IncomingRayPayloadKHR: STORAGE.RayPayloadKHR,
    STORAGE.IncomingCallableDataKHR: STORAGE.CallableDataKHR,
}


def check_task(task: Stage, mesh: Stage, findings: Findings) -> None:
    check_draw_index(mesh, findings)
    sent = _payload(task, task.entry_point.outputs)
    if (received := _payload(mesh, mesh.entry_point.inputs)) is None:
        return
    both = task.flag | mesh.flag
    subject = f"{mesh} reads the payload {quoted(received.name)} as {received.type}"
    if sent is None:
        findings.problem("missing-output", both, f"{subject}, but {task} sends none")
    elif change := next(TypeChanges().between(sent.type, received.type, str(received.type)), None):
        message = f"{subject}, but {task} sends {quoted(sent.name)} as {sent.type} ({change})"
        findings.problem("type-mismatch", both, message)


def check_without_task(firsts: dict[ShaderStage, Stage], findings: Findings) -> None:
    """Without a fragment stage too, what was given is only part of a pipeline."""
    mesh = firsts[ShaderStage.MESH_EXT]
    if received := _payload(mesh, mesh.entry_point.inputs):
        report = findings.problem if ShaderStage.FRAGMENT in firsts else findings.warning
        message = f"{mesh} reads the payload {quoted(received.name)}, but there is no task stage"
        report("missing-stage", ShaderStage.TASK_EXT | mesh.flag, message)


def _payload(stage: Stage, side: list[StageVariable]) -> Variable | StageVariable | None:
    """NVIDIA's older stages have an input or an output in place of a payload."""
    reflection = stage.reflection
    for variable in reflection.interface.variables:
        is_payload = variable.storage_class == STORAGE.TaskPayloadWorkgroupEXT
        if is_payload and reflection.usage.masks[variable.id] & stage.entry.bit:
            return variable
    has = reflection.snapshot.annotations.has
    marked = (
        each
        for each in side
        if has(each.id, DECORATION.PerTaskNV) or has(each.type.id, DECORATION.PerTaskNV, 0)
    )
    return next(marked, None)


def check_rays(reflections: list[Reflection], findings: Findings) -> None:
    """The host decides which shader a ray reaches, so any sender of the same size may be the one."""
    used = [each for source in reflections for each in source.interface.variables if each.stages]
    sizes: dict[int, set[int | None]] = {}
    for each in used:
        if (
            each.storage_class != STORAGE.HitAttributeKHR
            or ShaderStage.INTERSECTION_KHR in each.stages
        ):
            sizes.setdefault(each.storage_class, set()).add(each.size)
    for each in used:
        if each.storage_class == STORAGE.HitAttributeKHR:
            # Without an intersection shader, a hit has the two coordinates in its triangle.
            offered = sizes.get(each.storage_class, set()) | {8}
        else:
            offered = sizes.get(_SENT_AS.get(each.storage_class, -1), set())
        if offered and None not in offered and each.size not in offered:
            message = (
                f"the {stage_words(each.stages)} stage takes {quoted(each.name)} as {each.type}, "
                f"but no stage sends anything of {each.size} bytes"
            )
            findings.warning("ray-data", each.stages, message)
