"""What the Builder knows about ids, for as long as the ids keep their meaning."""

from typing import Generic, TypeVar

from spvtables._binary.instruction import Instruction
from spvtables._binary.module import Module

Value = TypeVar("Value")


class Remembered(Generic[Value]):
    """From an id to a value. An entry lapses when a definition that it rests on leaves the module.

    That covers a call that is undone, and an edit that removes or renumbers.
    """

    def __init__(self, module: Module) -> None:
        self._module = module
        self._entries: dict[int, tuple[Value, list[Instruction | None]]] = {}

    def add(self, id: int, value: Value, *rests_on: int) -> None:
        self._entries[id] = value, [self._module.definition(each) for each in (id, *rests_on)]

    def get(self, id: int, default: Value) -> Value:
        return self._entries[id][0] if id in self else default

    def __contains__(self, id: object) -> bool:
        entry = self._entries.get(id) if isinstance(id, int) else None
        return entry is not None and all(map(self._module._items.holds, entry[1]))

    def __bool__(self) -> bool:
        return bool(self._entries)
