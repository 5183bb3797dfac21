"""Runs one function on each input, in this process or in several."""

from __future__ import annotations

import os

from spvtables._cli import kept_inputs, streams
from spvtables._cli.folders import Input

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    import argparse
    from collections.abc import Callable, Iterator
    from typing import Any

    # It takes a path and the options. It stands at the top level of a module, and its result
    # pickles, because both may pass between processes.
    Work = Callable[[str, argparse.Namespace], Any]

# Starting the workers takes about as long as this many small shaders.
_FILES_WORTH_A_POOL = 100


class Outcome:
    """What became of the input at `path`: the function's `value`, or the message of a `failure`."""

    __slots__ = ("failure", "path", "value")

    def __init__(self, path: str, value: Any = None, failure: str | None = None) -> None:
        self.path = path
        self.value = value
        self.failure = failure


class Outcomes:
    """The outcome of each input, in their order: `with Outcomes(...) as all: for each in all:`.

    Leaving the `with` block ends the workers.
    """

    def __init__(self, inputs: list[Input], work: Work, options: argparse.Namespace) -> None:
        self._inputs = inputs
        paths = [each.path for each in inputs if each.error is None]
        processes = _process_count(paths, options.jobs)
        if processes > 1:
            # Imported here to save start-up time.
            from functools import partial

            from spvtables._cli import workers

            for path in paths:  # What a worker notes stays with the worker.
                kept_inputs.note(path)
            self._outcomes = workers.in_order(partial(_attempt, work, options), paths, processes)
        else:
            self._outcomes = (_attempt(work, options, path) for path in paths)

    def __len__(self) -> int:
        return len(self._inputs)

    def __iter__(self) -> Iterator[Outcome]:
        for each in self._inputs:
            if each.error is None:
                yield next(self._outcomes)
            else:
                yield Outcome(each.path, failure=streams.describe_failure(each.path, each.error))

    def __enter__(self) -> Outcomes:
        return self

    def __exit__(self, *_: object) -> None:
        self._outcomes.close()


def add_inputs(parser: argparse.ArgumentParser, suffix: str) -> None:
    """Adds the inputs, `--jobs`, `--encoding` and `--max-size`."""
    parser.add_argument(
        "inputs",
        nargs="*",
        metavar="INPUT",
        help=f"a file, or a folder of *{suffix} files; - or none for standard input",
    )
    parser.add_argument(
        "-j", "--jobs", type=streams.positive, metavar="N", help="processes to use for many files"
    )
    streams.add_input_options(parser)


def _attempt(work: Work, options: argparse.Namespace, path: str) -> Outcome:
    try:
        return Outcome(path, work(path, options))
    except streams.FAILURES as error:
        return Outcome(path, failure=streams.describe_failure(path, error))


def _process_count(paths: list[str], asked: int | None) -> int:
    wanted = asked or (_usable_cores() if len(paths) >= _FILES_WORTH_A_POOL else 1)
    # A worker does not inherit our standard input, nor the pipes that a shell opened for us.
    if wanted > 1 and any(map(streams.is_inherited, paths)):
        return 1
    return min(wanted, len(paths))


def _usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
