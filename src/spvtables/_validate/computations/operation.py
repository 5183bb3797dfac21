"""One instruction as a signature sees it, with the messages of a signature that does not hold."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from spvtables._analysis.types.table import UNKNOWN, TypeInfo
from spvtables._binary.tables.known import OP, Known
from spvtables._binary.tables.spellings import name_of
from spvtables._generated.roles import EXTENDED
from spvtables._validate.memory.scopes import check_execution_scope, check_scope
from spvtables._validate.rules import OPERAND_TYPE, RESULT_TYPE, Broken, Rule

if TYPE_CHECKING:
    from collections.abc import Callable

    from spvtables._binary.operands.anatomy import Words
    from spvtables._validate.context import Context

    # Its lines, what must hold, what should hold, and whether more than the types matter.
    Signature = tuple[
        str, Callable[["Operation"], None] | None, Callable[["Operation"], None] | None, bool
    ]

OPERAND_ORIGIN = Rule(
    "operand-origin",
    "Some operands must be made by a certain kind of instruction, whatever their type: "
    "a constant, a variable, a string, or another piece of debug information.",
)

MATRIX_USE = Known("CooperativeMatrixUse")
RESULT = 1
# Where an extended instruction has its set, its number and its first operand.
SET_AT, NUMBER_AT, FIRST_ARGUMENT = 3, 4, 5
# The use of an OpTypeCooperativeMatrixNV, which states none.
NO_USE = -1
_ENUMERATED = {"scope": "Scope", "use": "CooperativeMatrixUse", "storage class": "StorageClass"}


class MatrixShape(NamedTuple):
    """Of a cooperative matrix. What a specialisation constant gives is None."""

    scope: int | None
    rows: int | None
    columns: int | None
    use: int | None


class Variable(NamedTuple):
    """A letter of a signature: the `noun` of the operand at `at`, or without one, its type."""

    at: int
    value: TypeInfo | int | None
    noun: str


class Operation:
    """`at` is always an index into `words`. `RESULT` is that of the result type."""

    __slots__ = ("v", "words")

    def __init__(self, v: Context, words: Words) -> None:
        self.v = v
        self.words = words

    def result_type(self) -> TypeInfo:
        return self.v.types[self.words[RESULT]]

    def type(self, at: int) -> TypeInfo:
        """The type of the operand's value."""
        return self.v.type_of(self.words[at])

    def integer(self, at: int) -> int | None:
        """The operand's value, if it is an integer constant that cannot be specialised."""
        return self.v.integer(self.words[at])

    def has(self, at: int) -> bool:
        return at < len(self.words)

    def positions_from(self, at: int) -> range:
        return range(at, len(self.words))

    def is_constant(self, at: int) -> bool:
        return self.v.is_constant(self.words[at])

    def defining_opcode(self, at: int) -> int:
        return self.v.opcode_of(self.words[at])

    def defining_number(self, at: int) -> int | None:
        """Which instruction of this one's own set defines the operand, if any does."""
        definition = self.v.definitions[self.words[at]]
        if definition[0] & 0xFFFF not in EXTENDED:
            return None
        is_same_import = definition[SET_AT] == self.words[SET_AT]
        if (
            is_same_import
            or self.v.anatomy(definition).ext_set is self.v.anatomy(self.words).ext_set
        ):
            return definition[NUMBER_AT]
        return None

    def scope(self, at: int) -> None:
        check_scope(self.v, self.words, at)

    def execution_scope(self, at: int) -> None:
        check_execution_scope(self.v, self.words, at)

    @staticmethod
    def component(type: TypeInfo) -> TypeInfo:
        """A vector's component. Any other type is its own."""
        return type.element if type.is_vector else type

    @staticmethod
    def size(type: TypeInfo) -> int:
        """The number of components: 1 if it is no vector, and 0 if specialisation decides."""
        return (type.count or 0) if type.is_vector else 1

    def matrix_shape(self, type: TypeInfo) -> MatrixShape:
        scope, rows, columns, *use = map(self.v.integer, type.words[3:])
        return MatrixShape(scope, rows, columns, use[0] if use else NO_USE)

    def expect(self, at: int, holds: object, expected: str) -> None:
        """Raises unless it `holds`. `expected` describes a type, as in "a float vector"."""
        if not holds:
            raise self.wrong_type(at, expected)

    def expect_origin(self, at: int, holds: object, expected: str) -> None:
        """The same for the instruction that defines an operand, as in "a constant"."""
        if not holds:
            v, id = self.v, self.words[at]
            found = v.subject(v.definitions[id])
            article = "an" if found[0] in "AEIOU" else "a"
            raise self.broken(
                OPERAND_ORIGIN, at, f"must be {expected}, but {v.name(id)} is {article} {found}"
            )

    def wrong_type(self, at: int, expected: str, *, vuid: str | None = None) -> Broken:
        found = self.result_type() if self._is_result(at) else self.type(at)
        remark = "" if found.scalar.encoding is None else ", which has a special encoding"
        complaint = f"is {self.v.describe(found)}{remark}, but must be {expected}"
        return self.broken(self._rule(at), at, complaint, vuid=vuid)

    def broken(self, rule: Rule, at: int, complaint: str, *, vuid: str | None = None) -> Broken:
        """A finding that reads "OpFAdd's operand 2", followed by the complaint."""
        return Broken(rule, f"{self.v.operand(self.words, at)} {complaint}", at=at, vuid=vuid)

    def warn(self, finding: Broken) -> None:
        """For what the specification forbids and `spirv-val` lets pass."""
        self.v.warn(finding.rule, finding.message, at=finding.at, related=finding.related)

    @staticmethod
    def bind(at: int, value: TypeInfo | int | None, noun: str = "") -> Variable:
        return Variable(at, value, noun)

    def match(
        self, variable: Variable, at: int, value: TypeInfo | int | None, noun: str = ""
    ) -> None:
        """Raises if the value is not the variable's. None, for what is not known, matches all."""
        if value != variable.value and value is not None and variable.value is not None:
            other = self._other(variable, noun)
            ending = f"but {other} is {self._text(variable.value, variable.noun)}"
            raise self._comparison(variable, Variable(at, value, noun), ending)

    def differ(
        self, variable: Variable, at: int, value: TypeInfo | int | None, noun: str = ""
    ) -> None:
        if value == variable.value and value is not None:
            ending = f"but must differ from {self._other(variable, noun)}"
            raise self._comparison(variable, Variable(at, value, noun), ending)

    def _comparison(self, first: Variable, second: Variable, ending: str) -> Broken:
        at, value, noun = second
        subject = self.v.operand(self.words, at)
        subject = f"the {noun} of {subject}" if noun else subject
        related = () if self._is_result(first.at) else (self.words[first.at],)
        message = f"{subject} is {self._text(value, noun)}, {ending}"
        return Broken(self._rule(at), message, at=at, related=related)

    def _other(self, variable: Variable, noun: str) -> str:
        """The place where a variable first stood, as in "that of its result"."""
        name = self.v.operand(self.words, variable.at).partition("'s ")[2]
        owner = f"its {'result' if self._is_result(variable.at) else name}"
        if not variable.noun:
            return owner
        return f"that of {owner}" if variable.noun == noun else f"the {variable.noun} of {owner}"

    def _text(self, value: TypeInfo | int | None, noun: str) -> str:
        if not isinstance(value, int):
            return self.v.describe(value or UNKNOWN)
        if noun in _ENUMERATED:
            return "unstated" if value == NO_USE else name_of(_ENUMERATED[noun], value)
        return "specialised" if not value and noun == "component count" else str(value)

    def _is_result(self, at: int) -> bool:
        return at == RESULT and self.v.anatomy(self.words).has_type

    def _rule(self, at: int) -> Rule:
        return RESULT_TYPE if self._is_result(at) else OPERAND_TYPE


def is_sized_by_id(type: TypeInfo) -> bool:
    """Whether it is a cooperative or long vector, whose size is a constant and no literal."""
    return type.opcode == OP.TypeVectorIdEXT


def are_unequal(first: int | None, second: int | None) -> bool:
    """Whether both numbers are known, and differ."""
    return first is not None and second is not None and first != second
