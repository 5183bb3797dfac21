"""The ids that have been paired so far, and the evidence for further pairs."""

from collections.abc import Callable, Iterable
from functools import cache
from heapq import heappop, heappush
from itertools import filterfalse

from spvtables._binary.operands.anatomy import Words
from spvtables._compare.sequences import common, gaps
from spvtables._compare.side import Code, Side
from spvtables._compare.tokens import Tokens

# Evidence is counted in the lines of the diff that a pair would save. The odd points break ties
# in favour of a definition that stays as it is, and where it is.
LINE = 4
SAME_PLACE = 5
_SAME_DEFINITION = 5
_SAME_SHAPE = 1


class Pairing:
    """`forward` maps old ids to new ones and `backward` the other way. `bodies` maps old to new.

    Two instructions that belong together *vote* for pairing their operands. `settle` then takes
    the pairs with the most evidence first, and the definitions of each pair vote in their turn.
    """

    def __init__(self, old: Side, new: Side) -> None:
        self.old, self.new = old, new
        self.old_tokens, self.new_tokens = Tokens(old), Tokens(new)
        self.forward: dict[int, int] = {}
        self.backward: dict[int, int] = {}
        self.bodies: dict[Code, Code] = {}
        self._scores: dict[tuple[int, int], int] = {}
        self._queue: list[tuple[int, int, int, int, int]] = []
        self._old_gists, self._new_gists = _gists_in(old), _gists_in(new)

    def are_free(self, old_id: int, new_id: int) -> bool:
        return old_id not in self.forward and new_id not in self.backward

    def free_declarations(self) -> tuple[list[int], list[int]]:
        return (
            list(filterfalse(self.forward.__contains__, self.old.declared)),
            list(filterfalse(self.backward.__contains__, self.new.declared)),
        )

    def refresh_tokens(self) -> None:
        """Lets free declarations look alike if they rest on ids that have since been paired."""
        old_ids, new_ids = self.free_declarations()
        self.old_tokens.refresh(old_ids)
        self.new_tokens.refresh(new_ids)

    def pair(self, old_id: int, new_id: int) -> None:
        self.forward[old_id], self.backward[new_id] = new_id, old_id
        self.old_tokens[old_id] = self.new_tokens[new_id] = hash((new_id,))
        self.vote_on_operands(self.old.operands_of(old_id), self.new.operands_of(new_id))
        if old_id in self.old.notes and new_id in self.new.notes:
            self._vote_on_notes(old_id, new_id)

    def pair_all(self, old_ids: Words, new_ids: Words) -> None:
        """Pairs ids that are all free, and asks for no votes."""
        self.forward.update(zip(old_ids, new_ids, strict=False))
        self.backward.update(zip(new_ids, old_ids, strict=False))

    def vote(self, old_id: int, new_id: int, weight: int) -> None:
        if not (self.are_free(old_id, new_id) and self._may_pair(old_id, new_id)):
            return
        score = self._scores.get((old_id, new_id))
        score = weight + (self._likeness(old_id, new_id) if score is None else score)
        self._scores[old_id, new_id] = score
        # Places break ties, so that the numbers of ids have no say.
        place, new_place = self.old.position.get(old_id, 0), self.new.position.get(new_id, 0)
        heappush(self._queue, (-score, abs(place - new_place), -place, old_id, new_id))

    def vote_on_operands(self, old_ids: Words, new_ids: Words) -> None:
        for old_id, new_id in self.operand_pairs(old_ids, new_ids):
            self.vote(old_id, new_id, LINE)

    def operand_pairs(self, old_ids: Words, new_ids: Words) -> Iterable[tuple[int, int]]:
        """The operands that stand for each other, also where some have come or gone."""
        if len(old_ids) == len(new_ids):
            return zip(old_ids, new_ids, strict=True)
        places = common(self.old_tokens.of(old_ids), self.new_tokens.of(new_ids))
        for left, right in list(gaps(places, len(old_ids), len(new_ids))):
            if len(left) == len(right):
                places += zip(left, right, strict=True)
        return [(old_ids[i], new_ids[j]) for i, j in places]

    def settle(self, pair_bodies: Callable[[Code, Code], None]) -> None:
        """Makes every pair that has a vote, if it can. Two functions go to `pair_bodies`."""
        while self._queue:
            *_, old_id, new_id = heappop(self._queue)
            if not self.are_free(old_id, new_id):
                continue
            if old_id in self.old.functions and new_id in self.new.functions:
                pair_bodies(self.old.functions[old_id], self.new.functions[new_id])
            if self.are_free(old_id, new_id):
                self.pair(old_id, new_id)

    def _may_pair(self, old_id: int, new_id: int) -> bool:
        """A local id stays in its function, and a global one stays global."""
        old, new = self.old, self.new
        home, new_home = old.homes.get(old_id), new.homes.get(new_id)
        if home and home not in self.bodies:
            return False
        if old_id not in old.position or new_id not in new.position:
            return True
        is_same_kind = (old_id in old.functions) == (new_id in new.functions)
        return is_same_kind and (home and self.bodies[home]) is new_home

    def _likeness(self, old_id: int, new_id: int) -> int:
        score = LINE * len(self._old_gists(old_id) & self._new_gists(new_id))
        if self.old.shape_of(old_id) != self.new.shape_of(new_id):
            return score
        is_same = self.old_tokens.of_definition(old_id) == self.new_tokens.of_definition(new_id)
        return score + (_SAME_DEFINITION if is_same else _SAME_SHAPE)

    def _vote_on_notes(self, old_id: int, new_id: int) -> None:
        """Some notes hold further ids, as an entry point does."""
        old, new = self.old, self.new
        waiting: dict[int, list[int]] = {}
        for note in reversed(new.notes[new_id]):
            if len(new.uses[note]) > 1:
                waiting.setdefault(new.gist(note), []).append(note)
        for note in old.notes[old_id] if waiting else ():
            if alike := waiting.get(old.gist(note)):
                self.vote_on_operands(old.uses[note], new.uses[alike.pop()])


def _gists_in(side: Side) -> Callable[[int], frozenset[int]]:
    return cache(lambda id: frozenset(map(side.gist, side.notes.get(id, ()))))
