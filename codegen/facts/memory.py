"""Reads `grammar/storage_classes.toml` and `grammar/logical_pointers.toml`."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from codegen.errors import CodegenError
from codegen.facts import Job
from codegen.model import Entry, Grammar
from codegen.shapes import AnyKeys, Keys, read_toml
from codegen.supplement import select

STORAGE_FILE = "storage_classes.toml"
POINTERS_FILE = "logical_pointers.toml"

_STAGE_LIMIT = Keys({"allowed": str}, {"vuid": str, "only_in_vulkan": bool})
_STORAGE_SHAPE = Keys(
    {"traits": AnyKeys([str]), "needs": AnyKeys(AnyKeys(str)), "stages": AnyKeys(_STAGE_LIMIT)}
)
_POINTERS_SHAPE = Keys({key: [str] for key in ("make", "take", "make_variable", "take_variable")})


@dataclass(frozen=True)
class StageLimit:
    storage_class: Entry
    allowed: list[Entry]
    vuid: str
    only_in_vulkan: bool


def jobs(grammar: Grammar, folder: Path) -> Iterator[Job]:
    storage = _storage_facts(grammar, read_toml(folder / STORAGE_FILE, _STORAGE_SHAPE))
    yield "_generated/storage_classes.py", "storage_classes", STORAGE_FILE, storage
    patterns = read_toml(folder / POINTERS_FILE, _POINTERS_SHAPE)
    groups = {name: select(grammar.instructions, items) for name, items in patterns.items()}
    yield "_generated/logical_pointers.py", "logical_pointers", POINTERS_FILE, {"groups": groups}


def _storage_facts(grammar: Grammar, document: dict[str, Any]) -> dict[str, object]:
    classes = grammar.tables["StorageClass"].by_name()
    capabilities = grammar.tables["Capability"].by_name()
    for name in (*document["traits"], *document["needs"]):
        if not (name.isidentifier() and name.isascii() and name.islower()):
            raise CodegenError(f"grammar/{STORAGE_FILE}: {name!r} is not a name in snake_case")
    traits = {
        trait: [classes[name] for name in names if name in classes]
        for trait, names in document["traits"].items()
    }
    needs = {
        need: [
            (classes[name], capabilities.get(capability))
            for name, capability in rows.items()
            if name in classes and (not capability or capability in capabilities)
        ]
        for need, rows in document["needs"].items()
    }
    limits = [
        _stage_limit(grammar, classes[name], row)
        for name, row in document["stages"].items()
        if name in classes
    ]
    return {"traits": traits, "needs": needs, "limits": limits}


def _stage_limit(grammar: Grammar, storage_class: Entry, row: dict[str, Any]) -> StageLimit:
    allowed = select(grammar.tables["ExecutionModel"], row["allowed"].split())
    if not allowed:
        raise CodegenError(
            f"grammar/{STORAGE_FILE}: stages.{storage_class.name}: "
            f"{row['allowed']!r} matches no execution model"
        )
    return StageLimit(storage_class, allowed, row.get("vuid", ""), row.get("only_in_vulkan", False))
