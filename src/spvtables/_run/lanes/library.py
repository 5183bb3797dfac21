"""The library of the table of semantics for numpy lanes."""

from collections.abc import Callable, Sequence
from functools import reduce
from operator import add, and_, or_
from typing import Any

import numpy as np

from spvtables._analysis.values.library import Library, Operation
from spvtables._run.lanes.dtypes import SIGNED, UNSIGNED, Lanes, bits_of, cast, dtype_for, signed

_REVERSED_BYTES = np.array([int(f"{byte:08b}"[::-1], 2) for byte in range(256)], np.uint8)
_DOUBLE = np.dtype(np.float64)


def _in_double(function: Callable[..., Lanes]) -> Any:
    """numpy's single precision is off by a little, and by more on one processor than another."""
    return staticmethod(lambda x, *rest: cast(function(x, *rest, dtype=_DOUBLE), x.dtype))


def _exact(value: Lanes) -> Lanes:
    """Integers that cannot overflow in a product or a short sum."""
    return np.asarray(value).astype(object if value.itemsize >= 4 else np.int64)


def where(condition: Lanes, a: Lanes, b: Lanes) -> Lanes:
    chosen: Lanes = np.where(condition, a, b)
    return chosen if chosen.ndim else chosen[()]


def _extreme(choose: np.ufunc, join_zeros: np.ufunc) -> Any:
    """A NaN loses to a number, and -0 is below +0."""

    def call(a: Lanes, b: Lanes) -> Lanes:
        chosen = choose(a, b)
        if chosen.dtype.kind != "f":
            return chosen
        if np.count_nonzero(unsure := (chosen != chosen) | (a == b)):
            a, b = (np.asarray(each, chosen.dtype) for each in (a, b))
            tied = join_zeros(bits_of(a), bits_of(b)).view(chosen.dtype)
            chosen = where(unsure, where(a != a, b, where(b != b, a, tied)), chosen)
        return chosen

    return staticmethod(call)


class LaneLibrary(Library):
    """Operands arrive as the line reads them, so signed integers have signed dtypes here."""

    def __init__(self, operation: Operation) -> None:
        super().__init__(operation)
        self.ones = ~UNSIGNED[max(self.width // 8, 1)].type(0)
        self._float = dtype_for(self.float_type)

    def real(self, value: Lanes) -> Lanes:
        return cast(value, self._float)

    @staticmethod
    def integer(value: Lanes) -> Lanes:
        return value.astype(np.int64)

    def saturate(self, value: Lanes, is_signed: bool) -> Lanes:
        dtype = (SIGNED if is_signed else UNSIGNED)[self.result_width // 8]
        limits = np.iinfo(dtype)
        exact = np.atleast_1d(value).astype(object)
        clipped = np.clip(exact, limits.min, limits.max).astype(dtype)
        return clipped if np.ndim(value) else clipped[0]

    def high_product(self, a: Lanes, b: Lanes) -> Lanes:
        wide = object if self.width == 64 else (SIGNED if self.is_signed else UNSIGNED)[8]
        product = np.asarray(a).astype(wide) * np.asarray(b).astype(wide)
        return np.asarray(product >> self.width).astype(a.dtype)[()]

    def integer_dot(self, a: Any, a_signed: bool, b: Any, b_signed: bool, *start: Lanes) -> Lanes:
        if len(a) == 1:
            a, b = self.split(a[0], 8, a_signed), self.split(b[0], 8, b_signed)
        total = self.sum([_exact(x) * _exact(y) for x, y in zip(a, b, strict=True)])
        if start:
            return np.asarray(total).astype(object) + np.asarray(start[0]).astype(object)
        if isinstance(total, int) or total.dtype == object:
            return np.asarray(total % (1 << 64), np.uint64)[()]
        return total

    def reverse_bits(self, value: Lanes) -> Lanes:
        return self.join([_REVERSED_BYTES[each] for each in self.split(value, 8, False)[::-1]], 8)

    def highest_bit(self, value: Lanes) -> Lanes:
        for shift in (1, 2, 4, 8, 16, 32):
            value = value | value >> shift
        return np.bitwise_count(value).astype(np.int8) - 1

    @staticmethod
    def join(parts: Sequence[Lanes], bits: int) -> Lanes:
        part, whole = UNSIGNED[bits // 8], UNSIGNED[bits * len(parts) // 8]
        shifted = (cast(cast(x, part), whole) << at * bits for at, x in enumerate(parts))
        return reduce(or_, shifted)

    def split(self, value: Lanes, bits: int, is_signed: bool) -> list[Lanes]:
        parts = [cast(value >> at, UNSIGNED[bits // 8]) for at in range(0, self.width, bits)]
        return list(map(signed, parts)) if is_signed else parts

    def regroup(self, parts: Sequence[Lanes]) -> Sequence[Lanes]:
        if self.result_width < self.width:
            return [x for each in parts for x in self.split(each, self.result_width, False)]
        step = self.result_width // self.width
        return [self.join(parts[at : at + step], self.width) for at in range(0, len(parts), step)]

    def fits(self, value: Lanes, is_signed: bool) -> Lanes:
        top = np.float64(2.0 ** (self.result_width - is_signed))
        return (value >= -top * is_signed) & (value < top)

    @staticmethod
    def half_of_bits(bits: Lanes) -> Lanes:
        return bits.view(np.float16).astype(np.float32)

    @staticmethod
    def bits_of_half(value: Lanes) -> Lanes:
        return value.astype(np.float16).view(np.uint16)

    def fused(self, a: Lanes, b: Lanes, c: Lanes) -> Lanes:
        """The product is exact in a double. An odd last bit records that the sum was not."""
        product, addend = cast(a, _DOUBLE) * b, cast(c, _DOUBLE)
        total = product + addend
        taken = total - product
        lost = (product - (total - taken)) + (addend - taken)
        is_rounded = (lost != 0) & np.isfinite(total) & (bits_of(total) & 1 == 0)
        return self.real(where(is_rounded, np.nextafter(total, lost * np.inf), total))

    @staticmethod
    def ldexp(value: Lanes, exponent: Lanes) -> Lanes:
        return np.ldexp(value, np.clip(exponent.astype(np.int64), -9999, 9999).astype(np.int32))

    @staticmethod
    def pick(parts: Sequence[Lanes], index: Lanes) -> Lanes:
        return reduce(
            lambda so_far, at: where(index == at, parts[at], so_far), range(1, len(parts)), parts[0]
        )

    where = staticmethod(where)
    min, max = _extreme(np.fmin, np.bitwise_or), _extreme(np.fmax, np.bitwise_and)
    sum = staticmethod(lambda values: reduce(add, values))
    any = staticmethod(lambda values: reduce(or_, values))
    all = staticmethod(lambda values: reduce(and_, values))
    fraction = staticmethod(lambda value: np.modf(value)[0])
    abs, remainder, count_bits, is_negative = np.abs, np.fmod, np.bitwise_count, np.signbit
    rint, trunc, floor, ceil, sqrt, frexp = np.rint, np.trunc, np.floor, np.ceil, np.sqrt, np.frexp
    exp, exp2, log, log2, pow = map(_in_double, (np.exp, np.exp2, np.log, np.log2, np.power))
    sin, cos, tan, sinh, cosh, tanh = map(
        _in_double, (np.sin, np.cos, np.tan, np.sinh, np.cosh, np.tanh)
    )
    asin, acos, atan, atan2 = map(_in_double, (np.asin, np.acos, np.atan, np.atan2))
    asinh, acosh, atanh = map(_in_double, (np.asinh, np.acosh, np.atanh))
