"""Keeps a command from replacing one of its inputs by something of another form."""

from __future__ import annotations

import os
import stat

from spvtables._binary.codec import decode
from spvtables._core.errors import DecodeError

_inputs: set[object] = set()


def forget_all() -> None:
    _inputs.clear()


def note(file: str | int) -> None:
    """`file` is an input's path, or its descriptor."""
    if identity := _identity(file):
        _inputs.add(identity)


def check_output(path: str, content: bytes) -> None:
    """Only a binary module may replace an input, and only an input that is one too."""
    if _identity(path) not in _inputs:
        return
    if _is_module(content):
        with open(path, "rb") as old:
            if _is_module(old.read()):
                return
    message = "it is an input, and only binary modules are changed in place; name another file"
    raise OSError(None, message, path)


def _identity(file: str | int) -> object:
    """Equal for all the names of a regular file. Anything else gives None."""
    try:
        status = os.stat(file)
    except OSError:
        return None
    if not stat.S_ISREG(status.st_mode):
        return None
    if status.st_ino:  # Some file systems give every file the number 0.
        return status.st_dev, status.st_ino
    return os.path.normcase(os.path.realpath(file)) if isinstance(file, str) else None


def _is_module(data: bytes) -> bool:
    try:
        decode(data, max_size=len(data))
    except DecodeError:
        return False
    return True
