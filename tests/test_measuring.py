"""The benchmark's further rounds, on a made-up clock: nothing here is timed."""

from itertools import chain, repeat
from types import SimpleNamespace

import pytest

from benchmarks import measuring


@pytest.fixture
def clock(monkeypatch):
    """Makes a side that takes the given milliseconds in turn, and the last from then on."""
    now = SimpleNamespace(seconds=0.0)
    monkeypatch.setattr(measuring, "time", SimpleNamespace(monotonic=lambda: now.seconds))

    def side(*milliseconds):
        times = chain(milliseconds, repeat(milliseconds[-1]))

        def run():
            taken = next(times)
            now.seconds += taken / 1000
            return taken

        return run

    return side


def test_a_row_that_is_too_slow_stays_above_its_limit(clock):
    assert measuring.best_until_below(1.0, 2, clock(110), clock(100)) == (110, 100)


def test_a_short_row_outlasts_a_spell_of_many_rounds(clock):
    assert measuring.best_until_below(1.0, 2, clock(*[150] * 50, 80), clock(100)) == (80, 100)


def test_a_long_row_gets_further_rounds_after_its_seconds_are_spent(clock):
    ours = clock(*[30_000] * 9, 8_000)
    assert measuring.best_until_below(1.0, 2, ours, clock(10_000)) == (8_000, 10_000)


def test_the_peer_leaves_a_slow_spell_too(clock):
    ours, theirs = clock(220, 220, 110), clock(200, 200, 100)
    assert measuring.best_until_below(1.0, 2, ours, theirs) == (110, 100)
