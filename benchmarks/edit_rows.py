"""The growth of loops of checked edits on a valid module."""

from collections.abc import Callable, Iterator

import spvtables as spv
from benchmarks.measuring import Bench, Clock, Row, best_pair, timed
from tests.support.edit_loops import LOOPS, many

SITES, GROWTH, ROUNDS = 250, 4, 3


def _clock(loop: Callable[[spv.Module], None], module: spv.Module) -> Clock:
    return timed(lambda: loop(module.copy()))


def growth(bench: Bench) -> Iterator[Row]:
    """Linear work gives a ratio of 4, and quadratic work one of 16."""
    large, small = many(GROWTH * SITES), many(SITES)
    for title, loop in LOOPS.items():
        more, fewer = best_pair(ROUNDS, _clock(loop, large), _clock(loop, small))
        work = f"{title}, on a valid module of {GROWTH * SITES:,} places"
        yield Row(work, f"{SITES:,} places", more, fewer, "ms", 8.0, 5.0)


GROUPS = (growth,)
