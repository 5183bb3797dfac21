"""With `--baseline`: our side of each row, against the same work on an earlier commit."""

import io
import os
import pickle
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from benchmarks.measuring import ROOT, SOURCE, Bench, Row, best_until_below

_LIMIT = 1.05
# A clock this slow gets two rounds.
_SLOW_MS = 700


class _Worker:
    """A process that runs `benchmarks/worker.py` on one version of the package."""

    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        self._process = process

    def ask(self, question: object):
        pickle.dump(question, self._process.stdin)
        self._process.stdin.flush()
        return pickle.load(self._process.stdout)


@contextmanager
def _worker(source: Path) -> Iterator[_Worker]:
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join([str(source), str(ROOT)])}
    words = [sys.executable, "-m", "benchmarks.worker"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(words, env=environment, **pipes) as process:
        yield _Worker(process)


@contextmanager
def _source_at(commit: str) -> Iterator[Path]:
    archive = subprocess.check_output(["git", "archive", commit, "src"], cwd=ROOT)
    with tempfile.TemporaryDirectory() as folder:
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(folder, filter="data")
        yield Path(folder, "src")


def earlier_commit(bench: Bench) -> Iterator[Row]:
    if bench.baseline is None:
        return
    with _source_at(bench.baseline) as source, _worker(SOURCE) as new, _worker(source) as old:
        units = new.ask((bench.module, bench.shaders))
        old.ask((bench.module, bench.shaders))
        for title, unit in units.items():
            ours, theirs = partial(new.ask, title), partial(old.ask, title)
            rounds = 1 if unit == "MB" else 2 if theirs() > _SLOW_MS else bench.rounds
            amounts = best_until_below(_LIMIT, min(rounds, bench.rounds), ours, theirs)
            yield Row(title, bench.baseline, *amounts, unit, _LIMIT)


GROUPS = (earlier_commit,)
