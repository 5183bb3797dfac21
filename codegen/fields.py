"""The fields of each instruction's view: their names, and which operands each one covers."""

import keyword
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from codegen.errors import CodegenError
from codegen.model import PAIRS, PLAIN_ROLES, Entry, Grammar, Operand, Table
from codegen.naming import snake_case
from codegen.shapes import AnyKeys, read_toml

FIELD_NAMES_FILE = "field_names.toml"

# The function in spvtables/_views/fields.py that makes the field.
Maker = Literal[
    "result_type", "result_id", "one", "pair", "mask", "parameters", "repeated", "pairs"
]
# instruction, or set.instruction -> the name that the rule gives -> the name that is wanted
Overrides = dict[str, dict[str, str]]

_LEAD: dict[str, Maker] = {"IdResultType": "result_type", "IdResult": "result_id"}
# The attributes of every view, and the names that the body of a generated class relies on.
RESERVED = frozenset(
    "instruction replace result_id result_type self enums ext field float int str tuple typing".split()
)
_FIELD_NAME = re.compile(r"[a-z][a-z0-9_]*")


@dataclass(frozen=True)
class Field:
    """`operand` is the one that it reads, or the one whose parameters it reads."""

    name: str
    maker: Maker
    operand: Operand
    optional: bool = False

    @property
    def shape(self) -> tuple[str, str]:
        """What stays the same when an operand is only reworded."""
        return self.maker, self.operand.kind.rpartition(".")[2]


def read_overrides(folder: Path) -> Overrides:
    path = folder / FIELD_NAMES_FILE
    overrides: Overrides = read_toml(path, AnyKeys(AnyKeys(str))) if path.exists() else {}
    for instruction, names in overrides.items():
        for old, new in names.items():
            if not is_field_name(new):
                raise CodegenError(
                    f"grammar/{FIELD_NAMES_FILE}: {instruction}.{old}: {new!r} is reserved, "
                    "or is not a name in snake_case"
                )
    return overrides


def is_field_name(name: str) -> bool:
    return bool(_FIELD_NAME.fullmatch(name)) and not (keyword.iskeyword(name) or name in RESERVED)


def fields_of(grammar: Grammar, table: Table, entry: Entry) -> list[Field]:
    """An extended instruction's list lacks the fields that it inherits from OpExtInst."""
    taken = set(inherited_names(grammar, table))
    keys = (*entry.names, *(override_key(table, name) for name in entry.names))
    wanted = {old: new for key in keys for old, new in grammar.field_names.get(key, {}).items()}
    fields = []
    for field in _by_rule(grammar, entry, taken):
        name = wanted.get(field.name, field.name)
        if name in taken:
            raise CodegenError(f"grammar/{FIELD_NAMES_FILE}: {entry.name} has two fields {name!r}")
        taken.add(name)
        fields.append(replace(field, name=name))
    return fields


def override_key(table: Table, instruction: str) -> str:
    """The key of a line that serves one set only."""
    return f"{table.scope}.{instruction}".lstrip(".")


def rule_names(grammar: Grammar, table: Table, entry: Entry) -> list[str]:
    """What the fields would be called without the lines of the file."""
    return [each.name for each in _by_rule(grammar, entry, set(inherited_names(grammar, table)))]


def inherited_names(grammar: Grammar, table: Table) -> list[str]:
    caller = grammar.instructions.by_name().get("OpExtInst") if table.scope else None
    fields = fields_of(grammar, grammar.instructions, caller) if caller else []
    return [field.name for field in fields]


def idle_overrides(grammar: Grammar) -> list[str]:
    """A notice for each line that names an instruction of the grammar, but none of its fields."""
    found: dict[str, set[str]] = {}
    for table in grammar.instruction_tables():
        for name, entry in table.by_name().items():
            for key in grammar.field_names.keys() & {name, override_key(table, name)}:
                found.setdefault(key, set()).update(rule_names(grammar, table, entry))
    return [
        f"{FIELD_NAMES_FILE}: {name} has no field {old}, so its line does nothing"
        for name, names in sorted(found.items())
        for old in grammar.field_names[name]
        if old not in names
    ]


def _by_rule(grammar: Grammar, entry: Entry, inherited: set[str]) -> list[Field]:
    fields = [
        Field(_LEAD[each.kind], _LEAD[each.kind], each) for each in entry.operands[: entry.lead]
    ]
    taken = set(inherited)
    for field in _operand_fields(grammar, entry.arguments):
        name = stem = f"{field.name}_" if field.name in RESERVED else field.name
        repeats = 1
        while name in taken:
            repeats += 1
            name = f"{stem}_{repeats}"
        taken.add(name)
        fields.append(replace(field, name=name))
    return fields


def _operand_fields(grammar: Grammar, operands: tuple[Operand, ...]) -> list[Field]:
    fields: list[Field] = []
    for index, operand in enumerate(operands):
        name = rule_name(operand)
        is_pair = operand.kind in PAIRS
        if operand.quantifier == "*":
            return [*fields, Field(name, "pairs" if is_pair else "repeated", operand)]
        # An instruction may end at its first optional operand, whatever follows that.
        optional = operand.quantifier == "?" or any(each.optional for each in fields)
        table = grammar.tables.get(operand.kind)
        brings_operands = table is not None and any(each.operands for each in table.entries)
        if table and brings_operands and table.flavour == "mask":
            fields.append(Field(name, "mask", operand, optional))
            continue
        fields.append(Field(name, "pair" if is_pair else "one", operand, optional))
        if PLAIN_ROLES.get(operand.kind) == "operation":
            return [*fields, Field("operands", "repeated", operand)]
        # DebugOperation's grammar lists the enumerant's parameters a second time, as a list.
        if brings_operands and [each.quantifier for each in operands[index + 1 :]] != ["*"]:
            fields.append(Field("parameters", "parameters", operand))
    return fields


def rule_name(operand: Operand) -> str:
    """The operand's name in snake_case, or its kind's where that is missing or a sentence.

    A list that is spelled out, such as "Argument 0, Argument 1, ...", gives its item's plural.
    """
    text = operand.name
    if "..." in text and (item := re.sub(r"\b\d+\b|\.\.\.", "", text.split(",")[0]).strip()):
        text = item if item.endswith("s") else f"{item}s"
    if text.endswith(".") or not re.search("[A-Za-z]", text):
        text = operand.kind.rpartition(".")[2]
    return snake_case(text.replace("<id>", ""))
