"""Turns one grammar file, in any schema that upstream has used, into tables."""

import re
from contextlib import suppress
from dataclasses import replace
from typing import Any

from codegen.errors import CodegenError
from codegen.model import PAIRS, PLAIN_ROLES, Entry, Flavour, Operand, Table, Version
from codegen.shapes import AnyKeys, Keys, check_shape

FLAVOURS: dict[str, Flavour] = {"ValueEnum": "values", "BitEnum": "mask"}
_VERSION = re.compile(r"([0-9]{1,3})\.([0-9]{1,3})")
_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_]*")
_TABLE_KEY = re.compile(r"([a-z][a-z0-9_]*\.)?[A-Z][A-Za-z0-9_]*")


def grammar_shape(*, private: bool = False) -> Keys:
    """What a grammar file may hold. A private one may leave more out."""
    advice = "" if private else "If upstream has added it, add it to codegen/schema.py"
    operands = [Keys({"kind": str}, {"name": str, "quantifier": str}, advice)]
    requirements = {
        "aliases": [str],
        "capabilities": [str],
        "extensions": [str],
        "version": str,
        "lastVersion": str,
        "provisional": bool,
    }
    instruction = Keys(
        {"opname": str, "opcode": (int, str)},
        {"class": str, "operands": operands, **requirements},
        advice,
    )
    enumerant = Keys(
        {"enumerant": str, "value": (int, str)}, {"parameters": operands, **requirements}, advice
    )
    kind = Keys(
        {"kind": str} if private else {"kind": str, "category": str},
        {"category": str, "doc": str, "bases": [str], "enumerants": [enumerant]},
        advice,
    )
    optional = {
        "copyright": [str],
        "magic_number": str,
        **dict.fromkeys(("major_version", "minor_version", "version", "revision"), (int, str)),
        "instruction_printing_class": [AnyKeys(str)],
        "instructions": [instruction],
        "operand_kinds": [kind],
    }
    return Keys({} if private else {"instructions": [instruction]}, optional, advice)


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
    check_shape(document, grammar_shape(), source)
    prefix = f"{scope}." if scope else ""
    enums = [kind for kind in document.get("operand_kinds", []) if _is_enum(kind, source)]
    own_kinds = {kind["kind"]: prefix + kind["kind"] for kind in enums}
    if "Op" in own_kinds or len(own_kinds) != len(enums):
        raise CodegenError(f"{source}: two operand kinds share a name, or one is called Op")

    instructions = [
        parse_entry(item, "instruction", source, own_kinds) for item in document["instructions"]
    ]
    tables = [Table(prefix + "Op", "instructions", _merge_aliases(instructions))]
    for kind in enums:
        where = f"{source}, {kind['kind']}"
        entries = [
            parse_entry(item, "enumerant", where, own_kinds) for item in kind.get("enumerants", [])
        ]
        key = checked_table_key(own_kinds[kind["kind"]], source)
        tables.append(Table(key, FLAVOURS[kind["category"]], _merge_aliases(entries)))
    return tables


def _is_enum(kind: dict[str, Any], source: str) -> bool:
    name, category = kind["kind"], kind["category"]
    if category in FLAVOURS:
        return True
    if category not in ("Id", "Literal", "Composite") or not (name in PLAIN_ROLES or name in PAIRS):
        raise CodegenError(
            f"{source}: unknown operand kind {name!r} of category {category!r}. Add how to read "
            "it to PLAIN_ROLES or PAIRS in codegen/model.py"
        )
    return False


def parse_entry(item: dict[str, Any], level: str, source: str, own_kinds: dict[str, str]) -> Entry:
    """`level` is "instruction" or "enumerant"; `own_kinds` gives the keys of a set's own kinds."""
    name_key, value_key, operands_key = (
        ("opname", "opcode", "operands")
        if level == "instruction"
        else ("enumerant", "value", "parameters")
    )
    name = checked_name(item[name_key], source)
    where = f"{source}, {name}"
    return Entry(
        name,
        _number(item[value_key], f"{where}: {value_key}"),
        operands=tuple(_operand(each, where, own_kinds) for each in item.get(operands_key, [])),
        aliases=tuple(checked_name(alias, where) for alias in item.get("aliases", [])),
        category=item.get("class", ""),
        capabilities=tuple(item.get("capabilities", [])),
        extensions=tuple(item.get("extensions", [])),
        version=_version(item.get("version", "1.0"), f"{where}: version"),
        states_version="version" in item,
        last_version=_version(item.get("lastVersion", "None"), f"{where}: lastVersion"),
        provisional=bool(item.get("provisional")),
    )


def _operand(item: dict[str, Any], where: str, own_kinds: dict[str, str]) -> Operand:
    quantifier = item.get("quantifier", "")
    if quantifier not in ("", "?", "*"):
        raise CodegenError(f"{where}: unknown quantifier {quantifier!r}; expected ? or *")
    # Names are prose: quoted in older releases, and sometimes a list over several lines.
    name = " ".join(item.get("name", "").replace("'", "").replace(" +\n", " ").split())
    return Operand(own_kinds.get(item["kind"], item["kind"]), quantifier, name)


def _number(written: int | str, where: str) -> int:
    with suppress(ValueError):
        value = int(written, 0) if isinstance(written, str) else written
        if 0 <= value < 1 << 32:
            return value
    raise CodegenError(f"{where}: {written!r} is not a 32-bit number")


def _version(text: str, where: str) -> Version | None:
    if match := _VERSION.fullmatch(text):
        return int(match[1]), int(match[2])
    if text != "None":
        raise CodegenError(f"{where}: {text!r} is neither a version such as '1.3' nor 'None'")
    return None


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
