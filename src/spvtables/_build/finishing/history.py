"""Gives back a module as it was when a Builder began, at a constant cost for each Builder."""

from collections.abc import Callable, Sequence

from spvtables._binary.container.analysis import Analysis
from spvtables._binary.instruction import Instruction
from spvtables._binary.module import Module

# What came, what went, and what stands before the one that came.
_Change = tuple[Sequence[Instruction], Sequence[Instruction], Instruction | None]


class _History(Analysis):
    """One list of the instructions, and the changes since. Copying for each Builder was quadratic."""

    def __init__(self, module: Module) -> None:
        self._items = module._items
        self.start = module._items.snapshot()
        self.changes: list[_Change] = []

    def follow(self, added: Sequence[Instruction], removed: Sequence[Instruction]) -> bool:
        if len(added) > 1 or len(removed) > 1 or len(self.changes) >= len(self.start):
            return False
        before = self._items.neighbour(self._items.place_of(added[0]), -1) if added else None
        self.changes.append((added, removed, before))
        return True


def as_it_is_now(module: Module) -> Callable[[], Module]:
    """A function that makes such a module, whatever happens to this one."""
    history, header = _History.of(module), module._header
    count = len(history.changes)

    def replay() -> Module:
        past = Module(history.start, header=header)
        for added, removed, before in history.changes[:count]:
            for each in removed:
                past.remove(each)
            if added and before:
                past.insert_after(before, added[0])
            elif added:
                past.insert(0, added[0])
        return past

    return replay
