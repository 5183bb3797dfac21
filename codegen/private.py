"""Reads `grammar/private.NAME.grammar.json`: core entries that Khronos has not published."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from codegen.errors import CodegenError
from codegen.model import CORE_INSTRUCTIONS, PAIRS, PLAIN_ROLES, Entry, Table
from codegen.naming import member_name, snake_case
from codegen.schema import FLAVOURS, checked_table_key, grammar_shape, parse_entry
from codegen.shapes import check_shape

PRIVATE_FILE = re.compile(r"private\.[A-Za-z0-9][A-Za-z0-9._-]*\.grammar\.json")

_STRING_OR_BRACE = re.compile(r'"(?:[^"\\]|\\.)*"|[{}]')
# The runtime reads these by a type or a set, and knows where to find that for Khronos's opcodes only.
_NEED_A_CONTEXT = (
    "LiteralContextDependentNumber",
    "LiteralExtInstInteger",
    "PairLiteralIntegerIdRef",
)


@dataclass(frozen=True)
class Place:
    file: str
    first_line: int
    last_line: int

    def __str__(self) -> str:
        if self.first_line == self.last_line:
            return f"grammar/{self.file}, line {self.first_line}"
        return f"grammar/{self.file}, lines {self.first_line} to {self.last_line}"


@dataclass(frozen=True)
class Addition:
    """A private entry of the table `key`."""

    key: str
    entry: Entry
    place: Place


@dataclass(frozen=True)
class Kind:
    """An item of a private file's `operand_kinds`. It needs a category only if it is new."""

    key: str
    category: str | None
    place: Place


@dataclass(frozen=True)
class Clash:
    """A private entry, and an earlier one from `source` that has its name or its number."""

    addition: Addition
    other: Entry
    source: str

    def __str__(self) -> str:
        key, entry = self.addition.key, self.addition.entry
        owner = "" if key == CORE_INSTRUCTIONS else f"{key}."
        shared = "number" if entry.value == self.other.value else "name"
        return (
            f"{owner}{entry.name} = {entry.value} ({self.addition.place}) has the {shared} of "
            f"{owner}{self.other.name} = {self.other.value} ({self.source})"
        )


@dataclass(frozen=True)
class Private:
    """Everything in a folder's private files."""

    kinds: list[Kind]
    additions: list[Addition]

    @classmethod
    def read(cls, folder: Path) -> "Private":
        private = cls([], [])
        for path in sorted(folder.glob("private.*")):
            if PRIVATE_FILE.fullmatch(path.name):
                private._add_file(path)
            elif path.suffix == ".json":
                raise CodegenError(f"grammar/{path.name}: call it private.<name>.grammar.json")
        return private

    def _add_file(self, path: Path) -> None:
        source = f"grammar/{path.name}"
        document, places = _read_with_places(path)
        check_shape(document, grammar_shape(private=True), source)
        for item in document.get("instructions", []):
            entry = parse_entry(item, "instruction", source, {})
            self.additions.append(Addition(CORE_INSTRUCTIONS, entry, places[id(item)]))
        for kind in document.get("operand_kinds", []):
            key = checked_table_key(kind["kind"], source)
            self.kinds.append(Kind(key, kind.get("category"), places[id(kind)]))
            for item in kind.get("enumerants", []):
                entry = parse_entry(item, "enumerant", f"{source}, {key}", {})
                self.additions.append(Addition(key, entry, places[id(item)]))

    def clashes(self, tables: dict[str, Table], source: str) -> Iterator[Clash]:
        """With the entries of `tables`, which come from `source`."""
        for addition in self.additions:
            table = tables.get(addition.key)
            for other in table.entries if table else ():
                if _collide(addition.key, addition.entry, other):
                    yield Clash(addition, other, source)

    def added_to(self, official: dict[str, Table], source: str) -> dict[str, Table]:
        """The tables with the private kinds and entries in them."""
        if clashes := [*self.clashes(official, source), *self._clashes_within()]:
            raise CodegenError("\n".join(map(str, clashes)))
        tables = dict(official)
        for kind in sorted(self.kinds, key=lambda kind: kind.category is None):
            tables[kind.key] = _table_for(kind, tables)
        for addition in self.additions:
            table = tables[addition.key]
            tables[addition.key] = replace(table, entries=(*table.entries, addition.entry))
        for addition in self.additions:
            if mistake := next(_mistakes(addition, tables), None):
                raise CodegenError(f"{addition.place}: {addition.entry.name}: {mistake}")
        return tables

    def _clashes_within(self) -> Iterator[Clash]:
        for index, addition in enumerate(self.additions):
            for earlier in self.additions[:index]:
                if earlier.key == addition.key and _collide(
                    addition.key, addition.entry, earlier.entry
                ):
                    yield Clash(addition, earlier.entry, str(earlier.place))


def _collide(key: str, first: Entry, second: Entry) -> bool:
    """Two spellings also collide where they give one name in Python, as `2D` and `Dim2D` do."""
    table = Table(key, "values", ())
    names = {member_name(table, name) for name in first.names}
    return first.value == second.value or any(
        member_name(table, name) in names for name in second.names
    )


def _table_for(kind: Kind, tables: dict[str, Table]) -> Table:
    where = f"{kind.place}: the operand kind {kind.key}"
    if kind.key in (CORE_INSTRUCTIONS, *PLAIN_ROLES, *PAIRS):
        raise CodegenError(f"{where} is Khronos's, and can have no enumerants")
    flavour = FLAVOURS.get(kind.category or "")
    if table := tables.get(kind.key):
        if kind.category and flavour != table.flavour:
            category = next(name for name in FLAVOURS if FLAVOURS[name] == table.flavour)
            raise CodegenError(f"{where} is a {category} already, not a {kind.category}")
        return table
    if flavour is None:
        raise CodegenError(f"{where} is new, so its category must be {' or '.join(FLAVOURS)}")
    for key in tables:
        if snake_case(key) == snake_case(kind.key):
            raise CodegenError(f"{where} would share a module with {key}")
    return Table(kind.key, flavour, ())


def _mistakes(addition: Addition, tables: dict[str, Table]) -> Iterator[str]:
    entry, table = addition.entry, tables[addition.key]
    for name in entry.capabilities:
        if name not in tables["Capability"].by_name():
            yield f"capabilities: unknown capability {name!r}"
    for operand in entry.operands:
        if operand.kind in _NEED_A_CONTEXT:
            yield f"an operand of kind {operand.kind} cannot be private"
    for operand, following in zip(entry.operands, entry.operands[1:], strict=False):
        if operand.quantifier == "*" or (operand.quantifier and not following.quantifier):
            yield f"{following.kind} cannot follow {operand.kind}{operand.quantifier}"
    if table.flavour == "mask" and entry.value.bit_count() > 1:
        bits = sum(each.value for each in table.entries if each.value.bit_count() == 1)
        if entry.operands or entry.value & ~bits:
            yield f"value: {entry.value:#x} is not a single bit"


def _read_with_places(path: Path) -> tuple[Any, dict[int, Place]]:
    """The document, and the place of each of its objects by `id`."""
    objects: list[dict[str, Any]] = []

    def collect(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        objects.append({})
        for key, value in pairs:
            if key in objects[-1]:
                raise ValueError(f"the key {key!r} stands twice in one object")
            objects[-1][key] = value
        return objects[-1]

    try:
        text = path.read_text(encoding="utf-8-sig")
        document = json.loads(text, object_pairs_hook=collect)
    except (ValueError, RecursionError) as error:
        raise CodegenError(f"grammar/{path.name} is not valid JSON: {error}") from error
    # The parser hands objects over as they close. A string never spans lines.
    places, open_lines = [], []
    for number, line in enumerate(text.split("\n"), 1):
        for token in _STRING_OR_BRACE.findall(line):
            if token == "{":
                open_lines.append(number)
            elif token == "}":
                places.append(Place(path.name, open_lines.pop(), number))
    return document, dict(zip(map(id, objects), places, strict=True))
