"""Reads `grammar/execution_modes.toml`: which stages take each mode, and which modes they need."""

from collections.abc import Iterator
from pathlib import Path

from codegen.facts import Job
from codegen.facts._rows import FactFiles, Row
from codegen.model import Grammar
from codegen.shapes import Keys

_STAGE_FIELDS = ("stages", "vulkan_stages", "advised")
_MODE = Keys(
    optional={
        **dict.fromkeys((*_STAGE_FIELDS, "excludes", "vuid"), str),
        "repeats": bool,
    }
)
_CHOICE = Keys(required={"stages": str, "modes": str}, optional={"needed": bool})


def jobs(grammar: Grammar, folder: Path) -> Iterator[Job]:
    files = FactFiles(
        grammar, folder, "execution_modes", stage_groups=str, modes=_MODE, choices=_CHOICE
    )
    entries = grammar.tables["ExecutionMode"].by_name()
    modes = {}
    for row in files.rows("modes"):
        if key := files.constant("ExecutionMode", row.name):
            if row.given.get("repeats") and not entries[row.name].operands:
                row.fail("it has no operand, so it cannot be given once for each value")
            modes[key] = _facts(files, row)
    choices = {ascii(row.name): _choice(files, row) for row in files.rows("choices")}
    yield files.job(
        "Which stages take each execution mode, and which modes they choose among.",
        ["ModeChoice", "ModeFacts"],
        {"MODES: dict[int, ModeFacts]": modes, "MODE_CHOICES: dict[str, ModeChoice]": choices},
    )


def _facts(files: FactFiles, row: Row) -> str:
    for key in _STAGE_FIELDS:
        if key in row.given:
            row.arguments[key] = files.stages(row, row.given[key])
    if "excludes" in row.given:
        row.arguments["excludes"] = files.constants("ExecutionMode", row.given["excludes"].split())
    row.copy("repeats", "vuid")
    return row.call("ModeFacts")


def _choice(files: FactFiles, row: Row) -> str:
    row.arguments["stages"] = files.stages(row, row.given["stages"])
    row.arguments["modes"] = files.constants("ExecutionMode", row.given["modes"].split())
    row.copy("needed")
    return row.call("ModeChoice")
