"""Reads `grammar/extended_sets.toml`: where extended instructions stand, and since which version."""

from collections.abc import Iterator
from pathlib import Path

from codegen.errors import CodegenError
from codegen.facts import Job
from codegen.model import Entry, Grammar
from codegen.shapes import AnyKeys, Keys, read_toml

FILE = "extended_sets.toml"
_SHAPE = Keys({"local_debug": [str], "versions": AnyKeys(AnyKeys([str]))})


def jobs(grammar: Grammar, folder: Path) -> Iterator[Job]:
    facts = read_toml(folder / FILE, _SHAPE)
    versions = {
        pattern: list(_additions(_instructions(grammar, pattern), added))
        for pattern, added in facts["versions"].items()
    }
    variables = {"local_debug": facts["local_debug"], "versions": versions}
    yield "_generated/extended_sets.py", "extended_sets", FILE, variables


def _instructions(grammar: Grammar, pattern: str) -> dict[str, Entry]:
    """Of several grammars for one set, the first is the newest."""
    modules = [each.module for each in grammar.sets if each.pattern == pattern]
    return grammar.tables[f"{modules[0]}.Op"].by_name() if modules else {}


def _additions(
    instructions: dict[str, Entry], added: dict[str, list[str]]
) -> Iterator[tuple[str, int, int, int]]:
    """(name, instruction, the fewest operands with which it needs the version, version)"""
    for version, names in added.items():
        if not (version.isascii() and version.isdigit()):
            raise CodegenError(f"grammar/{FILE}: the version {version!r} is not a whole number")
        for name in names:
            instruction, _, operand = name.partition(".")
            if entry := instructions.get(instruction):
                operands = ["", *(each.name for each in entry.operands)]
                if operand in operands:
                    yield name, entry.value, operands.index(operand), int(version)
