"""The typing rules in `grammar/signatures/`. Each table becomes a module that loads on demand."""

from collections.abc import Iterator
from pathlib import Path

from codegen.facts import Job
from codegen.model import Grammar
from codegen.signatures.checks import compile_table
from codegen.signatures.tables import FOLDER, read_tables


def jobs(grammar: Grammar, folder: Path) -> Iterator[Job]:
    modules = []
    for table in read_tables(grammar, folder):
        module = compile_table(grammar, table)
        if module.rows:
            modules.append(module)
            source = f"{FOLDER}/{module.name}.txt"
            yield f"_generated/signatures/{module.name}.py", "signatures", source, {
                "module": module
            }
    yield "_generated/signatures/__init__.py", "signatures_init", f"{FOLDER}/*", {
        "modules": modules
    }
