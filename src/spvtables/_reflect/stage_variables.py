"""The inputs and outputs of an entry point."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice
from typing import TYPE_CHECKING

from spvtables._core.ids import Id
from spvtables._core.limits import MAX_LOCATIONS
from spvtables._core.pickling import public
from spvtables._reflect.types import Type

if TYPE_CHECKING:
    from spvtables.enums import BuiltIn, Decoration


@public
@dataclass(frozen=True)
class StageVariable:
    """An input or an output. In a block, the location or built-in may be on its `members`.

    `index` is 1 for a fragment output that is the second source of blending. `interpolation` holds
    those of `Flat`, `NoPerspective`, `Centroid`, `Sample` and `PerVertexKHR` that it has.
    `semantic` is its HLSL semantic. `arrayed` says that the outer array of `type` has an element
    for each vertex or primitive, and so takes no further locations.
    """

    id: Id
    name: str | None
    type: Type
    location: int | None
    component: int | None
    built_in: BuiltIn | None
    index: int | None = None
    interpolation: tuple[Decoration, ...] = ()
    patch: bool = False
    per_primitive: bool = False
    semantic: str | None = None
    arrayed: bool = False

    @cached_property
    def members(self) -> list[StageVariable]:
        """A block's or struct's members, each with its effective location and qualifiers."""
        members, location = [], self.location
        for member in one_vertex(self).members:
            location = location if member.location is None else member.location
            members.append(
                replace(
                    self,
                    name=member.name,
                    type=member.type,
                    location=location if member.built_in is None else None,
                    component=member.component,
                    built_in=member.built_in,
                    interpolation=tuple(sorted({*self.interpolation, *member.interpolation})),
                    patch=self.patch or member.patch,
                    per_primitive=self.per_primitive or member.per_primitive,
                    semantic=member.semantic,
                    arrayed=False,
                )
            )
            count = member.type._row.locations
            location = None if location is None or count is None else location + count
        return members

    @property
    def locations(self) -> list[int]:
        """The locations that it fills, in order. It is empty for a built-in, or if not known."""
        spans = (
            range(each.location, each.location + (one_vertex(each)._row.locations or 0))
            for each in self.members or [self]
            if each.location is not None
        )
        return sorted(set(islice(chain.from_iterable(spans), MAX_LOCATIONS)))


def one_vertex(variable: StageVariable) -> Type:
    """Its type without the array that has an element for each vertex or primitive."""
    return (variable.type.element if variable.arrayed else None) or variable.type
