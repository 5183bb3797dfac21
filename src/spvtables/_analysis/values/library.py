"""What the two renderings of the table of semantics share: an operation's types, and composites."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from spvtables._analysis.values.float_controls import FloatControls
from spvtables._binary.words.floats import BinaryFloat
from spvtables._binary.words.numbers import FLOAT32, FLOAT_FORMATS, NumberType
from spvtables._generated.semantics import LINES

BOOL: NumberType = ("bool", 0, None)
# Of a literal, and of whatever is only moved.
ANY: NumberType = ("any", 0, None)
# A shift or a bit count is cut to this, which fits every integer type and exceeds every width.
LARGEST_COUNT = 127


class Operation(NamedTuple):
    """A line of the table at certain types, which are those of components.

    `results` has one type, or one for each member of a struct. `parts` is the number of the
    result's parts, and None for a scalar.
    """

    name: str
    operands: tuple[NumberType, ...]
    results: tuple[NumberType, ...]
    parts: int | None
    is_vector: bool
    controls: FloatControls

    @classmethod
    def of(
        cls, name: str, result: Any, operands: Sequence[Any], controls: FloatControls
    ) -> Operation:
        """The types are `TypeInfo`s or the IR's. A literal's is None."""
        results = result.members if result.is_struct else (result,)
        parameters = LINES[name][0]
        if parameters[-1][1] != "*":  # All that may follow is the one format of packed integers.
            operands = operands[: len(parameters)]
        return cls(
            name,
            tuple(map(number_type_of, operands)),
            tuple(map(number_type_of, results)),
            None if result.is_scalar else result.count,
            result.is_vector,
            controls,
        )


def number_type_of(type: Any) -> NumberType:
    scalar = type and type.scalar
    if not (scalar and scalar.is_scalar):
        return ANY
    if scalar.is_bool:
        return BOOL
    kind = "float" if scalar.is_float else "int" if scalar.signed else "uint"
    return kind, scalar.width, scalar.encoding


def componentwise(function: Callable[..., Any], *operands: Any) -> Any:
    """Applies a function through vectors and matrices. A scalar serves for every component."""
    for each in operands:
        if each.__class__ is tuple:
            columns = [its if its.__class__ is tuple else (its,) * len(each) for its in operands]
            return tuple([componentwise(function, *row) for row in zip(*columns, strict=True)])
    return function(*operands)


class Library:
    """The names that a line may use. A subclass adds those that depend on what a number is.

    A composite is a tuple of its parts, and a part that does not exist is None.
    """

    infinity = float("inf")

    def __init__(self, operation: Operation) -> None:
        self.operation = operation
        parameters = LINES[operation.name][0]
        extra = len(operation.operands) - len(parameters)
        # The last parameter may stand for any number of operands.
        self.parameters = (parameters + parameters[-1:] * extra)[: len(operation.operands)]
        self.is_componentwise = not any(shape for _, shape in parameters)
        self.reading = parameters[0][0]
        self.moves = parameters[-1][0] == "any" or self.reading == "any"
        self.is_signed = self.reading == "signed"
        self.width = operation.operands[0][1] if operation.operands else 0
        self.lowest = -(1 << self.width >> 1)
        self.result_width = operation.results[0][1] if operation.results else 0
        # Steps on floats are rounded to the first float type, but never to one that only stores.
        floats = [each for each in operation.operands + operation.results if each[0] == "float"]
        self.float_type = floats[0] if floats and floats[0][2] is None else FLOAT32
        format = FLOAT_FORMATS.get(self.float_type, FLOAT_FORMATS[FLOAT32])
        assert isinstance(format, BinaryFloat)
        self.top_exponent = format.bias + 1
        self.smallest_normal = 2.0 ** (1 - format.bias)

    def whole(self, operands: Sequence[Any]) -> list[Any]:
        """Where a line takes a vector, a scalar is one of one component."""
        return [
            (each,) if shape == "[]" and each.__class__ is not tuple else each
            for each, (_, shape) in zip(operands, self.parameters, strict=True)
        ]

    def shaped(self, value: Any, store: Callable[[Any], Any]) -> Any:
        """What a line on whole operands gave, as tuples of stored components."""
        if not isinstance(value, list | tuple):
            return store(value)
        parts = tuple([self.shaped(each, store) for each in value])
        return parts[0] if self.operation.parts is None and not self.moves else parts

    def construct(self, parts: Sequence[Any]) -> tuple[Any, ...]:
        if not self.operation.is_vector:
            return tuple(parts)
        return tuple([x for each in parts for x in (each if each.__class__ is tuple else (each,))])

    def replicate(self, part: Any) -> tuple[Any, ...]:
        return (part,) * (self.operation.parts or 0)

    @staticmethod
    def extract(whole: Any, indices: Sequence[int]) -> Any:
        for index in indices:
            whole = whole[index] if whole is not None and index < len(whole) else None
        return whole

    @staticmethod
    def insert(part: Any, whole: Any, indices: Sequence[int]) -> Any:
        levels = []
        for index in indices:
            levels.append((whole, index))
            whole = whole[index]
        for level, index in reversed(levels):
            part = (*level[:index], part, *level[index + 1 :])
        return part
