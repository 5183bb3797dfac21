"""Sorts the nodes of a graph into cells of nodes that nothing tells apart, in near-linear time.

The cells get their numbers from colours and labels alone, and never from the numbers of the nodes.
So two graphs that are the same but for those get the same cells, in the same order.
"""

from collections.abc import Iterable, Sequence

# For each node, the (other node, label) pairs that it marks.
Marks = Sequence[Sequence[tuple[int, int]]]


class Partition:
    """Nodes stay in one cell while they have one colour, and each cell marks them alike.

    `cell_of` gives the number of each node's cell.
    """

    def __init__(self, colours: Sequence[int], marks: Marks) -> None:
        self._marks = marks
        self.cell_of = [0] * len(colours)
        self._cells = [dict.fromkeys(range(len(colours)))]
        self._waiting = {0: None}
        self._split((node, [colour]) for node, colour in enumerate(colours))
        self._refine()

    def ordered(self) -> list[int]:
        """Gives each node a cell of its own, and lists them. Twins are taken as they come."""
        # The list grows as cells are split, and the loop takes in the new ones.
        for cell in self._cells:
            while len(cell) > 1:
                self._split([(cell.popitem()[0], [])])
                self._refine()
        return [node for cell in self._cells for node in cell]

    def _refine(self) -> None:
        while self._waiting:
            labels: dict[int, list[int]] = {}
            for node in self._cells[self._waiting.popitem()[0]]:
                for other, label in self._marks[node]:
                    labels.setdefault(other, []).append(label)
            self._split(labels.items())

    def _split(self, marked: Iterable[tuple[int, list[int]]]) -> None:
        """Moves the nodes of a cell that have the same labels into a cell of their own."""
        parts: dict[int, dict[tuple[int, ...], dict[int, None]]] = {}
        for node, labels in marked:
            cell = self.cell_of[node]
            self._cells[cell].pop(node, None)
            parts.setdefault(cell, {}).setdefault(tuple(sorted(labels)), {})[node] = None
        for cell, by_labels in sorted(parts.items()):
            self._place(cell, sorted((by_labels[each] for each in sorted(by_labels)), key=len))

    def _place(self, cell: int, parts: list[dict[int, None]]) -> None:
        """Hopcroft's rule: the largest part need not be looked at again, which keeps this fast."""
        if not self._cells[cell]:
            self._cells[cell].update(parts.pop())
        numbers = [cell, *range(len(self._cells), len(self._cells) + len(parts))]
        self._cells += parts
        for number in numbers[1:]:
            for node in self._cells[number]:
                self.cell_of[node] = number
        if cell not in self._waiting:
            numbers.remove(max(numbers, key=lambda number: len(self._cells[number])))
        self._waiting.update(dict.fromkeys(numbers))
