"""Pairs what is inside two functions, once they are known to belong together."""

from collections import Counter
from itertools import compress
from operator import not_

from spvtables._compare.alignment import KNOWN_BY_USE, align
from spvtables._compare.pairing import LINE, SAME_PLACE, Pairing
from spvtables._compare.sequences import Pairs
from spvtables._compare.side import Code, Side


class Functions:
    """Two bodies with the same wiring are paired id by id. Any others are aligned twice.

    The first alignment only votes, on declarations, variables and labels. The second one knows
    the outcome, and so can tell the values apart.
    """

    def __init__(self, pairing: Pairing) -> None:
        self._pairing = pairing
        self._taken: set[Code] = set()
        self._rewired: list[tuple[Code, Code]] = []

    def is_free(self, body: Code) -> bool:
        return body not in self._taken

    def free(self, side: Side) -> list[Code]:
        return [body for body in side.bodies if body not in self._taken]

    def pair(self, old: Code, new: Code) -> None:
        """Does nothing if either has a partner."""
        pairing = self._pairing
        if old in self._taken or new in self._taken:
            return
        self._taken |= {old, new}
        pairing.bodies[old] = new
        if old.id is not None and new.id is not None and pairing.are_free(old.id, new.id):
            pairing.pair(old.id, new.id)
        if old.wiring == new.wiring and pairing.backward.keys().isdisjoint(new.inner):
            pairing.pair_all(old.inner, new.inner)
            uses = zip(old.outer, new.outer, strict=False)
            is_free = map(not_, map(pairing.forward.__contains__, old.outer))
            votes = Counter(compress(uses, is_free))
            for (old_id, new_id), count in votes.items():
                pairing.vote(old_id, new_id, count * LINE)
        else:
            self._rewired.append((old, new))
            self._vote_on_all_but_values(old, new)

    def settle(self) -> None:
        self._pairing.settle(self.pair)

    def pair_values(self) -> None:
        """The last step: the second alignment of all the bodies that need one."""
        pairing, old, new = self._pairing, self._pairing.old, self._pairing.new
        while self._rewired:
            aligned = self._aligned(*self._rewired.pop())
            for i, j in aligned:
                old_id, new_id = old.results[i], new.results[j]
                if old_id is not None and new_id is not None and pairing.are_free(old_id, new_id):
                    pairing.pair_all((old_id,), (new_id,))
            # What is still free has moved, or has changed beyond recognition. Its users know it.
            for i, j in aligned:
                pairing.vote_on_operands(old.uses[i], new.uses[j])
            self.settle()

    def _aligned(self, old: Code, new: Code) -> Pairs:
        return align(self._pairing.old_tokens, old.indices, self._pairing.new_tokens, new.indices)

    def _vote_on_all_but_values(self, old_body: Code, new_body: Code) -> None:
        pairing, old, new = self._pairing, self._pairing.old, self._pairing.new
        old_values, new_values = _values(old, old_body), _values(new, new_body)

        def vote(old_id: int | None, new_id: int | None, weight: int) -> None:
            is_value = old_id in old_values or new_id in new_values
            if old_id is not None and new_id is not None and not is_value:
                pairing.vote(old_id, new_id, weight)

        for i, j in self._aligned(old_body, new_body):
            vote(old.results[i], new.results[j], SAME_PLACE)
            for old_id, new_id in pairing.operand_pairs(old.uses[i], new.uses[j]):
                vote(old_id, new_id, LINE)


def _values(side: Side, body: Code) -> set[int]:
    return {id for id in body.inner if side.opcode_of(id) not in KNOWN_BY_USE}
