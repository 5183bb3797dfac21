"""Finds the slot that a caller's key means."""

from __future__ import annotations

from collections.abc import Container
from typing import Any

from spvtables._core.errors import SpirvError, UnknownNameError, brief, printable, suggestion
from spvtables._reflect.interface import Resource
from spvtables._reflect.types import Type

Slot = tuple[int, int]
_MOST_MEMBERS = 8


class Slots(dict[Slot, list[Resource]]):
    """The resources of each slot: those that the code uses, or else one that it does not."""

    def __init__(self, resources: list[Resource], used: Container[int]) -> None:
        self._used = used
        self._names: dict[Slot, list[str]] = {}
        for each in sorted(resources, key=lambda each: each.id not in used):
            slot, members = (each.set, each.binding), each.type.members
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


def described(resource: Resource) -> str:
    name = f"{printable(resource.name)} " if resource.name else ""
    return f"{name}({resource.set}, {resource.binding})"


def spelled_out(type: Type) -> str:
    """A block with its first members, or any other type by its name."""
    members = [f"{each.type} {each.key};" for each in type.members[:_MOST_MEMBERS]]
    members += ["..."] * (len(type.members) > _MOST_MEMBERS)
    return printable(f"{{ {' '.join(members)} }}" if members else str(type))
