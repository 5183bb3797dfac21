"""Looks for a renaming that makes two modules the same, where many declarations look alike.

The matching pairs twins in their order, which is wrong if they were reordered and differ only in
what uses them from afar. Here the units of both modules are the nodes of one graph, and each use
of an id is an edge. Nodes are split into cells until those in a cell have the same neighbours.
"""

from collections.abc import Hashable, Iterable
from functools import cache

from spvtables._compare.id_places import groups_of
from spvtables._compare.side import Code, Side

_OLD, _NEW = 0, 1


def exact_renaming(old: Side, new: Side) -> dict[int, int] | None:
    """None if the modules are found to differ. A result has still to be proved."""
    if len(old.words) != len(new.words) or sum(old.shapes) != sum(new.shapes):
        return None
    # The bodies are at hand, and a "no" from them saves a sixth of the time for libclc.
    if _wirings(old) != _wirings(new):
        return None
    body_looks = [_looks(side, side.bodies) for side in (old, new)]
    if sorted(body_looks[_OLD]) != sorted(body_looks[_NEW]):
        return None
    units, looks = [], []
    for side, of_bodies in zip((old, new), body_looks, strict=True):
        declarations = _declarations(side)
        units.append(declarations + side.bodies)
        looks.append(_looks(side, declarations) + of_bodies)
    if sorted(looks[_OLD]) != sorted(looks[_NEW]):
        return None
    graph = _Graph()
    for which, side in enumerate((old, new)):
        graph.add(which, side, units[which], looks[which])
    pairs = _Cells(graph).pairs()
    if pairs is None:
        return None
    return {a: b for i, j in pairs for a, b in zip(graph.ids[i], graph.ids[j], strict=False)}


def _wirings(side: Side) -> list[int]:
    return sorted(body.wiring for body in side.bodies)


def _looks(side: Side, units: list[Code]) -> list[int]:
    shape_of = cache(side.shape_of)
    return [hash((unit.wiring, *map(shape_of, unit.outer))) for unit in units]


def _declarations(side: Side) -> list[Code]:
    return [Code(side, unit) for unit in (*side.units.declarations, side.units.loose)]


class _Graph:
    """For each node: its module, the ids that it defines, its colour, and its labelled edges."""

    def __init__(self) -> None:
        self.sides: list[int] = []
        self.ids: list[tuple[int, ...]] = []
        self.colours: list[Hashable] = []
        self.edges: list[list[tuple[int, int]]] = []

    def add(self, which: int, side: Side, units: list[Code], looks: list[int]) -> None:
        # An id that may stand among words that are not understood has to keep its number.
        fixed = {
            word
            for group in side.snapshot.derived(groups_of)
            for words in group.columns(group.doubtful)
            for word in words
        }
        first = len(self.ids)
        defined = [unit.defined for unit in units]
        undefined = [(id,) for id in side.declared if id not in side.position]
        owners: dict[int, tuple[int, int]] = {}
        for ids, look in zip([*defined, *undefined], looks + [0] * len(undefined), strict=True):
            owners.update((id, (len(self.ids), place)) for place, id in enumerate(ids))
            self.sides.append(which)
            self.ids.append(ids)
            self.colours.append((look, *(pair for pair in enumerate(ids) if pair[1] in fixed)))
            self.edges.append([])
        for user, unit in enumerate(units, first):
            for operand, id in enumerate(unit.outer):
                owner, place = owners[id]
                self.edges[user].append((owner, hash((operand, place, True))))
                self.edges[owner].append((user, hash((operand, place, False))))


class _Cells:
    """Each cell is a set of old nodes and a set of new ones, which have to be equal in number."""

    def __init__(self, graph: _Graph) -> None:
        self._graph = graph
        self._cells: list[tuple[set[int], set[int]]] = [(set(), set())]
        self._cell_of = [0] * len(graph.ids)
        self._waiting = {0}
        for node, which in enumerate(graph.sides):
            self._cells[0][which].add(node)

    def pairs(self) -> list[tuple[int, int]] | None:
        """A partner for each old node. Nodes that nothing tells apart are taken as they come."""
        if not (self._split(enumerate(self._graph.colours)) and self._refine()):
            return None
        # The list grows as cells are split, and the loop takes in the new ones.
        for old_nodes, new_nodes in self._cells:
            while len(old_nodes) > 1:
                chosen = [(old_nodes.pop(), 0), (new_nodes.pop(), 0)]
                if not (self._split(chosen) and self._refine()):
                    return None
        return [(min(old), min(new)) for old, new in self._cells if old]

    def _refine(self) -> bool:
        while self._waiting:
            labels: dict[int, list[int]] = {}
            for nodes in self._cells[self._waiting.pop()]:
                for node in nodes:
                    for neighbour, label in self._graph.edges[node]:
                        labels.setdefault(neighbour, []).append(label)
            if not self._split((node, tuple(sorted(found))) for node, found in labels.items()):
                return False
        return True

    def _split(self, marks: Iterable[tuple[int, Hashable]]) -> bool:
        """Moves the nodes of a cell that have the same mark into a cell of their own."""
        parts: dict[int, dict[Hashable, tuple[set[int], set[int]]]] = {}
        for node, mark in marks:
            cell, which = self._cell_of[node], self._graph.sides[node]
            self._cells[cell][which].discard(node)
            parts.setdefault(cell, {}).setdefault(mark, (set(), set()))[which].add(node)
        for cell, by_mark in parts.items():
            if any(len(old) != len(new) for old, new in by_mark.values()):
                return False
            self._place(cell, sorted(by_mark.values(), key=lambda part: len(part[_OLD])))
        return True

    def _place(self, cell: int, parts: list[tuple[set[int], set[int]]]) -> None:
        """Hopcroft's rule: the largest part need not be looked at again, which keeps this fast."""
        if not self._cells[cell][_OLD]:
            for nodes, largest in zip(self._cells[cell], parts.pop(), strict=True):
                nodes |= largest
        numbers = [cell, *range(len(self._cells), len(self._cells) + len(parts))]
        self._cells += parts
        for number in numbers[1:]:
            for node in self._cells[number][_OLD] | self._cells[number][_NEW]:
                self._cell_of[node] = number
        if cell not in self._waiting:
            numbers.remove(max(numbers, key=lambda number: len(self._cells[number][_OLD])))
        self._waiting.update(numbers)
