"""Orders, cycles and dominators of a directed graph, in near-linear time and without recursion."""

from collections.abc import Iterable, Mapping, Sequence

# A node -> the nodes that it leads to. Every node is a key.
Edges = Mapping[int, Sequence[int]]


def reverse(edges: Edges) -> dict[int, list[int]]:
    reversed_edges: dict[int, list[int]] = {node: [] for node in edges}
    for node, targets in edges.items():
        for target in targets:
            reversed_edges[target].append(node)
    return reversed_edges


def depth_first(edges: Edges, roots: Iterable[int]) -> tuple[dict[int, int | None], list[int]]:
    """Each node that the roots reach with its parent, in preorder; and the nodes in postorder."""
    parents: dict[int, int | None] = {}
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


def components(edges: Edges) -> list[list[int]]:
    """The groups of nodes that all reach each other. A group comes before those it leads to."""
    roots = depth_first(edges, edges)[1][::-1]
    groups: list[list[int]] = []
    for node, parent in depth_first(reverse(edges), roots)[0].items():
        if parent is None:
            groups.append([])
        groups[-1].append(node)
    return groups


def is_cycle(edges: Edges, component: list[int]) -> bool:
    return len(component) > 1 or component[0] in edges[component[0]]


class DominatorTree:
    """Node a dominates b if every path from the root to b passes through a.

    `immediate` gives the nearest other dominator of each node that the root reaches, and None for
    the root. `order` has those nodes in reverse postorder, so each stands after its dominators.
    """

    def __init__(self, edges: Edges, root: int) -> None:
        parents, finished = depth_first(edges, [root])
        self.order = finished[::-1]
        self.immediate = _immediate_dominators(edges, parents)
        # A node's subtree takes the numbers from its own up to its end.
        sizes = dict.fromkeys(finished, 1)
        for node in finished[:-1]:
            sizes[self.immediate[node] or 0] += sizes[node]
        self._spans = {root: (0, sizes[root])}
        free = {root: 1}
        for node in self.order[1:]:
            above = self.immediate[node] or 0
            start = free[above]
            free[above] = end = start + sizes[node]
            self._spans[node], free[node] = (start, end), start + 1

    def dominates(self, first: int, second: int) -> bool:
        """A node dominates itself. One that the root does not reach has no other dominator."""
        if first not in self._spans or second not in self._spans:
            return first == second
        start, end = self._spans[first]
        return start <= self._spans[second][0] < end


def _immediate_dominators(edges: Edges, parents: dict[int, int | None]) -> dict[int, int | None]:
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
