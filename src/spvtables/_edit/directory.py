"""Finds ids by their decorations, at a cost that does not grow with a loop of edits."""

from collections.abc import Hashable, Sequence
from typing import Generic, TypeVar

from spvtables._analysis.ids.annotations import GROUP_OPCODES
from spvtables._analysis.ids.definitions import opcode_of
from spvtables._analysis.lookups import Lookups
from spvtables._binary.container import index
from spvtables._binary.container.analysis import Analysis
from spvtables._binary.instruction import Instruction
from spvtables._binary.module import Module
from spvtables._binary.tables.known import OP
from spvtables._core.ids import Id

Key = TypeVar("Key", bound=Hashable)


class Directory(Analysis, Generic[Key]):
    """From a key to the ids that have it. A subclass gives `opcodes` and `key_of`."""

    opcodes: frozenset[int]

    def __init__(self, module: Module) -> None:
        self._ids: dict[Key, dict[Id, None]] = {}
        self._keys: dict[Id, Key] = {}
        definitions = module.find(*self.opcodes)
        self._stale = dict.fromkeys(id for each in definitions for id in index.by_result(each))

    def key_of(self, lookups: Lookups, id: int) -> Key | None:
        raise NotImplementedError

    def follow(self, added: Sequence[Instruction], removed: Sequence[Instruction]) -> bool:
        for each in (*added, *removed):
            is_listed = each._number in self.opcodes
            ids = index.by_result(each) if is_listed else index.by_target(each)
            self._stale.update(dict.fromkeys(ids))
        return True

    @classmethod
    def read(cls, module: Module) -> dict[Key, dict[Id, None]]:
        """Each key with its ids. It is good until the next edit, and must not be changed."""
        directory = cls.of(module)
        directory._refresh(module)
        return directory._ids

    def _refresh(self, module: Module) -> None:
        lookups = Lookups.of(module)
        stale, self._stale = list(self._stale), {}
        for group in [
            id for id in stale if opcode_of(lookups.definitions[id]) == OP.DecorationGroup
        ]:
            listings = (each for each in module.uses(group) if each._number in GROUP_OPCODES)
            stale += [id for each in listings for id in index.by_target(each)]
        for id in map(Id, stale):
            if (old := self._keys.pop(id, None)) is not None:
                del self._ids[old][id]
                if not self._ids[old]:
                    del self._ids[old]
            key = (
                self.key_of(lookups, id)
                if opcode_of(lookups.definitions[id]) in self.opcodes
                else None
            )
            if key is not None:
                self._keys[id] = key
                self._ids.setdefault(key, {})[id] = None
