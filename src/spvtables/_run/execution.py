"""Puts the parts of a run together, and takes it through its batches."""

from __future__ import annotations

from functools import cache, partial
from typing import Any

import numpy as np

from spvtables._analysis.snapshot import Snapshot
from spvtables._analysis.values.float_controls import FLOAT_MODES, FloatControls
from spvtables._binary.module import Module
from spvtables._binary.tables.known import STAGE
from spvtables._binary.tables.spellings import name_of
from spvtables._core.errors import SpirvError, brief
from spvtables._ir.lower import lower
from spvtables._reflect.choosing import chosen_entries
from spvtables._reflect.interface import EntryPoint
from spvtables._reflect.reflection import Reflection
from spvtables._reflect.specialising import by_spec_id
from spvtables._run.code import Code
from spvtables._run.findings import Finding, RunError
from spvtables._run.host.resources import Resources
from spvtables._run.machine import Machine
from spvtables._run.memory.ordering import Orders
from spvtables._run.memory.workgroups import WorkgroupMemory
from spvtables._run.observers import Tracer, counts_of
from spvtables._run.request import Request
from spvtables._run.results import Keyed, RunResult
from spvtables._run.rounds import Rounds
from spvtables._run.scheduler import Scheduler
from spvtables._run.stages.compute import Dispatch
from spvtables._run.stages.drawing import Drawing, Fragments, Vertices
from spvtables._run.stages.stage import Stage
from spvtables._run.survey import Survey
from spvtables._run.variables import Globals


def execute(module: Module, request: Request) -> RunResult:
    """The module is valid."""
    snapshot = Snapshot.of(module)
    index = entry_index(module, request.entry_point)
    given = by_spec_id(request.spec_constants, [snapshot])
    reflection = Reflection(module, None, given)
    at = [each.index for each in reflection.entries].index(index)
    program = lower(module)
    entry = next(each for each in program.entry_points if each.index == index)
    modes = ((each.kind, each.operands[0]) for each in entry.modes if each.kind in FLOAT_MODES)
    controls = FloatControls.of_modes(modes)
    m = Machine(module, program, entry, reflection.constants.under(controls), controls, request)
    try:
        with np.errstate(all="ignore"):
            survey = Survey(m)
            stage = m.stage = _stage(m, reflection.interface.entry_points[at], survey, request)
            lanes = survey.lanes_in_batch()
            resources = Resources(m, reflection.interface, survey.variables, request.transpose)
            resources.bind(request.resources, request.push_constants)
            result = _run(m, survey, stage, resources, lanes, request)
        findings = m.logbook.findings
    finally:
        m.release()
    if findings:
        raise RunError(findings, result)
    return result


def entry_index(module: Module, choice: Any) -> int:
    entries = chosen_entries(module, choice)
    if len(entries) != 1:
        names = ", ".join(
            f"{brief(x.name)} ({name_of('ExecutionModel', x.stage or 0)})" for x in entries[:8]
        )
        raise SpirvError(
            f"choose an entry point from {names}" if entries else "the module has no entry point"
        )
    stage = entries[0].stage
    if stage not in STAGE("GLCompute Vertex Fragment"):
        name = "graph" if stage is None else name_of("ExecutionModel", stage)
        raise SpirvError(
            f"cannot run a {name} entry point; only Vulkan's compute, vertex and fragment shaders run"
        )
    return entries[0].index


def _stage(m: Machine, entry: EntryPoint, survey: Survey, request: Request) -> Stage:
    groups, size = request.groups, request.size
    if m.entry.stage == STAGE.GLCompute:
        if request.inputs or size:
            raise SpirvError("a compute shader takes groups, and neither inputs nor size")
        if not (entry.local_size and all(entry.local_size)):
            raise SpirvError(
                f"cannot run workgroups whose size is {entry.local_size or 'not stated'}"
            )
        x, y, z, *_ = *(groups or ()), 1, 1, 1
        return Dispatch(m, (x, y, z), entry.local_size)
    kind = Vertices if m.entry.stage == STAGE.Vertex else Fragments
    if groups or (size and len(size) != kind.AXES):
        raise SpirvError(
            "a vertex shader takes size=count, a fragment shader size=(width, height), and neither groups"
        )
    if kind is Fragments and m.subgroup_size % 4:
        raise SpirvError(
            "a fragment shader runs in quads, so subgroup_size must be a multiple of 4"
        )
    return kind(m, entry, survey.variables, request.inputs, size and size[::-1], request.transpose)


def _trial(module: Module, request: Request, first: int) -> Finding | None:
    quiet: Any = {
        "check": False,
        "trap_nan": False,
        "trace": None,
        "counts": False,
        "progress": None,
        "watch": None,
    }
    try:
        execute(module, request._replace(only_group_at=first, **quiet))
    except RunError as error:
        return error.findings[0]
    return None


def _run(
    m: Machine, survey: Survey, stage: Stage, resources: Resources, lanes: int, request: Request
) -> RunResult:
    tracer = None
    if request.trace:
        if (number := stage.number_of(request.trace)) is None:
            raise SpirvError(f"the run has no invocation {request.trace} to trace")
        tracer = Tracer(m, number)
    code_of = cache(lambda function: Code(m, function, tracer.watch if tracer else request.watch))
    workgroups, variables = m.part(WorkgroupMemory), m.part(Globals)
    workgroups.declare(survey.variables)
    variables.bound.update(workgroups.pointers)
    variables.input_of = stage.input_of
    printed: list[str] = []
    trial = None if m.polls else partial(_trial, m.module, request)
    starts = range(0, m.total, lanes)
    if request.only_group_at is not None:
        starts, lanes = range(request.only_group_at, request.only_group_at + 1), m.group_size
    for first in starts:
        m.begin(first, min(lanes, m.total - first))
        for part in (stage, variables, workgroups, m.part(Orders)):
            part.begin()
        start = len(m.printed)
        rounds = Rounds(m, trial)
        scheduler = Scheduler(m, code_of, rounds, request.counts)
        scheduler.run()
        stage.finish(scheduler.cut_short)
        m.logbook.close_batch()
        printed += [line for _, line in sorted(m.printed[start:], key=lambda each: each[0])]
        if request.progress:
            request.progress(first + m.lanes, m.total)
        if not rounds.has_ended:  # Every further batch would take as long.
            break
    return RunResult(
        resources.results,
        stage.outputs if isinstance(stage, Drawing) else Keyed("output", []),
        stage.discarded if isinstance(stage, Fragments) else None,
        printed,
        tracer.trace if tracer else None,
        counts_of(m, map(code_of, survey.functions)) if request.counts else None,
        resources.undefined,
        stage.undefined if isinstance(stage, Drawing) else None,
    )
