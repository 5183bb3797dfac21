"""Reads `grammar/decorations.toml`: where each decoration may stand."""

from collections.abc import Iterator
from pathlib import Path

from codegen.facts import Job
from codegen.facts._rows import FactFiles, Row
from codegen.model import Grammar
from codegen.shapes import Keys

_FLAGS = ("in_groups", "on_target", "repeats", "vulkan")
_LINE = Keys(
    optional={
        **dict.fromkeys(("on", "advised", "excludes", "storage", "vuid"), str),
        **dict.fromkeys(_FLAGS, bool),
    }
)
_KINDS = ("member", "id", "memory", "object", "non_type")


def jobs(grammar: Grammar, folder: Path) -> Iterator[Job]:
    files = FactFiles(grammar, folder, "decorations", target_groups=str, decorations=_LINE)
    rendered = {}
    for row in files.rows("decorations"):
        if key := files.constant("Decoration", row.name):
            rendered[key] = _facts(files, row)
    yield files.job(
        "Where each decoration may stand.",
        ["DecorationFacts", "Targets"],
        {"DECORATIONS: dict[int, DecorationFacts]": rendered},
    )


def _facts(files: FactFiles, row: Row) -> str:
    given, arguments = row.given, row.arguments
    for key in ("on", "advised"):
        if key in given:
            arguments[key] = _targets(files, row, given[key])
    if constant := files.constant("Decoration", given.get("excludes", "")):
        arguments["excludes"] = constant
    if "storage" in given:
        arguments["storage"] = files.constants("StorageClass", given["storage"].split())
    row.copy(*_FLAGS, "vuid")
    return row.call("DecorationFacts")


def _targets(files: FactFiles, row: Row, text: str) -> str:
    names = files.expand(text, "target_groups")
    kinds = tuple(name for name in names if not name.startswith("Op"))
    for kind in kinds:
        if kind not in _KINDS:
            row.fail(f"{kind} is not an opcode, a group or one of {', '.join(_KINDS)}")
    return f"Targets({kinds!a}, {files.constants('Op', names)})"
