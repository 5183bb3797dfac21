"""What a constant is worth, with its defaults or with the caller's specialisation values."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from spvtables._analysis.snapshot import Snapshot
from spvtables._analysis.types.table import TypeInfo
from spvtables._analysis.values import arithmetic
from spvtables._analysis.values.arithmetic import Scalar
from spvtables._analysis.values.composites import (
    Composite,
    Value,
    extract,
    insert,
    is_composite,
    null_of,
)
from spvtables._analysis.values.float_controls import DEFAULT_CONTROLS, FLOAT_MODES, FloatControls
from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import DECORATION, OP
from spvtables._binary.words.numbers import join_words
from spvtables._generated.opcodes import OPNAMES
from spvtables._generated.semantics import LINES

if TYPE_CHECKING:
    from spvtables._analysis.lookups import Lookups

SPECIALISABLE = OP("SpecConstant SpecConstantTrue SpecConstantFalse")
_NUMBERS = OP("Constant SpecConstant")
_TRUE = OP("ConstantTrue SpecConstantTrue")
_FALSE = OP("ConstantFalse SpecConstantFalse")
_LISTED = OP("ConstantComposite SpecConstantComposite")
_REPLICATED = OP("ConstantCompositeReplicateEXT SpecConstantCompositeReplicateEXT")
# How many operands are ids, for the operations that go on with literals.
_ID_OPERANDS = {OP.CompositeExtract: 1, OP.CompositeInsert: 2, OP.VectorShuffle: 2}
# Operations on longer vectors give an unknown value.
_MOST_COMPONENTS = 1024
# `Lookups` does not know the modes, so it gets only the values that no mode would change.
_STRICTEST = FloatControls(frozenset((16, 32, 64)), frozenset((16, 32, 64)))
_KINDS = {"float": "is_float", "bool": "is_bool"}


class Constants:
    """Works each value out when it is first asked for. What is unknown or undefined is None.

    `given` maps specialisation ids to values, which are wrapped or rounded to the constant's type.
    `controls` are one entry point's; without them, a value on which entry points differ is unknown.
    For the defaults, use `snapshot.derived(Constants)`. It does not follow edits.
    """

    def __init__(
        self,
        view: Snapshot | Lookups,
        given: Mapping[int, Scalar] | None = None,
        controls: FloatControls | None = None,
    ) -> None:
        self._view = view
        self._controls = controls
        self._definitions = view.definitions
        self._types = view.types
        self._annotations = view.annotations
        self._given = given
        self._values: dict[int, Value] = {}

    def under(self, controls: FloatControls) -> Constants:
        """The same constants, as one entry point rounds them."""
        return Constants(self._view, self._given, controls)

    def value(self, id: int) -> Value:
        """A bool, an int that is signed as its type is, a float, or a `Composite`."""
        values = self._values
        waiting = [] if id in values else [id]
        opened = set()
        while waiting:
            current = waiting[-1]
            words = self._definitions[current]
            if current not in opened and current not in values:
                opened.add(current)
                # A constant that rests on itself finds no value there, and so is unknown.
                waiting += [each for each in _operand_ids(words) if each not in opened]
            elif waiting.pop() not in values:
                values[current] = self._evaluate(words)
        return values[id]

    def integer(self, id: int) -> int | None:
        value = self.value(id)
        return value if isinstance(value, int) and not isinstance(value, bool) else None

    def count(self, type: TypeInfo) -> int | None:
        """`type.count`, also where a specialisation constant gives it. Below 1 is no length."""
        is_counted = type.is_vector or type.opcode == OP.TypeArray
        if type.count is None and is_counted and len(type.words) > 3:
            length = self.integer(type.words[3])
            return length if length is not None and length > 0 else None
        return type.count

    def spec_id(self, id: int) -> int | None:
        """The id by which the application can set this very constant."""
        is_settable = self._definitions[id][0] & 0xFFFF in SPECIALISABLE
        return self._annotations.value(id, DECORATION.SpecId) if is_settable else None

    def constituents(self, id: int, count: int) -> Words:
        """The ids of the first parts of a composite that is declared by them; else nothing."""
        words = self._definitions[id]
        repeats = count if words[0] & 0xFFFF in _REPLICATED else 1
        return (
            ()
            if words[0] & 0xFFFF == OP.SpecConstantOp
            else (_operand_ids(words) * repeats)[:count]
        )

    def _evaluate(self, words: Words) -> Value:
        if len(words) < 3:
            return None
        opcode, type = words[0] & 0xFFFF, self._types[words[1]]
        if self._given and (spec_id := self.spec_id(words[2])) in self._given:
            return arithmetic.as_type(self._given[spec_id or 0], type)
        if opcode in _NUMBERS:
            is_whole = len(words) - 3 == (type.width + 31) // 32 > 0
            return arithmetic.from_bits(join_words(words[3:]), type) if is_whole else None
        if opcode in _TRUE or opcode in _FALSE:
            return arithmetic.as_type(opcode in _TRUE, type)
        if opcode == OP.ConstantNull:
            return null_of(type)
        ids = _operand_ids(words)
        operands = tuple(map(self._values.get, ids))
        if opcode == OP.SpecConstantOp and ids:
            return _if_of_type(self._operate(words[3], type, ids, words[4 + len(ids) :]), type)
        if opcode in _LISTED and is_composite(type):
            return Composite(type, listed=operands)
        if opcode in _REPLICATED and is_composite(type) and operands:
            return Composite(type, replicated=operands[0])
        return None

    def _operate(self, operation: int, type: TypeInfo, ids: Words, literals: Words) -> Value:
        operands = [self._values.get(id) for id in ids]
        if operation == OP.CompositeExtract:
            return extract(operands[0], literals)
        if operation == OP.CompositeInsert:
            return insert(operands[0], operands[-1], type, literals) if len(ids) == 2 else None
        if operation == OP.Select and len(ids) == 3 and isinstance(operands[0], bool):
            return operands[1] if operands[0] else operands[2]

        # Few modules have an operation on constants, and the rest need not load the table.
        from spvtables._analysis.values.semantics import evaluate

        name = OPNAMES[operation][0][2:] if operation in OPNAMES else ""
        given: list[tuple[Any, Any]] = [
            (self._components(id), self._types.of_value(id)) for id in ids
        ]
        given += [(each, None) for each in literals]
        if not _fits_line(name, type, given):
            return None
        try:
            first, *others = (evaluate(name, type, given, each) for each in self._float_controls)
        except (ArithmeticError, LookupError, TypeError, ValueError):  # An invalid module.
            return None
        # Each entry point has its own modes, and a constant has one value or none.
        if any(repr(each) != repr(first) for each in others):
            return None
        if type.is_vector and isinstance(first, tuple):
            return Composite(type, listed=tuple(_if_of_type(each, type.scalar) for each in first))
        return None if isinstance(first, tuple) else first

    def _components(self, id: int) -> Any:
        """The value of a scalar, or a tuple of a vector's components."""
        value, type = self._values.get(id), self._types.of_value(id)
        if not (type.is_vector and type.count and type.count <= _MOST_COMPONENTS):
            return _if_of_type(value, type) if type.is_scalar else None
        return tuple(_if_of_type(extract(value, [at]), type.scalar) for at in range(type.count))

    @cached_property
    def _float_controls(self) -> set[FloatControls]:
        if self._controls is not None:
            return {self._controls}
        modes: dict[int, list[tuple[int, int]]] = {}
        if not isinstance(self._view, Snapshot):
            return {DEFAULT_CONTROLS, _STRICTEST}
        for words in self._view.find(OP.EntryPoint):
            modes.setdefault(words[2] if len(words) > 2 else 0, [])
        for words in self._view.find(OP.ExecutionMode):
            if len(words) > 3 and words[2] in FLOAT_MODES:
                modes.setdefault(words[1], []).append((words[2], words[3]))
        return set(map(FloatControls.of_modes, modes.values())) or {DEFAULT_CONTROLS}


def _fits_line(name: str, result: TypeInfo, operands: Sequence[tuple[Any, Any]]) -> bool:
    """An invalid module may give an operation the wrong kinds of number."""
    if name not in LINES or not result.scalar.is_scalar:
        return False
    return all(
        reading in ("any", "bits") or (type and getattr(type.scalar, _KINDS.get(reading, "is_int")))
        for (reading, _), (_, type) in zip(LINES[name][0], operands, strict=False)
    )


def _operand_ids(words: Words) -> Words:
    opcode = words[0] & 0xFFFF
    if opcode in _LISTED or opcode in _REPLICATED:
        return words[3:]
    if opcode == OP.SpecConstantOp and len(words) > 4:
        return words[4 : 4 + _ID_OPERANDS.get(words[3], len(words))]
    return ()


def _if_of_type(value: Value, type: TypeInfo) -> Value:
    """An invalid module may mix types up."""
    if isinstance(value, Composite):
        return value if is_composite(type) else None
    return arithmetic.as_type(value, type) if isinstance(value, float) == type.is_float else None
