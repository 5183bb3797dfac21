"""Pairs the entry points of two modules, and adds up what their searches find."""

from __future__ import annotations

from dataclasses import replace

from spvtables._binary.module import Module
from spvtables._binary.tables.known import STAGE
from spvtables._binary.tables.spellings import name_of
from spvtables._core.errors import SpirvError, brief
from spvtables._diff.behaviour.results import RunComparison, RunDifference
from spvtables._diff.behaviour.search import Options, Search, summed
from spvtables._diff.behaviour.sides import Subject
from spvtables._ir.lower import lower
from spvtables._reflect.choosing import EntryChoice
from spvtables._reflect.interface import EntryPoint
from spvtables._reflect.reflection import reflect

_RUNNABLE = STAGE("GLCompute Vertex Fragment")


def compare_entries(
    old: Module, new: Module, choice: EntryChoice, options: Options
) -> RunComparison:
    """Both modules are valid."""
    chosen, others = reflect(old, entry_point=choice).entry_points, reflect(new).entry_points
    entries = [each for each in chosen if each.model in _RUNNABLE]
    skipped = [_described(each) for each in chosen if each.model not in _RUNNABLE]
    if not entries:
        raise SpirvError(
            f"cannot run {skipped[0]}; only Vulkan's compute, vertex and fragment shaders run"
            if skipped
            else "the old module has no entry point"
        )
    notes = [f"The entry point {each} cannot run, and was not compared." for each in skipped]
    programs, searches, difference = (lower(old), lower(new)), [], None
    for entry in entries:
        twin = _twin(entry, others, may_be_renamed=len(entries) == 1)
        if twin is None:
            difference = RunDifference(f"The new module lacks the entry point {_described(entry)}.")
            break
        subjects = Subject("old", old, programs[0], entry), Subject("new", new, programs[1], twin)
        searches.append(Search(*subjects, options))
        if difference := searches[-1].difference:
            if len(entries) > 1:
                difference = replace(
                    difference, message=f"In {_described(entry)}: {difference.message}"
                )
            break
    outcomes = [each for search in searches for each in search.outcomes]
    if kinds := sorted({kind for each in outcomes for kind in each.kinds}):
        count = sum(bool(each.kinds) for each in outcomes)
        notes.append(
            f"The old module has faults in {count} of the draws ({', '.join(kinds)}), "
            "so a GPU may give other results."
        )
    before = summed(each.counts for each in outcomes)
    after = summed(each.new_counts for each in outcomes)
    compared = sum(each.compared for each in outcomes)
    return RunComparison(
        difference is None,
        difference,
        len(outcomes),
        compared,
        before.coverage,
        after.coverage,
        tuple(before.never),
        tuple(notes),
    )


def _twin(entry: EntryPoint, others: list[EntryPoint], may_be_renamed: bool) -> EntryPoint | None:
    alike = [each for each in others if each.model == entry.model]
    only = alike[0] if may_be_renamed and len(alike) == 1 else None
    return next((each for each in alike if each.name == entry.name), only)


def _described(entry: EntryPoint) -> str:
    stage = "graph" if entry.model is None else name_of("ExecutionModel", entry.model)
    return f"{brief(entry.name)} ({stage})"
