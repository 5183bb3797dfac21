"""Runs one group of rows on whichever spvtables it finds, for `baseline.py`.

Each pickle that comes in names the group and lets it go on. The answer is None after one
measurement, and the rows at the end. Peers are not run.
"""

import pickle
import sys

from benchmarks import measuring
from benchmarks.groups import group_named


def answer(value: object) -> None:
    pickle.dump(value, sys.stdout.buffer)
    sys.stdout.buffer.flush()


def measure_in_turn(name: str, clock: measuring.Clock) -> float:
    if name == measuring.PEER:
        return 1.0
    answer(None)
    if not sys.stdin.buffer.peek(1):
        sys.exit()  # The other side has failed.
    pickle.load(sys.stdin.buffer)
    return clock()


measuring.measure = measure_in_turn
group, bench = pickle.load(sys.stdin.buffer)
answer(list(group_named(group)(bench)))
