"""For commands that say something about each of many files, and write none."""

from __future__ import annotations

import argparse

from spvtables._cli import folders, outcomes, streams
from spvtables._cli.outcomes import Outcomes
from spvtables._cli.streams import STANDARD_STREAM

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from spvtables._cli.outcomes import Work


class Report:
    """What to print about one file, and whether the file is `ok`. Each text ends its own lines."""

    __slots__ = ("err", "ok", "out")

    def __init__(self, *, out: str = "", err: str = "", ok: bool = True) -> None:
        self.out = out
        self.err = err
        self.ok = ok


def configure(parser: argparse.ArgumentParser, suffix: str = ".spv") -> None:
    outcomes.add_inputs(parser, suffix)
    parser.set_defaults(suffix=suffix)


def is_many(options: argparse.Namespace) -> bool:
    """Whether the call names several inputs or a folder, however many files that holds."""
    return len(options.inputs) > 1 or any(map(folders.is_folder, options.inputs))


def each(options: argparse.Namespace, work: Work) -> Outcomes:
    """The outcome of `work(path, options)` for each file, for a command that prints them itself."""
    inputs = folders.find(options.inputs or [STANDARD_STREAM], options.suffix)
    return Outcomes(inputs, work, options)


def run(options: argparse.Namespace, report: Callable[[str, argparse.Namespace], Report]) -> int:
    """Prints each file's report. The exit status is 1 if any is not ok or could not be made."""
    all_ok = True
    with each(options, report) as found:
        for outcome in found:
            made: Report = outcome.value or Report(err=f"{outcome.failure}\n", ok=False)
            if made.out:
                streams.write(STANDARD_STREAM, made.out)
            if made.err:
                streams.say(made.err, end="")
            all_ok &= made.ok
    return 0 if all_ok else 1
