"""Phi construction on random graphs, against simply walking them with a variable."""

import random

import pytest

from spvtables._ir.phis import Dominance, Phis


@pytest.mark.parametrize("seed", range(4))
def test_each_block_starts_with_what_was_written_last(seed):
    chance = random.Random(seed)
    for _ in range(100):
        blocks = range(chance.randrange(3, 14))
        edges = {each: chance.sample(blocks[1:], chance.choice([1, 2])) for each in blocks}
        written = {each: f"from {each}" for each in chance.sample(blocks, chance.randrange(4))}
        phis = Phis(Dominance(edges, 0), written, lambda: "initial", lambda block: ("phi", block))
        starts = {each: phis.at_start(each) for each in chance.sample(blocks, 3)}
        operands = {phi: {block: value for value, block in pairs} for phi, pairs in phis.finish()}
        for _ in range(5):
            block, held, values = 0, "initial", {}
            for _ in range(30):
                if block in starts:
                    assert values.get(starts[block], starts[block]) == held
                held, following = written.get(block, held), chance.choice(edges[block])
                if ("phi", following) in operands:
                    value = operands["phi", following][block]
                    values["phi", following] = values.get(value, value)
                block = following


def test_no_phi_is_made_where_no_writes_meet_or_nothing_reads():
    edges = {"a": "bc", "b": "d", "c": "d", "d": "ef", "e": "g", "f": "g", "g": ""}
    phis = Phis(Dominance(edges, "a"), {"b": 1}, lambda: 0, str.upper)
    assert phis.at_start("c") == 0 and phis.finish() == []
    assert phis.at_start("g") == "D" and phis.finish() == [("D", [(1, "b"), (0, "c")])]
