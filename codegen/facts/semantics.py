"""What operations compute: one module of facts, and one of functions for each rendering."""

from collections.abc import Iterator
from pathlib import Path

from codegen.facts import Job
from codegen.model import Grammar
from codegen.semantics.renderings import ForLanes, ForNumbers
from codegen.semantics.table import SEMANTICS_FILE, read_semantics


def jobs(grammar: Grammar, folder: Path) -> Iterator[Job]:
    table = read_semantics(grammar, folder)
    helpers = {each.name for each in table.helpers}
    yield "_generated/semantics.py", "semantics", SEMANTICS_FILE, {"table": table}
    for name, subject, rendering in (
        ("on_numbers", "Python numbers", ForNumbers(helpers)),
        ("on_lanes", "numpy lanes", ForLanes(helpers)),
    ):
        variables: dict[str, object] = {
            "table": table,
            "subject": subject,
            "spell": rendering.spell,
        }
        yield f"_generated/semantics_{name}.py", "semantics_functions", SEMANTICS_FILE, variables
