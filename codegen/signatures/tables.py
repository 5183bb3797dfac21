"""Reads `grammar/signatures/*.txt`, and fits each line to the operands in the grammar."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from codegen.errors import CodegenError
from codegen.model import CORE_INSTRUCTIONS, Entry, Grammar, Operand, Table
from codegen.naming import snake_case
from codegen.signatures.forms import SCOPES
from codegen.signatures.patterns import SignatureError, Term, parse_term

FOLDER = "signatures"
RESULT_AT = 1

_ENFORCED, _ADVISED = "<-", "<~"
_NO_RESULT = "-"
_REVISED = "!"  # After a name: its operands differ in some releases, where the line is skipped.
_ID_KINDS = ("IdRef", "IdScope", "IdMemorySemantics", "PairIdRefIdRef")
_EXTENDED_OPERANDS_AT = 5


@dataclass(frozen=True)
class Place:
    """An id operand: its index in the instruction's words, and what it must and should be."""

    at: int
    name: str
    quantifier: str
    enforced: Term
    advised: Term


@dataclass(frozen=True)
class Line:
    """One signature of one instruction. `text` has its abbreviations written out."""

    where: str = field(compare=False)
    text: str
    places: tuple[Place, ...]


@dataclass
class SignatureTable:
    """The lines of one file, by instruction.

    `skipped` has the names that the grammar lacks. Unless `is_strict`, it also has those whose line
    does not fit.
    """

    path: Path
    is_strict: bool
    lines: dict[tuple[str, Entry], list[Line]] = field(default_factory=dict)
    skipped: list[str] = field(default_factory=list)


def read_tables(grammar: Grammar, folder: Path) -> list[SignatureTable]:
    tables = [_read(grammar, path) for path in sorted((folder / FOLDER).glob("*.txt"))]
    owners: dict[tuple[str, Entry], SignatureTable] = {}
    for table in tables:
        for key, lines in table.lines.items():
            if owners.setdefault(key, table) is not table:
                raise CodegenError(
                    f"{lines[0].where}: {key[1].name} has a signature in {owners[key].path.name} too"
                )
    return tables


def signed_names(grammar: Grammar, folder: Path) -> set[tuple[str, str]]:
    """(table, name) of each instruction whose signature fits. A line that does not is no error."""
    paths = (folder / FOLDER).glob("*.txt")
    return {
        (f"{scope}.{CORE_INSTRUCTIONS}".lstrip("."), entry.name)
        for path in paths
        for scope, entry in _read(grammar, path, is_strict=False).lines
    }


def _read(grammar: Grammar, path: Path, *, is_strict: bool = True) -> SignatureTable:
    table = SignatureTable(path, is_strict)
    instructions: Table | None = grammar.instructions
    abbreviations: dict[str, str] = {}
    for where, words in _statements(path):
        try:
            if words[0] == "set":
                instructions = _instructions_of(grammar, words[1:])
                table.skipped += [] if instructions else words[1:]
            elif words[0] == "let":
                if len(words) < 4 or words[2] != "=":
                    raise SignatureError("an abbreviation is written `let NAME = TEXT`")
                abbreviations[words[1]] = _expand(" ".join(words[3:]), abbreviations)
            elif instructions:
                _add_line(table, instructions, where, words, abbreviations)
        except SignatureError as error:
            raise CodegenError(f"{where}: {error}") from None
    return table


def _statements(path: Path) -> Iterator[tuple[str, list[str]]]:
    """The place and the words of each line. An indented line goes on from the one before."""
    name = f"grammar/{FOLDER}/{path.name}"
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeError as error:
        raise CodegenError(f"{name} is not UTF-8: {error}") from None
    statements: list[tuple[str, list[str]]] = []
    for number, line in enumerate(text.splitlines(), 1):
        words = line.partition("#")[0].split()
        if words and statements and line[0].isspace():
            statements[-1][1].extend(words)
        elif words:
            statements.append((f"{name}:{number}", words))
    yield from statements


def _instructions_of(grammar: Grammar, names: list[str]) -> Table | None:
    """Of several sets, the first that the grammar has."""
    if not names:
        raise SignatureError("`set` needs `core`, or a set's key in the supplement")
    keys = (
        CORE_INSTRUCTIONS if name == "core" else f"{snake_case(name)}.{CORE_INSTRUCTIONS}"
        for name in names
    )
    return next((grammar.tables[key] for key in keys if key in grammar.tables), None)


def _expand(text: str, abbreviations: dict[str, str]) -> str:
    return re.sub(r"\w+", lambda word: abbreviations.get(word[0], word[0]), text)


def _add_line(
    table: SignatureTable,
    instructions: Table,
    where: str,
    words: list[str],
    abbreviations: dict[str, str],
) -> None:
    arrows = [index for index, word in enumerate(words) if word in (_ENFORCED, _ADVISED)]
    if len(arrows) != 1 or arrows[0] < 2:
        raise SignatureError("a signature is written `NAMES RESULT <- OPERANDS`")
    names = words[: arrows[0] - 1]
    text = _expand(" ".join(words[arrows[0] - 1 :]), abbreviations)
    entries = instructions.by_name()
    for written in names:
        name = written.removesuffix(_REVISED)
        entry = entries.get(name if instructions.scope else f"Op{name.removeprefix('Op')}")
        try:
            places = _fit(text, entry, is_extended=bool(instructions.scope)) if entry else None
        except SignatureError:
            if name == written and table.is_strict:
                raise
            places = None
        if entry and places is not None:
            line = Line(where, text, places)
            table.lines.setdefault((instructions.scope, entry), []).append(line)
        else:
            table.skipped.append(name)


def _fit(text: str, entry: Entry, *, is_extended: bool) -> tuple[Place, ...]:
    result, arrow, *terms = text.split()
    operands = list(_id_operands(entry, is_extended))
    # An older release may lack an optional operand at the end.
    while len(terms) > len(operands) and terms[-1].endswith("?"):
        terms.pop()
    if len(terms) != len(operands):
        names = ", ".join(each.name or each.kind for _, each in operands) or "none"
        raise SignatureError(
            f"the line has {len(terms)} operands, but {entry.name}'s ids are: {names}"
        )
    has_type = is_extended or any(each.kind == "IdResultType" for each in entry.operands)
    if has_type == (result == _NO_RESULT):
        problem = "needs a result type" if has_type else f"has no result type: write {_NO_RESULT}"
        raise SignatureError(f"{entry.name} {problem}")
    if has_type:
        terms.insert(0, result)
        operands.insert(0, (RESULT_AT, Operand("IdResultType", name="result")))
    return tuple(
        _place(term, arrow, at, operand, entry)
        for term, (at, operand) in zip(terms, operands, strict=True)
    )


def _id_operands(entry: Entry, is_extended: bool) -> Iterator[tuple[int, Operand]]:
    first = _EXTENDED_OPERANDS_AT if is_extended else 1 + entry.lead
    for at, operand in enumerate(entry.arguments, first):
        if operand.kind in _ID_KINDS:
            yield at, operand
        elif operand.kind == "LiteralString":
            return  # What follows a string has no fixed place.


def _place(term: str, arrow: str, at: int, operand: Operand, entry: Entry) -> Place:
    name = operand.name or operand.kind
    bare = term.removesuffix("?").removesuffix("*")
    if term[len(bare) :] != operand.quantifier:
        ending = f"end in {operand.quantifier}" if operand.quantifier else "have no ? or *"
        raise SignatureError(f"`{term}` stands for {entry.name}'s {name}, so it must {ending}")
    enforced, is_stricter, advised = bare.partition("~")
    advised = advised if is_stricter else enforced
    if operand.kind != "IdScope" and (enforced in SCOPES or advised in SCOPES):
        raise SignatureError(f"{entry.name}'s {name} is not a scope")
    must = parse_term(enforced) if arrow == _ENFORCED else Term()
    return Place(at, name, operand.quantifier, must, parse_term(advised))
