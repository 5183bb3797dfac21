"""Modules in files."""

from __future__ import annotations

import os

from spvtables._binary.codec import decode, encode
from spvtables._core.limits import MAX_INPUT_SIZE
from spvtables._files.inputs import as_binary, read_input
from spvtables._files.output import write_file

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

    The file holds a binary, or a listing of one in `encoding`: a hex dump or a C array.
    """
    return decode(as_binary(read_input(file, max_size), encoding), max_size=max_size)


def save(module: Module, file: str | os.PathLike[str] | IO[bytes]) -> None:
    """Write a module to a path, whole or not at all, or to a binary file."""
    data = encode(module)
    if isinstance(file, (str, os.PathLike)):
        write_file(file, data)
    elif hasattr(file, "write"):
        file.write(data)
    else:
        raise TypeError(f"expected a path or a binary file, not {type(file).__name__}")
