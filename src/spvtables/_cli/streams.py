"""What the commands share: their input options, reading, writing and messages."""

from __future__ import annotations

import errno
import os
import sys

import spvtables
from spvtables._cli import kept_inputs
from spvtables._core.errors import AssemblyError, SpirvError, printable
from spvtables._core.limits import MAX_INPUT_SIZE
from spvtables._files.inputs import as_binary, read_input
from spvtables._files.output import descriptor_named, write_all, write_file

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    import argparse

STANDARD_STREAM = "-"
FAILURES = (SpirvError, OSError, MemoryError)
_STANDARD_INPUT = 0


class UsageError(Exception):
    """A wrong call that argparse cannot see for itself."""


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError
    return int(text)


def encoding(name: str) -> str:
    try:
        "a".encode(name)
    except LookupError:
        raise ValueError from None
    return name


def add_input_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--encoding", type=encoding, default="utf-8", help="of input that is text (default: utf-8)"
    )
    parser.add_argument(
        "--max-size",
        type=positive,
        default=MAX_INPUT_SIZE,
        metavar="BYTES",
        help="refuse larger input (default: 256 MiB)",
    )


def add_single_input(parser: argparse.ArgumentParser, what: str) -> None:
    parser.add_argument(
        "input", nargs="?", default=STANDARD_STREAM, help=f"{what}; - or none for standard input"
    )
    add_input_options(parser)


def read(path: str, options: argparse.Namespace) -> bytes:
    _refuse_empty(path)
    kept_inputs.note(_STANDARD_INPUT if path == STANDARD_STREAM else path)
    if path == STANDARD_STREAM and sys.stdin is None:
        raise OSError(errno.EBADF, os.strerror(errno.EBADF))
    return read_input(sys.stdin.buffer if path == STANDARD_STREAM else path, options.max_size)


def _refuse_empty(path: str) -> None:
    """The parser cannot see a path that is only a part of a value, as in NAME=FILE."""
    if not path:
        raise UsageError("a path is empty")


def read_binary(path: str, options: argparse.Namespace) -> bytes:
    return as_binary(read(path, options), options.encoding)


def read_module(path: str, options: argparse.Namespace) -> spvtables.Module:
    return spvtables.decode(read_binary(path, options), max_size=options.max_size)


def is_inherited(path: str) -> bool:
    """Whether `path` names something that was open when this process started."""
    return path == STANDARD_STREAM or descriptor_named(path) is not None


def write(path: str, content: bytes | str, *, durable: bool = True) -> None:
    """Writes a file, or standard output for "-". An `OSError` names the output.

    Text goes out as UTF-8 whatever the locale, with a string's stray bytes as they were. A reader
    that has closed its pipe has what it wanted, so that is no error and changes no exit status.
    A file that `read` has read is not replaced by something of another form.
    """
    _refuse_empty(path)
    data = content.encode("utf-8", "surrogateescape") if isinstance(content, str) else content
    try:
        if path == STANDARD_STREAM:
            _write_standard_output(data)
        else:
            kept_inputs.check_output(path, data)
            write_file(path, data, durable=durable)
    except BrokenPipeError:
        pass


def _write_standard_output(data: bytes) -> None:
    if sys.stdout is None:
        raise OSError(errno.EBADF, os.strerror(errno.EBADF), "<stdout>")
    try:
        # Past the buffer, so that a failed write is not tried again at exit.
        write_all(getattr(sys.stdout.buffer, "raw", sys.stdout.buffer), data)
    except OSError as error:
        raise OSError(error.errno, error.strerror, "<stdout>") from None


def say(message: str, *, end: str = "\n") -> None:
    """Prints on standard error. If nobody can hear it, the work goes on without it."""
    if sys.stderr is None:
        return
    try:
        sys.stderr.write(message + end)
        sys.stderr.flush()
    except OSError:
        # Python would flush the stream again at exit, and then change the exit status.
        sys.stderr = None


def display_name(path: str) -> str:
    return "<stdin>" if path == STANDARD_STREAM else printable(path)


def describe_located(path: str, severity: str, error: AssemblyError) -> str:
    place = f"{display_name(path)}:{error.line}:{error.column}"
    return f"{place}: {severity}: {error.message}\n{error.excerpt}".rstrip("\n")


def describe_failure(path: str | None, error: Exception) -> str:
    if isinstance(error, AssemblyError) and path:
        return describe_located(path, "error", error)
    message = "out of memory" if isinstance(error, MemoryError) else str(error)
    if isinstance(error, OSError) and error.strerror:
        path, message = error.filename or path, error.strerror
    return f"{display_name(str(path)) if path else 'spvtables'}: error: {message}"
