"""The summary of a module as readable tables."""

from collections.abc import Iterator
from typing import Any

from spvtables._cli.sections import Section, as_sections, cell, span, table
from spvtables._core.errors import printable
from spvtables._core.limits import MAX_QUOTED
from spvtables._reflect.language import majorness

_Item = dict[str, Any]


def as_text(summary: _Item, *, by_rows: bool = False) -> str:
    """`by_rows` says that the source language calls `m[i]` a row."""
    return as_sections(_Summary(summary, by_rows).sections())


class _Summary:
    def __init__(self, summary: _Item, by_rows: bool) -> None:
        self._by_rows = by_rows
        self._summary = summary
        self._types = summary["types"]

    def sections(self) -> Iterator[Section]:
        summary, header = self._summary, self._summary["header"]
        yield "Header", [
            ("version", header["version"]),
            ("generator", header["generator_name"]),
            ("bound", header["bound"]),
            ("byte order", header["byte_order"]),
            ("instructions", summary["instructions"]),
            *((key, cell(summary[key])) for key in ("capabilities", "extensions", "imports")),
        ]
        yield "Used, but not declared", [(each,) for each in summary["missing"]]
        yield from self._entry_points()
        resources = sorted(summary["resources"], key=lambda each: (each["set"], each["binding"]))
        names = {each["id"]: each["name"] or f"%{each['id']}" for each in resources}
        yield self._table(
            "Resources",
            [
                {**each, **_access(each), "counter": names.get(each["counter"])}
                for each in resources
            ],
            "set binding kind count declared? code name type entry_points "
            "input_attachment_index? offset? counter? user_type?",
        )
        yield self._table(
            "Push constants", summary["push_constants"], "offset size name type entry_points"
        )
        yield self._table("Plain uniforms", summary["uniforms"], "location name type entry_points")
        columns = "storage_class location? size name type entry_points"
        yield self._table("Other variables", summary["variables"], columns)
        yield self._table(
            "Specialisation constants", summary["spec_constants"], "spec_id name type default"
        )
        for side, symbols in summary["linkage"].items():
            yield table(side.capitalize(), symbols, "name type")
        yield from self._members()
        yield "Opcodes", [(count, name) for name, count in summary["opcodes"].items()]

    def _entry_points(self) -> Iterator[Section]:
        entries = [{**each, **_extras(each)} for each in self._summary["entry_points"]]
        columns = "name model local_size local_size_spec_ids? workgroup_memory? heaps? modes?"
        yield table("Entry points", entries, columns)
        for entry in entries:
            for side in ("inputs", "outputs"):
                rows = [
                    row for each in sorted(entry[side], key=_place) for row in _with_members(each)
                ]
                title = f"{side.capitalize()} of {entry['name']} ({entry['model']})"
                columns = "location component? index? built_in? name type qualifiers? semantic?"
                yield self._table(title, rows, columns)

    def _members(self) -> Iterator[Section]:
        """Those of a block of inputs or outputs stand under its variable."""
        used: dict[int, set[int | None]] = {}
        for block in (*self._summary["resources"], *self._summary["push_constants"]):
            firsts = (path[0] if path else None for path in block["used_paths"])
            used.setdefault(block["type"], set()).update(firsts)
        for type in self._types.values():
            rows = [
                {
                    **member,
                    "stride": self._types[str(member["type"])].get("stride"),
                    "major": member["matrix_stride"]
                    and majorness(member["row_major"], by_rows=self._by_rows),
                    "used": (
                        cell(bool({index, None} & used[type["id"]])) if type["id"] in used else None
                    ),
                }
                for index, member in enumerate(type.get("members", []))
                if member["built_in"] is None
            ]
            columns = "offset? size? name type stride? matrix_stride? major? used?"
            yield self._table(f"Members of {self._name_of(type['id'])}", rows, columns)

    def _table(self, title: str, items: list[_Item], columns: str) -> Section:
        return table(
            title, [{**each, "type": self._name_of(each["type"])} for each in items], columns
        )

    def _name_of(self, id: int) -> str:
        return printable(self._types[str(id)]["text"], MAX_QUOTED)


def _access(resource: _Item) -> _Item:
    declared = ["read-only"] * resource["read_only"] + ["write-only"] * resource["write_only"]
    return {
        "declared": declared,
        "code": ["reads"] * resource["reads"] + ["writes"] * resource["writes"],
    }


def _extras(entry: _Item) -> _Item:
    spec_ids = entry["local_size_spec_ids"]
    return {
        "local_size_spec_ids": spec_ids if spec_ids.count(None) < len(spec_ids) else None,
        "workgroup_memory": entry["workgroup_memory"] or None,
        "heaps": [heap for heap in ("resource", "sampler") if entry[f"uses_{heap}_heap"]],
        "modes": [
            " ".join(map(str, [each["mode"], *each["operands"]]))
            for each in entry["modes"]
            if each["mode"] not in ("LocalSize", "LocalSizeId")
        ],
    }


def _place(variable: _Item) -> tuple[bool, list[int], int]:
    return not variable["locations"], variable["locations"][:1], variable["component"] or 0


def _with_members(variable: _Item) -> Iterator[_Item]:
    for each in (variable, *variable["members"]):
        flags = [name for name in ("patch", "per_primitive") if each[name]]
        yield {
            **each,
            "name": each["name"] if each is variable else f"  .{each['name'] or ''}",
            "location": span(each["locations"]) or each["location"],
            "qualifiers": [*each["interpolation"], *flags],
        }
