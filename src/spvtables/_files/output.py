"""Writes a file whole or not at all."""

import errno
import os
import stat

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from typing import IO

_DESCRIPTOR_FOLDERS = ("/dev/fd", "/proc/self/fd")
_STANDARD_STREAMS = {"/dev/stdout": 1, "/dev/stderr": 2}


def write_file(path: "str | os.PathLike[str]", content: bytes) -> None:
    """A regular file is replaced by a finished copy; a device or a pipe is written to."""
    name = os.fsdecode(path)
    descriptor = descriptor_named(name)
    if descriptor is not None:
        # Opening it anew would truncate a file that the shell opened for appending.
        with open(descriptor, "wb", closefd=False) as stream:
            stream.write(content)
        return
    try:
        old = os.stat(name)
    except FileNotFoundError:
        old = None
    if (old and not stat.S_ISREG(old.st_mode)) or not os.path.basename(name):
        with open(name, "wb") as stream:
            stream.write(content)
        return
    try:
        _replace(os.path.realpath(name), content, old)
    except OSError as error:
        raise OSError(error.errno, error.strerror, name) from None


def write_all(stream: "IO[bytes]", content: bytes) -> None:
    rest = memoryview(content)
    while rest:
        rest = rest[stream.write(rest) or 0 :]


def descriptor_named(name: str) -> int | None:
    folder, number = os.path.split(name)
    if folder in _DESCRIPTOR_FOLDERS and number.isdecimal():
        return int(number)
    return _STANDARD_STREAMS.get(name)


def _replace(target: str, content: bytes, old: os.stat_result | None) -> None:
    if old and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    temporary = os.path.join(os.path.dirname(target), f".spvtables-{os.urandom(8).hex()}.tmp")
    try:
        with open(temporary, "xb") as stream:
            if old:
                _copy_permissions(old, temporary)
            stream.write(content)
            if old:  # Only then is there something that a crash could lose.
                stream.flush()
                os.fsync(stream.fileno())
        os.replace(temporary, target)
    except BaseException:
        if os.path.exists(temporary):
            os.remove(temporary)
        raise


def _copy_permissions(old: os.stat_result, path: str) -> None:
    if hasattr(os, "chown"):
        try:
            os.chown(path, old.st_uid, old.st_gid)
        except OSError:  # Only root may give a file away.
            pass
    os.chmod(path, stat.S_IMODE(old.st_mode))
