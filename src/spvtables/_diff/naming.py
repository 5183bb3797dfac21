"""The names of ids in a diff: two ids have the same name only if they are counterparts."""

from collections.abc import Mapping
from functools import cached_property

from spvtables._analysis.snapshot import Snapshot
from spvtables._binary.codec import encode
from spvtables._binary.module import Module
from spvtables._binary.tables.known import OP
from spvtables._binary.words.framing import as_words
from spvtables._compare.renaming import all_ids
from spvtables._disassembler.names import choose_names
from spvtables._disassembler.outline import Outline
from spvtables._generated.groups import CONSTANTS, TYPES

_NAMED_AFTER_CONTENT = (TYPES | CONSTANTS) - {OP.TypeStruct}


class OwnNames:
    """Those that `disassemble` gives. The new module keeps them."""

    def __init__(self, module: Module) -> None:
        self._module = module

    def get(self, id: int, /) -> str:
        return self._names.get(id) or str(id)

    def all(self) -> set[str]:
        return set(map(self.get, all_ids(Snapshot.of(self._module))))

    def tell_content(self, id: int) -> bool:
        """Whether an id is named after what it is, as `%float_2` is."""
        snapshot = Snapshot.of(self._module)
        opcode = snapshot.definitions[id][0] & 0xFFFF
        return (
            opcode in _NAMED_AFTER_CONTENT
            and None not in snapshot.annotations.names(id)
            and id in self._names
        )

    @cached_property
    def _names(self) -> Mapping[int, str]:
        return choose_names(Outline(as_words(encode(self._module))[0]), skip_malformed=False)


class OldNames:
    """An old id takes the name of its counterpart. Any other keeps its own, if that is free.

    So does a type or a constant that has `changed`, because `%float_3` must not stand for 2.
    """

    def __init__(
        self, old: OwnNames, new: OwnNames, ids: Mapping[int, int], changed: set[int | None]
    ) -> None:
        self._old, self._new, self._ids, self._changed = old, new, ids, changed
        self._given: dict[int, str] = {}

    def get(self, id: int, /) -> str:
        if id not in self._given:
            self._given[id] = self._choose(id)
        return self._given[id]

    def _choose(self, id: int) -> str:
        if id in self._ids:
            partner = self._new.get(self._ids[id])
            keeps_its_own = id in self._changed and self._old.tell_content(id)
            if not keeps_its_own or partner == self._old.get(id):
                return partner
        name = self._old.get(id)
        while name in self._taken:
            name += "_old"
        self._taken.add(name)
        return name

    @cached_property
    def _taken(self) -> set[str]:
        return self._new.all()
