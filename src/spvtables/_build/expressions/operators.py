"""Which instruction an operator builds, by the signedness and the shape of its operands."""

from functools import reduce
from typing import Any

from spvtables._analysis.types.table import TypeInfo
from spvtables._binary.tables.known import OP
from spvtables._build.emitting.emitter import Emitter
from spvtables._build.expressions.coercion import (
    alike,
    broadcast,
    fit,
    operand,
    plain_type,
    python_bool,
    splat,
)
from spvtables._build.expressions.constants import composite, is_value, plain
from spvtables._build.expressions.types import (
    kind_of,
    matrix_of,
    named_type,
    shaped_like,
    vector_of,
)
from spvtables._build.refusals import EditTypeError
from spvtables._build.values import Value
from spvtables._core.errors import EditError
from spvtables._core.ids import Id
from spvtables._generated import groups
from spvtables.ext import glsl_std_450

_KINDS = ("float", "int", "uint", "bool")
_ARITHMETIC = {
    "+": (OP.FAdd, OP.IAdd, OP.IAdd, None),
    "-": (OP.FSub, OP.ISub, OP.ISub, None),
    "*": (OP.FMul, OP.IMul, OP.IMul, None),
    "/": (OP.FDiv, OP.SDiv, OP.UDiv, None),
    "//": (OP.FDiv, OP.SDiv, OP.UDiv, None),
    "%": (OP.FMod, OP.SMod, OP.UMod, None),
    "&": (None, OP.BitwiseAnd, OP.BitwiseAnd, OP.LogicalAnd),
    "|": (None, OP.BitwiseOr, OP.BitwiseOr, OP.LogicalOr),
    "^": (None, OP.BitwiseXor, OP.BitwiseXor, OP.LogicalNotEqual),
    "<<": (None, OP.ShiftLeftLogical, OP.ShiftLeftLogical, None),
    ">>": (None, OP.ShiftRightArithmetic, OP.ShiftRightLogical, None),
}
_COMPARISONS = {
    "==": (OP.FOrdEqual, OP.IEqual, OP.IEqual, OP.LogicalEqual),
    "!=": (OP.FUnordNotEqual, OP.INotEqual, OP.INotEqual, OP.LogicalNotEqual),
    "<": (OP.FOrdLessThan, OP.SLessThan, OP.ULessThan, None),
    "<=": (OP.FOrdLessThanEqual, OP.SLessThanEqual, OP.ULessThanEqual, None),
    ">": (OP.FOrdGreaterThan, OP.SGreaterThan, OP.UGreaterThan, None),
    ">=": (OP.FOrdGreaterThanEqual, OP.SGreaterThanEqual, OP.UGreaterThanEqual, None),
}
_BINARY = _ARITHMETIC | _COMPARISONS
_UNARY = {
    "-": (OP.FNegate, OP.SNegate, OP.SNegate, None),
    "~": (None, OP.Not, OP.Not, OP.LogicalNot),
}
_ANY_CONSTANT = groups.CONSTANTS | groups.SPEC_CONSTANTS


def binary(e: Emitter, symbol: str, left: Any, right: Any) -> Value:
    if symbol in ("<<", ">>"):
        return _shift(e, symbol, left, right)
    if symbol == "**":
        return _power(e, left, right)
    if symbol in ("&", "|", "^") and bool in (type(plain(left)), type(plain(right))):
        raise python_bool(symbol)
    left, right = alike(e, (left, right), symbol)
    first, second = left._info, right._info
    if symbol == "@" or (symbol == "*" and (first.is_matrix or second.is_matrix)):
        return _product(e, symbol, left, right)
    if symbol == "*" and first.is_scalar != second.is_scalar:
        whole, scalar = (right, left) if first.is_scalar else (left, right)
        if whole._info.is_cooperative_matrix:
            return e.op(OP.MatrixTimesScalar, whole._info, whole, scalar)
        if first.scalar.is_float:
            return e.op(OP.VectorTimesScalar, whole._info, whole, scalar)
    if first.is_matrix or second.is_matrix:
        return _by_column(e, symbol, left, right)
    if symbol in ("/", "//", "%") and e.types.fixed_integer(right._id) == 0:
        raise EditError(f"the divisor of {symbol} is 0, which has no result")
    shape = first
    if first.id != second.id:
        left, right = broadcast(e, (left, right), symbol)
        shape = left._info
    result = shaped_like(e, named_type(e, "bool"), shape) if symbol in _COMPARISONS else shape
    if symbol == "//" and shape.scalar.is_float:
        # The floor of the rounded quotient would make 1.0 // 0.1 ten, where Python has nine.
        return e.ext(glsl_std_450.Op.Round, Id(shape.id), (left - left % right) / right)
    made = compute(e, _opcode(e, _BINARY[symbol], symbol, shape), result, left, right)
    return _floored(e, made, left, right) if symbol == "//" else made


def unary(e: Emitter, symbol: str, given: object) -> Value:
    (value,) = alike(e, (given,), symbol)
    type = value._info
    if symbol == "+" or (symbol == "abs" and kind_of(type) == "uint"):
        return value
    if symbol == "abs":
        _opcode(e, _UNARY["-"], symbol, type)
        function = glsl_std_450.Op.FAbs if type.scalar.is_float else glsl_std_450.Op.SAbs
        return e.ext(function, Id(type.id), value)
    opcode = _opcode(e, _UNARY[symbol], symbol, type)
    if type.is_matrix:
        return composite(e, type, [e.op(opcode, type.element, each) for each in parts(e, value)])
    return compute(e, opcode, type, value)


def select(e: Emitter, test: object, yes: Any, no: Any) -> Value:
    if isinstance(plain(test), bool):
        raise python_bool("select")
    chooser = operand(e, test, "select")
    if not (shape := chooser._info).scalar.is_bool:
        raise EditTypeError(f"select needs a bool first, not {e.a(shape)}; compare it")
    yes, no = (operand(e, each, "select") if is_value(each) else each for each in (yes, no))
    for type in (each._info for each in (yes, no) if isinstance(each, Value)):
        if type.is_matrix or type.is_struct or type.is_array:
            type = plain_type(e, type)
            return e.op(OP.Select, type, chooser, *(fit(e, type, v, "select") for v in (yes, no)))
    yes, no = broadcast(e, alike(e, (yes, no), "select"), "select")
    if yes._info.is_scalar:
        yes, no = splat(e, yes, shape), splat(e, no, shape)
    # Before SPIR-V 1.4, each component needs its own condition.
    chooser = splat(e, chooser, yes._info) if shape.is_scalar else chooser
    return e.op(OP.Select, yes._info, chooser, yes, no)


def compute(e: Emitter, opcode: int, type: TypeInfo, *operands: Value) -> Value:
    """On specialisation constants the result is one too, so that it can be an array's length."""
    if not operands[0]._is_global:
        return e.op(opcode, type, *operands)
    opcodes = {each._instruction._number for each in operands}
    is_specialised = opcodes <= _ANY_CONSTANT and not opcodes.isdisjoint(groups.SPEC_CONSTANTS)
    if is_specialised and not operands[0]._info.scalar.is_float:
        return e.op(OP.SpecConstantOp, type, opcode, *operands)
    return e.op(opcode, type, *operands)


def parts(e: Emitter, value: Value) -> list[Value]:
    """A vector's components, or a matrix's columns."""
    type = value._info
    return [e.op(OP.CompositeExtract, type.element, value, n) for n in range(type.count or 0)]


def _opcode(e: Emitter, row: tuple[int | None, ...], symbol: str, type: TypeInfo) -> int:
    opcode = row[_KINDS.index(kind_of(type))]
    if opcode is None:
        advice = "convert it with b.u32(), or take its bits with b.bitcast()"
        if type.scalar.is_bool:
            advice = "bools take & | ^ ~; to count with one, convert it with b.u32()"
        elif symbol in "&|^":
            advice = "put each comparison in brackets, as in (x > 0) & (x < 1)"
        raise EditTypeError(f"{symbol} does not take {e.a(type)}; {advice}")
    return opcode


def _floored(e: Emitter, quotient: Value, left: Value, right: Value) -> Value:
    if not quotient._info.signed:
        return quotient
    # OpSDiv rounds towards 0. Vulkan leaves the remainder of a negative number undefined.
    rest = left - quotient * right
    is_too_high = (rest != 0) & ((rest ^ right) < 0)
    return select(e, is_too_high, quotient - 1, quotient)


def _shift(e: Emitter, symbol: str, base: Any, count: Any) -> Value:
    """As in GLSL, the count may have any integer type."""
    if is_value(base) and is_value(count):
        (base,), (count,) = alike(e, (base,), symbol), alike(e, (count,), symbol)
    else:
        base, count = alike(e, (base, count), symbol)
    _opcode(e, _BINARY[symbol], symbol, count._info)
    opcode, width = _opcode(e, _BINARY[symbol], symbol, base._info), base._info.width
    if not 0 <= (e.types.fixed_integer(count._id) or 0) < width:
        raise EditError(f"the count of {symbol} must be from 0 to {width - 1}")
    base = splat(e, base, count._info) if base._info.is_scalar else base
    count = splat(e, count, base._info) if count._info.is_scalar else count
    return compute(e, opcode, base._info, base, count)


def _power(e: Emitter, base: Any, exponent: Any) -> Value:
    """GLSL's pow is undefined for a negative base, so a whole exponent becomes products."""
    count = None if is_value(exponent) else plain(exponent)
    if (
        type(count) is float
        and count.is_integer()
        and kind_of(operand(e, base, "**")._info) == "float"
    ):
        count = int(count)
    if type(count) is int:
        (base,) = alike(e, (base,), "**")
        shape = base._info
        if not shape.is_matrix and (count >= 0 or shape.scalar.is_float):
            return _repeated_product(e, base, count)
    base, exponent = broadcast(e, alike(e, (base, exponent), "**"), "**")
    if not base._info.scalar.is_float:
        raise EditTypeError(
            f"** raises {e.a(base._info)} only to a Python int from 0 up; "
            "convert it with b.f32(), or write 1 << n for a power of 2"
        )
    return e.ext(glsl_std_450.Op.Pow, Id(base._info.id), base, exponent)


def _repeated_product(e: Emitter, base: Value, count: int) -> Value:
    if count == 0:
        return fit(e, base._info, 1, "**")
    result = base
    for bit in f"{abs(count):b}"[1:]:
        result = result * result * base if bit == "1" else result * result
    return result if count > 0 else 1 / result


def _product(e: Emitter, symbol: str, left: Value, right: Value) -> Value:
    first, second = left._info, right._info
    if symbol == "*" and (first.is_scalar or second.is_scalar):
        matrix, scalar = (right, left) if first.is_scalar else (left, right)
        return e.op(OP.MatrixTimesScalar, matrix._info, matrix, scalar)
    rows = second.element if second.is_matrix else second
    if not (first.is_vector or first.is_matrix) or not rows.is_vector or first.count != rows.count:
        raise EditTypeError(
            f"{symbol} cannot multiply {e.a(first)} by {e.a(second)}; the "
            "first needs as many columns or components as the second has rows; for a scalar use *"
        )
    if first.is_matrix and second.is_matrix:
        result = matrix_of(e, first.element, second.count or 0)
        return e.op(OP.MatrixTimesMatrix, result, left, right)
    if first.is_matrix:
        return e.op(OP.MatrixTimesVector, first.element, left, right)
    if second.is_matrix:
        result = vector_of(e, first.scalar, second.count or 0)
        return e.op(OP.VectorTimesMatrix, result, left, right)
    if first.scalar.is_float:
        return e.op(OP.Dot, first.scalar, left, right)
    return reduce(Value.__add__, parts(e, left * right))


def _by_column(e: Emitter, symbol: str, left: Value, right: Value) -> Value:
    first, second = left._info, right._info
    if symbol in _COMPARISONS or not (first.is_scalar or second.is_scalar or first.id == second.id):
        raise EditTypeError(
            f"{symbol} cannot join {e.a(first)} and {e.a(second)}; "
            "work on the columns, m[0] and so on"
        )
    matrix = first if first.is_matrix else second
    count = matrix.count or 0
    columns = (parts(e, v) if v._info.is_matrix else [v] * count for v in (left, right))
    return composite(e, matrix, [binary(e, symbol, *pair) for pair in zip(*columns, strict=True)])
