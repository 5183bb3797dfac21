"""Spreads work over the standard library's pool of processes.

A worker only reads and computes. The parent does all the writing, so a worker can be killed at
any moment and leave nothing behind.
"""

import multiprocessing
import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import wait
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from typing import Any, TypeVar

from spvtables._cli import signals

Result = TypeVar("Result")

# Windows waits on at most 63 handles at once, and Python keeps two of them for itself.
_MOST_ON_WINDOWS = 61
_LARGEST_SHARE = 32
# Several shares for each worker let them finish together.
_SHARES_EACH = 8
# On Windows and on the free-threaded build, a signal may not end a wait for a lock.
_SECONDS_UNAWARE = 0.2


def in_order(
    work: Callable[[str], Result], paths: Sequence[str], processes: int
) -> Generator[Result, None, None]:
    """Like `map`. Closing the generator ends the workers at once."""
    if sys.platform == "win32":
        processes = min(processes, _MOST_ON_WINDOWS)
    size = min(len(paths) // (_SHARES_EACH * processes) + 1, _LARGEST_SHARE)
    others = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(processes, _context(), _start_worker)
    try:
        signals.hold(True)  # Until we know the workers, and they have set their own handlers.
        try:
            starts = range(0, len(paths), size)
            shares = deque(pool.submit(_do_share, work, paths[at : at + size]) for at in starts)
        finally:
            signals.hold(False)
        while shares:
            if wait([shares[0]], _SECONDS_UNAWARE).done:
                yield from shares.popleft().result()
    except BrokenProcessPool:
        raise OSError("a worker process ended early; try --jobs 1") from None
    finally:
        for worker in set(multiprocessing.active_children()) - others:
            worker.kill()
        _shut_down(pool)


def _context() -> Any:
    """Forking starts quickest, and needs no helper process that complains if we are killed."""
    chosen = multiprocessing.get_start_method(allow_none=True)
    return multiprocessing.get_context(chosen or ("fork" if sys.platform == "linux" else None))


def _shut_down(pool: Any) -> None:
    # While our end is open, the pool waits for the rest of a result that a dead worker began.
    pool._result_queue._writer.close()
    pool.shutdown()


def _do_share(work: Callable[[str], Result], paths: Sequence[str]) -> list[Result]:
    return list(map(work, paths))


def _start_worker() -> None:
    signals.leave_stopping_to_the_parent()
    signals.hold(False)
    threading.Thread(target=_exit_with_the_parent, daemon=True).start()


def _exit_with_the_parent() -> None:
    """A parent that is killed outright cannot end its workers."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
