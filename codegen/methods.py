"""The signature and documentation of each `Builder` method."""

import textwrap
from dataclasses import dataclass

from codegen.model import Entry, Grammar
from codegen.naming import snake_case
from codegen.slots import Slot, slot_of

_ANNOTATIONS = {
    "id": "Reference",
    "integer": "SupportsIndex",
    "float": "SupportsFloat",
    "string": "str",
    "number": "SupportsFloat",
    "extended": "int",
    "operation": "enums.Op",
}
_CONSTANT_ENUMS = {"IdScope": "Scope", "IdMemorySemantics": "MemorySemantics"}
_RESERVED = {"self", "result_type", "result_id", "more", "enums", "int", "float", "str"}


@dataclass(frozen=True)
class Parameter:
    name: str
    annotation: str
    optional: bool


@dataclass(frozen=True)
class Method:
    """`rest` is the annotation of `*more`, or empty. `result` is that of the result."""

    entry: Entry
    parameters: list[Parameter]
    rest: str
    result: str
    doc: list[str]


def builder_methods(grammar: Grammar) -> list[Method]:
    return [_method(entry, grammar) for entry in grammar.instructions.entries]


def _method(entry: Entry, grammar: Grammar) -> Method:
    parameters: list[Parameter] = []
    rest = ""
    taken = set(_RESERVED)
    for operand in entry.arguments:
        slot = slot_of(operand, grammar)
        annotation = _annotation(slot, grammar)
        open_ended = _brings_operands(slot, grammar)
        if slot.quantifier == "*":
            rest = "Operand" if open_ended or slot.partner else annotation
            break
        name = snake_case(slot.name or slot.kind.removeprefix("Id"))
        while name in taken:
            name += "_"
        taken.add(name)
        optional = slot.quantifier == "?" or any(each.optional for each in parameters)
        parameters.append(Parameter(name, annotation, optional))
        if open_ended:
            rest = "Operand"
            break
    return Method(entry, parameters, rest, _result(entry), _doc(entry, grammar))


def _result(entry: Entry) -> str:
    """The result type of a function or a graph is not the type of its id."""
    if entry.name.startswith("OpType"):
        return "TypeId"
    return "Value" if entry.lead == 2 and entry.name not in ("OpFunction", "OpGraphARM") else "Id"


def _annotation(slot: Slot, grammar: Grammar) -> str:
    if _CONSTANT_ENUMS.get(slot.kind) in grammar.tables:
        return f"Reference | enums.{_CONSTANT_ENUMS[slot.kind]}"
    return _ANNOTATIONS.get(slot.role) or f"enums.{slot.kind}"


def _brings_operands(slot: Slot, grammar: Grammar) -> bool:
    if slot.kind in grammar.tables:
        return any(entry.operands for entry in grammar.tables[slot.kind].entries)
    return slot.role in ("extended", "operation")


def _doc(entry: Entry, grammar: Grammar) -> list[str]:
    operands = ", ".join(
        f"{each.name} ({each.kind}{each.quantifier})" if each.name else each.kind + each.quantifier
        for each in entry.arguments
    )
    sentences = [f"Add `{entry.name}`" + (f": {operands}." if operands else ".")]
    if entry.capabilities:
        sentences.append(f"Needs the capability {' or '.join(entry.capabilities)}.")
    if entry.version and entry.version > (1, 0):
        sentences.append("Since SPIR-V {}.{}.".format(*entry.version))
    if entry.extensions:
        sentences.append(f"Provided by {' or '.join(entry.extensions)}.")
    return textwrap.wrap(" ".join(sentences), 86, break_long_words=False)
