"""Turns a pattern into a Python test, and into comparisons with the signature's variables."""

import ast
import re
from dataclasses import dataclass
from typing import Literal

from codegen.model import CORE_INSTRUCTIONS, Grammar
from codegen.naming import snake_case
from codegen.signatures.forms import NUMBER, SCALARS, TYPE, VECTORS, Field, rule_of
from codegen.signatures.patterns import SHAPED, Form, Pattern, SignatureError, is_variable
from codegen.signatures.tables import Place

_ABSENT = -1  # No word equals it.


class Constants:
    """The opcodes and enumerants that a module's tests name. `absent` has what the grammar lacks."""

    def __init__(self, grammar: Grammar) -> None:
        self._entries = {key: table.by_name() for key, table in grammar.tables.items()}
        self.values: dict[str, int] = {}
        self.absent: set[str] = set()

    def has(self, table: str, name: str) -> bool:
        return name in self._entries.get(table, {})

    def name(self, table: str, name: str) -> str:
        prefix = "" if table == CORE_INSTRUCTIONS else table.removesuffix(f".{CORE_INSTRUCTIONS}")
        constant = snake_case(f"{prefix} {name}").upper()
        if self.has(table, name):
            self.values[constant] = self._entries[table][name].value
        else:
            self.values[constant] = _ABSENT
            self.absent.add(name)
        return constant

    def test(self, value: str, table: str, names: list[str]) -> str:
        return _is_among(value, [self.name(table, name) for name in names])


@dataclass(frozen=True)
class Relation:
    """`method` of the `Operation` compares `value` with the variable, or gives it that value."""

    method: Literal["bind", "match", "differ"]
    variable: str
    noun: str
    value: str


@dataclass(frozen=True)
class _Subject:
    """What a pattern is held against: a Python expression, and the words for it."""

    value: str
    noun: str = ""
    sort: str = TYPE
    unknown: str = ""
    is_alternative: bool = False


class Conditions:
    """Follows the terms of one line from left to right. `phrases` describes each variable."""

    def __init__(self, constants: Constants) -> None:
        self.constants = constants
        self.phrases: dict[str, str] = {}
        self._sorts: dict[str, str] = {}
        self._relations: list[Relation] = []

    def of(self, pattern: Pattern, local: str, place: Place) -> tuple[str, tuple[Relation, ...]]:
        """The test of the type in `local`, and what to compare once the test has passed."""
        self._relations = []
        test = self._pattern(pattern, _Subject(local))
        for each in self._relations:
            if each.method == "bind" and place.quantifier:
                raise SignatureError(
                    f"{each.variable} first stands in an operand that may be absent"
                )
            phrase = f"the {each.noun or 'type'} of its {place.name.lower()}"
            self.phrases.setdefault(each.variable, phrase)
        return _without_brackets(test), tuple(self._relations)

    def _pattern(self, pattern: Pattern, subject: _Subject) -> str:
        tests = [self._variable(pattern, subject)] if pattern.variable else []
        names = [form.name for form in pattern.options]
        if subject.sort == TYPE and len(names) > 1:
            each = _Subject(subject.value, subject.noun, is_alternative=True)
            options = [self._form(form, each) or "True" for form in pattern.options]
            tests.append(f"({' or '.join(map(_grouped, options))})")
        elif subject.sort == TYPE:
            tests += [self._form(form, subject) for form in pattern.options]
        elif subject.sort == NUMBER and not all(map(str.isdecimal, names)):
            raise SignatureError(
                f"a {subject.noun} is a number or a variable, not {'|'.join(names)}"
            )
        elif subject.sort == NUMBER and names:
            tests.append(_is_among(subject.value, [str(int(name)) for name in names]))
        elif names:
            tests.append(self.constants.test(subject.value, subject.sort, names))
        return _all_of(tests)

    def _variable(self, pattern: Pattern, subject: _Subject) -> str:
        variable, is_new = pattern.variable, pattern.variable not in self._sorts
        if self._sorts.setdefault(variable, subject.sort) != subject.sort:
            raise SignatureError(
                f"{variable} stands for a {self._sorts[variable]} and for a {subject.sort}"
            )
        if is_new and (pattern.negated or subject.is_alternative):
            raise SignatureError(
                f"{variable} must first stand outside any alternative, without a !"
            )
        if subject.is_alternative:
            if variable not in self.phrases:
                raise SignatureError(
                    f"among alternatives, {variable} must come from an earlier term"
                )
            return f"{subject.value} {'!=' if pattern.negated else '=='} {variable}.value"
        value = (
            f"None if {subject.unknown} else {subject.value}" if subject.unknown else subject.value
        )
        method: Literal["bind", "match", "differ"] = (
            "bind" if is_new else "differ" if pattern.negated else "match"
        )
        self._relations.append(Relation(method, variable, subject.noun, value))
        return ""

    def _form(self, form: Form, subject: _Subject) -> str:
        if is_variable(form.name):
            return self._variable(Pattern(variable=form.name), subject)
        rule = rule_of(form.name)
        if rule is None:
            raise SignatureError(f"`{form.name}` is neither a type nor an abbreviation")
        if len(form.arguments) > len(rule.fields):
            raise SignatureError(f"`{form.name}` takes at most {len(rule.fields)} arguments")
        tests = [self._filled(rule.test, subject)]
        components = form.arguments[0].options if form.name in VECTORS and form.arguments else None
        if any(each.name not in (*SCALARS, "any_ptr") for each in components or ()):
            raise SignatureError("the components of a vector are scalars or pointers")
        if form.name == SHAPED and not components:
            tests.append(f"op.component({subject.value}).is_scalar")
        for field, argument in zip(rule.fields, form.arguments, strict=False):
            part = self._part(field, subject)
            test = self._pattern(argument, part)
            unknown = self._filled(field.unknown, subject)
            tests.append(f"({unknown} or {_grouped(test)})" if test and unknown else test)
        return _all_of(tests)

    def _part(self, field: Field, whole: _Subject) -> _Subject:
        # The width of a vector's component is simply called its width.
        is_plain = not whole.noun or (field.noun == "width" and whole.noun == "component type")
        noun = field.noun if is_plain else f"{field.noun} of the {whole.noun}"
        unknown = whole.unknown or self._filled(field.unknown, whole)
        return _Subject(
            self._filled(field.value, whole), noun, field.sort, unknown, whole.is_alternative
        )

    def _filled(self, expression: str, subject: _Subject) -> str:
        def fill(match: re.Match[str]) -> str:
            is_subject = match[1] == "t"
            return subject.value if is_subject else self.constants.name(CORE_INSTRUCTIONS, match[1])

        return re.sub(r"\{(\w+)\}", fill, expression)


def _is_among(value: str, choices: list[str]) -> str:
    return f"{value} == {choices[0]}" if len(choices) == 1 else f"{value} in ({', '.join(choices)})"


def _all_of(tests: list[str]) -> str:
    return " and ".join(filter(None, tests))


def _grouped(test: str) -> str:
    """The test as one of several alternatives."""
    test = _without_brackets(test)
    is_conjunction = isinstance(top := _parsed(test), ast.BoolOp) and isinstance(top.op, ast.And)
    return f"({test})" if is_conjunction else test


def _without_brackets(test: str) -> str:
    """A lone choice needs none of the brackets that it would need beside an `and`."""
    is_choice = isinstance(top := _parsed(test), ast.BoolOp) and isinstance(top.op, ast.Or)
    return test[1:-1] if is_choice else test


def _parsed(test: str) -> ast.expr:
    return ast.parse(test or "True", mode="eval").body
