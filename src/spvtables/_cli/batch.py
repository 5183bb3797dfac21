"""For commands that turn each input into an output file."""

from __future__ import annotations

import os

from spvtables._cli import folders, outcomes, streams, terminal
from spvtables._cli.outcomes import Outcome, Outcomes
from spvtables._cli.plan import Job, jobs_for
from spvtables._cli.streams import STANDARD_STREAM, UsageError

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    import argparse
    from collections.abc import Callable

    # From an input's path and the options to the output, and warnings to print. It stands at the top
    # level of a module, because it may be sent to another process.
    Convert = Callable[[str, argparse.Namespace], tuple[bytes | str, list[str]]]


def configure(parser: argparse.ArgumentParser, suffix: str, default_output: str) -> None:
    """Adds the inputs, `-o`, `--out-dir`, `--jobs`, `--encoding` and `--max-size`."""
    outputs = parser.add_mutually_exclusive_group()
    outputs.add_argument(
        "-o", "--output", metavar="FILE", help=f"- for standard output (default: {default_output})"
    )
    outputs.add_argument("--out-dir", metavar="FOLDER", help="write one file for each input here")
    outcomes.add_inputs(parser, suffix)


def run(
    options: argparse.Namespace, convert: Convert, suffixes: tuple[str, str], default_output: str
) -> int:
    """Gives the exit status. `suffixes` are those of the inputs and of the outputs."""
    inputs = options.inputs or [STANDARD_STREAM]
    if options.out_dir is not None:
        if STANDARD_STREAM in inputs:
            raise UsageError("--out-dir needs files or folders, not standard input")
        return _run_many(options, convert, suffixes)
    if len(inputs) > 1 or folders.is_folder(inputs[0]):
        raise UsageError("several inputs, or a folder, need --out-dir")
    options.input = inputs[0]
    content, warnings = convert(options.input, options)
    streams.write(options.output or default_output, content)
    for warning in warnings:
        streams.say(warning)
    return 0


def _run_many(options: argparse.Namespace, convert: Convert, suffixes: tuple[str, str]) -> int:
    out_dir, identity = options.out_dir, folders.Identities().of
    # A folder that is changed in place comes first, so that it gives its files their places.
    home = identity(out_dir)
    given = sorted(options.inputs, key=lambda path: identity(path) != home)
    jobs = jobs_for(folders.find(given, suffixes[0], skip=out_dir), out_dir, suffixes)
    alike: dict[str, list[str]] = {}
    written = failed = 0
    with (
        terminal.Progress(len(jobs)) as progress,
        Outcomes([job.input for job in jobs], convert, options) as results,
    ):
        for job, outcome in zip(jobs, results, strict=True):
            if failure := outcome.failure or _store(outcome, job, alike):
                failed += job.names
                progress.advance([failure])
            else:
                written += job.names
                progress.advance(outcome.value[1])
    streams.say(f"{written} written, {failed} failed")
    return 1 if failed else 0


def _store(outcome: Outcome, job: Job, alike: dict[str, list[str]]) -> str | None:
    """Writes the output, or says why it could not. `alike` has the earlier ones, without case."""
    earlier = alike.setdefault(job.output.casefold(), [])
    try:
        identity = folders.Identities().of
        if earlier and identity(job.output) in map(identity, earlier):
            raise OSError("another output has this name here, where case does not count")
        if not os.path.isdir(folder := os.path.dirname(job.output)):
            os.makedirs(folder, exist_ok=True)
        # Waiting for the disk is slow, and an output that can be made again is not worth it.
        streams.write(job.output, outcome.value[0], durable=job.is_in_place)
    except streams.FAILURES as error:
        return streams.describe_failure(job.output, error)
    earlier.append(job.output)
    return None
