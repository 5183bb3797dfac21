"""Every use of an id in a snapshot, in flat lists, so that a question about all of them runs in C."""

from __future__ import annotations

from functools import cached_property
from itertools import compress
from operator import itemgetter
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from collections.abc import Container, Iterator, Mapping, Sequence

    from spvtables._binary.anatomy import Anatomy, Words

Item = TypeVar("Item")


def gather(table: Sequence[Item] | Mapping[int, Item], keys: Sequence[int]) -> Sequence[Item]:
    """`[table[key] for key in keys]`, in a third of the time."""
    found: Any = itemgetter(*keys)(table) if len(keys) > 1 else [table[key] for key in keys]
    return found  # type: ignore[no-any-return]


class Uses:
    """`ids[n]` is used by the instruction at index `users[n]`.

    Operands come first, and from `types_from` on the result types. The operands of instructions
    with one anatomy begin at `start_of[anatomy]`, and stand operand by operand.
    """

    def __init__(
        self, words: list[Words], alike: dict[Anatomy, list[int]], position: dict[int, int]
    ) -> None:
        self._position = position
        self._undefined = len(words)
        self.start_of: dict[Anatomy, int] = {}
        ids: list[int] = []
        users: list[int] = []
        types: list[int] = []
        typed: list[int] = []
        for anatomy, indices in alike.items():
            self.start_of[anatomy] = len(ids)
            if not anatomy.ids:
                continue
            places = anatomy.ids[anatomy.has_type :]
            rows = gather(words, indices)
            if len(rows) == 1:
                ids += map(rows[0].__getitem__, places)
            else:
                for place in places:
                    ids += map(itemgetter(place), rows)
            users += indices * len(places)
            if anatomy.has_type:
                types += map(_result_type, rows)
                typed += indices
        self.types_from = len(ids)
        ids += types
        users += typed
        self.ids, self.users = ids, users

    @cached_property
    def definers(self) -> Sequence[int]:
        """The index that defines each of `ids`. For an undefined id it is one past the last."""
        try:
            return gather(self._position, self.ids)
        except KeyError:
            return [self._position.get(id, self._undefined) for id in self.ids]

    def of_any(self, ids: Container[int]) -> Iterator[tuple[int, int]]:
        chosen = list(map(ids.__contains__, self.ids))
        return zip(compress(self.ids, chosen), compress(self.users, chosen), strict=True)

    @cached_property
    def by_id(self) -> dict[int, list[int]]:
        found: dict[int, list[int]] = {}
        for id, user in zip(self.ids, self.users, strict=True):
            if id in found:
                found[id].append(user)
            else:
                found[id] = [user]
        return found


_result_type = itemgetter(1)
