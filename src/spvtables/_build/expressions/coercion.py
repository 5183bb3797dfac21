"""From what a user writes to values of the types that an instruction needs."""

from collections.abc import Iterator, Sequence
from typing import Any

from spvtables._analysis.types.table import TypeInfo
from spvtables._analysis.types.walk import parts_of
from spvtables._binary.tables.known import OP, STORAGE
from spvtables._build.emitting.emitter import Emitter
from spvtables._build.emitting.lifetimes import instead_of
from spvtables._build.expressions.constants import SEQUENCES, composite, constant, is_value, plain
from spvtables._build.expressions.types import named_type, shaped_like, size_of, spelling, vector_of
from spvtables._build.refusals import EditTypeError
from spvtables._build.values import Value
from spvtables._core.errors import EditError, EditOperandError, brief

_COPY_LOGICAL_FROM = (1, 4)
# Nothing writes to these, so it does not matter when they are read.
_READ_WHEN_USED = STORAGE("Input UniformConstant")
_LOAD_IT = "load() it first, or read its .value"


def operand(e: Emitter, given: object, name: str) -> Value:
    """A value to compute with."""
    value = e.value(given, name, "an operand")
    type = value._info
    if type.storage_class in _READ_WHEN_USED and type.element_id:
        return e.op(OP.Load, type.element, value)
    return value


def fit(e: Emitter, type: TypeInfo, given: Any, name: str) -> Value:
    """`given` as a value of this very type. A number fills a vector."""
    if not is_value(given):
        given = plain(given)
        if isinstance(given, (int, float)) and type.is_vector:
            return splat(e, constant(e, type.scalar, given), type)
        if not isinstance(given, (int, float, *SEQUENCES)):
            raise EditOperandError(f"{name} cannot take {brief(given)}; {instead_of(given)}")
        return constant(e, type, given)
    value = e.value(given, name, "the operand") if type.is_pointer else operand(e, given, name)
    found = value._info
    if found.id == type.id:
        return value
    if plain_type(e, found).id == plain_type(e, type).id:
        return _copied(e, value, type)
    raise EditTypeError(
        f"{name} needs a value of type {e.type_name(type)}, but {e.describe(value._id)} has the "
        f"type {e.type_name(found)}; {conversion(found, type)}"
    )


def condition(e: Emitter, given: object, name: str) -> Value:
    if isinstance(plain(given), bool):
        raise python_bool(name)
    value = operand(e, given, name)
    if not (type := value._info).is_bool:
        advice = "compare it with something, as in x != 0"
        if type.is_pointer or type.scalar.is_bool:
            advice = _LOAD_IT if type.is_pointer else "reduce it with b.any() or b.all()"
        raise EditTypeError(f"{name} needs a bool, not {e.a(type)}; {advice}")
    return value


def python_bool(name: str) -> EditTypeError:
    return EditTypeError(
        f"{name} was given a Python bool, which is fixed before the shader runs; compare values, "
        "with b.value(id) for a plain id, or use Python's own `if`, or write b.bool(True)"
    )


def integer(e: Emitter, given: object, name: str, what: str) -> Value:
    value = operand(e, given, name)
    if not (type := value._info).is_int:
        advice = _LOAD_IT if type.is_pointer else "convert it with b.u32() or b.i32()"
        raise EditTypeError(f"{name}: {what} must be an integer, not {e.a(type)}; {advice}")
    return value


def alike(e: Emitter, given: Sequence[Any], name: str, *, floats: bool = False) -> list[Value]:
    """Values that have one type of scalar. Numbers take that type, and sequences become vectors.

    Among numbers alone, ints are `i32` unless `floats`.
    """
    items = [operand(e, each, name) if is_value(each) else plain(each) for each in given]
    types = [each._info for each in items if isinstance(each, Value)]
    for type in types:
        if not type.scalar.id:
            advice = _LOAD_IT if type.is_pointer else "take its parts"
            raise EditTypeError(f"{name} needs numbers or bools, not {e.a(type)}; {advice}")
        if type.scalar.id != types[0].scalar.id:
            raise _mixed(e, name, types[0], type)
    if len(types) == len(items):
        return items
    scalar = types[0].scalar if types else _usual_scalar(e, items, floats)
    for at, item in enumerate(items):
        if isinstance(item, SEQUENCES):
            if len(item) < 2 or isinstance(item[0], SEQUENCES):
                raise EditTypeError(f"{name} takes a sequence for a vector; call a type for others")
            items[at] = fit(e, vector_of(e, scalar, len(item)), item, name)
        elif not isinstance(item, Value):
            items[at] = fit(e, scalar, item, name)
    return items


def broadcast(e: Emitter, values: Sequence[Value], name: str) -> list[Value]:
    """Gives them one type, by repeating a scalar for each component."""
    widest = next((type for type in (each._info for each in values) if not type.is_scalar), None)
    if widest is None:
        return list(values)
    for type in (each._info for each in values):
        if type.id != widest.id and not (type.is_scalar and widest.is_vector):
            raise EditTypeError(
                f"{name} cannot join {e.a(widest)} and {e.a(type)}; "
                "give them one shape, with a swizzle such as .xy or a type such as b.vec4(v, 1)"
            )
    return [each if each._info.id == widest.id else splat(e, each, widest) for each in values]


def splat(e: Emitter, scalar: Value, model: TypeInfo) -> Value:
    """A vector with as many components as `model`; the scalar itself if that is none."""
    if not model.is_vector:
        return scalar
    return composite(e, shaped_like(e, scalar._info, model), [scalar] * size_of(model))


def plain_type(e: Emitter, type: TypeInfo) -> TypeInfo:
    """The user's type, for its copy that is laid out for a buffer."""
    return e.types[e.notes.plain_types.get(type.id, type.id)]


def conversion(found: TypeInfo, wanted: TypeInfo) -> str:
    if found.is_pointer and not wanted.is_pointer:
        return _LOAD_IT
    written = spelling(wanted) if spelling(found) else None
    if written and size_of(wanted) < size_of(found):
        return "take a part of it, as in v.x"
    return f"convert it with {written}()" if written else "convert it first"


def _mixed(e: Emitter, name: str, first: TypeInfo, second: TypeInfo) -> EditTypeError:
    """Advises the conversion that loses least."""
    source, target = sorted((first, second), key=lambda t: (t.scalar.is_float, t.width, t.signed))
    written = spelling(shaped_like(e, target.scalar, source)) or "its new type"
    return EditTypeError(
        f"{name} cannot join {e.a(first)} and {e.a(second)}; "
        f"convert the {e.type_name(source)} with {written}()"
    )


def _usual_scalar(e: Emitter, items: list[Any], floats: bool) -> TypeInfo:
    parts = [part for each in items for part in (each if isinstance(each, SEQUENCES) else [each])]
    for part in filter(is_value, parts):
        return e.value(part)._info.scalar
    if all(isinstance(each, bool) for each in parts):
        return named_type(e, "bool")
    return named_type(e, "f32" if floats or any(isinstance(n, float) for n in parts) else "i32")


def _copied(e: Emitter, value: Value, type: TypeInfo) -> Value:
    """The same value in a type that differs only in its layout."""
    can_rise = not e.notes.has_version and e.types.contains(type, _has_open_length)
    if can_rise or e.module._header.version >= _COPY_LOGICAL_FROM:
        return e.op(OP.CopyLogical, type, value)
    # Each frame holds a composite's new type, its parts still to copy, and those that are done.
    frames: list[tuple[TypeInfo, Iterator[tuple[Value, TypeInfo]], list[Value]]]
    frames = [(type, _parts(e, value, type), [])]
    while True:
        wanted, waiting, done = frames[-1]
        for part, part_type in waiting:
            if part._info.id != part_type.id:
                frames.append((part_type, _parts(e, part, part_type), []))
                break
            done.append(part)
        else:
            whole = e.op(OP.CompositeConstruct, wanted, *frames.pop()[2])
            if not frames:
                return whole
            frames[-1][2].append(whole)


def _has_open_length(type: TypeInfo) -> bool:
    return type.is_array and type.count is None


def _parts(e: Emitter, value: Value, type: TypeInfo) -> Iterator[tuple[Value, TypeInfo]]:
    if type.count is None:
        raise EditError(f"cannot copy a whole {e.type_name(type)}; copy its elements")
    repeats = type.count if type.is_array else 1
    pairs = zip(parts_of(value._info) * repeats, parts_of(type) * repeats, strict=True)
    return (
        (e.op(OP.CompositeExtract, old, value, index), new)
        for index, (old, new) in enumerate(pairs)
    )
