"""Whether the built-ins that a stage takes from the one before it are there."""

from spvtables._binary.tables.known import BUILT_IN, DECORATION
from spvtables._reflect.pipeline.ports import Part, parts_of
from spvtables._reflect.pipeline.stages import Findings, Stage
from spvtables._reflect.stage_variables import StageVariable
from spvtables._reflect.type_changes import shown
from spvtables._reflect.vulkan import ShaderStage

# The other built-in inputs come from the device.
_HANDED_ON = BUILT_IN("Position PointSize ClipDistance CullDistance TessLevelOuter TessLevelInner")
_WITH_OWN_PRIMITIVES = ShaderStage.GEOMETRY | ShaderStage.MESH_EXT


def check_built_ins(before: Stage, after: Stage, findings: Findings) -> None:
    outputs = _built_ins(before, before.entry_point.outputs)
    inputs = _built_ins(after, after.entry_point.inputs)
    both, problems_so_far = before.flag | after.flag, len(findings.problems)
    if after.flag != ShaderStage.FRAGMENT:
        needed = _HANDED_ON
    elif before.flag & _WITH_OWN_PRIMITIVES and not _passes_through(before):
        needed = BUILT_IN("PrimitiveId")
    else:
        return
    for built_in, input in inputs.items():
        if built_in not in needed or not input.is_used:
            continue
        subject, at = f"{after} reads the built-in {shown(built_in)}", input.subject
        if (output := outputs.get(built_in)) is None:
            findings.problem(
                "missing-output", both, f"{subject}, but {before} has no such output", at
            )
        elif not output.is_used:
            # Stages often copy every built-in along, whether it was written or not.
            report = findings.warning if needed is _HANDED_ON else findings.problem
            report("unwritten-output", both, f"{subject}, but {before} never writes it", at)
        elif input.type.kind == "array" and (input.type.count or 0) > (output.type.count or 0):
            message = f"{subject} as {input.type}, but {before} writes {output.type}"
            findings.problem("type-mismatch", both, message, at)
    if needed is _HANDED_ON and len(findings.problems) == problems_so_far:
        written, read = _block(outputs), _block(inputs)
        # A passthrough block lists only what it passes on.
        if written and read and written != read and not _passes_through(after):
            message = (
                f"the built-in block of {after} has {read}, but that of {before} has {written}"
            )
            findings.problem("built-in-block", both, message)


def check_draw_index(mesh: Stage, findings: Findings) -> None:
    """For a mesh stage that follows a task stage."""
    if BUILT_IN.DrawIndex in _built_ins(mesh, mesh.entry_point.inputs):
        message = f"{mesh} declares the built-in DrawIndex, which only the task stage gets"
        findings.problem("missing-output", mesh.flag | ShaderStage.TASK_EXT, message)


def _built_ins(stage: Stage, variables: list[StageVariable]) -> dict[int, Part]:
    parts = parts_of(stage, variables)
    return {each.variable.built_in: each for each in parts if each.variable.built_in is not None}


def _block(built_ins: dict[int, Part]) -> str:
    return ", ".join(shown(each) for each, part in built_ins.items() if part.member is not None)


def _passes_through(stage: Stage) -> bool:
    inputs = parts_of(stage, stage.entry_point.inputs)
    return any(each.has(DECORATION.PassthroughNV) for each in inputs)
