"""A pipeline against a device: what each stage needs, and the limits that span stages."""

from collections import Counter
from collections.abc import Iterator, Sequence

from spvtables._analysis.needs.declared import Features
from spvtables._analysis.source.instruction_lines import Places
from spvtables._core.limits import MAX_PROBLEMS
from spvtables._device.demands import Demands
from spvtables._device.judging import Judge, rule_of
from spvtables._device.observing.resources import BINDLESS, COUNTS_AS
from spvtables._reflect.pipeline.results import Binding, Pipeline, PipelineProblem
from spvtables._reflect.pipeline.stages import Stage, union
from spvtables._reflect.reflection import Reflection
from spvtables._reflect.vulkan import ShaderStage, stage_words
from spvtables._validate.causes import causes
from spvtables._validate.options import Options
from spvtables._validate.validation import NOWHERE


def pipeline_problems(
    judge: Judge, stages: Sequence[Stage], merged: Pipeline
) -> list[PipelineProblem]:
    by_module: dict[Reflection, list[Stage]] = {}
    for stage in stages:
        by_module.setdefault(stage.reflection, []).append(stage)
    found = [each for item in by_module.items() for each in _of_module(judge, *item)]
    is_bindless = any(
        not BINDLESS.isdisjoint(Features(each.snapshot.find).capabilities) for each in by_module
    )
    layout = "bindless" if is_bindless else "plain"
    # One stage may have more than its module shows: a runtime array's count, or several shaders.
    for flag in merged.stages:
        own = [each for each in merged.bindings if each.stages & flag]
        for problem in _too_many(judge, "stage_descriptors", layout, own, flag):
            if not any(each.message == problem.message for each in found):
                found.append(problem)
    return [*found, *_too_many(judge, "pipeline_descriptors", layout, merged.bindings, None)]


def _of_module(judge: Judge, module: Reflection, stages: list[Stage]) -> Iterator[PipelineProblem]:
    snapshot, flags = module.snapshot, union(each.flag for each in stages)

    def name(id: int) -> str:
        return snapshot.annotations.names(id).get(None) or str(id)

    v = judge.check(snapshot, Options(), name, [each.entry for each in stages], module.constants)
    for index, finding in causes(v, v.problems)[:MAX_PROBLEMS]:
        source = None if index == NOWHERE else snapshot.derived(Places).at(index)
        yield PipelineProblem(finding.rule.name, _in(flags, finding.message), flags, source)


def _too_many(
    judge: Judge, topic: str, layout: str, bindings: list[Binding], flag: ShaderStage | None
) -> Iterator[PipelineProblem]:
    totals = Counter[str]()
    for binding in bindings:
        for name in {name for kind in binding.kinds for name in COUNTS_AS.get(kind, ())}:
            totals[name] += 1 if binding.count is None else binding.count
    demands = Demands()
    for name, total in totals.items():
        demands.note((topic, name, layout), NOWHERE, total)
    for each in judge.unmet(demands.values()):
        message = _in(flag, judge.message(each)) if flag else judge.message(each)
        stages = flag or union(binding.stages for binding in bindings)
        yield PipelineProblem(rule_of(each).name, message, stages)


def _in(flags: ShaderStage, message: str) -> str:
    return f"in the {stage_words(flags)} shader, {message}"
