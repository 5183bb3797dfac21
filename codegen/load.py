"""Loads a `grammar/` folder into the model, and checks what the runtime relies on."""

from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from codegen.errors import CodegenError
from codegen.fields import idle_overrides, read_overrides
from codegen.history import read_history, with_former_tables
from codegen.model import CORE_INSTRUCTIONS, PAIRS, PLAIN_ROLES, Entry, ExtSet, Grammar, Table
from codegen.naming import member_name, snake_case
from codegen.pin import CORE_FILE, REGISTRY_FILE, SET_FILE, Pin
from codegen.private import PRIVATE_FILE, Private
from codegen.schema import parse_tables
from codegen.stored import read_json
from codegen.supplement import SUPPLEMENT_FILE, Supplement, read_supplement


def load(folder: Path, *, pinned_only: bool = False) -> tuple[Grammar, Supplement]:
    """Read the pinned files and, unless `pinned_only`, the private files and sets beside them."""
    pin = Pin.read(folder)
    pin.verify(folder)
    supplement = read_supplement(folder)
    history = read_history(folder)
    notices: list[str] = []
    tables: list[Table] = []
    sets: dict[str, ExtSet] = {}

    source = CORE_FILE
    try:
        core = _read_corrected(folder / source, supplement, notices)
        tables += parse_tables(core, f"grammar/{source}", "")
        magic = int(core["magic_number"], 0)
        version = (int(core["major_version"]), int(core["minor_version"]))
        for stem in _set_stems(folder, supplement):
            source, module = f"extinst.{stem}.grammar.json", snake_case(stem)
            if pinned_only and source not in pin.hashes:
                continue
            if module in sets:
                raise CodegenError(f"{source} and {sets[module].source} would share a module")
            document = _read_corrected(folder / source, supplement, notices)
            tables += parse_tables(document, f"grammar/{source}", module)
            pattern = supplement.imports[stem]
            number = str(document.get("version", document.get("revision", 1)))
            sets[module] = ExtSet(module, source, pattern, pattern.replace("*", number))
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise CodegenError(f"{source} is not laid out like a SPIR-V grammar: {error!r}") from error

    private = Private([], []) if pinned_only else Private.read(folder)
    current = private.added_to({table.key: table for table in tables}, f"grammar/{CORE_FILE}")
    all_tables = with_former_tables(_cite_primary_capabilities(current), history)
    places = {(each.key, each.entry.name): str(each.place) for each in private.additions}
    notices += _encodings_without_layout(all_tables, supplement)
    for table in all_tables.values():
        file = sets[table.scope].source if table.scope in sets else CORE_FILE
        _check_table(table, all_tables, f"grammar/{file}", places)
        if table.scope and table.scope not in sets:
            sets[table.scope] = _dropped_set(table.scope, supplement)
    generators = _read_generators(folder / REGISTRY_FILE)
    names = read_overrides(folder)
    grammar = Grammar(
        pin.tag, magic, version, all_tables, (*sets.values(),), generators, history, (), names
    )
    return replace(grammar, notices=(*notices, *idle_overrides(grammar))), supplement


def _set_stems(folder: Path, supplement: Supplement) -> list[str]:
    """The sets in the folder, in the supplement's order."""
    stems = set()
    for path in sorted(folder.glob("*.grammar.json")):
        if match := SET_FILE.fullmatch(path.name):
            stems.add(match[1])
        elif path.name != CORE_FILE and not PRIVATE_FILE.fullmatch(path.name):
            raise CodegenError(
                f"grammar/{path.name}: call a set extinst.<name>.grammar.json, "
                "and additions to the core private.<name>.grammar.json"
            )
    if unknown := sorted(stems - supplement.imports.keys()):
        lines = "".join(f'\n    "{stem}" = "<the name in OpExtInstImport>"' for stem in unknown)
        raise CodegenError(
            f"extinst.{unknown[0]}.grammar.json has no known import name. "
            f"Add under [imports] in grammar/{SUPPLEMENT_FILE}:{lines}"
        )
    return [stem for stem in supplement.imports if stem in stems]


def _dropped_set(module: str, supplement: Supplement) -> ExtSet:
    for stem, pattern in supplement.imports.items():
        if snake_case(stem) == module:
            return ExtSet(module, "history.json", pattern, pattern.replace("*", "1"))
    raise CodegenError(f"the dropped set {module} still needs its line in {SUPPLEMENT_FILE}")


def _read_corrected(path: Path, supplement: Supplement, notices: list[str]) -> dict[str, Any]:
    document: dict[str, Any] = read_json(path)
    for name, corrections in supplement.misspelt_keys.get(path.name, {}).items():
        instructions = {item["opname"]: item for item in document["instructions"]}
        for wrong, right in corrections.items():
            if wrong not in instructions.get(name, {}):
                notices.append(f"{path.name} no longer needs the correction of {name}.{wrong}")
                continue
            value = instructions[name].pop(wrong)
            instructions[name][right] = value if isinstance(value, list) else [value]
    return document


def _cite_primary_capabilities(tables: dict[str, Table]) -> dict[str, Table]:
    """Upstream cites some capabilities by alias."""
    known = tables["Capability"].by_name() if "Capability" in tables else {}

    def cited(entry: Entry) -> Entry:
        names = (known[name].name if name in known else name for name in entry.capabilities)
        return replace(entry, capabilities=tuple(dict.fromkeys(names)))

    return {
        key: replace(table, entries=tuple(map(cited, table.entries)))
        for key, table in tables.items()
    }


def _encodings_without_layout(tables: dict[str, Table], supplement: Supplement) -> list[str]:
    known = {name for name, each in supplement.float_encodings.items() if each.layout}
    return [
        f"{entry.name} has no layout under [float_encodings] in {SUPPLEMENT_FILE}, "
        "so its constants keep their raw bits"
        for entry in (tables["FPEncoding"].entries if "FPEncoding" in tables else ())
        if known.isdisjoint(entry.names)
    ]


def _check_table(
    table: Table, tables: dict[str, Table], file: str, places: dict[tuple[str, str], str]
) -> None:
    """`places` says where each private entry stands. All others are from `file`."""
    entries = table.entries
    is_core = table.key == CORE_INSTRUCTIONS
    for entry in entries:
        where = f"{places.get((table.key, entry.name), file)}: {entry.name}"
        if is_core and not all(name[:2] == "Op" and name[2:3].isupper() for name in entry.names):
            raise CodegenError(f"{where}: an instruction's name must start with Op and a capital")
        if is_core and entry.value >= 1 << 16:
            raise CodegenError(f"{where}: an opcode must fit in 16 bits")
        leading = ("IdResultType", "IdResult")[2 - entry.lead :] if is_core else ()
        if entry.signature[: entry.lead] != leading:
            raise CodegenError(f"{where}: IdResultType and IdResult stand in an unexpected place")
        for operand in entry.operands:
            kind = operand.kind
            if kind == CORE_INSTRUCTIONS or not (
                kind in PLAIN_ROLES or kind in PAIRS or kind in tables
            ):
                raise CodegenError(
                    f"{where}: unknown operand kind {kind!r}. Add it to the file's operand_kinds, "
                    "or to PLAIN_ROLES in codegen/model.py"
                )
    members = Counter(member_name(table, name) for entry in entries for name in entry.names)
    if repeated := [name for name, count in members.items() if count > 1]:
        raise CodegenError(f"{file}: {table.name}: two entries would be called {repeated[0]}")


def _read_generators(path: Path) -> dict[int, str]:
    try:
        return {
            int(item.attrib["value"]): " ".join(filter(None, map(item.get, ("vendor", "tool"))))
            for item in ElementTree.parse(path).iterfind("ids[@type='vendor']/id")
        }
    except (ElementTree.ParseError, KeyError, ValueError) as error:
        raise CodegenError(f"{path.name} is not the SPIR-V registry: {error!r}") from error
