"""The library of the table of semantics for Python numbers."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import reduce
from typing import Any

from spvtables._analysis.values.arithmetic import rounded, wrapped
from spvtables._analysis.values.float_controls import ROUNDING
from spvtables._analysis.values.library import LARGEST_COUNT, Library, Operation, componentwise
from spvtables._binary.words.floats import HALF, BinaryFloat
from spvtables._binary.words.numbers import FLOAT_FORMATS, NumberType
from spvtables._generated.semantics_on_numbers import UNDEFINED, VALUES


def _total(function: Any, too_large: Callable[..., float] | None = None) -> Any:
    """Gives an infinity or a NaN where `math` would raise."""

    def call(self: "NumberLibrary", *operands: Any) -> Any:
        try:
            return self.fit(function(*operands))
        except OverflowError:
            return too_large(*operands) if too_large else math.inf
        except ValueError:
            return math.nan

    return call


def _to_whole(function: Any) -> Any:
    return staticmethod(lambda x: math.copysign(function(x), x) if math.isfinite(x) else x)


def _exact(value: Any) -> Any:
    """A zero stays a float, which keeps its sign."""
    return Fraction(value) if value and math.isfinite(value) else value


class NumberLibrary(Library):
    """Under a rounding mode other than the nearest, floats are fractions between the steps."""

    def __init__(self, operation: Operation) -> None:
        super().__init__(operation)
        self.ones = (1 << self.width) - 1
        self._is_directed = operation.controls.rounding_at(self.float_type[1]) != ROUNDING.RTE

    def apply(self, operands: Sequence[Any]) -> Any:
        """The result, with None for each component that is undefined or rests on a None."""
        read = [
            componentwise(lambda x, how=how, type=type: self._read(x, how, type), each)
            for each, (how, _), type in zip(
                operands, self.parameters, self.operation.operands, strict=True
            )
        ]
        results = self.operation.results
        if not self.is_componentwise:
            return self.shaped(self._value(self.whole(read)), lambda x: self._store(x, results[0]))
        if self.moves:
            return componentwise(lambda *row: self._value(row), *read)
        if len(results) == 1:
            return componentwise(lambda *row: self._store(self._value(row), results[0]), *read)
        return tuple(
            componentwise(
                lambda *row, at=at: self._store(self.extract(self._value(row), [at]), results[at]),
                *read,
            )
            for at in range(len(results))
        )

    def _value(self, operands: Sequence[Any]) -> Any:
        name = self.operation.name
        for each, (how, _) in zip(operands, self.parameters, strict=True):
            if how != "any" and _has_unknown(each):
                return None
        if name in UNDEFINED and UNDEFINED[name](self, *operands):
            return None
        return VALUES[name](self, *operands)

    def _read(self, value: Any, how: str, type: NumberType) -> Any:
        if value is None or how in ("any", "bool"):
            return value
        if how == "float":
            value = self._flushed(value, type)
            return _exact(value) if self._is_directed else value
        if type[0] == "float":
            return FLOAT_FORMATS[type].from_float(value)
        value = wrapped(value, type[1], how == "signed")
        return min(value, LARGEST_COUNT) if how == "count" else value

    def _store(self, value: Any, type: NumberType) -> Any:
        if value is None or self.moves:
            return value
        if type[0] == "bool":
            return bool(value)
        if type[0] != "float":
            return wrapped(int(value), type[1], type[0] == "int")
        if self.reading == "bits":
            return FLOAT_FORMATS[type].to_float(value)
        return self._rounded(int(value) if isinstance(value, bool) else value, type)

    def _rounded(self, value: Any, type: NumberType) -> float:
        format, controls = FLOAT_FORMATS[type], self.operation.controls
        try:
            near = rounded(value if isinstance(value, int) else float(value), format)
        except OverflowError:
            near = math.inf if value > 0 else -math.inf
        if not isinstance(format, BinaryFloat) or value != value:
            return math.nan if near is None else near
        sign, mode = format.sign * self.is_negative(value), controls.rounding_at(type[1])
        is_inward = mode in (ROUNDING.RTZ, ROUNDING.RTP if sign else ROUNDING.RTN)
        if near is None or math.isinf(near):
            if controls.saturates or (is_inward and abs(value) != math.inf):
                return format.to_float(format.largest | sign)
            return math.nan if near is None else near
        if mode != ROUNDING.RTE and near != value and (abs(near) > abs(value)) == is_inward:
            near = format.to_float(format.from_float(near) + (-1 if is_inward else 1))
        return self._flushed(near, type)

    def _flushed(self, value: float, type: NumberType) -> float:
        if type[1] in self.operation.controls.flushed and type[2] is None:
            format = FLOAT_FORMATS[type]
            assert isinstance(format, BinaryFloat)
            if abs(value) < 2.0 ** (1 - format.bias):
                return math.copysign(0.0, value)
        return value

    def fit(self, value: Any) -> Any:
        if isinstance(value, int):
            is_counting = self.reading in ("float", "any")
            return value if is_counting else wrapped(value, self.width, self.is_signed)
        return self.real(value)

    def real(self, value: Any) -> Any:
        near = self._rounded(value, self.float_type)
        return _exact(near) if self._is_directed else near

    @staticmethod
    def divide(a: Any, b: Any) -> Any:
        return a / b if b else a * math.copysign(math.inf, b)

    def min(self, a: Any, b: Any) -> Any:
        is_second = b < a or a != a or (a == b and self.is_negative(b))
        return self._like(b if is_second else a, a)

    def max(self, a: Any, b: Any) -> Any:
        is_second = b > a or a != a or (a == b and self.is_negative(a))
        return self._like(b if is_second else a, a)

    def _like(self, value: Any, other: Any) -> Any:
        return value if isinstance(other, int) else self.real(value)

    def sum(self, values: Sequence[Any]) -> Any:
        return reduce(lambda a, b: self.fit(a + b), values)

    def remainder(self, a: Any, b: Any) -> Any:
        if isinstance(a, int):
            return abs(a) % abs(b) * (-1 if a < 0 else 1)
        return math.fmod(a, b) if math.isfinite(a) else math.nan

    def saturate(self, value: int, signed: bool) -> int:
        low = -(1 << self.result_width - 1) if signed else 0
        return min(max(value, low), low + (1 << self.result_width) - 1)

    def high_product(self, a: int, b: int) -> int:
        return a * b >> self.width

    def integer_dot(self, a: Any, a_signed: bool, b: Any, b_signed: bool, start: int = 0) -> int:
        if len(a) == 1:
            a, b = self.split(a[0], 8, a_signed), self.split(b[0], 8, b_signed)
        return int(sum(x * y for x, y in zip(a, b, strict=True))) + start

    def reverse_bits(self, value: int) -> int:
        return int(f"{value:0{self.width}b}"[::-1], 2)

    @staticmethod
    def highest_bit(value: int) -> int:
        return value.bit_length() - 1

    @staticmethod
    def join(parts: Sequence[int], bits: int) -> int:
        return sum(wrapped(each, bits, False) << at * bits for at, each in enumerate(parts))

    def split(self, value: int, bits: int, signed: bool) -> list[int]:
        return [wrapped(value >> at, bits, signed) for at in range(0, self.width, bits)]

    def regroup(self, parts: Sequence[int]) -> list[int]:
        joined, bits = self.join(parts, self.width), self.result_width
        return [
            wrapped(joined >> at, bits, False) for at in range(0, self.width * len(parts), bits)
        ]

    def fits(self, value: Any, signed: bool) -> bool:
        return math.isfinite(value) and self.saturate(int(value), signed) == value

    @staticmethod
    def is_negative(value: Any) -> bool:
        return bool(value < 0 or (isinstance(value, float) and math.copysign(1, value) < 0))

    @staticmethod
    def bits_of_half(value: Any) -> int:
        return HALF.from_float(rounded(float(value), HALF) or math.copysign(0, value))

    def fused(self, a: Any, b: Any, c: Any) -> Any:
        if not (math.isfinite(a) and math.isfinite(b)) or not (a and b):
            return self.real(a * b + c)
        return self.real(Fraction(a) * Fraction(b) + Fraction(c)) if math.isfinite(c) else c

    @staticmethod
    def pick(parts: Sequence[Any], index: int) -> Any:
        return parts[index]

    abs, any, all, integer = abs, any, all, int
    count_bits = staticmethod(int.bit_count)
    half_of_bits = staticmethod(HALF.to_float)
    frexp = staticmethod(math.frexp)
    fraction = staticmethod(lambda x: math.modf(x)[0])
    rint, trunc, floor, ceil = map(_to_whole, (round, math.trunc, math.floor, math.ceil))
    ldexp = _total(math.ldexp, lambda x, _: math.copysign(math.inf, x))
    sinh = _total(math.sinh, lambda x: math.copysign(math.inf, x))
    sqrt, exp, exp2, log, log2, pow = map(
        _total, (math.sqrt, math.exp, math.exp2, math.log, math.log2, math.pow)
    )
    sin, cos, tan, asin, acos, atan, atan2 = map(
        _total, (math.sin, math.cos, math.tan, math.asin, math.acos, math.atan, math.atan2)
    )
    cosh, tanh, asinh, acosh, atanh = map(
        _total, (math.cosh, math.tanh, math.asinh, math.acosh, math.atanh)
    )


def _has_unknown(value: Any) -> bool:
    return any(map(_has_unknown, value)) if value.__class__ is tuple else value is None
