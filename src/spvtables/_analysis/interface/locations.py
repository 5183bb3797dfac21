"""Which locations and components a stage's input and output variables fill."""

from __future__ import annotations

import sys
from itertools import repeat
from operator import attrgetter
from typing import TYPE_CHECKING, Any, NamedTuple

from spvtables._analysis.types.walk import bottom_up
from spvtables._binary.tables.known import DECORATION, STAGE, STORAGE

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from spvtables._analysis.ids.annotations import Annotations
    from spvtables._analysis.types.table import TypeInfo, Types

COMPONENTS_IN_LOCATION = 4
_MESH_STAGES = STAGE("MeshNV MeshEXT")
_TESSELLATION_STAGES = STAGE("TessellationControl TessellationEvaluation")
# Counts stop growing here, so that arrays nested without limit do not make huge numbers.
_LARGEST = 1 << 64


class Placed(NamedTuple):
    """Where something of this `type` begins. `member` numbers the outermost struct's member."""

    location: int
    component: int
    type: TypeInfo
    member: int | None


def components_of(type: TypeInfo) -> int:
    """How many 32-bit components a scalar or vector takes. More than four spill into the next."""
    if type.is_pointer:
        return 2
    if not (type.is_scalar or type.is_vector):
        return 0
    return (type.count or 1) * (2 if type.width > 32 else 1)


class Locations:
    """Answers are remembered, so make a new one after an edit.

    `length_of` gives an array's length, or None if that is not known. With `by_members`, a block
    counts as Patch, say, if its members are; spirv-val looks only at the variable.
    """

    def __init__(
        self,
        types: Types,
        annotations: Annotations[Any],
        *,
        length_of: Callable[[TypeInfo], int | None] = attrgetter("count"),
        by_members: bool = True,
    ) -> None:
        self._types = types
        self._annotations = annotations
        self._length_of = length_of
        self._by_members = by_members
        self._counts: dict[int, int | None] = {}
        # For `pieces`: a struct's members that fill a location, and what is left of a type when
        # wrappers that hold just one thing are taken off. With these it costs only what it yields.
        self._filling: dict[int, list[TypeInfo]] = {}
        self._unwrapped: dict[int, TypeInfo] = {}

    def count(self, type: TypeInfo) -> int | None:
        """How many locations the type fills. None if a length is unknown or it can have none."""
        for part in bottom_up(type, self._counts):
            self._counts[part.id] = self._count(part)
        return self._counts[type.id]

    def is_arrayed(self, variable: int, stage: int | None) -> bool:
        """Whether the variable's outer array, if any, only tells vertices or primitives apart."""
        storage = self._types.of_value(variable).storage_class
        if storage == STORAGE.Input and stage == STAGE.Fragment:
            return self._is_marked(variable, DECORATION.PerVertexKHR)
        if storage == STORAGE.Output and stage in _MESH_STAGES:
            return not self._is_marked(variable, DECORATION.PerTaskNV)
        if storage == STORAGE.Input and stage == STAGE.Geometry:
            return True
        has_vertices = (storage == STORAGE.Input and stage in _TESSELLATION_STAGES) or (
            storage == STORAGE.Output and stage == STAGE.TessellationControl
        )
        return has_vertices and not self._is_marked(variable, DECORATION.Patch)

    def type_of(self, variable: int, stage: int | None) -> TypeInfo:
        """The type that takes locations: the variable's, less any array of vertices."""
        type = self._types.of_value(variable).element
        return type.element if type.is_array and self.is_arrayed(variable, stage) else type

    def starts(self, variable: int, stage: int | None) -> Iterator[Placed]:
        """Where each member of a struct variable begins, or where any other variable does.

        A member with no Location follows the one before it. What has no place is left out.
        """
        value, type = self._annotations.value, self.type_of(variable, stage)
        location = value(variable, DECORATION.Location)
        if not type.is_struct:
            if location is not None:
                yield Placed(location, value(variable, DECORATION.Component) or 0, type, None)
            return
        for member, part in enumerate(type.members):
            if (own := value(type.id, DECORATION.Location, member)) is not None:
                location = own
            if location is not None:
                component = value(type.id, DECORATION.Component, member) or 0
                yield Placed(location, component, part, member)
                count = self.count(part)
                location = None if count is None else location + count

    def pieces(self, variable: int, stage: int | None) -> Iterator[Placed]:
        """Each scalar, vector and matrix column, lazily. A part of unknown length has none."""
        for location, component, type, member in self.starts(variable, stage):
            path = [iter((type,) if self.count(type) else ())]
            while path:
                part = next(path[-1], None)
                if part is None:
                    path.pop()
                    continue
                part = self._unwrapped.get(part.id, part)
                if part.is_struct:
                    path.append(iter(self._filling[part.id]))
                elif part.is_array or part.is_matrix:
                    path.append(repeat(part.element, min(self._length(part) or 0, sys.maxsize)))
                else:
                    yield Placed(location, component, part, member)
                    location += _locations_of(part)

    def _is_marked(self, variable: int, decoration: int) -> bool:
        block = self._types.of_value(variable).element.without_arrays
        has = self._annotations.has
        return has(variable, decoration) or (self._by_members and has(block.id, decoration, 0))

    def _length(self, type: TypeInfo) -> int | None:
        length = type.count if type.is_matrix else self._length_of(type)
        return None if length is None or length < 0 else length

    def _count(self, type: TypeInfo) -> int | None:
        if type.is_struct:
            counts = [self._counts.get(member.id) for member in type.members]
            filling = [part for part, count in zip(type.members, counts, strict=True) if count]
            self._filling[type.id] = filling
            if len(filling) == 1:
                self._unwrapped[type.id] = self._unwrapped.get(filling[0].id, filling[0])
            return None if None in counts else min(sum(filter(None, counts)), _LARGEST)
        if not (type.is_array or type.is_matrix):
            return _locations_of(type) or None
        element, length = type.element, self._length(type)
        each = (_locations_of(element) or None) if type.is_matrix else self._counts.get(element.id)
        if length == 1:
            self._unwrapped[type.id] = self._unwrapped.get(element.id, element)
        return None if each is None or length is None else min(length * each, _LARGEST)


def _locations_of(type: TypeInfo) -> int:
    return -(-components_of(type) // COMPONENTS_IN_LOCATION)
