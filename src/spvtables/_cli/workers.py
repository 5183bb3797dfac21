"""Spreads work over processes.

A worker only reads and computes. The parent does all the writing, so a worker can be killed at
any moment and leave nothing behind.
"""

import multiprocessing
import os
import sys
import threading
import time
from collections.abc import Callable, Generator, Sequence
from multiprocessing.connection import wait
from typing import Any, Generic, TypeVar

from spvtables._cli import signals

Result = TypeVar("Result")

# Windows waits on at most 63 handles at once, and Python keeps two of them for itself.
_MOST_ON_WINDOWS = 61
_LARGEST_SHARE = 32
# Results that come quickly are sent together. Slow ones are large, and are not kept waiting.
_SECONDS_TO_GATHER = 0.05


def in_order(
    work: Callable[[str], Result], paths: Sequence[str], processes: int
) -> Generator[Result, None, None]:
    """Like `map`. Closing the generator ends the workers at once."""
    if sys.platform == "win32":
        processes = min(processes, _MOST_ON_WINDOWS)
    pool = _Pool[Result](paths)
    try:
        pool.start(work, processes)
        yield from map(pool.result, range(len(paths)))
    finally:
        pool.kill()


class _Pool(Generic[Result]):
    def __init__(self, paths: Sequence[str]) -> None:
        self._paths = paths
        self._handed_out = 0
        self._processes: list[multiprocessing.Process] = []
        # For the connection to each worker, how many results it still owes.
        self._owed: dict[Any, int] = {}
        self._results: dict[int, Result] = {}

    def start(self, work: Callable[[str], Result], processes: int) -> None:
        for _ in range(processes):
            ours, theirs = multiprocessing.Pipe()
            self._owed[ours] = 0
            process = multiprocessing.Process(
                target=_serve, args=(theirs, work, self._paths), daemon=True
            )
            signals.hold(True)  # Until we know the worker, and it has set its own handlers.
            try:
                process.start()
                self._processes.append(process)
            finally:
                theirs.close()
                signals.hold(False)

    def result(self, index: int) -> Result:
        try:
            while index not in self._results:
                self._hand_out()
                self._collect()
        except (EOFError, OSError):
            raise OSError("a worker process ended early; try --jobs 1") from None
        return self._results.pop(index)

    def _hand_out(self) -> None:
        """Shares shrink towards the end, so that the workers finish together."""
        for connection, owed in self._owed.items():
            left = len(self._paths) - self._handed_out
            spare = min(left // (4 * len(self._owed)), _LARGEST_SHARE)
            # While there is plenty, a worker gets more before it runs out.
            if left and owed <= 2 * spare:
                share = range(self._handed_out, self._handed_out + max(spare, 1))
                connection.send(share)
                self._owed[connection] += len(share)
                self._handed_out = share.stop

    def _collect(self) -> None:
        ready: list[Any] = wait(list(self._owed))
        for connection in ready:
            results = connection.recv()
            self._results.update(results)
            self._owed[connection] -= len(results)

    def kill(self) -> None:
        for process in self._processes:
            process.kill()
        for process in self._processes:
            process.join()
        for connection in self._owed:
            connection.close()


def _serve(connection: Any, work: Callable[[str], object], paths: Sequence[str]) -> None:
    signals.leave_stopping_to_the_parent()
    signals.hold(False)
    threading.Thread(target=_exit_with_the_parent, daemon=True).start()
    try:
        while True:
            share, results, since = connection.recv(), {}, time.monotonic()
            for index in share:
                results[index] = work(paths[index])
                if index == share[-1] or time.monotonic() - since > _SECONDS_TO_GATHER:
                    connection.send(results)
                    results, since = {}, time.monotonic()
    except (EOFError, ConnectionError):
        pass  # The parent is gone.


def _exit_with_the_parent() -> None:
    """A parent that is killed outright cannot end its workers."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
