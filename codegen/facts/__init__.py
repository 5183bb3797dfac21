"""The hand-kept tables of facts in `grammar/`, with one module here for each kind of table.

Such a module offers `jobs(grammar, folder)`. That reads its tables, checks each line against the
grammar, skips the names that the grammar lacks, and yields the files to render.
"""

import pkgutil
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

from codegen.model import Grammar

# (path in the package, template, input file, the template's variables)
Job = tuple[str, str, str, dict[str, object]]


def fact_jobs(grammar: Grammar, folder: Path) -> Iterator[Job]:
    for found in pkgutil.iter_modules(__path__):
        if not found.name.startswith("_"):
            yield from import_module(f"{__name__}.{found.name}").jobs(grammar, folder)
