"""A type's name as people write it in GLSL: `vec4`, `mat3x4`, `Light[2]`, `sampler2DArray`."""

from typing import Any

from spvtables._analysis.ids.annotations import Annotations
from spvtables._analysis.types.table import UNKNOWN, TypeInfo
from spvtables._binary.tables.known import DIM, OP
from spvtables._binary.tables.spellings import name_of
from spvtables._generated.roles import FLOAT_ENCODINGS

# Deeper arrays and pointers, and longer lists of members, end in "...".
_MOST_LEVELS = 8
_MOST_LISTED = 4
_STORAGE_IMAGE = 2
_DEPTH_IMAGE = 1
# A scalar's name -> what its vectors, matrices and images begin with.
_PREFIXES = {"float": "", "double": "d", "int": "i", "uint": "u", "bool": "b"}


def type_name(type: TypeInfo, annotations: Annotations[Any], levels: int = _MOST_LEVELS) -> str:
    """A struct's name comes from the module, so make it `printable` before showing it."""
    if levels <= 0:
        return "..."
    if type.is_scalar:
        return _scalar_name(type)
    if type.is_array:
        lengths = ""
        while type.is_array and levels > 0:
            is_open = type.opcode == OP.TypeRuntimeArray
            lengths += "[]" if is_open else f"[{_length(type, annotations)}]"
            type, levels = type.element, levels - 1
        return type_name(type, annotations, levels) + lengths
    if type.opcode == OP.TypeVector and type.element.is_scalar:
        return f"{_prefix(type.scalar)}vec{type.count}"
    if type.is_matrix and type.scalar is not UNKNOWN:
        rows = "" if type.element.count == type.count else f"x{type.element.count}"
        return f"{_prefix(type.scalar)}mat{type.count}{rows}"
    if type.is_pointer:
        pointee = type_name(type.element, annotations, levels - 2) if type.element_id else "untyped"
        return f"ptr<{name_of('StorageClass', type.storage_class or 0)}, {pointee}>"
    if type.is_image:
        return _image_name(type, "image" if type.sampled == _STORAGE_IMAGE else "texture")
    if type.opcode == OP.TypeSampledImage and type.element.is_image:
        shadow = "Shadow" if type.element.depth == _DEPTH_IMAGE else ""
        return _image_name(type.element, "sampler") + shadow
    if type.is_struct:
        return (
            annotations.names(type.id).get(None) or f"struct{{{_list(type, annotations, levels)}}}"
        )
    if type is UNKNOWN:
        return "unknown"
    element = type_name(type.element, annotations, levels // 2) if type.element_id else ""
    if type.opcode == OP.TypeFunction:
        return f"{element}({_list(type, annotations, levels)})"
    if type.is_vector:
        return f"vector<{element}, {_length(type, annotations)}>"
    name = name_of("Op", type.opcode).removeprefix("OpType")
    return name[0].lower() + name[1:] + (f"<{element}>" if element else "")


def _scalar_name(type: TypeInfo) -> str:
    if type.is_bool:
        return "bool"
    if type.encoding is not None:
        known = FLOAT_ENCODINGS.get(type.encoding)
        return f"{known[0]}_t" if known else f"float{type.width}_t"
    base = "float" if type.is_float else "int" if type.signed else "uint"
    if type.is_float and type.width == 64:
        return "double"
    return base if type.width == 32 else f"{base}{type.width}_t"


def _prefix(scalar: TypeInfo) -> str:
    name = _scalar_name(scalar)
    if name in _PREFIXES:
        return _PREFIXES[name]
    return name.removesuffix("_t") if scalar.encoding is not None else f"{name[0]}{scalar.width}"


def _image_name(image: TypeInfo, noun: str) -> str:
    prefix = _prefix(image.element) if image.element.is_scalar else ""
    samples = "MS" if image.multisampled else ""
    if image.dim == DIM.SubpassData:
        return f"{prefix}subpassInput{samples}"
    dim = "2DRect" if image.dim == DIM.Rect else name_of("Dim", image.dim)
    return f"{prefix}{noun}{dim}{samples}{'Array' if image.arrayed else ''}"


def _length(type: TypeInfo, annotations: Annotations[Any]) -> str:
    if type.count is not None:
        return str(type.count)
    length = type.words[-1]
    return annotations.names(length).get(None) or f"%{length}"


def _list(type: TypeInfo, annotations: Annotations[Any], levels: int) -> str:
    names = [type_name(each, annotations, levels // 3) for each in type.members[:_MOST_LISTED]]
    return ", ".join(names + ["..."] * (len(type.member_ids) > _MOST_LISTED))
