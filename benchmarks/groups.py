"""Finds the rows. Each `AREA_rows.py` here lists, as `GROUPS`, functions that yield them."""

import importlib
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.measuring import Bench, Row

Group = Callable[[Bench], Iterator[Row]]

# The headings of the table, in their order, and the areas under each.
_JOBS = {
    "Checking": ("validate", "device"),
    "Running": ("run", "fragment"),
    "Optimising and linking": ("optimize", "link"),
    "Reflection and host data": ("reflect",),
    "Comparing and drawing": ("diff", "graph"),
    "Building and editing": ("builder", "edit"),
    "Text": ("text",),
    "Instructions": ("codec", "views", "growth"),
    "Starting": ("start",),
}
_JOB_OF = {area: job for job, areas in _JOBS.items() for area in areas}


def find_groups(chosen: list[str] | None) -> list[str]:
    """As `AREA.GROUP`, those that `chosen` names so or by their area; all of them if it is None."""
    areas = [path.stem.removesuffix("_rows") for path in Path(__file__).parent.glob("*_rows.py")]
    areas.sort(key=list(_JOB_OF).index)
    by_name = {area: [f"{area}.{name}" for name in _groups_in(area)] for area in areas}
    by_name |= {name: [name] for names in by_name.values() for name in names}
    if unknown := [name for name in chosen or () if name not in by_name]:
        raise LookupError(f"there is no group {unknown[0]}; choose from {', '.join(by_name)}")
    return [group for name in chosen or areas for group in by_name[name]]


def job_of(name: str) -> str:
    return _JOB_OF[name.partition(".")[0]]


def group_named(name: str) -> Group:
    area, group = name.split(".")
    return _groups_in(area)[group]


def _groups_in(area: str) -> dict[str, Group]:
    groups = importlib.import_module(f"benchmarks.{area}_rows").GROUPS
    return {group.__name__: group for group in groups}
