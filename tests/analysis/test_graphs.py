import random

import pytest

from spvtables._analysis.control.graphs import DominatorTree, components


def random_graph(seed):
    chance = random.Random(seed)
    nodes = range(1, chance.randrange(2, 14))
    return {node: chance.sample(nodes, min(chance.randrange(4), len(nodes))) for node in nodes}


def reached(edges, start, without=None):
    found, waiting = set(), [start]
    while waiting:
        if (node := waiting.pop()) not in found and node != without:
            found.add(node)
            waiting += edges[node]
    return found


@pytest.mark.parametrize("batch", range(4))
def test_a_node_dominates_those_that_cannot_be_reached_without_it(batch):
    for edges in map(random_graph, range(150 * batch, 150 * batch + 150)):
        tree, reachable = DominatorTree(edges, 1), reached(edges, 1)
        assert set(tree.order) == set(tree.immediate) == reachable
        for first in edges:
            expected = reachable - reached(edges, 1, without=first) | {first}
            assert {node for node in edges if tree.dominates(first, node)} == expected, edges


def test_components_are_the_nodes_that_reach_each_other_in_order():
    for edges in map(random_graph, range(200)):
        rank = {node: at for at, group in enumerate(components(edges)) for node in group}
        for first in edges:
            for second in reached(edges, first):
                assert rank[first] <= rank[second]
                assert (rank[first] == rank[second]) == (first in reached(edges, second))


def test_a_long_ladder_needs_no_recursion():
    last = 20_000
    edges = {node: [node + 1, last] for node in range(1, last)} | {last: []}
    tree = DominatorTree(edges, 1)
    assert (tree.immediate[last], tree.immediate[last - 1]) == (1, last - 2)
