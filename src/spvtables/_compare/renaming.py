"""Decides whether two modules are the same. It trusts nothing that the matching has worked out."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import compress
from operator import eq, itemgetter

from spvtables._analysis.snapshot import Snapshot
from spvtables._binary.operands.anatomy import Words
from spvtables._compare.id_places import Group, groups_of
from spvtables._compare.units import Units, part

# No word is negative, so an instruction that holds this equals none of the new module.
_NO_COUNTERPART = -1


class Renaming:
    """`rows` holds the old module's instructions with the ids that `ids` gives them in the new."""

    def __init__(self, old: Snapshot, new: Snapshot, ids: Mapping[int, int]) -> None:
        self.old, self.new, self.ids = old, new, ids
        self.rows = list(old.words)
        groups = old.derived(groups_of)
        # An edit keeps most ids. Not copying their rows cuts this from 98 to 44 ms for libclc.
        kept = set(compress(ids, map(eq, ids, ids.values())))
        for group in groups:
            places = {group.result, *group.used} - {0}
            if not all(kept.issuperset(map(itemgetter(place), group.rows)) for place in places):
                group.store(self._renamed(group, places), self.rows)
        if doubtful := [group for group in groups if group.doubtful]:
            self._mark_doubtful(doubtful)

    def have_same_header(self) -> bool:
        return stated_header(self.old) == stated_header(self.new)

    def fits_all_instructions(self) -> bool:
        """Whether the renaming is one-to-one, and turns the old units into exactly the new ones."""
        return (
            sum(map(hash, self.rows)) == sum(map(hash, self.new.words))  # The quick way to "no".
            and len(set(self.ids.values())) == len(self.ids)
            and _count_units(self.old, self.rows) == _count_units(self.new, self.new.words)
        )

    def _renamed(self, group: Group, places: set[int]) -> Iterable[Words]:
        missing = [_NO_COUNTERPART] * len(group.rows)
        columns = [map(itemgetter(place), group.rows) for place in range(len(group.rows[0]))]
        for place in places:
            columns[place] = map(self.ids.get, columns[place], missing)
        return zip(*columns, strict=True)

    def _mark_doubtful(self, groups: list[Group]) -> None:
        """A word that may be an id or a number is unchanged only if it is so on both readings."""
        in_use = all_ids(self.old) | all_ids(self.new)
        for group in groups:
            for index, words in zip(group.indices, group.columns(group.doubtful), strict=True):
                if any(word in in_use and self.ids.get(word) != word for word in words):
                    self.rows[index] += (_NO_COUNTERPART,)


def stated_header(snapshot: Snapshot) -> tuple[int, int]:
    """The words of the header that count: the version and the schema."""
    return snapshot.header.words[1], snapshot.header.schema


def all_ids(snapshot: Snapshot) -> set[int]:
    """The ids that a module defines or uses."""
    return {*snapshot.position, *snapshot.references[0]}


def _count_units(snapshot: Snapshot, rows: list[Words]) -> dict[tuple[Words, ...], int]:
    return dict(Counter(part(rows, unit) for unit in snapshot.derived(Units).all))
