"""Scalars as Python numbers: wrapped or rounded to their type, and to and from their bits."""

import math
from typing import Any

from spvtables._analysis.types.table import TypeInfo
from spvtables._binary.words.floats import FloatFormat
from spvtables._binary.words.numbers import FLOAT_FORMATS

Scalar = bool | int | float

WIDEST_INTEGER = 64


def as_type(value: Scalar | None, type: TypeInfo) -> Scalar | None:
    """The value wrapped or rounded to a scalar type."""
    if type.is_bool:
        return value if isinstance(value, bool) else None
    if value is None or isinstance(value, bool):
        return None
    if is_integer(type):
        return wrapped(value, type.width, type.signed) if isinstance(value, int) else None
    format = float_format(type)
    return rounded(value, format) if format else None


def is_integer(type: TypeInfo) -> bool:
    return type.is_int and 0 < type.width <= WIDEST_INTEGER


def float_format(type: TypeInfo) -> FloatFormat | None:
    return FLOAT_FORMATS.get(("float", type.width, type.encoding)) if type.is_float else None


def to_bits(value: Any, type: TypeInfo) -> int | None:
    if format := float_format(type):
        return format.from_float(value) if isinstance(value, float) else None
    is_known = is_integer(type) and isinstance(value, int)
    return wrapped(value, type.width, signed=False) if is_known else None


def from_bits(bits: int, type: TypeInfo) -> Scalar | None:
    if format := float_format(type):
        return format.to_float(wrapped(bits, type.width, signed=False))
    return wrapped(bits, type.width, type.signed) if is_integer(type) else None


def wrapped(value: int, width: int, signed: bool) -> int:
    bits = value & (1 << width) - 1
    return bits - (bits >> width - 1 << width) if signed else bits


def rounded(value: int | float, format: FloatFormat) -> float | None:
    try:
        bits = format.from_integer(value) if isinstance(value, int) else format.from_float(value)
    except OverflowError:
        return (-math.inf if value < 0 else math.inf) if format.has_infinity else None
    return format.to_float(bits)
