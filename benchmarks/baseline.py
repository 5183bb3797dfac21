"""`--baseline`: our side of each row, against the same work on an earlier commit."""

import compileall
import io
import os
import pickle
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from benchmarks import own_work
from benchmarks.measuring import ROOT, SOURCE, Bench, Row

LIMIT = 1.15
# A peak below this is a few objects, whose ratio means nothing.
_FEW_MEGABYTES = 0.1


def against_commit(commit: str, groups: list[str], bench: Bench) -> Iterator[Row]:
    """The rows of those of `groups` that the commit had too. Today's code for them runs on both."""
    archive = subprocess.check_output(["git", "archive", commit, "src", "benchmarks"], cwd=ROOT)
    with tempfile.TemporaryDirectory() as folder:
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(folder, filter="data")
        sources = SOURCE, Path(folder, "src")
        for source in sources:
            compileall.compile_dir(source / "spvtables", quiet=1)
        for name in groups:
            area, group = name.split(".")
            path = Path(folder, "benchmarks", f"{area}_rows.py")
            if path.exists() and f"def {group}(" in path.read_text(encoding="utf-8"):
                for now, then in zip(*_by_turns(name, bench, sources), strict=True):
                    yield Row(now.work, commit, now.ours, then.ours, now.unit, _limit_for(now))


def _limit_for(row: Row) -> float | None:
    # That process is held to a multiple of a bare Python instead, since it loads argparse.
    is_exempt = row.work == own_work.PROCESS or (row.unit == "MB" and row.ours < _FEW_MEGABYTES)
    return None if is_exempt else LIMIT


def _by_turns(group: str, bench: Bench, sources: tuple[Path, ...]) -> list[list[Row]]:
    """A group's rows on each source. They take turns, so that a slow spell hits all alike."""
    with ExitStack() as stack:
        workers = [stack.enter_context(_worker(source)) for source in sources]
        rows: dict[subprocess.Popen[bytes], list[Row] | None] = dict.fromkeys(workers)
        while busy := [worker for worker in workers if rows[worker] is None]:
            for worker in busy:
                pickle.dump((group, bench), worker.stdin)
                worker.stdin.flush()
                try:
                    rows[worker] = pickle.load(worker.stdout)
                except EOFError:
                    source = sources[workers.index(worker)]
                    raise SystemExit(f"the group {group} does not run on {source}") from None
        return list(rows.values())


def _worker(source: Path) -> subprocess.Popen[bytes]:
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join([str(source), str(ROOT)])}
    words = [sys.executable, "-m", "benchmarks.worker"]
    return subprocess.Popen(words, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
