"""Runs a conversion on one input, or on many files and folders."""

import argparse
import os
import sys
from collections.abc import Callable, Iterator
from functools import partial

from spvtables._cli import streams
from spvtables._cli.streams import STANDARD_STREAM, UsageError

# From an input's path and the options to the output, and warnings to print.
Convert = Callable[[str, argparse.Namespace], tuple[bytes | str, list[str]]]
# (input, output)
_Job = tuple[str, str]

# Starting the workers takes about as long as this many small shaders.
_FILES_WORTH_A_POOL = 100


def configure(parser: argparse.ArgumentParser, suffix: str, default_output: str) -> None:
    parser.add_argument(
        "inputs",
        nargs="*",
        metavar="INPUT",
        help=f"a file, or a folder of *{suffix} files; - or none for standard input",
    )
    outputs = parser.add_mutually_exclusive_group()
    outputs.add_argument(
        "-o", "--output", metavar="FILE", help=f"- for standard output (default: {default_output})"
    )
    outputs.add_argument("--out-dir", metavar="FOLDER", help="write one file for each input here")
    parser.add_argument(
        "-j", "--jobs", type=streams.positive, metavar="N", help="processes to use with --out-dir"
    )
    streams.add_input_options(parser)


def run(
    options: argparse.Namespace, convert: Convert, suffixes: tuple[str, str], default_output: str
) -> int:
    """`suffixes` are those of the inputs and of the outputs."""
    inputs = options.inputs or [STANDARD_STREAM]
    if options.out_dir is not None:
        if STANDARD_STREAM in inputs:
            raise UsageError("--out-dir needs files or folders, not standard input")
        return _run_many(options, convert, *_plan(inputs, options.out_dir, suffixes))
    if len(inputs) > 1 or (inputs[0] != STANDARD_STREAM and os.path.isdir(inputs[0])):
        raise UsageError("several inputs, or a folder, need --out-dir")
    options.input = inputs[0]
    content, warnings = convert(options.input, options)
    streams.write(options.output or default_output, content)
    for warning in warnings:
        print(warning, file=sys.stderr)
    return 0


def _plan(
    inputs: list[str], out_dir: str, suffixes: tuple[str, str]
) -> tuple[list[_Job], list[str]]:
    """The jobs, and a message for each input that cannot have one."""
    found: dict[str, tuple[str, str]] = {}
    failures: list[str] = []
    for given in inputs:
        paths = (
            _files_in(given, suffixes[0], out_dir, failures) if os.path.isdir(given) else [given]
        )
        for path in paths:
            name = os.path.basename(path) if path == given else path[len(given) :].lstrip(os.sep)
            found.setdefault(os.path.abspath(path), (path, name))

    def output_for(name: str) -> str:
        return os.path.join(out_dir, name.removesuffix(suffixes[0]) + suffixes[1])

    jobs = [(path, output_for(name)) for path, name in found.values()]
    if len({output.casefold() for _, output in jobs}) < len(jobs):
        # Equal names from different folders: keep the folders that tell them apart.
        common = os.path.commonpath([os.path.dirname(path) for path in found])
        jobs = [(found[path][0], output_for(os.path.relpath(path, common))) for path in found]

    owners = {_identity(path): path for path, _ in jobs}
    safe = []
    for path, output in jobs:
        owner = owners.setdefault(_identity(output), path)
        if owner == path:
            safe.append((path, output))
        else:
            clash = OSError(f"its output {output!r} would overwrite {owner!r} or that one's output")
            failures.append(streams.describe_failure(path, clash))
    return safe, failures


def _identity(path: str) -> object:
    try:
        status = os.stat(path)
    except OSError:
        return os.path.normcase(os.path.abspath(path))
    return status.st_dev, status.st_ino


def _files_in(folder: str, suffix: str, out_dir: str, failures: list[str]) -> list[str]:
    def report(error: OSError) -> None:
        failures.append(streams.describe_failure(folder, error))

    paths, outputs = [], _identity(out_dir)
    for parent, folders, names in os.walk(folder, onerror=report):
        folders[:] = sorted(
            each for each in folders if _identity(os.path.join(parent, each)) != outputs
        )
        paths += [
            os.path.join(parent, name) for name in sorted(names) if name.lower().endswith(suffix)
        ]
    if not paths:
        report(OSError(f"the folder holds no *{suffix} files"))
    return paths


def _run_many(
    options: argparse.Namespace, convert: Convert, jobs: list[_Job], failures: list[str]
) -> int:
    for message in failures:
        print(message, file=sys.stderr)
    erase = "\r\x1b[K" if sys.stderr.isatty() else ""
    written, failed = 0, len(failures)
    for done, (succeeded, messages) in enumerate(_outcomes(options, convert, jobs), 1):
        written += succeeded
        failed += not succeeded
        for message in messages:
            print(erase + message, file=sys.stderr)
        if erase:
            print(f"{erase}{done}/{len(jobs)}", end="", file=sys.stderr, flush=True)
    print(f"{erase}{written} written, {failed} failed", file=sys.stderr)
    return int(failed > 0)


def _outcomes(
    options: argparse.Namespace, convert: Convert, jobs: list[_Job]
) -> Iterator[tuple[bool, list[str]]]:
    # The workers have no use for the list of inputs, which would be sent with every batch.
    work = partial(_run_one, argparse.Namespace(**{**vars(options), "inputs": ()}), convert)
    default = (os.cpu_count() or 1) if len(jobs) >= _FILES_WORTH_A_POOL else 1
    workers = min(options.jobs or default, len(jobs))
    if workers <= 1:
        yield from map(work, jobs)
        return
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    pool = ProcessPoolExecutor(workers, initializer=_ignore_interrupts)
    try:
        yield from pool.map(work, jobs, chunksize=min(64, len(jobs) // (4 * workers) + 1))
    except BrokenProcessPool:
        raise OSError("a worker process was killed; try --jobs 1") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _ignore_interrupts() -> None:
    import signal

    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _run_one(options: argparse.Namespace, convert: Convert, job: _Job) -> tuple[bool, list[str]]:
    path, output = job
    try:
        content, warnings = convert(path, options)
        if not os.path.isdir(folder := os.path.dirname(output) or os.curdir):
            os.makedirs(folder, exist_ok=True)
        streams.write(output, content)
    except streams.FAILURES as error:
        return False, [streams.describe_failure(path, error)]
    return True, warnings
