"""Reads `grammar/environments.toml`: the capabilities and extensions that may be declared."""

import re
from collections.abc import Iterator
from pathlib import Path

from codegen.errors import CodegenError
from codegen.facts import Job
from codegen.model import Entry, Grammar
from codegen.shapes import AnyKeys, Keys, read_toml

ENVIRONMENTS_FILE = "environments.toml"
_SHAPE = Keys(
    required={"capabilities": AnyKeys(AnyKeys(str)), "extension_versions": AnyKeys(str)},
    optional={"tolerated_extension_versions": AnyKeys(str)},
)


def jobs(grammar: Grammar, folder: Path) -> Iterator[Job]:
    facts = read_toml(folder / ENVIRONMENTS_FILE, _SHAPE)
    table = grammar.tables.get("Capability")
    known = {name: each for each in (table.entries if table else ()) for name in each.names}
    capabilities: dict[str, list[tuple[Entry, tuple[int, int]]]] = {
        api: [(known[name], release) for name, release in _since(releases) if name in known]
        for api, releases in facts["capabilities"].items()
    }
    tolerated = _since(facts.get("tolerated_extension_versions", {}))
    variables = {
        "capabilities": capabilities,
        "extensions": _since(facts["extension_versions"]) + tolerated,
        "tolerated": tuple(name for name, _ in tolerated),
    }
    yield "_generated/environments.py", "environments", ENVIRONMENTS_FILE, {**variables}


def _since(names_by_release: dict[str, str]) -> list[tuple[str, tuple[int, int]]]:
    found = []
    for release, names in names_by_release.items():
        match = re.fullmatch(r"([0-9])\.([0-9])", release)
        if not match:
            raise CodegenError(
                f"grammar/{ENVIRONMENTS_FILE}: {release!r} is not a version like 1.3"
            )
        found += [(name, (int(match[1]), int(match[2]))) for name in names.split()]
    return found
