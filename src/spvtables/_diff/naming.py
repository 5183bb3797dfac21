"""The names of ids in a diff: two ids have the same name only if they are counterparts."""

from collections.abc import Mapping
from functools import cached_property

from spvtables._analysis.snapshot import Snapshot
from spvtables._binary.known import OP
from spvtables._binary.module import Module
from spvtables._compare.renaming import all_ids
from spvtables._disassembler.module_names import friendly_name
from spvtables._generated.groups import CONSTANTS, TYPES

_NAMED_AFTER_CONTENT = (TYPES | CONSTANTS) - {OP.TypeStruct}


class NewNames:
    """Those that `disassemble` gives."""

    def __init__(self, module: Module) -> None:
        self._module = module

    def get(self, id: int, /) -> str:
        return friendly_name(self._module, id)


class OldNames:
    """An old id takes the name of its counterpart. Any other keeps its own, if that is free.

    So does a type or a constant that has `changed`, because `%float_3` must not stand for 2.
    """

    def __init__(self, old: Module, new: Module, ids: Mapping[int, int], changed: set[int]) -> None:
        self._old, self._new, self._ids, self._changed = old, new, ids, changed
        self._given: dict[int, str] = {}

    def get(self, id: int, /) -> str:
        if id not in self._given:
            self._given[id] = self._choose(id)
        return self._given[id]

    def _choose(self, id: int) -> str:
        partner = friendly_name(self._new, self._ids[id]) if id in self._ids else None
        if partner and not self._tells_old_content(id):
            return partner
        name = friendly_name(self._old, id)
        if partner and (name == partner or name.isdigit()):
            return partner
        while name in self._taken:
            name += "_old"
        self._taken.add(name)
        return name

    def _tells_old_content(self, id: int) -> bool:
        if id not in self._changed:
            return False
        snapshot = Snapshot.of(self._old)
        is_named = None in snapshot.annotations.names(id)
        return snapshot.definitions[id][0] & 0xFFFF in _NAMED_AFTER_CONTENT and not is_named

    @cached_property
    def _taken(self) -> set[str]:
        return {friendly_name(self._new, id) for id in all_ids(Snapshot.of(self._new))}
