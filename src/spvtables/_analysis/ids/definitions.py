"""From an id to the words of the instruction that defines it."""

from collections.abc import Mapping, Sequence

from spvtables._binary.container.index import Index
from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import OP

# What an undefined id gives, so that callers can compare opcodes without asking first.
NOTHING: Words = (OP.Nop,)
# A small module is asked for most of its ids, and filling them all in at once is then quicker.
_FEW_INSTRUCTIONS = 512


def opcode_of(words: Words) -> int:
    return words[0] & 0xFFFF


class Definitions(dict[int, Words]):
    """Ask only with `definitions[id]`, which fills it. Of two definitions the first counts."""

    def __init__(
        self, words: Sequence[Words] = (), position: Mapping[int, int] | None = None
    ) -> None:
        self._words = words
        self._position = position or {}
        if len(words) <= _FEW_INSTRUCTIONS:
            self.update(
                zip(self._position, map(words.__getitem__, self._position.values()), strict=True)
            )

    def __missing__(self, id: int) -> Words:
        index = self._position.get(id)
        words = self[id] = NOTHING if index is None else self._words[index]
        return words


class LiveDefinitions(Definitions):
    """Filled from the index of a module that may be edited."""

    def __init__(self, by_result: Index) -> None:
        self._by_result = by_result

    def __missing__(self, id: int) -> Words:
        instruction = self._by_result.first(id)
        words = self[id] = NOTHING if instruction is None else instruction.words
        return words
