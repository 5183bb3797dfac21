"""Writes a file whole or not at all."""

from __future__ import annotations

import errno
import os
import stat

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from io import RawIOBase
    from typing import IO

_DESCRIPTOR_FOLDERS = ("/dev/fd", "/proc/self/fd")
_STANDARD_STREAMS = {"/dev/stdin": 0, "/dev/stdout": 1, "/dev/stderr": 2}
# A longer number may not fit the system's int, and no process has that many files open.
_MOST_DESCRIPTOR_DIGITS = 9


def write_file(path: str | os.PathLike[str], content: bytes, *, durable: bool = True) -> None:
    """Replaces a regular file by a finished copy, and writes straight to a device or a pipe.

    A `durable` copy reaches the disk before the old file goes, so a power cut cannot lose both.
    Every `OSError` names `path`.
    """
    name = os.fsdecode(path)
    try:
        _write(name, content, durable)
    except OSError as error:
        raise OSError(error.errno, error.strerror, name) from None


def write_all(stream: IO[bytes] | RawIOBase, content: bytes) -> None:
    """Writes to an unbuffered stream, which may take only a part at a time."""
    rest = memoryview(content)
    while rest:
        try:
            taken: int | None = stream.write(rest)
        except OSError as error:
            # That is how Windows says that the reader has closed the pipe.
            if error.errno == errno.EINVAL and stat.S_ISFIFO(os.fstat(stream.fileno()).st_mode):
                raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE)) from None
            raise
        if taken is None:  # A pipe that does not block is full.
            from select import select  # Rarely needed.

            select([], [stream], [])
        else:
            rest = rest[taken:]


def descriptor_named(name: str) -> int | None:
    """The open file that a name such as /dev/stdout or /dev/fd/3 stands for."""
    folder, number = os.path.split(name)
    if folder in _DESCRIPTOR_FOLDERS and number.isascii() and number.isdecimal():
        return int(number) if len(number) <= _MOST_DESCRIPTOR_DIGITS else None
    return _STANDARD_STREAMS.get(name)


def _write(name: str, content: bytes, durable: bool) -> None:
    descriptor = descriptor_named(name)
    if descriptor is not None:
        # Opening it anew would truncate a file that the shell opened for appending.
        with open(descriptor, "wb", buffering=0, closefd=False) as stream:
            write_all(stream, content)
        return
    try:
        old = os.stat(name)
    except FileNotFoundError:
        old = None
    if (old and not stat.S_ISREG(old.st_mode)) or not os.path.basename(name):
        with open(name, "wb", buffering=0) as stream:
            write_all(stream, content)
    else:
        _replace(os.path.realpath(name) if os.path.islink(name) else name, content, old, durable)


def _replace(target: str, content: bytes, old: os.stat_result | None, durable: bool) -> None:
    if old and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    temporary = os.path.join(os.path.dirname(target), f".spvtables-{os.urandom(8).hex()}.tmp")
    try:
        with open(temporary, "xb", buffering=0, opener=_open_private if old else None) as stream:
            if old:
                # Imported here, because a run that writes no file over another can do without it.
                from spvtables._files.permissions import copy_permissions

                copy_permissions(target, old, temporary)
            write_all(stream, content)
            if old and durable:
                os.fsync(stream.fileno())
        os.replace(temporary, target)
    except BaseException:
        if os.path.exists(temporary):
            os.remove(temporary)
        raise


def _open_private(path: str, flags: int) -> int:
    """Whoever opened the file before it had its permissions could go on reading it."""
    return os.open(path, flags, stat.S_IRUSR | stat.S_IWUSR)
