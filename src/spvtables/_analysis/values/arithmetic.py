"""The operations of `OpSpecConstantOp` on scalars. An undefined result is None."""

import math
import operator
from collections.abc import Callable, Sequence
from typing import Any

from spvtables._analysis.types.table import TypeInfo
from spvtables._binary.tables.known import OP
from spvtables._binary.words.floats import HALF, FloatFormat
from spvtables._binary.words.numbers import FLOAT_FORMATS

Scalar = bool | int | float
_Table = dict[int, Callable[..., Any]]

WIDEST_INTEGER = 64
_SMALLEST_NORMAL_HALF = 2.0**-14


def _truncating_division(left: int, right: int) -> int:
    return abs(left) // abs(right) * (-1 if (left < 0) != (right < 0) else 1)


def _float_division(left: float, right: float) -> float:
    return left / right if right else left * math.copysign(math.inf, right)


def _quantized(value: float) -> float | None:
    if abs(value) < _SMALLEST_NORMAL_HALF:
        return math.copysign(0.0, value)
    return _rounded(value, HALF)


# By how each reads its operands.
_UNSIGNED: _Table = {
    OP.UConvert: int,
    OP.ConvertUToF: int,
    OP.IAdd: operator.add,
    OP.ISub: operator.sub,
    OP.IMul: operator.mul,
    OP.UDiv: operator.floordiv,
    OP.UMod: operator.mod,
    OP.Not: operator.invert,
    OP.BitwiseAnd: operator.and_,
    OP.BitwiseOr: operator.or_,
    OP.BitwiseXor: operator.xor,
    OP.ShiftLeftLogical: operator.lshift,
    OP.ShiftRightLogical: operator.rshift,
    OP.IEqual: operator.eq,
    OP.INotEqual: operator.ne,
    OP.ULessThan: operator.lt,
    OP.ULessThanEqual: operator.le,
    OP.UGreaterThan: operator.gt,
    OP.UGreaterThanEqual: operator.ge,
}
_SIGNED: _Table = {
    OP.SConvert: int,
    OP.ConvertSToF: int,
    OP.SNegate: operator.neg,
    OP.SDiv: _truncating_division,
    OP.SRem: lambda left, right: left - right * _truncating_division(left, right),
    OP.SMod: operator.mod,
    OP.ShiftRightArithmetic: operator.rshift,
    OP.SLessThan: operator.lt,
    OP.SLessThanEqual: operator.le,
    OP.SGreaterThan: operator.gt,
    OP.SGreaterThanEqual: operator.ge,
}
_LOGICAL: _Table = {
    OP.LogicalNot: operator.not_,
    OP.LogicalAnd: operator.and_,
    OP.LogicalOr: operator.or_,
    OP.LogicalEqual: operator.eq,
    OP.LogicalNotEqual: operator.ne,
}
_FLOAT: _Table = {
    OP.FConvert: float,
    OP.ConvertFToS: math.trunc,
    OP.ConvertFToU: math.trunc,
    OP.QuantizeToF16: _quantized,
    OP.FNegate: operator.neg,
    OP.FAdd: operator.add,
    OP.FSub: operator.sub,
    OP.FMul: operator.mul,
    OP.FDiv: _float_division,
    OP.FRem: math.fmod,
    OP.FMod: operator.mod,
}
_SHIFTS = OP("ShiftLeftLogical ShiftRightLogical ShiftRightArithmetic")
_SIGNED_DIVISIONS = OP("SDiv SRem SMod")


def compute(
    operation: int, result: TypeInfo, operands: Sequence[tuple[Any, TypeInfo]]
) -> Scalar | None:
    """`operands` holds each value with its scalar type."""
    expected: type
    if operation in _UNSIGNED or operation in _SIGNED:
        signed = operation in _SIGNED
        function, expected = (_SIGNED if signed else _UNSIGNED)[operation], int
    elif operation in _LOGICAL:
        function, expected = _LOGICAL[operation], bool
    elif operation in _FLOAT:
        function, expected = _FLOAT[operation], float
    else:
        return None
    if any(type(value) is not expected for value, _ in operands):
        return None
    values = [
        wrapped(value, of.width, signed) if expected is int else value for value, of in operands
    ]
    try:
        if _is_undefined(operation, values, result.width):
            return None
        return as_type(function(*values), result)
    except (ArithmeticError, TypeError, ValueError):  # Division by zero, or the wrong operands.
        return None


def _is_undefined(operation: int, values: list[Any], width: int) -> bool:
    if operation in _SHIFTS:
        return not (values and 0 <= values[-1] < width <= WIDEST_INTEGER)
    if operation in _SIGNED_DIVISIONS:
        return values == [-(1 << min(width, WIDEST_INTEGER) - 1), -1]
    if operation in (OP.ConvertFToS, OP.ConvertFToU):
        whole: int = math.trunc(*values)
        return wrapped(whole, min(width, WIDEST_INTEGER), operation == OP.ConvertFToS) != whole
    return False


def as_type(value: Scalar | None, type: TypeInfo) -> Scalar | None:
    """The value wrapped or rounded to a scalar type."""
    if type.is_bool:
        return value if isinstance(value, bool) else None
    if value is None or isinstance(value, bool):
        return None
    if is_integer(type):
        return wrapped(value, type.width, type.signed) if isinstance(value, int) else None
    format = float_format(type)
    return _rounded(value, format) if format else None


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


def _rounded(value: int | float, format: FloatFormat) -> float | None:
    try:
        bits = format.from_integer(value) if isinstance(value, int) else format.from_float(value)
    except OverflowError:
        return (-math.inf if value < 0 else math.inf) if format.has_infinity else None
    return format.to_float(bits)
