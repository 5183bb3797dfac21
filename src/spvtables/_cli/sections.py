"""Titled tables, as `info`, `layout` and `pipeline` print them."""

from collections.abc import Iterable, Sequence
from typing import Any

from spvtables._cli.tables import columns
from spvtables._core.errors import printable

# A title and its rows. One without rows is not printed.
Section = tuple[str, Sequence[Sequence[object]]]


def as_sections(sections: Iterable[Section]) -> str:
    return "\n\n".join(
        "\n".join([printable(title), *columns(rows)]) for title, rows in sections if rows
    )


def table(title: str, items: list[dict[str, Any]], keys: str) -> Section:
    """A column for each of the keys. One that ends in "?" is left out if it would be empty."""
    shown = [
        name
        for key in keys.split()
        if (name := key.rstrip("?")) == key or any(cell(item[name]) is not None for item in items)
    ]
    heading = [name.replace("_", " ") for name in shown]
    rows: list[Sequence[object]] = [[cell(item[name]) for name in shown] for item in items]
    return title, [heading, *rows] if rows else []


def cell(value: object) -> object:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return ", ".join("-" if each is None else str(each) for each in value) or None
    return value


def span(numbers: list[int]) -> str:
    """Sorted numbers with each run shortened, as in "0-3, 7"."""
    runs: list[list[int]] = []
    for number in numbers:
        if runs and runs[-1][-1] == number - 1:
            runs[-1][1:] = [number]
        else:
            runs.append([number])
    return ", ".join("-".join(map(str, run)) for run in runs)
