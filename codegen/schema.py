"""Turns one grammar file, in any schema that upstream has used, into tables."""

import re
from dataclasses import replace
from typing import Any

from codegen.errors import CodegenError
from codegen.model import PAIRS, PLAIN_ROLES, Entry, Flavour, Operand, Table, Version

_REQUIREMENT_KEYS = {
    "aliases",
    "capabilities",
    "extensions",
    "version",
    "lastVersion",
    "provisional",
}
_KEYS = {
    "file": {
        "copyright",
        "magic_number",
        "major_version",
        "minor_version",
        "version",
        "revision",
        "instruction_printing_class",
        "instructions",
        "operand_kinds",
    },
    "instruction": {"opname", "opcode", "class", "operands", *_REQUIREMENT_KEYS},
    "enumerant": {"enumerant", "value", "parameters", *_REQUIREMENT_KEYS},
    "kind": {"category", "kind", "doc", "bases", "enumerants"},
    "operand": {"kind", "name", "quantifier"},
}
_FLAVOURS: dict[str, Flavour] = {"ValueEnum": "values", "BitEnum": "mask"}
_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_]*")
_TABLE_KEY = re.compile(r"([a-z][a-z0-9_]*\.)?[A-Z][A-Za-z0-9_]*")


def checked_name(name: str, where: str) -> str:
    """Names become Python identifiers and assembly tokens, so nothing else may pass."""
    if not _NAME.fullmatch(name):
        raise CodegenError(f"{where}: {name!r} is not a name of letters, digits and underscores")
    return name


def checked_table_key(key: str, where: str) -> str:
    if not _TABLE_KEY.fullmatch(key) or key.rpartition(".")[2] in ("None", "True", "False"):
        raise CodegenError(f"{where}: {key!r} cannot be the name of an operand kind")
    return key


def parse_tables(document: dict[str, Any], source: str, scope: str) -> list[Table]:
    """The file's instructions, then its enums. `scope` is empty for the core grammar."""
    _check_keys(document, "file", source)
    prefix = f"{scope}." if scope else ""
    enums = [kind for kind in document.get("operand_kinds", []) if _is_enum(kind, source)]
    own_kinds = {kind["kind"]: prefix + kind["kind"] for kind in enums}
    if "Op" in own_kinds or len(own_kinds) != len(enums):
        raise CodegenError(f"{source}: two operand kinds share a name, or one is called Op")

    instructions = [
        _entry(item, "instruction", source, own_kinds) for item in document["instructions"]
    ]
    tables = [Table(prefix + "Op", "instructions", _merge_aliases(instructions))]
    for kind in enums:
        where = f"{source}, {kind['kind']}"
        entries = [
            _entry(item, "enumerant", where, own_kinds) for item in kind.get("enumerants", [])
        ]
        key = checked_table_key(own_kinds[kind["kind"]], source)
        tables.append(Table(key, _FLAVOURS[kind["category"]], _merge_aliases(entries)))
    return tables


def _check_keys(item: dict[str, Any], level: str, where: str) -> None:
    if unknown := sorted(item.keys() - _KEYS[level]):
        raise CodegenError(
            f"{where}: unknown key {unknown[0]!r}. Add it to _KEYS[{level!r}] in "
            "codegen/schema.py, and to the model if the runtime needs it"
        )


def _is_enum(kind: dict[str, Any], source: str) -> bool:
    name, category = kind["kind"], kind["category"]
    _check_keys(kind, "kind", f"{source}, {name}")
    if category in _FLAVOURS:
        return True
    if category not in ("Id", "Literal", "Composite") or not (name in PLAIN_ROLES or name in PAIRS):
        raise CodegenError(
            f"{source}: unknown operand kind {name!r} of category {category!r}. Add how to read "
            "it to PLAIN_ROLES or PAIRS in codegen/model.py"
        )
    return False


def _entry(item: dict[str, Any], level: str, source: str, own_kinds: dict[str, str]) -> Entry:
    name_key, value_key, operands_key = (
        ("opname", "opcode", "operands")
        if level == "instruction"
        else ("enumerant", "value", "parameters")
    )
    name = checked_name(item[name_key], source)
    where = f"{source}, {name}"
    _check_keys(item, level, where)
    raw_value = item[value_key]
    value = int(raw_value, 0) if isinstance(raw_value, str) else raw_value
    if type(value) is not int or not 0 <= value < 1 << 32:
        raise CodegenError(f"{where}: {raw_value!r} is not a 32-bit number")
    return Entry(
        name,
        value,
        operands=tuple(_operand(each, where, own_kinds) for each in item.get(operands_key, [])),
        aliases=tuple(checked_name(alias, where) for alias in item.get("aliases", [])),
        category=str(item.get("class", "")),
        capabilities=tuple(map(str, item.get("capabilities", []))),
        extensions=tuple(map(str, item.get("extensions", []))),
        version=_version(item.get("version", "1.0")),
        states_version="version" in item,
        last_version=_version(item.get("lastVersion", "None")),
        provisional=bool(item.get("provisional")),
    )


def _operand(item: dict[str, Any], where: str, own_kinds: dict[str, str]) -> Operand:
    _check_keys(item, "operand", where)
    quantifier = item.get("quantifier", "")
    if quantifier not in ("", "?", "*"):
        raise CodegenError(f"{where}: unknown quantifier {quantifier!r}; see codegen/schema.py")
    # Names are prose: quoted in older releases, and sometimes a list over several lines.
    name = " ".join(item.get("name", "").replace("'", "").replace(" +\n", " ").split())
    return Operand(own_kinds.get(item["kind"], item["kind"]), quantifier, name)


def _version(text: str) -> Version | None:
    if text == "None":
        return None
    major, minor = text.split(".")
    return int(major), int(minor)


def _merge_aliases(entries: list[Entry]) -> tuple[Entry, ...]:
    """Before 1.4.304 an alias was a second entry with the same number."""
    merged: dict[int, Entry] = {}
    for entry in entries:
        first = merged.setdefault(entry.value, entry)
        if first is not entry:
            merged[entry.value] = replace(
                first,
                aliases=first.aliases + entry.names,
                capabilities=tuple(dict.fromkeys(first.capabilities + entry.capabilities)),
                extensions=tuple(dict.fromkeys(first.extensions + entry.extensions)),
            )
    return tuple(merged.values())
