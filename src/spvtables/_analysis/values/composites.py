"""The value of a composite constant. It is sparse, since a null array may be as long as it likes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from spvtables._analysis.types.table import UNKNOWN, TypeInfo
from spvtables._analysis.values.arithmetic import Scalar, as_type

# Each insertion copies those before it, so a longer series gives an unknown value.
_MOST_INSERTIONS = 1024


class Composite(NamedTuple):
    """A part is found in `inserted`, or else in `listed`; any other is zero or `replicated`."""

    type: TypeInfo
    listed: tuple[Any, ...] = ()
    replicated: Any = None
    is_null: bool = False
    inserted: dict[int, Any] | None = None

    def part(self, index: int) -> Value:
        """None if it is unknown, or out of range."""
        if not has_part(self.type, index):
            return None
        value: Value = self.replicated
        if self.inserted and index in self.inserted:
            value = self.inserted[index]
        elif index < len(self.listed):
            value = self.listed[index]
        elif self.is_null:
            value = null_of(part_type(self.type, index))
        return value


Value = Scalar | Composite | None


def is_composite(type: TypeInfo) -> bool:
    return type.is_struct or not (type.is_pointer or type.is_image or type.element is UNKNOWN)


def has_part(type: TypeInfo, index: int) -> bool:
    return type.count is None or index < type.count


def part_type(type: TypeInfo, index: int) -> TypeInfo:
    return type.members[index] if type.is_struct else type.element


def null_of(type: TypeInfo) -> Value:
    if type.is_scalar:
        return False if type.is_bool else as_type(0, type)
    return Composite(type, is_null=True) if is_composite(type) else None


def extract(value: Value, indices: Sequence[int]) -> Value:
    for index in indices:
        value = value.part(index) if isinstance(value, Composite) else None
    return value


def insert(new: Value, whole: Value, type: TypeInfo, indices: Sequence[int]) -> Value:
    """`whole`, of `type`, with one part replaced. Where `whole` is unknown, so are its other parts."""
    levels = []
    for index in indices:
        if not (is_composite(type) and has_part(type, index)):
            return None
        level = whole if isinstance(whole, Composite) else Composite(type)
        if level.inserted and len(level.inserted) > _MOST_INSERTIONS:
            return None
        levels.append((level, index))
        whole, type = level.part(index), part_type(type, index)
    for level, index in reversed(levels):
        new = level._replace(inserted={**(level.inserted or {}), index: new})
    return new
