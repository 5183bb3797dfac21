"""What a constant is worth, with its defaults or with the caller's specialisation values."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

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
from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import DECORATION, OP
from spvtables._binary.words.numbers import join_words

if TYPE_CHECKING:
    from spvtables._analysis.lookups import Lookups
    from spvtables._analysis.snapshot import Snapshot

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


class Constants:
    """Works each value out when it is first asked for. What is unknown or undefined is None.

    `given` maps specialisation ids to values, which are wrapped or rounded to the constant's type.
    For the defaults, use `snapshot.derived(Constants)`. It does not follow edits.
    """

    def __init__(self, view: Snapshot | Lookups, given: Mapping[int, Scalar] | None = None) -> None:
        self._definitions = view.definitions
        self._types = view.types
        self._annotations = view.annotations
        self._given = given
        self._values: dict[int, Value] = {}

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

        columns = [self._components(id) for id in ids[:3]]
        if not all(columns) or len(ids) > len(columns):
            return None
        results: list[Any]
        if operation == OP.VectorShuffle:
            both = [value for column in columns for value, _ in column]
            results = [both[index] if index < len(both) else None for index in literals]
        elif operation == OP.Bitcast:
            results = _bitcast(columns[0], type.scalar)
        elif len(set(map(len, columns))) > 1:
            return None
        elif operation == OP.Select:
            results = [_select(*row) for row in zip(*columns, strict=True) if len(row) == 3]
        else:
            rows = zip(*columns, strict=True)
            results = [arithmetic.compute(operation, type.scalar, row) for row in rows]
        if type.is_vector:
            return Composite(type, listed=tuple(results))
        return results[0] if len(results) == 1 else None

    def _components(self, id: int) -> list[tuple[Value, TypeInfo]]:
        """The one value of a scalar, or each of a vector, with its type."""
        value, type = self._values.get(id), self._types.of_value(id)
        if type.is_scalar:
            return [(_if_of_type(value, type), type)]
        if not (type.is_vector and type.count and type.count <= _MOST_COMPONENTS):
            return []
        parts = (extract(value, [index]) for index in range(type.count))
        return [(_if_of_type(part, type.scalar), type.scalar) for part in parts]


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


def _select(condition: tuple[Value, TypeInfo], *choices: tuple[Value, TypeInfo]) -> Value:
    return choices[not condition[0]][0] if isinstance(condition[0], bool) else None


def _bitcast(components: Sequence[tuple[Value, TypeInfo]], scalar: TypeInfo) -> list[Value]:
    joined = width = 0
    for value, type in components:
        if (bits := arithmetic.to_bits(value, type)) is None:
            return []
        joined, width = joined | bits << width, width + type.width
    if not scalar.width or width % scalar.width:
        return []
    return [arithmetic.from_bits(joined >> at, scalar) for at in range(0, width, scalar.width)]
