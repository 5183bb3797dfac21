"""Scalars, vectors and matrices by their short names, such as `f32`, `uvec3` and `mat4`."""

import re
from typing import Any

from spvtables._analysis.types.table import TypeInfo
from spvtables._binary.tables.known import OP
from spvtables._build.emitting.emitter import Emitter
from spvtables._core.ids import Id

_VECTOR_PREFIXES = {"f32": "", "f64": "d", "i32": "i", "u32": "u", "bool": "b"}
_COMPONENTS = {prefix: scalar for scalar, prefix in _VECTOR_PREFIXES.items()}
_SHAPED = re.compile(r"(\w?)(vec|mat)(\d)")


def named_type(e: Emitter, name: str) -> TypeInfo:
    if name in ("bool", "void"):
        return _shared(e, OP.TypeBool if name == "bool" else OP.TypeVoid)
    if name[1:].isdecimal():
        if name[0] == "f":
            return _shared(e, OP.TypeFloat, int(name[1:]))
        return _shared(e, OP.TypeInt, int(name[1:]), int(name[0] == "i"))
    shaped = _SHAPED.fullmatch(name)
    assert shaped is not None
    vector = vector_of(e, named_type(e, _COMPONENTS[shaped[1]]), int(shaped[3]))
    return vector if shaped[2] == "vec" else matrix_of(e, vector, int(shaped[3]))


def vector_of(e: Emitter, scalar: TypeInfo, count: int) -> TypeInfo:
    """With one component, the scalar itself."""
    return scalar if count == 1 else _shared(e, OP.TypeVector, Id(scalar.id), count)


def matrix_of(e: Emitter, column: TypeInfo, count: int) -> TypeInfo:
    return _shared(e, OP.TypeMatrix, Id(column.id), count)


def pointer_to(e: Emitter, storage_class: int, type: TypeInfo) -> TypeInfo:
    return _shared(e, OP.TypePointer, storage_class, Id(type.id))


def shaped_like(e: Emitter, scalar: TypeInfo, model: TypeInfo) -> TypeInfo:
    return vector_of(e, scalar, size_of(model))


def size_of(type: TypeInfo) -> int:
    """A vector's number of components; 1 for any other type."""
    return (type.count or 1) if type.is_vector else 1


def kind_of(type: TypeInfo) -> str:
    """Of its scalars: "float", "int", "uint" or "bool". Other types give ""."""
    scalar = type.scalar
    if scalar.is_int:
        return "int" if scalar.signed else "uint"
    return "float" if scalar.is_float else "bool" if scalar.is_bool else ""


def integers_of(type: TypeInfo) -> range:
    lowest = -(1 << type.width - 1) if type.signed else 0
    return range(lowest, lowest + (1 << type.width))


def spelling(type: TypeInfo) -> str | None:
    """How a program writes a scalar or vector type, for a message."""
    kind, count = kind_of(type), size_of(type)
    if not (type.is_scalar or type.is_vector) or type.scalar.encoding is not None:
        return None
    scalar = kind if kind == "bool" else f"{kind[0]}{type.width}"
    if count == 1:
        return f"b.{scalar}"
    if scalar in _VECTOR_PREFIXES and count <= 4:
        return f"b.{_VECTOR_PREFIXES[scalar]}vec{count}"
    return f"b.vector(b.{scalar}, {count})"


def _shared(e: Emitter, opcode: int, *operands: Any) -> TypeInfo:
    # Every operator asks for types, and looking one up in the module takes as long as adding one.
    known = e.notes.types.get((opcode, *operands))
    if known is None or not e.module._items.holds(known._instruction):
        known = e.notes.types[opcode, *operands] = e._declare(opcode, None, None, operands)
    return e.types[known]
