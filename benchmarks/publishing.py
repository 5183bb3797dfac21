"""The tables of results, and their place in docs/performance.md."""

import os
import platform
import sysconfig
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from benchmarks.measuring import ROOT, Row

PAGE = ROOT / "docs" / "performance.md"


class Table(NamedTuple):
    head: str
    cells: Callable[[Row], tuple[object, ...]]

    def line(self, row: Row) -> str:
        return f"| {' | '.join(map(str, self.cells(row)))} |\n"


def _figures(row: Row) -> tuple[object, ...]:
    amounts = (f"{each:.{0 if each >= 50 else 2}f} {row.unit}" for each in (row.ours, row.theirs))
    return *amounts, f"{row.ratio:.3f}", row.must or ""


PEERS = Table(
    "| Work | Against | Ours | Theirs | Ratio | Must | Aim |\n|---|---|---:|---:|---:|---:|---:|\n",
    lambda row: (row.work, row.against, *_figures(row), row.aim or ""),
)
BASELINE = Table(
    "| Work | Now | At the baseline | Ratio | Must |\n|---|---:|---:|---:|---:|\n",
    lambda row: (row.work, *_figures(row)),
)


def is_optimised() -> bool:
    """Whether this CPython was built with a profile. One that was not is up to a fifth slower."""
    flags = " ".join(map(str, sysconfig.get_config_vars("CONFIG_ARGS", "PY_CFLAGS_NODIST")))
    return "--enable-optimizations" in flags or "-fprofile-use" in flags


def verdict(rows: list[Row]) -> str:
    """Where the rows were measured, and which of them miss their limits."""
    build = "an optimised" if is_optimised() else "an unoptimised"
    machine = f"{os.cpu_count()} {platform.machine()} cores under {platform.system()}"
    missed = "; ".join(row.work for row in rows if row.is_missed)
    outcome = f"These rows miss their limits: {missed}." if missed else "No row misses its limit."
    return f"This run used {build} CPython {platform.python_version()} on {machine}.\n{outcome}\n"


def record(table: Table, jobs: dict[str, list[Row]], page: Path = PAGE) -> None:
    """Replaces all from the table's head to the next heading, whatever the rows show."""
    before, _, rest = page.read_text(encoding="utf-8").partition(table.head)
    _, heading, after = rest.partition("\n#")
    text = table.head
    for job, rows in jobs.items():
        text += f"| **{job}** |\n" * bool(job) + "".join(map(table.line, rows))
    text += f"\n{verdict([row for rows in jobs.values() for row in rows])}"
    page.write_text(before + text + heading + after, encoding="utf-8", newline="\n")
