"""Calls a generated function, such as `max`, by the overload that fits its arguments."""

from collections.abc import Sequence
from typing import Any

from spvtables._analysis.types.table import TypeInfo
from spvtables._build.emitting.emitter import Emitter
from spvtables._build.expressions.coercion import alike, broadcast, condition, fit, integer, splat
from spvtables._build.expressions.constants import is_value
from spvtables._build.expressions.types import kind_of, named_type, shaped_like
from spvtables._build.refusals import EditTypeError
from spvtables._build.values import Value
from spvtables._core.ids import Id
from spvtables._generated.builder_functions import Function
from spvtables.ext import glsl_std_450

_PLURALS = {
    "float": "floats",
    "int": "signed integers",
    "uint": "unsigned integers",
    "bool": "bools",
}


def call(e: Emitter, function: Function, arguments: Sequence[Any]) -> Value:
    name, overloads = function.name, function.overloads
    pairs = list(zip(function.parameters, arguments, strict=True))
    given = [argument for rule, argument in pairs if rule == "T"]
    same = broadcast(e, alike(e, given, name, floats="int" not in overloads), name) if given else []
    type = same[0]._info if same else named_type(e, "bool")
    if same and kind_of(type) not in overloads:
        kinds = " or ".join(map(_PLURALS.__getitem__, overloads))
        example = {"float": "f32", "int": "i32", "uint": "u32", "bool": "bool"}[
            next(iter(overloads))
        ]
        raise EditTypeError(
            f"{name} takes {kinds}, not {e.a(type)}; convert it, as with b.{example}()"
        )
    number = overloads[kind_of(type)] if same else next(iter(overloads.values()))
    operands = [
        same.pop(0) if rule == "T" else _operand(e, rule, type, argument, name)
        for rule, argument in pairs
    ]
    result = _type(e, function.result, type)
    if function.is_extended:
        return e.ext(glsl_std_450.Op(number), Id(result.id), *operands)
    return e.op(number, result, *function.leading, *operands)


def _operand(e: Emitter, rule: str, common: TypeInfo, given: Any, name: str) -> Value:
    if rule == "bool":
        return condition(e, given, name)
    if rule == "integer":
        return (
            integer(e, given, name, "it")
            if is_value(given)
            else fit(e, named_type(e, "i32"), given, name)
        )
    if rule == "i32[]" and is_value(given):
        (value,) = alike(e, (given,), name)
        return splat(e, value, common) if value._info.is_scalar else value
    return fit(e, _type(e, rule, common), given, name)


def _type(e: Emitter, rule: str, common: TypeInfo) -> TypeInfo:
    if rule in ("T", "scalar"):
        return common if rule == "T" else common.scalar
    if rule == "signed":
        rule = f"i{common.width}[]"
    type = named_type(e, rule.removesuffix("[]"))
    return shaped_like(e, type, common) if rule.endswith("[]") else type
