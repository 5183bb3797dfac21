"""The benchmark's harness, on made-up clocks: nothing here is timed."""

import pytest

from benchmarks import publishing
from benchmarks.measuring import Row, best_pair


@pytest.mark.parametrize("ours", [(50, 40, 45, 1), (150, 140, 145, 1)])
def test_the_rounds_are_fixed_and_taken_in_turn_whatever_they_show(ours):
    calls = []

    def clock(name, times):
        return lambda: calls.append(name) or next(times)

    best = best_pair(3, clock("ours", iter(ours)), clock("theirs", iter((100, 110, 90, 1))))
    assert best == (ours[1], 90) and calls == ["ours", "theirs"] * 3


def test_a_run_that_misses_a_limit_is_published_too(tmp_path):
    page = tmp_path / "page.md"
    other = f"\n## Baseline\n\n{publishing.BASELINE.head}| kept |\n"
    page.write_text(f"# Title\n\n{publishing.PEERS.head}| old |\n\nOld verdict.\n{other}")
    rows = [Row("slow", "peer", 3, 2, must=1.0), Row("quick", "peer", 1, 2, must=1.0)]
    publishing.record(publishing.PEERS, {"Text": rows}, page)
    text = page.read_text()
    assert "| **Text** |\n| slow | peer | 3.00 ms | 2.00 ms | 1.500 | 1.0 |  |\n" in text
    assert text.endswith(f"These rows miss their limits: slow.\n{other}")
    assert "| old" not in text and "Old verdict" not in text
