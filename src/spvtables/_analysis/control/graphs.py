"""Orders, cycles and dominators of a directed graph, in near-linear time and without recursion."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Generic, TypeVar

Node = TypeVar("Node", bound=Hashable)
# A node -> the nodes that it leads to. Every node is a key.
Edges = Mapping[Node, Sequence[Node]]


def reverse(edges: Edges[Node]) -> dict[Node, list[Node]]:
    reversed_edges: dict[Node, list[Node]] = {node: [] for node in edges}
    for node, targets in edges.items():
        for target in targets:
            reversed_edges[target].append(node)
    return reversed_edges


def depth_first(
    edges: Edges[Node], roots: Iterable[Node]
) -> tuple[dict[Node, Node | None], list[Node]]:
    """Each node that the roots reach with its parent, in preorder; and the nodes in postorder."""
    parents: dict[Node, Node | None] = {}
    finished = []
    for root in roots:
        if root in parents:
            continue
        parents[root] = None
        path = [(root, iter(edges[root]))]
        while path:
            node, onward = path[-1]
            for target in onward:
                if target not in parents:
                    parents[target] = node
                    path.append((target, iter(edges[target])))
                    break
            else:
                finished.append(path.pop()[0])
    return parents, finished


def components(edges: Edges[Node]) -> list[list[Node]]:
    """The groups of nodes that all reach each other. A group comes before those it leads to."""
    roots = depth_first(edges, edges)[1][::-1]
    groups: list[list[Node]] = []
    for node, parent in depth_first(reverse(edges), roots)[0].items():
        if parent is None:
            groups.append([])
        groups[-1].append(node)
    return groups


def is_cycle(edges: Edges[Node], component: list[Node]) -> bool:
    return len(component) > 1 or component[0] in edges[component[0]]


class DominatorTree(Generic[Node]):
    """Node a dominates b if every path from the root to b passes through a.

    `immediate` gives the nearest other dominator of each node that the root reaches, and None for
    the root. `order` has those nodes in reverse postorder, so each stands after its dominators.
    `spans` numbers them so that a node dominates those from its own number up to its second one.
    """

    def __init__(self, edges: Edges[Node], root: Node) -> None:
        parents, finished = depth_first(edges, [root])
        self.order = finished[::-1]
        self.immediate = _immediate_dominators(edges, parents)
        steps = [
            (above, node) for node in self.order if (above := self.immediate[node]) is not None
        ]
        sizes = dict.fromkeys(finished, 1)
        for above, node in reversed(steps):
            sizes[above] += sizes[node]
        self.spans = {root: (0, sizes[root])}
        free = {root: 1}
        for above, node in steps:
            start = free[above]
            free[above] = end = start + sizes[node]
            self.spans[node], free[node] = (start, end), start + 1

    def dominates(self, first: Node, second: Node) -> bool:
        """A node dominates itself. One that the root does not reach has no other dominator."""
        if first not in self.spans or second not in self.spans:
            return first == second
        start, end = self.spans[first]
        return start <= self.spans[second][0] < end


def _immediate_dominators(
    edges: Edges[Node], parents: dict[Node, Node | None]
) -> dict[Node, Node | None]:
    """Lengauer and Tarjan's method, on preorder numbers. Simpler ones are quadratic on ladders."""
    nodes = list(parents)
    numbers = range(len(nodes))
    number_of = dict(zip(nodes, numbers, strict=True))
    parent = [0 if above is None else number_of[above] for above in parents.values()]
    sources: list[list[int]] = [[] for _ in nodes]
    for number, node in enumerate(nodes):
        for target in edges[node]:
            sources[number_of[target]].append(number)
    semi, best, ancestor, dominator = list(numbers), list(numbers), parent.copy(), parent.copy()
    waiting: dict[int, list[int]] = {}

    def lowest_above(number: int, linked_from: int) -> int:
        """Of the linked nodes from here upwards, the one with the lowest semidominator."""
        path = []
        top = number
        while ancestor[top] >= linked_from:
            path.append(top)
            top = ancestor[top]
        for below in reversed(path):
            if semi[best[top]] < semi[best[below]]:
                best[below] = best[top]
            ancestor[below], top = ancestor[top], below
        return best[number]

    for number in numbers[:0:-1]:
        lowest = number
        for source in sources[number]:
            found = source if source <= number else semi[lowest_above(source, number + 1)]
            if found < lowest:
                lowest = found
        semi[number] = lowest
        waiting.setdefault(lowest, []).append(number)
        for each in waiting.pop(parent[number], ()):
            candidate = lowest_above(each, number)
            dominator[each] = candidate if semi[candidate] < semi[each] else parent[number]
    for number in numbers[1:]:
        if dominator[number] != semi[number]:
            dominator[number] = dominator[dominator[number]]
    return {node: nodes[dominator[at]] if at else None for at, node in enumerate(nodes)}
