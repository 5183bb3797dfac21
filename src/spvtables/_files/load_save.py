"""Modules in files."""

from __future__ import annotations

import io
import os

from spvtables._binary.codec import decode, encode
from spvtables._core.limits import MAX_INPUT_SIZE
from spvtables._files.inputs import as_binary, read_input
from spvtables._files.output import write_all, write_file

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from typing import IO

    from spvtables._binary.module import Module


def load(
    file: str | os.PathLike[str] | IO[bytes],
    *,
    max_size: int = MAX_INPUT_SIZE,
    encoding: str = "utf-8",
) -> Module:
    """Read a module from a path or a binary file.

    Args:
        file: Holds a binary module, or a listing of one: a hex dump or a C array.
        max_size: The most bytes to read.
        encoding: The encoding of a listing.

    Raises:
        DecodeError: The file is too large, or does not hold exactly one module.
        SpirvError: A listing is not in `encoding`.
        OSError: The file cannot be read.
        TypeError: `file` is neither a path nor a file in binary mode.
    """
    return decode(as_binary(read_input(file, max_size), encoding), max_size=max_size)


def save(module: Module, file: str | os.PathLike[str] | IO[bytes]) -> None:
    """Write a module to a path, whole or not at all, or to a binary file.

    A file that is replaced keeps its permissions, and a symbolic link is followed.

    Args:
        module: The module to write.
        file: A path in a folder that is writable, or an open file, which is left open.

    Raises:
        OSError: The file cannot be written. A path then holds what it held before.
        TypeError: `file` is neither a path nor a file in binary mode.
    """
    data = encode(module)
    if isinstance(file, (str, os.PathLike)):
        write_file(file, data)
    elif isinstance(file, io.RawIOBase):
        write_all(file, data)
    elif hasattr(file, "write"):
        file.write(data)
    else:
        raise TypeError(f"expected a path or a binary file, not {type(file).__name__}")
