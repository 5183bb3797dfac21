"""Every use of an id in a snapshot, in flat arrays, so that a question about all of them runs in C."""

from __future__ import annotations

from array import array
from collections import defaultdict
from functools import cached_property
from itertools import chain, compress
from operator import itemgetter
from typing import TYPE_CHECKING, Any, TypeVar

from spvtables._binary.operands.context import lead_of

if TYPE_CHECKING:
    from collections.abc import Collection, Iterator, Mapping, Sequence

    from spvtables._binary.operands.anatomy import Anatomy, Words

Item = TypeVar("Item")

# Ids count as dense up to this many times the number of instructions.
_DENSE = 3
_WORTH_GATHERING = 16
_result_type = itemgetter(1)


def gather(table: Sequence[Item] | Mapping[int, Item], keys: Sequence[int]) -> Sequence[Item]:
    """`[table[key] for key in keys]`, in a third of the time."""
    found: Any = itemgetter(*keys)(table) if len(keys) > 1 else [table[key] for key in keys]
    return found  # type: ignore[no-any-return]


class Uses:
    """The instruction at index `users[n]` has an operand that the one at `definers[n]` defines.

    For an undefined id that is one past the last index. The operands of instructions with one
    anatomy begin at `start_of[anatomy]`, and stand operand by operand. Result types are a third of
    all uses but few distinct ids, so they stand apart: `types_of` has the set for each anatomy.

    `users` and `definers` are arrays. With lists, validating libclc takes 7% longer, because each
    pass, and the collector, must fetch int objects from all over the memory.
    """

    def __init__(
        self, words: list[Words], alike: dict[Anatomy, list[int]], position: dict[int, int]
    ) -> None:
        self._words = words
        self._alike = alike
        self._position = position
        self.start_of: dict[Anatomy, int] = {}
        self.types_of: dict[Anatomy, set[int]] = {}
        # An array is quicker than a dict, but only ids that are dense fit in one.
        table = array("I", [len(words)]) * (_DENSE * len(words))
        try:
            for id, index in position.items():
                table[id] = index
            self._collect(table)
        except IndexError:
            self._collect(defaultdict(lambda: len(words), position))

    def _collect(self, definer_of: Sequence[int] | Mapping[int, int]) -> None:
        words, users, definers = self._words, array("I"), array("I")
        for anatomy, indices in self._alike.items():
            self.start_of[anatomy] = len(users)
            places = anatomy.operands
            if len(indices) == 1:
                row = words[index := indices[0]]
                for place in places:
                    users.append(index)
                    definers.append(definer_of[row[place]])
                if anatomy.has_type:
                    self.types_of[anatomy] = {row[1]}
            elif len(indices) < _WORTH_GATHERING:
                for place in places:
                    users.fromlist(indices)
                    for index in indices:
                        definers.append(definer_of[words[index][place]])
                if anatomy.has_type:
                    self.types_of[anatomy] = {words[index][1] for index in indices}
            elif anatomy.ids:
                rows = gather(words, indices)
                users += array("I", indices) * len(places)
                for place in places:
                    definers.fromlist([definer_of[row[place]] for row in rows])
                if anatomy.has_type:
                    self.types_of[anatomy] = set(map(_result_type, rows))
        self.users, self.definers = users, definers

    def id_at(self, number: int) -> int:
        """The operand's id."""
        if self.definers[number] == len(self._words):
            return self._operands[number]
        definition = self._words[self.definers[number]]
        return definition[lead_of(definition[0])]

    def as_result_type(self, ids: Collection[int]) -> list[tuple[int, int]]:
        """(id, index) for each instruction whose result type is one of `ids`."""
        wanted, words = set(ids), self._words
        return [
            (id, index)
            for anatomy, types in self.types_of.items()
            if not wanted.isdisjoint(types)
            for index in self._alike[anatomy]
            if (id := words[index][1]) in wanted
        ]

    def of_any(self, ids: Collection[int]) -> Iterator[tuple[int, int]]:
        """(id, index) for each use of one of `ids`, which must be defined."""
        id_of = {self._position.get(id): id for id in ids}
        chosen = list(map(id_of.__contains__, self.definers))
        found = map(id_of.__getitem__, compress(self.definers, chosen))
        as_operand = zip(found, compress(self.users, chosen), strict=True)
        return chain(as_operand, self.as_result_type(ids))

    @cached_property
    def every(self) -> tuple[list[int], list[int]]:
        """The id of each use, result types included, and beside them the users."""
        typed = [index for anatomy in self.types_of for index in self._alike[anatomy]]
        types = map(_result_type, gather(self._words, typed))
        return [*self._operands, *types], [*self.users, *typed]

    @cached_property
    def by_id(self) -> dict[int, list[int]]:
        found: dict[int, list[int]] = {}
        for id, user in zip(*self.every, strict=True):
            if id in found:
                found[id].append(user)
            else:
                found[id] = [user]
        return found

    @cached_property
    def _operands(self) -> list[int]:
        ids: list[int] = []
        for anatomy, indices in self._alike.items():
            rows = gather(self._words, indices)
            for place in anatomy.operands:
                ids += map(itemgetter(place), rows)
        return ids
