"""An id's decorations in the terms of reflection's results."""

from functools import lru_cache
from typing import Any

from spvtables._analysis.ids.annotations import Annotations
from spvtables._binary.operands.anatomy import Words
from spvtables._binary.operands.typed_operands import enum_of
from spvtables._binary.tables.known import DECORATION
from spvtables._binary.words.strings import read_string

_INTERPOLATION = DECORATION("Flat NoPerspective Centroid Sample PerVertexKHR")
_QUALIFIERS = _INTERPOLATION | DECORATION("Component Patch PerPrimitiveEXT UserSemantic")


class Decorations(dict[int, Words]):
    """The decorations of one id or one member, each with its parameters."""

    def value(self, decoration: int) -> int | None:
        parameters = self.get(decoration)
        return parameters[0] if parameters else None

    def text(self, decoration: int) -> str | None:
        parameters = self.get(decoration)
        return read_string(parameters) if parameters else None

    def built_in(self) -> Any:
        return enumerant("BuiltIn", self.value(DECORATION.BuiltIn))

    def qualifiers(self) -> dict[str, Any]:
        """The fields that `Member` and `StageVariable` share, or none if all have their default."""
        if _QUALIFIERS.isdisjoint(self):
            return {}
        modes = sorted(_INTERPOLATION.intersection(self))
        return {
            "component": self.value(DECORATION.Component),
            "interpolation": tuple(enumerant("Decoration", each) for each in modes),
            "patch": DECORATION.Patch in self,
            "per_primitive": DECORATION.PerPrimitiveEXT in self,
            "semantic": self.text(DECORATION.UserSemantic),
        }


NONE = Decorations()


class DecorationsById(dict[int, dict[int | None, Decorations]]):
    """For each id, its own decorations under None, and those of each member under its index."""

    def __init__(self, annotations: Annotations[Any]) -> None:
        self._annotations = annotations

    def __missing__(self, id: int) -> dict[int | None, Decorations]:
        found = self[id] = {}
        for (member, decoration), parameters in self._annotations.firsts(id).items():
            if member not in found:
                found[member] = Decorations()
            found[member][decoration] = parameters
        return found

    def own(self, id: int) -> Decorations:
        return self[id].get(None, NONE)


@lru_cache(maxsize=1024)
def enumerant(kind: str, number: int | None) -> Any:
    """The enum's member, or the number itself where our grammar does not know it."""
    try:
        return None if number is None else enum_of(kind)(number)
    except (ValueError, AttributeError):
        return number
