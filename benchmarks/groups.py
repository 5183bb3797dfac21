"""Finds the rows. Each `AREA_rows.py` here lists, as `GROUPS`, functions that yield them."""

import importlib
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.measuring import Bench, Row

Group = Callable[[Bench], Iterator[Row]]


def find_groups(chosen: list[str] | None) -> list[Group]:
    """The groups named in `chosen` as `AREA` or `AREA.GROUP`; all of them if it is None."""
    by_name: dict[str, list[Group]] = {}
    everything: list[Group] = []
    # The rows about text are the ones that most readers look for, so they come first.
    paths = Path(__file__).parent.glob("*_rows.py")
    for path in sorted(paths, key=lambda path: (path.stem != "text_rows", path.stem)):
        area = path.stem.removesuffix("_rows")
        groups = importlib.import_module(f"benchmarks.{path.stem}").GROUPS
        everything += groups
        by_name[area] = list(groups)
        by_name.update({f"{area}.{group.__name__}": [group] for group in groups})
    if chosen is None:
        return everything
    if unknown := [name for name in chosen if name not in by_name]:
        raise LookupError(f"there is no group {unknown[0]}; choose from {', '.join(by_name)}")
    return [group for name in chosen for group in by_name[name]]
