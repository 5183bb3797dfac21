"""Joins `grammar/devices.toml` with the facts of vk.xml in `grammar/vulkan.json`.

The tables that it renders hold names and no number of SPIR-V's, so they suit every grammar.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from codegen.errors import CodegenError
from codegen.facts import Job
from codegen.model import Grammar
from codegen.tree import PACKAGE
from codegen.vulkan.pin import FACTS_FILE, read_facts
from codegen.vulkan.registry import Facts
from codegen.vulkan.table import TABLE_FILE, DeviceTable, name_in

_MODULES = ("vulkan_enums", "vulkan", "device_rules")
_OUR_PACKAGE = Path(__file__).parents[2] / PACKAGE

# (name, index, flag)
Way = tuple[str, int | None, str | None]


def jobs(grammar: Grammar, folder: Path) -> Iterator[Job]:
    if (folder / TABLE_FILE).exists() and (folder / FACTS_FILE).exists():
        table, facts = DeviceTable(folder), read_facts(folder)[1]
        variables = (_enums(table, facts), _registry(facts), _rules(table, facts))
        for module, each in zip(_MODULES, variables, strict=True):
            yield f"_generated/{module}.py", module, f"{TABLE_FILE} and {FACTS_FILE}", each
        return
    # A folder from a release that had neither file keeps the tables that are rendered already.
    for module in _MODULES:
        path = f"_generated/{module}.py"
        yield path, "kept", TABLE_FILE, {"text": (_OUR_PACKAGE / path).read_text(encoding="utf-8")}


def unknown_names(table: DeviceTable, facts: Facts) -> set[str]:
    """What the table names and this release of vk.xml lacks. Lines that need it are skipped."""
    known = facts["members"].keys() | facts["extensions"].keys()
    return {name for name in table.names() - known if not name[0].isdigit()}


def _enums(table: DeviceTable, facts: Facts) -> dict[str, object]:
    try:
        return {
            enum: {member: facts["enums"][f"{enum}.{member}"] for member in members}
            for enum, members in table.enums.items()
        }
    except KeyError as error:
        raise CodegenError(
            f"grammar/{FACTS_FILE} lacks {error}; run `nox -s upgrade` with the pinned tag"
        ) from None


def _way(text: str) -> Way:
    index = re.search(r"\[(\d+)\]", text)
    return name_in(text), int(index[1]) if index else None, text.partition("=")[2] or None


def _conditions(texts: list[str]) -> tuple[tuple[str, ...], ...]:
    return tuple(tuple(each.split("+")) for each in texts)


def _registry(facts: Facts) -> dict[str, object]:
    known = facts["members"].keys() | facts["extensions"].keys()

    def ways(rows: dict[str, list[str]]) -> dict[str, tuple[Way, ...]]:
        return {
            name: tuple(_way(each) for each in row if name_in(each) in known or each[0].isdigit())
            for name, row in rows.items()
        }

    structures: dict[str, dict[str, str]] = {}
    for name, member in facts["members"].items():
        for structure, own in member["in"].items():
            structures.setdefault(structure, {})[own] = name
    return {
        "capabilities": ways(facts["capabilities"]),
        "spirv_extensions": ways(facts["spirv_extensions"]),
        "kinds": {name: each["kind"] for name, each in facts["members"].items()},
        "providers": {name: each["from"] for name, each in facts["members"].items()},
        "structures": dict(sorted(structures.items())),
        "depends": {name: _conditions(e["depends"]) for name, e in facts["extensions"].items()},
        "promoted": {
            name: each["promoted_to"]
            for name, each in facts["extensions"].items()
            if each["promoted_to"][:1].isdigit()
        },
        "flag_aliases": facts["flag_aliases"],
    }


def _rules(table: DeviceTable, facts: Facts) -> dict[str, object]:
    unknown = unknown_names(table, facts)
    rules = {
        line.key: (ways, line.vuid)
        for line in table.lines
        if (ways := tuple(_way(each) for each in line.ways if name_in(each) not in unknown))
        or not line.ways
    }
    guarantees: dict[tuple[str, ...], dict[str, Any]] = {}
    for name, conditions in facts["required_features"].items():
        for each in _conditions(conditions):
            guarantees.setdefault(each, {})[name] = True
    for causes, values in table.guarantees.items():
        for each in _conditions(causes.split(",")):
            stated = {name: value for name, value in values.items() if name not in unknown}
            guarantees.setdefault(each, {}).update(stated)
    return {
        "rules": rules,
        "says": table.says,
        "only_with": table.only_with,
        "guarantees": dict(sorted(guarantees.items())),
    }
