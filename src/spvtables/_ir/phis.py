"""Turns a variable into values and phis. It knows only a graph, so the Builder can use it too."""

from bisect import bisect_right
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Generic, TypeVar

from spvtables._analysis.control.graphs import DominatorTree, reverse

B = TypeVar("B", bound=Hashable)
V = TypeVar("V")


class Dominance(Generic[B]):
    """What the variables of one function share. Every block is a key of `successors`."""

    def __init__(
        self, successors: Mapping[B, Sequence[B]], entry: B, tree: DominatorTree[B] | None = None
    ) -> None:
        self.tree = tree or DominatorTree(successors, entry)
        self.predecessors = reverse(successors)
        immediate = self.tree.immediate
        self.frontiers: dict[B, list[B]] = {block: [] for block in immediate}
        for block in self.tree.order:
            above: B | None
            for above in filter(immediate.__contains__, self.predecessors[block]):
                while above is not None and above != immediate[block]:
                    if self.frontiers[above][-1:] == [block]:
                        break
                    self.frontiers[above].append(block)
                    above = immediate[above]


class Phis(Generic[B, V]):
    """The values of one variable. A phi is made only where something reads it.

    `written` gives the value that each block which writes the variable leaves in it. `initial()`
    gives its value before any write, and `new_phi(block)` makes a phi that has no operands yet.
    Ask `at_start` for each block that reads before it writes, and then call `finish`.
    """

    def __init__(
        self,
        dominance: Dominance[B],
        written: Mapping[B, V],
        initial: Callable[[], V],
        new_phi: Callable[[B], V],
    ) -> None:
        self._dominance = dominance
        self._written = written
        self._initial = initial
        self._new_phi = new_phi
        self._phis: dict[B, V] = {}
        self._unfinished: list[B] = []
        writers = [block for block in written if block in dominance.frontiers]
        self._joins = self._joins_after(writers)
        self._starts, self._nearest = self._by_preorder({*writers, *self._joins})

    def at_start(self, block: B) -> V:
        if block not in self._joins:
            return self._at_end(self._dominance.tree.immediate.get(block))
        if block not in self._phis:
            self._phis[block] = self._new_phi(block)
            self._unfinished.append(block)
        return self._phis[block]

    def finish(self) -> list[tuple[V, list[tuple[V, B]]]]:
        """Each phi, with the value that comes from each predecessor of its block."""
        predecessors = self._dominance.predecessors
        # The list grows as we go, since an operand may be another phi.
        return [
            (self._phis[block], [(self._at_end(each), each) for each in predecessors[block]])
            for block in self._unfinished
        ]

    def _at_end(self, block: B | None) -> V:
        span = self._dominance.tree.spans.get(block) if block is not None else None
        source = self._nearest[bisect_right(self._starts, span[0]) - 1] if span else None
        if source is None:
            return self._initial()
        return self._written[source] if source in self._written else self.at_start(source)

    def _joins_after(self, writers: list[B]) -> set[B]:
        """The blocks in which different writes meet."""
        joins: set[B] = set()
        waiting = writers.copy()
        for block in waiting:
            for each in self._dominance.frontiers[block]:
                if each not in joins:
                    joins.add(each)
                    waiting.append(each)
        return joins

    def _by_preorder(self, sources: set[B]) -> tuple[list[int], list[B | None]]:
        """Cuts the dominator tree's preorder into runs that have the same nearest source.

        Walking up the tree instead would be quadratic for many variables in a long function.
        """
        spans = self._dominance.tree.spans
        starts, nearest = [0], list[B | None]([None])
        around: list[B] = []
        for block in [*sorted(sources, key=spans.__getitem__), None]:
            start = len(spans) if block is None else spans[block][0]
            while around and spans[around[-1]][1] <= start:
                starts.append(spans[around.pop()][1])
                nearest.append(around[-1] if around else None)
            if block is not None:
                around.append(block)
                starts.append(start)
                nearest.append(block)
        return starts, nearest
