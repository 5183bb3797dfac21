"""What a new process pays before it can work."""

import sys
from collections.abc import Iterator

from benchmarks import own_work
from benchmarks.measuring import ROOT, Bench, Row, best_of, command, fresh, timed

_LIMITS = {
    own_work.PACKAGE: (0.1, 0.03),
    own_work.SMALL_ENUM: (0.5, 0.35),
    own_work.LARGE_ENUM: (1.25, 0.8),
    own_work.FIRST_TEXT: (0.75, 0.45),
}


def imports(bench: Bench) -> Iterator[Row]:
    grammar = str(ROOT / "grammar" / "spirv.core.grammar.json")
    peer = fresh(f"import json; json.load(open({grammar!r}))")
    ms = best_of(4 * bench.rounds, {**own_work.import_clocks(), "theirs": peer})
    for title, limits in _LIMITS.items():
        yield Row(title, "loading the JSON", ms[title], ms["theirs"], "ms", *limits)


def process(bench: Bench) -> Iterator[Row]:
    peer = timed(command(sys.executable, "-c", "pass"))
    ms = best_of(4 * bench.rounds, {"ours": own_work.process_clock(), "theirs": peer})
    yield Row(own_work.PROCESS, "`python -c pass`", ms["ours"], ms["theirs"], "ms", 4.5, 2.5)


GROUPS = (imports, process)
