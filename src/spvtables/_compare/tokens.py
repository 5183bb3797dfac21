"""Tokens: numbers that are equal for ids of the two modules that look alike."""

from collections.abc import Iterable
from itertools import repeat

from spvtables._binary.tables.known import OP
from spvtables._compare.side import Code, Side


class Tokens(dict[int, int]):
    """The token of each declared id, and of any other that has been paired one by one.

    A paired id shares its token with its partner alone. The token of any other id is a hash of
    its declaration, with its decorations and with the tokens of its operands.
    """

    def __init__(self, side: Side) -> None:
        self.side = side
        # Types may form a cycle only through these, so their tokens leave out what they point to.
        forward = side.snapshot.find(OP.TypeForwardPointer)
        self._cycle_breakers = {words[1] for words in forward if len(words) > 1}
        self.refresh(side.declared)

    def of(self, ids: Iterable[int]) -> tuple[int, ...]:
        return tuple(map(self.get, ids, repeat(0)))

    def of_definition(self, id: int) -> int:
        """A hash of the instruction that defines an id, whatever its notes say."""
        return hash((self.side.shape_of(id), self.of(self.side.operands_of(id))))

    def of_body(self, body: Code) -> int:
        return hash((body.wiring, self.of(body.outer)))

    def refresh(self, unpaired: list[int]) -> None:
        """Works out the tokens of these ids again, each after those of its operands."""
        side, waiting = self.side, set(unpaired)
        for first in unpaired:
            is_plain = first in waiting and first not in self._cycle_breakers
            if is_plain and waiting.isdisjoint(side.operands_of(first)):
                waiting.remove(first)
                self._work_out(first)
                continue
            stack = [(first, False)]
            while stack:
                id, is_ready = stack.pop()
                if is_ready:
                    self._work_out(id)
                elif id in waiting:
                    waiting.remove(id)
                    self[id] = side.shape_of(id)
                    if id not in self._cycle_breakers:
                        stack.append((id, True))
                        stack += [(used, False) for used in side.operands_of(id) if used in waiting]

    def _work_out(self, id: int) -> None:
        self[id] = hash((self.of_definition(id), self.side.decorations.get(id, 0)))
