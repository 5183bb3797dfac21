"""The classes of `spvtables.ops`: their modules, annotations and documentation."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass

from codegen.errors import CodegenError
from codegen.facts import Job
from codegen.fields import Field, fields_of
from codegen.model import PAIRS, PLAIN_ROLES, Entry, ExtSet, Grammar, Table
from codegen.naming import member_name, snake_case
from codegen.pin import CORE_FILE
from codegen.supplement import Supplement, select

_TYPES = {
    "id": "Id",
    "integer": "int",
    "float": "float",
    "string": "str",
    "number": "int | float",
    "extended": "int",
    "operation": "enums.Op",
}
# What a module of views imports, if its classes mention it.
_IMPORTS = {
    "Iterable": "from collections.abc import Iterable",
    "typing": "import typing",  # For Any, which is also the name of an opcode.
    "Final": "from typing import Final",
    "enums": "from spvtables import enums",
    "ext": "from spvtables import ext",
    "Instruction": "from spvtables._binary.instruction import Instruction",
    "Id": "from spvtables._core.ids import Id",
    "Mask": "from spvtables._views.mask import Mask",
}
_TAKEN = {*_IMPORTS, *"ExtInst TYPE_CHECKING Unknown View field float int str tuple".split()}
# Khronos files hundreds of instructions under these, so they are split by vendor.
_CATCH_ALL_CLASSES = ("@exclude", "Reserved", "")
_DOC_WIDTH = 92


@dataclass(frozen=True)
class Attribute:
    """`value` is the code that makes the field, and `accepts` the annotation in `replace`."""

    name: str
    annotation: str
    accepts: str
    value: str


@dataclass(frozen=True)
class ViewClass:
    """`attributes` are the class's own; `keywords` adds inherited ones."""

    name: str
    aliases: list[str]
    base: str
    doc: list[str]
    opcodes: list[int]
    positional: list[str]
    attributes: list[Attribute]
    keywords: list[Attribute]


def view_jobs(grammar: Grammar, supplement: Supplement) -> Iterator[Job]:
    core = grammar.instructions
    modules: dict[str, list[ViewClass]] = {}
    for entry in core.entries:
        modules.setdefault(_module_of(entry), []).append(_core_class(grammar, entry))
    for module, classes in modules.items():
        yield f"ops/{module}.py", "ops", CORE_FILE, _variables(classes, None)
    yield "ops/__init__.py", "ops_init", "*", {"modules": modules}
    yield "_generated/views.py", "views", "*", {}

    callers = [entry.value for entry in select(core, supplement.roles.get("extended", []))]
    for ext_set in grammar.sets:
        yield _set_job(grammar, ext_set, callers)


def _module_of(entry: Entry) -> str:
    if entry.category not in _CATCH_ALL_CLASSES:
        return f"_{snake_case(entry.category)}"
    family = re.search(r"Avc|(ALTERA|EXT|INTEL|KHR|NV)$", entry.name)
    return f"_vendor_{family[0].lower() if family else 'other'}"


def _set_job(grammar: Grammar, ext_set: ExtSet, callers: list[int]) -> Job:
    """Of two files for one set, only the first reads it. The other lends its classes' names."""
    table = grammar.tables[f"{ext_set.module}.Op"]
    first = next(
        grammar.tables[f"{each.module}.Op"]
        for each in grammar.sets
        if each.pattern == ext_set.pattern
    )
    borrowed = [name for name in table.by_name() if table is not first and name in first.by_name()]
    classes = [
        _extended_class(grammar, table, entry, callers)
        for entry in table.entries
        if entry.name not in borrowed
    ]
    variables = _variables(classes, ext_set) | {
        "lender": first.scope,
        "borrowed": [member_name(table, name) for name in borrowed],
    }
    return f"ops/{ext_set.module}.py", "ops", ext_set.source, variables


def _variables(classes: list[ViewClass], ext_set: ExtSet | None) -> dict[str, object]:
    annotations = [each.annotation for cls in classes for each in cls.attributes]
    keywords = [each.accepts for cls in classes if cls.attributes for each in cls.keywords]
    mentioned = set(re.findall(r"(?<![\w.])\w+", " ".join(annotations + keywords)))
    if annotations:
        mentioned |= {"Final", "Instruction"}
    imports = [line for name, line in _IMPORTS.items() if name in mentioned]
    return {"classes": classes, "ext_set": ext_set, "imports": imports, "borrowed": []}


def _core_class(grammar: Grammar, entry: Entry) -> ViewClass:
    table = grammar.instructions
    fields = fields_of(grammar, table, entry)
    attributes = [_attribute(grammar, field) for field in fields]
    name, *aliases = class_names(table, entry)
    doc = _doc(f"`{entry.name}`, opcode {entry.value}.", fields, table, entry)
    positional = [field.name for field in fields]
    return ViewClass(name, aliases, "View", doc, [entry.value], positional, attributes, attributes)


def _extended_class(grammar: Grammar, table: Table, entry: Entry, callers: list[int]) -> ViewClass:
    fields = fields_of(grammar, table, entry)
    inherited = _core_class(grammar, grammar.instructions.by_name()["OpExtInst"]).attributes
    attributes = [_attribute(grammar, field) for field in fields]
    name, *aliases = class_names(table, entry)
    doc = _doc(f"`{entry.name}`, number {entry.value} of its set.", fields, table, entry)
    positional = [field.name for field in fields]
    keywords = inherited + attributes
    return ViewClass(name, aliases, "ExtInst", doc, callers, positional, attributes, keywords)


def class_names(table: Table, entry: Entry) -> list[str]:
    names = [member_name(table, name) for name in entry.names]
    taken = _TAKEN if table.scope else _TAKEN - {"ExtInst"}
    return [f"{name}_" if name in taken else name for name in names]


def _attribute(grammar: Grammar, field: Field) -> Attribute:
    kind = field.operand.kind
    annotation = accepts = item = _type_of(grammar, kind)
    arguments = [repr(kind)] if field.maker in ("mask", "parameters") else []
    if field.maker in ("parameters", "repeated", "pairs"):
        table = grammar.tables.get(kind)
        is_mixed = field.operand.quantifier != "*" or (
            table is not None and any(entry.operands for entry in table.entries)
        )
        item = "typing.Any" if is_mixed else item
        annotation, accepts = f"tuple[{item}, ...]", f"Iterable[{item}]"
    elif field.maker == "mask":
        annotation, accepts = f"Mask[{item}]", f"Mask[{item}] | {item}"
    if field.optional:
        annotation, accepts = f"{annotation} | None", f"{accepts} | None"
        arguments.append("optional=True")
    value = f"field.{field.maker}({', '.join(arguments)})".replace("'", '"')
    return Attribute(field.name, annotation, accepts, value)


def _type_of(grammar: Grammar, kind: str) -> str:
    if kind in PAIRS:
        return f"tuple[{', '.join('Id' if role == 'id' else 'int' for role, _ in PAIRS[kind])}]"
    if kind in PLAIN_ROLES:
        return _TYPES[PLAIN_ROLES[kind]]
    if kind not in grammar.tables:
        raise CodegenError(f"a view cannot be given a type for the operand kind {kind!r}")
    return f"ext.{kind}" if grammar.tables[kind].scope else f"enums.{kind}"


def _doc(title: str, fields: list[Field], table: Table, entry: Entry) -> list[str]:
    operands = ", ".join(f"{field.name} ({_described(field)})" for field in fields)
    sentences = [f"Operands: {operands or 'none'}."]
    if entry.capabilities:
        sentences.append(f"Needs the capability {' or '.join(entry.capabilities)}.")
    if not table.scope:
        sentences.append(_versions(entry))
    if entry.extensions:
        sentences.append(f"Provided by {' or '.join(entry.extensions)}.")
    return [title, "", *textwrap.wrap(" ".join(sentences), _DOC_WIDTH, break_long_words=False)]


def _described(field: Field) -> str:
    kind = field.operand.kind.rpartition(".")[2]
    if field.maker in ("repeated", "pairs", "parameters"):
        return f"{kind}, repeated" if field.operand.quantifier == "*" else f"what the {kind} brings"
    return f"{kind}, optional" if field.optional else kind


def _versions(entry: Entry) -> str:
    if entry.version is None:
        return "In no version of core SPIR-V."
    until = ", until {}.{}".format(*entry.last_version) if entry.last_version else ""
    return "Since SPIR-V {}.{}{}.".format(*entry.version, until)
