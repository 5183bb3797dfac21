"""Whether two types that are declared apart are made of the same parts."""

from typing import Any

from spvtables._analysis.ids.annotations import Annotations
from spvtables._analysis.types.table import TypeInfo
from spvtables._binary.tables.known import OP


def match_logically(
    first: TypeInfo, second: TypeInfo, annotations: Annotations[Any] | None = None
) -> bool:
    """Arrays match by length and element, structs member by member, and others only themselves.

    With `annotations`, each part of `first` must also have the decorations of its counterpart.
    """
    waiting, seen = [(first, second)], set()
    while waiting:
        one, other = pair = waiting.pop()
        if one is other or pair in seen:
            continue
        seen.add(pair)
        if one.opcode != other.opcode or (annotations and not _has_all(annotations, one, other)):
            return False
        if one.is_struct and one.count == other.count:
            waiting += zip(one.members, other.members, strict=True)
        elif one.opcode == OP.TypeArray and one.words[3:] == other.words[3:]:
            waiting.append((one.element, other.element))
        else:
            return False
    return True


def _has_all(annotations: Annotations[Any], one: TypeInfo, other: TypeInfo) -> bool:
    return annotations.firsts(other.id).items() <= annotations.firsts(one.id).items()
