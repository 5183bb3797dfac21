"""The stages of a pipeline, and whether they can stand in one."""

from collections.abc import Iterable
from typing import NamedTuple

from spvtables._analysis.interface.entry_points import Entry
from spvtables._reflect.interface import EntryPoint
from spvtables._reflect.pipeline.results import PipelineProblem
from spvtables._reflect.reflection import Reflection
from spvtables._reflect.type_changes import quoted
from spvtables._reflect.vulkan import NO_STAGE, ShaderStage, stage_words

_S = ShaderStage
_VERTEX_WORK = _S.VERTEX | _S.TESSELLATION_CONTROL | _S.TESSELLATION_EVALUATION | _S.GEOMETRY
_RAY_TRACING = (
    _S.RAYGEN_KHR
    | _S.ANY_HIT_KHR
    | _S.CLOSEST_HIT_KHR
    | _S.MISS_KHR
    | _S.INTERSECTION_KHR
    | _S.CALLABLE_KHR
)
# The stages that each kind of pipeline may have.
_KINDS = (
    _VERTEX_WORK | _S.FRAGMENT,
    _S.TASK_EXT | _S.MESH_EXT | _S.FRAGMENT,
    _S.COMPUTE,
    _RAY_TRACING,
)
# A stage, and the one without which it cannot run.
_PARTNERS = {
    _S.TESSELLATION_CONTROL: _S.TESSELLATION_EVALUATION,
    _S.TESSELLATION_EVALUATION: _S.TESSELLATION_CONTROL,
    _S.TASK_EXT: _S.MESH_EXT,
}


class Stage(NamedTuple):
    reflection: Reflection
    entry: Entry
    entry_point: EntryPoint

    @property
    def flag(self) -> ShaderStage:
        return self.entry_point.stage

    def __str__(self) -> str:
        return f"the {stage_words(self.flag)} stage"


class Findings:
    def __init__(self) -> None:
        self.problems: list[PipelineProblem] = []
        self.warnings: list[PipelineProblem] = []

    def problem(self, rule: str, stages: ShaderStage, message: str) -> None:
        self.problems.append(PipelineProblem(rule, message, stages))

    def warning(self, rule: str, stages: ShaderStage, message: str) -> None:
        self.warnings.append(PipelineProblem(rule, message, stages))


def stages_of(entry_points: Iterable[EntryPoint]) -> ShaderStage:
    return union(each.stage for each in entry_points)


def union(flags: Iterable[ShaderStage]) -> ShaderStage:
    result = NO_STAGE
    for flag in set(flags):
        result |= flag
    return result


def check_stages(stages: list[Stage], findings: Findings) -> None:
    """A ray-tracing pipeline may have any number of shaders of each stage."""
    firsts: dict[ShaderStage, Stage] = {}
    for stage in filter(lambda each: each.flag, stages):
        name = quoted(stage.entry_point.name)
        if stage.flag in firsts:
            if not stage.flag & _RAY_TRACING:
                first = quoted(firsts[stage.flag].entry_point.name)
                message = f"{stage} is there twice, as the entry points {first} and {name}"
                findings.problem("repeated-stage", stage.flag, message)
            continue
        for other in firsts.values():
            both = stage.flag | other.flag
            if not any(both in kind for kind in _KINDS):
                findings.problem(
                    "mixed-stages", both, f"{other} and {stage} cannot be in one pipeline"
                )
                break
        firsts[stage.flag] = stage
    for flag, partner in _PARTNERS.items():
        if flag in firsts and partner not in firsts:
            message = f"{firsts[flag]} cannot run without a {stage_words(partner)} stage"
            findings.warning("missing-stage", flag | partner, message)
