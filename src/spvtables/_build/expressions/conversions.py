"""What calling a type does. It follows GLSL's constructors."""

from collections.abc import Sequence
from typing import Any

from spvtables._analysis.types.table import TypeInfo
from spvtables._binary.tables.known import OP
from spvtables._build.emitting.emitter import Emitter
from spvtables._build.expressions.coercion import fit, operand, splat
from spvtables._build.expressions.constants import (
    SEQUENCES,
    check_columns,
    composite,
    constant,
    is_value,
    part_types,
    plain,
)
from spvtables._build.expressions.operators import parts, select
from spvtables._build.expressions.types import named_type, shaped_like, size_of
from spvtables._build.refusals import EditTypeError
from spvtables._build.values import Value


def construct(e: Emitter, type: TypeInfo, given: Sequence[Any]) -> Value:
    name = f"{e.type_name(type)}()"
    items = [operand(e, each, name) if is_value(each) else plain(each) for each in given]
    if len(items) == 1 and isinstance(items[0], SEQUENCES) and not type.is_struct:
        check_columns(type, items[0])
        items = [operand(e, each, name) if is_value(each) else plain(each) for each in items[0]]
    if type.is_struct or type.is_array:
        pairs = zip(part_types(e, type, len(items)), items, strict=True)
        return composite(e, type, [fit(e, part, item, name) for part, item in pairs])
    if not type.scalar.id:
        raise EditTypeError(f"{name} makes no value; use the Op methods for this type")
    for each in items:
        if isinstance(each, Value) and not each._info.scalar.id:
            advice = "load() it first" if each._info.is_pointer else "take its parts"
            raise EditTypeError(f"{name} cannot take {e.a(each._info)}; {advice}")
    if type.is_cooperative_matrix and len(items) == 1:
        if isinstance(items[0], Value) and items[0]._info.is_cooperative_matrix:
            return _converted(e, items[0], type)
        return composite(e, type, [_vector(e, type.scalar, items, name)])
    return _matrix(e, type, items, name) if type.is_matrix else _vector(e, type, items, name)


def _vector(e: Emitter, type: TypeInfo, items: list[Any], name: str) -> Value:
    """Or a scalar."""
    pieces = [_with_scalar(e, each, type.scalar, name) for each in items]
    total, wanted = sum(size_of(each._info) for each in pieces), size_of(type)
    if len(pieces) == 1 and total in (1, wanted):
        return pieces[0] if total == wanted else splat(e, pieces[0], type)
    if len(pieces) == 1 and total > wanted > 1:
        return e.op(OP.VectorShuffle, type, pieces[0], pieces[0], *range(wanted))
    if total != wanted:
        raise EditTypeError(f"{name} takes {wanted} component{'s' * (wanted > 1)}, not {total}")
    return composite(e, type, pieces)


def _matrix(e: Emitter, type: TypeInfo, items: list[Any], name: str) -> Value:
    count, rows = type.count or 0, size_of(type.element)
    first = items[0]._info if items and isinstance(items[0], Value) else type.scalar
    columns: list[list[Any]]
    if len(items) == 1 and first.is_scalar:
        columns = [[items[0] if row == at else 0 for row in range(rows)] for at in range(count)]
    elif len(items) == 1 and first.is_matrix and (first.count or 0) >= count:
        columns = [[each] for each in parts(e, items[0])[:count]]
    elif len(items) == count * rows:
        columns = [items[at : at + rows] for at in range(0, len(items), rows)]
    elif len(items) == count:
        columns = [list(each) if isinstance(each, SEQUENCES) else [each] for each in items]
    else:
        raise EditTypeError(
            f"{name} takes {count} columns, {count * rows} numbers, a number for its diagonal, "
            "or a matrix that is at least as large"
        )
    return composite(e, type, [_vector(e, type.element, each, name) for each in columns])


def _with_scalar(e: Emitter, item: Any, scalar: TypeInfo, name: str) -> Value:
    if not is_value(item):
        return constant(e, scalar, item)
    value = operand(e, item, name)
    if not ((type := value._info).is_scalar or type.is_vector):
        raise EditTypeError(f"{name} cannot take {e.a(type)}; take its parts")
    return _converted(e, value, shaped_like(e, scalar, type))


def _converted(e: Emitter, value: Value, type: TypeInfo) -> Value:
    source, target = value._info.scalar, type.scalar
    if value._info.id == type.id:
        return value
    if target.is_bool:
        return value != 0
    if source.is_bool:
        return select(e, value, constant(e, target, 1), constant(e, target, 0))
    if source.is_float:
        to_integer = OP.ConvertFToS if target.signed else OP.ConvertFToU
        return e.op(OP.FConvert if target.is_float else to_integer, type, value)
    if target.is_float:
        return e.op(OP.ConvertSToF if source.signed else OP.ConvertUToF, type, value)
    if source.width == target.width:
        return e.op(OP.Bitcast, type, value)
    if source.signed or not target.signed:
        return e.op(OP.SConvert if source.signed else OP.UConvert, type, value)
    # OpUConvert gives only unsigned types.
    unsigned = shaped_like(e, named_type(e, f"u{target.width}"), type)
    return e.op(OP.Bitcast, type, e.op(OP.UConvert, unsigned, value))
