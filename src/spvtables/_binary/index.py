"""Look-ups over a module's instructions that stay right as it is edited."""

from __future__ import annotations

from spvtables._generated import opcodes
from spvtables._generated.roles import DECORATIONS

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from collections.abc import Callable, Hashable, Sequence

    from spvtables._binary.chunks import Chunks
    from spvtables._binary.instruction import Instruction

    Keys = Callable[[Instruction], Sequence[Hashable]]

ANNOTATIONS = DECORATIONS | {opcodes.OpName, opcodes.OpMemberName}


def by_opcode(instruction: Instruction) -> Sequence[int]:
    return (instruction._form.number,)


def by_result(instruction: Instruction) -> Sequence[int]:
    form = instruction._form
    return (form.words[instruction._at + form.lead],) if form.lead else ()


def by_used_id(instruction: Instruction) -> Sequence[int]:
    return instruction.ids


def by_target(instruction: Instruction) -> Sequence[int]:
    """The ids that a name or a decoration is about."""
    opcode = instruction._form.number
    if opcode not in ANNOTATIONS:
        return ()
    if opcode in (opcodes.OpGroupDecorate, opcodes.OpGroupMemberDecorate):
        return instruction.ids[1:]
    return instruction.words[1:2]


class Index:
    """From a key to the instructions that have it. Order is restored only when it is asked for."""

    def __init__(self, keys_of: Keys, items: Chunks) -> None:
        self._keys_of = keys_of
        self._items = items
        self._groups: dict[Hashable, dict[int, Instruction]] = {}
        self._unordered: set[Hashable] = set()
        groups = self._groups
        for instruction in items.snapshot():
            for key in keys_of(instruction):
                if key in groups:
                    groups[key][id(instruction)] = instruction
                else:
                    groups[key] = {id(instruction): instruction}

    def add(self, instruction: Instruction) -> None:
        for key in self._keys_of(instruction):
            group = self._groups.setdefault(key, {})
            group[id(instruction)] = instruction
            if len(group) > 1:
                self._unordered.add(key)

    def discard(self, instruction: Instruction) -> None:
        for key in self._keys_of(instruction):
            self._groups[key].pop(id(instruction), None)

    def get(self, key: Hashable) -> list[Instruction]:
        if key in self._unordered:
            ordered = self._items.in_order(self._groups[key].values())
            self._groups[key] = dict(zip(map(id, ordered), ordered, strict=True))
            self._unordered.discard(key)
        return list(self._groups[key].values()) if key in self._groups else []

    def first(self, key: Hashable) -> Instruction | None:
        if key in self._unordered:
            self.get(key)
        return next(iter(self._groups[key].values()), None) if key in self._groups else None
