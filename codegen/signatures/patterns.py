"""Parses one term of a signature, such as `T:float<16|32>[N]` or `uint@constant?`."""

import re
from dataclasses import dataclass

SHAPED = "[]"  # The form of `component[count]`: a scalar or a vector.
ANYTHING = "_"


class SignatureError(Exception):
    """A line is wrong. Whoever knows the file and the line adds them."""


@dataclass(frozen=True)
class Form:
    """A named type, number or enumerant. Among alternatives it may also be a variable."""

    name: str
    arguments: tuple["Pattern", ...] = ()


@dataclass(frozen=True)
class Pattern:
    """Any one of `options`, or anything if there are none. It is also what `variable` stands for."""

    options: tuple[Form, ...] = ()
    variable: str = ""
    negated: bool = False


@dataclass(frozen=True)
class Term:
    """What one operand must be. `origins` names the instructions that may define it."""

    pattern: Pattern = Pattern()
    origins: tuple[str, ...] = ()


def is_variable(name: str) -> bool:
    return len(name) == 1 and name.isupper()


def parse_term(text: str) -> Term:
    written, has_origin, origins = text.partition("@")
    names = tuple(origins.removeprefix("(").removesuffix(")").split("|")) if has_origin else ()
    if not all(re.fullmatch(r"\w+", name, re.ASCII) for name in names):
        raise SignatureError(f"`{text}` needs names of instructions after its @")
    return Term(_Parser(written).whole() if written else Pattern(), names)


class _Parser:
    def __init__(self, text: str) -> None:
        self._text = text
        self._tokens = [*re.findall(r"\w+:?|.", text, re.ASCII), ""]

    def whole(self) -> Pattern:
        pattern = self._pattern()
        self._expect("")
        return pattern

    def _accept(self, token: str) -> bool:
        if found := self._tokens[0] == token:
            del self._tokens[0]
        return found

    def _expect(self, token: str) -> None:
        if not self._accept(token):
            raise self._unexpected(f"`{token}`" if token else "its end")

    def _unexpected(self, expected: str) -> SignatureError:
        found = f"has `{self._tokens[0]}`" if self._tokens[0] else "ends"
        return SignatureError(f"`{self._text}` {found} where {expected} should be")

    def _pattern(self) -> Pattern:
        negated = self._accept("!")
        binds = self._tokens[0].endswith(":") and is_variable(self._tokens[0][:-1])
        variable = self._tokens.pop(0)[0] if binds else ""
        options = self._option()
        while self._accept("|"):
            options += self._option()
        if not variable and len(options) == 1 and is_variable(options[0].name):
            variable, options = options[0].name, ()
        if negated and not variable:
            raise SignatureError(f"`{self._text}` has a ! that no variable follows")
        return Pattern(() if Form(ANYTHING) in options else options, variable, negated)

    def _option(self) -> tuple[Form, ...]:
        if self._accept("("):
            inner = self._pattern()
            self._expect(")")
            if self._tokens[0] != "[":
                raise self._unexpected("`[`")
        else:
            form = self._form()
            if self._tokens[0] != "[":
                return (form,)
            if is_variable(form.name):
                inner = Pattern(variable=form.name)
            else:
                inner = Pattern(() if form.name == ANYTHING else (form,))
        self._expect("[")
        count = Pattern() if self._tokens[0] == "]" else self._pattern()
        self._expect("]")
        return (Form(SHAPED, (inner, count)),)

    def _form(self) -> Form:
        if not re.fullmatch(r"\w+", self._tokens[0], re.ASCII):
            raise self._unexpected("a name")
        name, arguments = self._tokens.pop(0), []
        if not is_variable(name) and self._accept("<"):
            arguments.append(self._pattern())
            while self._accept(","):
                arguments.append(self._pattern())
            self._expect(">")
        return Form(name, tuple(arguments))
