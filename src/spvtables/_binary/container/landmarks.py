"""Walks from an instruction to the next ones of certain opcodes, and leaps over the rest."""

from __future__ import annotations

from spvtables._binary.container.analysis import Analysis

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from spvtables._binary.container.sequence import InstructionSequence
    from spvtables._binary.instruction import Instruction


class Landmarks(Analysis):
    """A subclass gives the `opcodes`. Chunks that hold none of them are remembered."""

    opcodes: frozenset[int]

    def __init__(self, module: InstructionSequence) -> None:
        self._items = module._items
        self._bare: dict[int, list[Instruction]] = {}

    def follow(self, added: Sequence[Instruction], removed: Sequence[Instruction]) -> bool:
        if self._bare:
            for each in added:
                if each._number in self.opcodes:
                    self._bare.pop(id(self._items.place_of(each)[0]), None)
        return True

    def walk(self, start: Instruction, *, forwards: bool) -> Iterator[Instruction]:
        """Nearest first, and `start` too if it is one. No edit may come between two steps."""
        home, index = self._items.place_of(start)
        opcodes, step = self.opcodes, 1 if forwards else -1
        yield from (each for each in home[index::step] if each._number in opcodes)
        for chunk in self._items.chunks_beyond(home, step):
            if id(chunk) not in self._bare:
                found = [each for each in chunk[::step] if each._number in opcodes]
                if not found:
                    self._bare[id(chunk)] = chunk
                yield from found
