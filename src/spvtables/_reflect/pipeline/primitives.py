"""Whether the stages' execution modes say what primitives they take and make, and agree on it."""

from spvtables._binary.tables.known import MODE
from spvtables._reflect.pipeline.stages import Findings, Stage
from spvtables._reflect.type_changes import shown
from spvtables._reflect.vulkan import ShaderStage

_S = ShaderStage
# What the two tessellation stages settle between them. Either may state each.
_OF_TESSELLATION = {
    "subdivision": MODE("Triangles Quads Isolines"),
    "patch size": MODE("OutputVertices"),
    "spacing": MODE("SpacingEqual SpacingFractionalEven SpacingFractionalOdd"),
    "vertex order": MODE("VertexOrderCw VertexOrderCcw"),
}
_GEOMETRY_INPUTS = {
    MODE.InputPoints: "points",
    MODE.InputLines: "lines",
    MODE.InputLinesAdjacency: "lines with adjacency",
    MODE.Triangles: "triangles",
    MODE.InputTrianglesAdjacency: "triangles with adjacency",
}
_OF_GEOMETRY = {
    "input primitive": frozenset(_GEOMETRY_INPUTS),
    "output primitive": MODE("OutputPoints OutputLineStrip OutputTriangleStrip"),
    "vertex count": MODE("OutputVertices"),
    "number of invocations": MODE("Invocations"),
}
_COUNTS = MODE("OutputVertices OutputPrimitivesEXT Invocations")
_BEFORE_RASTERISING = (_S.VERTEX, _S.TESSELLATION_CONTROL, _S.TESSELLATION_EVALUATION, _S.GEOMETRY)


def check_primitives(firsts: dict[ShaderStage, Stage], findings: Findings) -> None:
    for stage in firsts.values():
        _check_counts(stage, findings)
    if geometry := firsts.get(_S.GEOMETRY):
        for subject, modes in _OF_GEOMETRY.items():
            if not _stated(geometry, modes):
                findings.problem("missing-mode", geometry.flag, f"{geometry} states no {subject}")
    control, evaluation = firsts.get(_S.TESSELLATION_CONTROL), firsts.get(
        _S.TESSELLATION_EVALUATION
    )
    if control and evaluation:
        made = _tessellated({*control.entry.modes, *evaluation.entry.modes})
        _check_tessellation(control, evaluation, made, findings)
        if geometry and made:
            _check_topology(made, geometry, findings)
    _check_transform_feedback(firsts, findings)


def _stated(stage: Stage, modes: frozenset[int]) -> str | None:
    """The first of `modes` that the stage has, with its operands."""
    found = (each for each in stage.entry_point.modes if each.mode in modes)
    return next((" ".join(map(shown, (each.mode, *each.operands))) for each in found), None)


def _check_counts(stage: Stage, findings: Findings) -> None:
    for each in stage.entry_point.modes:
        if each.mode in _COUNTS and each.operands == (0,):
            message = f"{stage} states {shown(each.mode)} 0, but it must be at least 1"
            findings.problem("missing-mode", stage.flag, message)
    if (size := stage.entry_point.local_size) and min(size) < 1:
        message = f"{stage} has workgroups of {shown(size)}, but each number must be at least 1"
        findings.problem("unknown-size", stage.flag, message)


def _tessellated(modes: set[int]) -> str | None:
    if MODE.PointMode in modes:
        return "points"
    if MODE.Isolines in modes:
        return "lines"
    return "triangles" if modes & _OF_TESSELLATION["subdivision"] else None


def _check_tessellation(
    control: Stage, evaluation: Stage, made: str | None, findings: Findings
) -> None:
    both = control.flag | evaluation.flag
    for subject, modes in _OF_TESSELLATION.items():
        first, second = _stated(control, modes), _stated(evaluation, modes)
        if first and second and first != second:
            message = f"the {subject} is {first} in {control}, but {second} in {evaluation}"
            findings.problem("mode-mismatch", both, message)
        elif not (first or second) and (subject != "vertex order" or made == "triangles"):
            # Only Vulkan's prose asks for the last two.
            report = (
                findings.warning if subject in ("spacing", "vertex order") else findings.problem
            )
            report("missing-mode", both, f"neither tessellation stage states the {subject}")


def _check_topology(made: str, geometry: Stage, findings: Findings) -> None:
    for mode, taken in _GEOMETRY_INPUTS.items():
        if mode in geometry.entry.modes and taken != made:
            message = f"{geometry} takes {taken}, but tessellation makes {made}"
            findings.problem("mode-mismatch", _S.TESSELLATION_EVALUATION | geometry.flag, message)


def _check_transform_feedback(firsts: dict[ShaderStage, Stage], findings: Findings) -> None:
    present = [firsts[flag] for flag in _BEFORE_RASTERISING if flag in firsts]
    for stage in present[:-1]:
        if MODE.Xfb in stage.entry.modes:
            last = present[-1]
            message = f"{stage} has transform feedback, which only {last} can have, as the last one"
            findings.problem("mode-mismatch", stage.flag | last.flag, message)
