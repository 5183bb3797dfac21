"""Reads `grammar/opcode_stages.toml`: which stages and execution modes allow an instruction."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from codegen.errors import CodegenError
from codegen.facts import Job
from codegen.model import CORE_INSTRUCTIONS, Entry, Grammar, Table
from codegen.naming import snake_case
from codegen.shapes import Keys, read_toml
from codegen.supplement import select

STAGES_FILE = "opcode_stages.toml"
_LIMIT = Keys(
    {"instructions": [str], "stages": [str]}, {"set": str, "modes": [str], "enforced": bool}
)


@dataclass(frozen=True)
class Limit:
    stages: list[Entry]
    modes: list[Entry]
    enforced: bool


def jobs(grammar: Grammar, folder: Path) -> Iterator[Job]:
    limits: dict[tuple[str, Entry], Limit] = {}
    for row in read_toml(folder / STAGES_FILE, Keys({"limit": [_LIMIT]}))["limit"]:
        key = f"{snake_case(row['set'])}.{CORE_INSTRUCTIONS}" if "set" in row else CORE_INSTRUCTIONS
        table = grammar.tables.get(key) or Table(key, "instructions", ())
        limit = Limit(
            select(grammar.tables["ExecutionModel"], row["stages"]),
            select(grammar.tables["ExecutionMode"], row.get("modes", [])),
            row.get("enforced", True),
        )
        for entry in select(table, row["instructions"]):
            if limits.setdefault((table.scope, entry), limit) is not limit:
                raise CodegenError(f"grammar/{STAGES_FILE}: {entry.name} has two limits")
    yield "_generated/opcode_stages.py", "opcode_stages", STAGES_FILE, {"limits": limits}
