"""The stages of a pipeline, and whether they can stand in one."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from spvtables._analysis.control.bodies import Bodies
from spvtables._analysis.interface.entry_points import Entry
from spvtables._analysis.interface.variable_access import Access
from spvtables._analysis.source.instruction_lines import Places, SourceLocation
from spvtables._binary.tables.known import OP, STAGE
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
_FROM_NVIDIA = STAGE("TaskNV MeshNV")
# A stage, and the one without which it cannot run.
_PARTNERS = {
    _S.TESSELLATION_CONTROL: _S.TESSELLATION_EVALUATION,
    _S.TESSELLATION_EVALUATION: _S.TESSELLATION_CONTROL,
    _S.TASK_EXT: _S.MESH_EXT,
}

# A variable's id, after the module that has it.
Subject = tuple[Reflection, int]


@dataclass(frozen=True, eq=False)
class Stage:
    reflection: Reflection
    entry: Entry
    entry_point: EntryPoint

    @property
    def flag(self) -> ShaderStage:
        return self.entry_point.stage

    def uses(self, variable: int, member: int | None = None) -> bool:
        """Whether the code touches an input or an output, or one member of it."""
        words = self.reflection.snapshot.definitions[variable]
        if words[0] & 0xFFFF == OP.Variable and len(words) > 4:
            return True  # It has an initializer.
        if not self.reflection.calls.used_by[variable] & self.entry.bit:
            return False
        return member is None or not self._members_used[variable].isdisjoint([(), (member,)])

    @cached_property
    def _members_used(self) -> dict[int, set[tuple[int, ...]]]:
        ids = [each.id for each in (*self.entry_point.inputs, *self.entry_point.outputs)]
        access = Access(self.reflection.snapshot, ids, self.reflection.functions(self.entry.bit))
        return {id: {path[:1] for path in access.paths(id)} for id in ids}

    def __str__(self) -> str:
        return f"the {stage_words(self.flag)} stage"


class Findings:
    """A finding may be about a variable, and is then shown `at` a line that uses that."""

    def __init__(self) -> None:
        self.problems: list[PipelineProblem] = []
        self.warnings: list[PipelineProblem] = []

    def problem(
        self, rule: str, stages: ShaderStage, message: str, at: Subject | None = None
    ) -> None:
        self.problems.append(PipelineProblem(rule, message, stages, at and _first_use(*at)))

    def warning(
        self, rule: str, stages: ShaderStage, message: str, at: Subject | None = None
    ) -> None:
        self.warnings.append(PipelineProblem(rule, message, stages, at and _first_use(*at)))


def _first_use(reflection: Reflection, variable: int) -> SourceLocation | None:
    snapshot = reflection.snapshot
    function_at, reached_by = snapshot.derived(Bodies).function_at, reflection.calls.reached_by
    users = (
        index
        for index in snapshot.users(variable)
        if reached_by.get(function_at[index], 0) & reflection.usage.chosen
    )
    return next(filter(None, map(snapshot.derived(Places).at, users)), None)


def stages_of(entry_points: Iterable[EntryPoint]) -> ShaderStage:
    return union(each.stage for each in entry_points)


def union(flags: Iterable[ShaderStage]) -> ShaderStage:
    result = NO_STAGE
    for flag in set(flags):
        result |= flag
    return result


def check_stages(stages: list[Stage], findings: Findings) -> dict[ShaderStage, Stage]:
    """Gives the first of each stage. Only a ray-tracing pipeline may have more."""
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
    task, mesh = firsts.get(_S.TASK_EXT), firsts.get(_S.MESH_EXT)
    if task and mesh and (task.entry.stage in _FROM_NVIDIA) != (mesh.entry.stage in _FROM_NVIDIA):
        message = f"{task} and {mesh} must both be NVIDIA's older kind, or neither"
        findings.problem("mixed-stages", task.flag | mesh.flag, message)
    # Without its first or its last stage, what was given is only part of a pipeline.
    is_whole = _S.FRAGMENT in firsts and (_S.VERTEX in firsts or task is not None)
    for flag, partner in _PARTNERS.items():
        if flag in firsts and partner not in firsts:
            message = f"{firsts[flag]} cannot run without a {stage_words(partner)} stage"
            report = findings.problem if is_whole else findings.warning
            report("missing-stage", flag | partner, message)
    return firsts
