"""Parses the table of semantics. Its expressions are Python's, so `ast` reads them."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from codegen.errors import CodegenError
from codegen.model import Grammar
from codegen.supplement import select

SEMANTICS_FILE = "semantics.txt"
READINGS = ("unsigned", "signed", "float", "bool", "count", "bits", "any")
TRAITS = ("commutative", "approximate", "bitwise")
_SHORT_SET_NAMES = {"GLSL": "GLSL.std.450"}
_DEFINITION = re.compile(r"([\w.]+)\((.*?)\)\s*=\s*(.*)", re.ASCII)


@dataclass(frozen=True)
class Parameter:
    """`shape` is "" for a component, "[]" for a whole vector or matrix, and "*" for the rest."""

    name: str
    reading: str
    shape: str


@dataclass
class Line:
    """One operation, or one `let`."""

    name: str
    where: str
    text: str
    parameters: list[Parameter]
    value: ast.expr
    undefined: ast.expr | None = None
    absorbs: int | None = None
    traits: list[str] = field(default_factory=list)


@dataclass
class Semantics:
    """The lines whose instructions the grammar has. `skipped` names the others."""

    helpers: list[Line] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    neighbours: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)


def read_semantics(grammar: Grammar, folder: Path) -> Semantics:
    """A folder that lacks the table gets the project's."""
    path = folder / SEMANTICS_FILE
    if not path.exists():
        path = Path(__file__).parents[2] / "grammar" / SEMANTICS_FILE
    table, reading, patterns = Semantics(), "any", list[str]()
    for number, text in _statements(path.read_text(encoding="utf-8-sig")):
        where = f"grammar/{SEMANTICS_FILE}:{number}"
        keyword, _, rest = text.partition(" ")
        if keyword == "read":
            reading = _reading(rest, where)
        elif keyword == "neighbours":
            patterns += [re.sub(r"^(-?)", r"\1Op", each) for each in rest.split()]
        elif keyword == "let":
            table.helpers.append(_line(rest, "any", where))
        else:
            line = _line(text, reading, where)
            if any(each.name == line.name for each in table.lines):
                raise CodegenError(f"{where}: {line.name} has a line already")
            if _is_in(grammar, line.name):
                table.lines.append(line)
            else:
                table.skipped.append(line.name)
    table.neighbours = [each.name[2:] for each in select(grammar.instructions, patterns)]
    return table


def _statements(text: str) -> Iterator[tuple[int, str]]:
    """An indented line continues the one before it."""
    for found in re.finditer(r"^[^#\s].*(?:\n[ \t]+\S.*)*", text, re.MULTILINE):
        yield text.count("\n", 0, found.start()) + 1, " ".join(found[0].split())


def _is_in(grammar: Grammar, name: str) -> bool:
    prefix, _, own = name.rpartition(".")
    if not prefix:
        return f"Op{own}" in grammar.instructions.by_name()
    wanted = _SHORT_SET_NAMES.get(prefix, prefix)
    tables = (
        grammar.tables[f"{each.module}.Op"] for each in grammar.sets if each.import_name == wanted
    )
    return any(own in table.by_name() for table in tables)


def _line(text: str, reading: str, where: str) -> Line:
    definition, *clauses = map(str.strip, text.split(";"))
    if not (found := _DEFINITION.fullmatch(definition)):
        raise CodegenError(f"{where}: expected NAME(OPERANDS) = VALUE")
    parameters = [_parameter(each, reading, where) for each in found[2].split(",")]
    line = Line(found[1], where, text, parameters, _expression(found[3], where))
    for clause in clauses:
        word, _, rest = clause.partition(":")
        if word == "undefined":
            line.undefined = _expression(rest, where)
        elif word == "absorbs" and rest.strip() in ("0", "False", "True"):
            line.absorbs = ast.literal_eval(rest.strip())
        elif clause in TRAITS:
            line.traits.append(clause)
        else:
            raise CodegenError(f"{where}: {clause!r} is not a trait")
    return line


def _parameter(text: str, reading: str, where: str) -> Parameter:
    found = re.fullmatch(r"(\*?)([a-z_]\w*)(?:: (?:\[(\w*)\]|(\w+)))?", text.strip(), re.ASCII)
    if not found:
        raise CodegenError(f"{where}: {text.strip()!r} is not an operand")
    shape = found[1] or ("[]" if found[3] is not None else "")
    return Parameter(found[2], _reading(found[3] or found[4] or reading, where), shape)


def _reading(word: str, where: str) -> str:
    if word not in READINGS:
        raise CodegenError(f"{where}: {word!r} is not one of {', '.join(READINGS)}")
    return word


def _expression(text: str, where: str) -> ast.expr:
    try:
        return ast.parse(text.strip(), mode="eval").body
    except SyntaxError as error:
        raise CodegenError(f"{where}: {error.msg} in {text.strip()!r}") from None
