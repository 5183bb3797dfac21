"""Reads an input within the size limit, and tells a binary from a listing of one."""

from __future__ import annotations

import os

from spvtables._binary import framing
from spvtables._core.errors import DecodeError, SpirvError, brief

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from typing import IO

_BLOCK_SIZE = 1 << 20


def read_input(file: str | os.PathLike[str] | IO[bytes], max_size: int) -> bytes:
    if isinstance(file, (str, os.PathLike)):
        with open(file, "rb", buffering=0) as stream:
            framing.check_size(os.fstat(stream.fileno()).st_size, max_size)
            return read_input(stream, max_size)
    if not hasattr(file, "read"):
        raise TypeError(
            f"expected a path or a binary file, not {type(file).__name__}; decode() takes bytes"
        )
    # In blocks, because read(n) allocates n bytes before it knows how many there are.
    blocks, size = [], 0
    while block := file.read(min(_BLOCK_SIZE, max_size + 1 - size)):
        if isinstance(block, str):
            raise TypeError("the file must be opened in binary mode")
        blocks.append(block)
        size += len(block)
        framing.check_size(size, max_size)
    return b"".join(blocks)


def as_text(data: bytes, encoding: str) -> str:
    """Stray bytes are kept, because a literal string may hold half a character."""
    try:
        return data.decode(encoding, "surrogateescape")
    except (UnicodeError, LookupError) as error:
        raise SpirvError(f"the input cannot be read as {brief(encoding)}: {error}") from None


def may_be_listing(data: bytes) -> bool:
    return bool(data) and data[:4] not in framing.MAGIC_BYTES and framing.find_magic(data, 0) < 0


def as_binary(data: bytes, encoding: str) -> bytes:
    """The one module that `data` lists, or else `data` itself."""
    if not may_be_listing(data):
        return data
    from spvtables._files.listing import ACCEPTED, listed_binaries

    text = as_text(data, encoding)
    binaries = listed_binaries(text)
    if len(binaries) > 1:
        raise DecodeError(f"the text lists {len(binaries)} modules; {framing.USE_EXTRACT}")
    if binaries:
        return binaries[0]
    if "\0" in text:
        raise DecodeError(
            f"the input is not a SPIR-V binary: it starts with {data[:4]!r}, not the magic "
            f"number. Nor is it {encoding} text; for a listing in UTF-16 pass --encoding utf-16"
        )
    hint = "; for assembly use `spvtables as`" if "OpCapability" in text else ""
    raise DecodeError(f"the input is text, but not a listing of a module. {ACCEPTED}{hint}")
