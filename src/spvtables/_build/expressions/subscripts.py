"""Subscripts, members and swizzles, on values and on pointers.

A subscript on a pointer loads at once, so a later store does not change what it gave. The value
remembers its place, so that `tile[y][x]` and `data[i].x = 1` touch only the part that they name.
"""

from typing import Any

from spvtables._analysis.lookups import Lookups
from spvtables._analysis.source.python_origins import file_and_line
from spvtables._analysis.types.table import TypeInfo
from spvtables._binary.tables.known import DECORATION, OP
from spvtables._build.emitting.checking import check_index
from spvtables._build.emitting.emitter import Emitter
from spvtables._build.emitting.origins import caller
from spvtables._build.expressions import memory
from spvtables._build.expressions.coercion import fit
from spvtables._build.expressions.operators import parts
from spvtables._build.expressions.types import vector_of
from spvtables._build.refusals import EditTypeError, NoSuchMember
from spvtables._build.values import Expression, Value
from spvtables._core.errors import EditError, brief

_NAME = "a subscript"


def read(e: Emitter, whole: Expression, key: Any) -> Value:
    value = whole if isinstance(whole, memory.BlockMember) else e.value(whole)
    is_unchanged = value._read is not None and value._read.effects == e.effects
    indices, swizzle = _path(e, value, key)
    if value._info.is_pointer or (is_unchanged and not (value._is_used or swizzle)):
        pointer = memory.access(e, memory.pointer_of(e, value, _NAME), indices, _NAME)
        part = memory.read(e, pointer)
    else:
        part = memory.extract(e, value, indices, _NAME)
        if value._read is not None and not swizzle:
            part._read = value._read._replace(effects=-1, path=(*value._read.path, *indices))
    if not swizzle:
        return part
    type = vector_of(e, part._info.scalar, len(swizzle))
    if len(swizzle) == 1:
        return memory.extract(e, part, swizzle)
    return e.op(OP.VectorShuffle, type, part, part, *swizzle)


def member(e: Emitter, whole: Expression, name: str) -> Value:
    type, number = whole._info, memory.COMPONENTS.get(name)
    # The commonest by far. The general way takes twice as long.
    is_plain = isinstance(whole, Value) and whole._read is None
    if is_plain and type.is_vector and number is not None and number < (type.count or 0):
        return e.op(OP.CompositeExtract, type.element, whole, number)
    return read(e, whole, key_for(e, whole, name))


def write(e: Emitter, whole: Expression, key: Any, part: Any) -> None:
    value = whole if isinstance(whole, memory.BlockMember) else e.value(whole)
    if not value._info.is_pointer:
        _check_is_a_place(value)
    indices, swizzle = _path(e, value, key)
    pointer = memory.access(e, memory.pointer_of(e, value, "an assignment"), indices, _NAME)
    if not swizzle:
        memory.store(e, pointer, part, "the assignment")
        return
    # One at a time, since another invocation may be writing the other components.
    pieces = _pieces(e, pointer._info.element, swizzle, part)
    for number, piece in zip(swizzle, pieces, strict=True):
        memory.store(e, memory.access(e, pointer, (number,)), piece)


def with_part(e: Emitter, whole: Value, key: Any, part: Any) -> Value:
    """A copy of a value in which one part is replaced."""
    indices, swizzle = _path(e, whole, key)
    type = outer = whole._info
    numbers = []
    for index in indices:
        chosen, type = memory.part_of(e, type, index, _NAME)
        numbers.append(chosen)
    if any(isinstance(each, Value) for each in numbers):
        memory.store(e, copy := memory.variable(e, outer), whole)
        write(e, copy, key, part)
        return fit(e, outer, memory.load(e, copy), _NAME)
    if not swizzle:
        return e.op(
            OP.CompositeInsert, outer, fit(e, type, part, "the assignment"), whole, *numbers
        )
    for number, piece in zip(swizzle, _pieces(e, type, swizzle, part), strict=True):
        whole = e.op(OP.CompositeInsert, outer, piece, whole, *numbers, number)
    return whole


def key_for(e: Emitter, whole: Expression, name: str) -> Any:
    """The subscript that means the same as an attribute."""
    type = contents(e, whole)[1]
    is_member = type.is_struct and name in memory.member_names(e, type)
    if name == "value" and whole._info.is_pointer and not is_member:
        return ()
    if not (type.is_struct or type.is_vector):
        raise NoSuchMember(f"{whole!r} has no member called {brief(name)}")
    return name


def length(e: Emitter, whole: Expression) -> int:
    type = contents(e, whole)[1]
    if type.is_scalar or type.count is None:
        raise EditTypeError(
            f"Python cannot count or walk through {whole!r}; for a buffer, write "
            "`with b.for_range(b.array_length(buffer)) as i:`"
        )
    return type.count


def contents(e: Emitter, whole: Expression) -> tuple[tuple[int, ...], TypeInfo]:
    """What it holds, after the indices that lead there."""
    type = whole._info
    return _entered(e, type.element if type.is_pointer else type)


def _entered(e: Emitter, type: TypeInfo) -> tuple[tuple[int, ...], TypeInfo]:
    """A block of one nameless member stands for that member."""
    if type.is_struct and type.count == 1 and not memory.member_names(e, type):
        has = Lookups.of(e.module).annotations.has
        if has(type.id, DECORATION.Block) or has(type.id, DECORATION.BufferBlock):
            return (0,), type.members[0]
    return (), type


def _path(e: Emitter, whole: Value, key: Any) -> tuple[list[Any], list[int]]:
    """The indices, and the components of a swizzle that follows them."""
    start, type = contents(e, whole)
    keys = [] if key is ... else list(key) if isinstance(key, tuple) else [key]
    indices: list[Any] = list(start)
    for at, each in enumerate(keys):
        is_last = at == len(keys) - 1
        if is_last and type.is_vector and (swizzle := _swizzle(e, type, each)):
            return indices, swizzle
        chosen, type = memory.part_of(e, type, each, _NAME)
        indices.append(chosen)
        if not is_last:
            start, type = _entered(e, type)
            indices += start
    return indices, []


def _swizzle(e: Emitter, vector: TypeInfo, key: Any) -> list[int]:
    if isinstance(key, slice):
        numbers = list(range(vector.count or 0)[key])
        if not numbers:
            raise EditError(f"{key} takes nothing from {e.a(vector)}")
        return numbers
    if isinstance(key, str) and len(key) > 1:
        for names in memory.COMPONENT_NAMES:
            if set(key) <= set(names):
                check_index(e.module, vector, max(map(names.index, key)))
                return list(map(names.index, key))
    return []


def _pieces(e: Emitter, vector: TypeInfo, swizzle: list[int], given: Any) -> list[Value]:
    if len(set(swizzle)) < len(swizzle):
        raise EditError("a swizzle that is assigned to cannot name a component twice")
    value = fit(e, vector_of(e, vector.scalar, len(swizzle)), given, "the assignment")
    return parts(e, value) if len(swizzle) > 1 else [value]


def _check_is_a_place(value: Value) -> None:
    """After `v = data[i]`, `v.x = 1` changes `data` in numpy, and only `v` in GLSL."""
    if value._read is None or file_and_line(value._read.origin) != file_and_line(caller()):
        raise EditTypeError(
            f"{value!r} is a value, and never changes; to write to memory, assign in one line, as "
            "in data[i].x = 1, or keep a pointer from b.access(); to change a copy, use b.carry()"
        )
