"""Pairs the resources of two modules, by where the host binds them."""

from __future__ import annotations

from typing import Any, NamedTuple

from spvtables._core.errors import printable
from spvtables._diff.behaviour.sides import Side
from spvtables._reflect.interface import Resource
from spvtables._run.images.image import image_type


class Binding(NamedTuple):
    """What one value serves. `keys` has the key under which each side that uses it takes it."""

    keys: dict[Side, Any]
    declared: list[Resource]

    @property
    def place(self) -> tuple[int, int]:
        return self.declared[0].set, self.declared[0].binding

    @property
    def name(self) -> str:
        return printable(self.declared[0].name or str(self.place))

    @property
    def kinds(self) -> set[object]:
        return set(map(_kind, self.declared))


def bindings_of(old: Side, new: Side) -> list[Binding]:
    """HLSL may leave unrelated resources on one binding, so their kinds must match too."""
    found: dict[tuple[int, int], list[Binding]] = {}
    for side in (old, new):
        for key, declared in side.slots.items():
            own = Binding({side: key}, list(declared))
            others = found.setdefault(own.place, [])
            twin = next((x for x in others if side not in x.keys and x.kinds & own.kinds), None)
            if twin:
                twin.keys[side] = key
                twin.declared.extend(declared)
            else:
                others.append(own)
    return [each for listed in found.values() for each in listed]


def misfit(old: Side, new: Side) -> str | None:
    """Names a binding whose kind has changed, so that no one resource could serve both."""
    single = [each for each in bindings_of(old, new) if len(each.keys) == 1]
    lost = {each.place: each for each in single if old in each.keys}
    for each in single:
        if new in each.keys and (before := lost.get(each.place)):
            first, second = (_described(x.declared[0]) for x in (before, each))
            return f"{before.name} at {each.place} is a {first} in the old module, and a {second} in the new."
    return None


def is_buffer(resource: Resource) -> bool:
    return resource.type.kind == "struct"


def _described(resource: Resource) -> str:
    kind = str(resource.kind.name).lower().replace("_", " ")
    return kind if is_buffer(resource) else str(resource.type)


def _kind(resource: Resource) -> object:
    if image := image_type(resource.type):
        return image.dim, image.arrayed, image.multisampled, image.element and image.element.kind
    return is_buffer(resource)
