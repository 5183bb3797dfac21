"""Finds the slot that a caller's key means."""

from __future__ import annotations

from collections.abc import Container
from typing import Any

from spvtables._core.errors import SpirvError, UnknownNameError, brief, printable, suggestion
from spvtables._reflect.interface import Resource
from spvtables._reflect.types import Type
from spvtables._reflect.vulkan import DescriptorType

# A set and a binding. A third number tells apart resources that share those but cannot be one.
Slot = tuple[int, ...]
_MOST_MEMBERS = 8
_SAMPLED = {DescriptorType.COMBINED_IMAGE_SAMPLER: DescriptorType.SAMPLED_IMAGE}


class Slots(dict[Slot, list[Resource]]):
    """The resources of each slot: those that the code uses, or else one that it does not."""

    def __init__(self, resources: list[Resource], used: Container[int]) -> None:
        self._used = used
        self._names: dict[Slot, list[str]] = {}
        bindless = {(each.set, each.binding) for each in resources if each.count != 1}
        families: dict[Slot, list[object]] = {}
        for each in sorted(resources, key=lambda each: (each.id not in used, _is_sampler(each))):
            members, family = each.type.members, _family(each, (each.set, each.binding) in bindless)
            known = families.setdefault((each.set, each.binding), [])
            known += [family] * (family not in known)
            slot = (each.set, each.binding, known.index(family))[: 2 + (family != known[0])]
            if each.id in used or slot not in self:
                self.setdefault(slot, []).append(each)
            names = [each.name, each.type.name, members[0].name if len(members) == 1 else None]
            self._names.setdefault(slot, []).extend(filter(None, names))

    def is_needed(self, slot: Slot) -> bool:
        return self[slot][0].id in self._used

    def keys_of(self, slot: Slot) -> list[Any]:
        """The variable's name, its block's, and for a block of one member that member's."""
        return [slot, *self._names[slot]]

    def find(self, key: Any) -> Slot | None:
        if isinstance(key, tuple):
            rivals = [
                x
                for x in self
                if x[:2] == key != x and self.is_needed(x) and not _is_sampler(self[x][0])
            ]
            names = [self[x][0].name or "" for x in (key, *rivals)] if rivals else []
            if names and all(names) and len(set(names)) == len(names):
                listed = printable(" and ".join(names))
                raise SpirvError(f"{listed} are both at {key}, but cannot be one; use their names")
            return key if key in self else None
        found = [slot for slot, own in self.items() if any(each.name == key for each in own)]
        found = found or [slot for slot, names in self._names.items() if key in names]
        found = list(filter(self.is_needed, found)) or found
        if len(found) > 1:
            listed = " and ".join(map(str, found))
            raise SpirvError(f"{brief(key)} names the resources at {listed}; use (set, binding)")
        return found[0] if found else None

    def unknown(self, key: Any) -> UnknownNameError:
        names = [name for each in self._names.values() for name in each]
        hint = printable(suggestion(key, names)) if isinstance(key, str) else ""
        listed = ", ".join(described(each[0]) for each in self.values()) or "none"
        return UnknownNameError(
            f"the shader has no resource {brief(key)}{hint or f'; it has {listed}'}"
        )


def _is_sampler(resource: Resource) -> bool:
    return resource.kind == DescriptorType.SAMPLER


def _family(resource: Resource, is_bindless: bool) -> object:
    """HLSL numbers each kind of register from 0, and a compiler may leave them on one binding."""
    kind = _SAMPLED.get(resource.kind, resource.kind)
    image = resource.type.element if resource.type.kind == "sampled_image" else resource.type
    if not (image and image.kind == "image" and image.element) or is_bindless:
        return kind
    return kind, image.dim, image.arrayed, image.multisampled, image.element.kind


def described(resource: Resource) -> str:
    name = f"{printable(resource.name)} " if resource.name else ""
    return f"{name}({resource.set}, {resource.binding})"


def spelled_out(type: Type) -> str:
    """A block with its first members, or any other type by its name."""
    members = [f"{each.type} {each.key};" for each in type.members[:_MOST_MEMBERS]]
    members += ["..."] * (len(type.members) > _MOST_MEMBERS)
    return printable(f"{{ {' '.join(members)} }}" if members else str(type))
