"""An order of a module's units and ids that depends on neither their places nor their numbers.

The units are the nodes of a graph, and each use of an id is an edge. A unit is known by its own
words, by what it uses, and by what uses it, however far away that is.
"""

from itertools import chain, count

from spvtables._analysis.partition import Partition
from spvtables._analysis.snapshot import Snapshot
from spvtables._binary.operands.anatomy import Words
from spvtables._compare.id_places import groups_of
from spvtables._compare.renaming import Renaming
from spvtables._compare.side import Code, Side
from spvtables._compare.units import part
from spvtables._core.limits import MAX_WORD


class Canonical:
    """`units` and `ids` are in that order."""

    def __init__(self, side: Side) -> None:
        self._snapshot = snapshot = side.snapshot
        # An id that may stand among words that are not understood has to keep its number.
        self._fixed = {
            word
            for group in snapshot.derived(groups_of)
            for words in group.columns(group.doubtful)
            for word in words
        }
        units = [Code(side, unit) for unit in (*side.units.declarations, side.units.loose)]
        units += side.bodies
        undefined = [id for id in side.declared if id not in side.position]
        owned = [unit.defined for unit in units] + [(id,) for id in undefined]
        blanks = {id: id if id in self._fixed else 0 for id in chain.from_iterable(owned)}
        rows = _renamed(snapshot, blanks)
        looks = [(part(rows, unit.indices), _inner_uses(side, unit)) for unit in units]
        looks += [((), (blanks[id],)) for id in undefined]
        colours = dict(zip(sorted(set(looks)), count()))
        nodes = Partition([colours[look] for look in looks], _marks(units, owned)).ordered()
        self.units = [units[node].indices for node in nodes if node < len(units)]
        self.ids = [id for node in nodes for id in owned[node]]

    def rows(self) -> list[tuple[Words, ...]]:
        """The words of each unit, with the ids counted off from beyond the largest word."""
        numbers = {
            id: id if id in self._fixed else number
            for number, id in enumerate(self.ids, MAX_WORD + 1)
        }
        rows = _renamed(self._snapshot, numbers)
        return [part(rows, unit) for unit in self.units]


def exact_renaming(old: Side, new: Side) -> dict[int, int] | None:
    """None if the modules are found to differ. A result has still to be proved.

    The matching pairs twins in their order, which is wrong if they were reordered and differ only
    in what uses them from afar. This finds the renaming then.
    """
    if sum(old.shapes) != sum(new.shapes) or _looks(old) != _looks(new):
        return None
    return dict(zip(Canonical(old).ids, Canonical(new).ids, strict=False))


def _looks(side: Side) -> list[int]:
    """The bodies are at hand, and a "no" from them saves most of the time."""
    return sorted(hash((body.wiring, *map(side.shape_of, body.outer))) for body in side.bodies)


def _renamed(snapshot: Snapshot, numbers: dict[int, int]) -> list[Words]:
    return Renaming(snapshot, snapshot, numbers).rows


def _inner_uses(side: Side, unit: Code) -> Words:
    """For each use of an id, which of the unit's inner ids it is, or 0."""
    numbers = dict(zip(unit.inner, count(1)))
    return tuple([numbers.get(id, 0) for uses in part(side.uses, unit.indices) for id in uses])


def _marks(units: list[Code], owned: list[Words]) -> list[list[tuple[int, int]]]:
    """A use marks both its ends, with the operand that it is and the id that it names."""
    owners = {id: (node, place) for node, ids in enumerate(owned) for place, id in enumerate(ids)}
    marks: list[list[tuple[int, int]]] = [[] for _ in owned]
    for user, unit in enumerate(units):
        for operand, id in enumerate(unit.outer):
            owner, place = owners[id]
            label = place << 32 | operand
            marks[user].append((owner, label))
            marks[owner].append((user, ~label))
    return marks
