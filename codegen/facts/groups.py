"""Reads `grammar/groups.toml`: the public groups of opcodes."""

from collections.abc import Iterator
from pathlib import Path

from codegen.errors import CodegenError
from codegen.facts import Job
from codegen.model import Entry, Grammar
from codegen.shapes import AnyKeys, read_toml
from codegen.supplement import read_supplement, select

GROUPS_FILE = "groups.toml"


def jobs(grammar: Grammar, folder: Path) -> Iterator[Job]:
    known = dict(read_supplement(folder).roles)
    groups: dict[str, list[Entry]] = {}
    for name, items in read_toml(folder / GROUPS_FILE, AnyKeys([str])).items():
        if not (name.isidentifier() and name.isascii() and name.islower()):
            raise CodegenError(f"grammar/{GROUPS_FILE}: {name!r} is not a name in snake_case")
        known[name] = [pattern for item in items for pattern in _patterns(item, known, name)]
        groups[name] = select(grammar.instructions, known[name])
    yield "_generated/groups.py", "groups", GROUPS_FILE, {"groups": groups}


def _patterns(item: str, known: dict[str, list[str]], group: str) -> list[str]:
    if not item.startswith("@"):
        return [item]
    if item[1:] not in known:
        raise CodegenError(f"grammar/{GROUPS_FILE}: {group}: {item} is no role or earlier group")
    return known[item[1:]]
