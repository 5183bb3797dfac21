"""The summary of a module as readable tables."""

from collections.abc import Iterator, Sequence
from typing import Any

from spvtables._cli.tables import columns
from spvtables._core.errors import printable
from spvtables._core.limits import MAX_QUOTED

# Types may nest without end, or in a cycle.
_DEEPEST_TYPE_NAME = 6

_Table = tuple[str, Sequence[str], list[Sequence[object]]]


def as_text(summary: dict[str, Any]) -> str:
    parts = []
    for title, heading, rows in _tables(summary):
        if rows:
            parts.append(
                "\n".join([printable(title), *columns([heading, *rows] if heading else rows)])
            )
    return "\n\n".join(parts)


def _tables(summary: dict[str, Any]) -> Iterator[_Table]:
    header, types = summary["header"], summary["types"]

    def name_of(id: int, depth: int = 0) -> str:
        type = types[str(id)]
        kind, count = type["kind"], type.get("count", "")
        if kind in ("int", "float"):
            return f"{'u' * (type.get('signed') is False)}{kind}{type.get('width', '')}"
        if "element" not in type or depth == _DEEPEST_TYPE_NAME:
            return printable(type.get("name") or f"{kind} %{id}", MAX_QUOTED)
        element = name_of(type["element"], depth + 1)
        if kind in ("array", "runtime_array"):
            return f"{element}[{count}]"
        return f"{kind}{count}{str(type.get('dim', '')).removeprefix('Dim')}<{element}>"

    def cells(items: list[dict[str, Any]], *keys: str) -> list[Sequence[object]]:
        return [
            [name_of(item[key]) if key == "type" else _cell(item[key]) for key in keys]
            for item in items
        ]

    def table(title: str, items: list[dict[str, Any]], *keys: str) -> _Table:
        return title, [key.replace("_", " ") for key in keys], cells(items, *keys)

    yield "Header", (), [
        ("version", header["version"]),
        ("generator", header["generator_name"]),
        ("bound", header["bound"]),
        ("byte order", header["byte_order"]),
        ("instructions", summary["instructions"]),
        *((key, _cell(summary[key])) for key in ("capabilities", "extensions", "imports")),
    ]
    yield "Used, but not declared", (), [(each,) for each in summary["missing"]]
    yield table("Entry points", summary["entry_points"], "name", "model", "local_size")
    for entry in summary["entry_points"]:
        for side in ("inputs", "outputs"):
            title = f"{side.capitalize()} of {entry['name']} ({entry['model']})"
            yield table(title, entry[side], "location", "built_in", "name", "type")
    keys = ("set", "binding", "kind", "count", "read_only", "name", "type", "entry_points")
    yield table("Resources", summary["resources"], *keys)
    yield table(
        "Push constants",
        summary["push_constants"],
        "offset",
        "size",
        "name",
        "type",
        "entry_points",
    )
    yield table(
        "Specialisation constants", summary["spec_constants"], "spec_id", "name", "type", "default"
    )
    for type in types.values():
        title = f"Members of {name_of(type['id'])}"
        yield table(title, type.get("members", []), "offset", "size", "name", "type")
    yield "Opcodes", (), [(count, name) for name, count in summary["opcodes"].items()]


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return ", ".join(map(str, value)) or None if isinstance(value, list) else value
