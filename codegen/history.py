"""The history: what names meant under earlier pins, which is how stored text keeps opening."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from codegen.errors import CodegenError
from codegen.model import Entry, Operand, Release, Table
from codegen.schema import checked_name, checked_table_key
from codegen.stored import read_stored, write_stored

HISTORY_FILE = "history.json"


def read_history(folder: Path) -> tuple[Release, ...]:
    """The earlier pins, oldest first."""
    document = read_stored(folder / HISTORY_FILE)
    try:
        return tuple(
            Release(release["tag"], tuple(_table(*item) for item in release["tables"].items()))
            for release in document["releases"]
        )
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise CodegenError(f"{HISTORY_FILE} is damaged ({error!r}); restore it") from error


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
        for release in history
    ]
    write_stored(folder / HISTORY_FILE, releases=releases)


def _stored(table: Table) -> dict[str, object]:
    names = {
        entry.name: {"value": entry.value, "operands": [vars(item) for item in entry.operands]}
        for entry in table.entries
    }
    return {"flavour": table.flavour, "names": names}


def with_former_tables(tables: dict[str, Table], history: tuple[Release, ...]) -> dict[str, Table]:
    """A kind or a set that Khronos has dropped stays as an empty table, since stored text names it."""
    former = {old.key: replace(old, entries=()) for release in history for old in release.tables}
    return tables | {key: table for key, table in former.items() if key not in tables}
