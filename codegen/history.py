"""The history: what names meant under earlier pins, and so which names are retired."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from codegen.errors import CodegenError
from codegen.model import Entry, Operand, Release, RenamedFields, Table
from codegen.schema import checked_name, checked_table_key
from codegen.shapes import AnyKeys, check_shape
from codegen.stored import read_stored, write_stored

HISTORY_FILE = "history.json"


def read_history(folder: Path) -> tuple[Release, ...]:
    """The earlier pins, oldest first."""
    document = read_stored(folder / HISTORY_FILE)
    try:
        return tuple(
            Release(
                release["tag"],
                tuple(_table(*item) for item in release["tables"].items()),
                _renamed_fields(release.get("renamed_fields", {})),
            )
            for release in document["releases"]
        )
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise CodegenError(f"{HISTORY_FILE} is damaged ({error!r}); restore it") from error


def _renamed_fields(stored: Any) -> RenamedFields:
    check_shape(stored, AnyKeys(AnyKeys(AnyKeys(str))), HISTORY_FILE, "renamed_fields")
    renamed: RenamedFields = stored
    return renamed


def _table(key: str, stored: dict[str, Any]) -> Table:
    entries = tuple(
        Entry(
            checked_name(name, HISTORY_FILE),
            int(entry["value"]),
            tuple(Operand(**operand) for operand in entry["operands"]),
            version=None,
        )
        for name, entry in stored["names"].items()
    )
    return Table(checked_table_key(key, HISTORY_FILE), stored["flavour"], entries)


def write_history(folder: Path, history: tuple[Release, ...]) -> None:
    releases = [
        {"tag": release.tag, "tables": {table.key: _stored(table) for table in release.tables}}
        | ({"renamed_fields": release.renamed_fields} if release.renamed_fields else {})
        for release in history
    ]
    write_stored(folder / HISTORY_FILE, releases=releases)


def _stored(table: Table) -> dict[str, object]:
    names = {
        entry.name: {"value": entry.value, "operands": [vars(item) for item in entry.operands]}
        for entry in table.entries
    }
    return {"flavour": table.flavour, "names": names}


def with_retired(tables: dict[str, Table], history: tuple[Release, ...]) -> dict[str, Table]:
    """Give each table the names that it once had, in their last meaning."""
    merged = dict(tables)
    for release in history:
        for old in release.tables:
            table = merged.get(old.key, replace(old, entries=()))
            current = table.by_name()
            retired = {
                entry.name: entry
                for entry in table.retired + old.entries
                if entry.name not in current
            }
            merged[old.key] = replace(table, retired=tuple(retired.values()))
    return merged
