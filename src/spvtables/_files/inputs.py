"""Reads an input within the size limit, and tells a binary from a listing of one."""

from __future__ import annotations

import codecs
import io
import os

from spvtables._binary.words import framing
from spvtables._core.errors import DecodeError
from spvtables._core.text import as_text

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from typing import IO

_BLOCK_SIZE = 1 << 18
# A listing may hold some bytes that are not text, in comments or as padding, but not this many.
_MOST_STRAY_BYTES = 1 << 18
_CONTROL_CODES = bytes(set(range(32)) - set(b"\t\n\v\f\r"))


def read_input(file: str | os.PathLike[str] | IO[bytes], max_size: int) -> bytes:
    """All of a path or a binary file. Reading stops with a `DecodeError` beyond `max_size`."""
    if isinstance(file, (str, os.PathLike)):
        with open(file, "rb", buffering=0) as stream:
            framing.check_size(os.fstat(stream.fileno()).st_size, max_size)
            return read_input(stream, max_size)
    if not hasattr(file, "read"):
        raise TypeError(
            f"expected a path or a binary file, not {type(file).__name__}; decode() takes bytes"
        )
    # In blocks, because read(n) allocates n bytes before it knows how many there are. A BytesIO
    # hands its bytes over without the second copy that a join would make.
    whole = io.BytesIO()
    while block := _read_block(file, min(_BLOCK_SIZE, max_size + 1 - whole.tell())):
        if isinstance(block, str):
            raise TypeError("the file must be opened in binary mode")
        whole.write(block)
        framing.check_size(whole.tell(), max_size)
    return whole.getvalue()


def _read_block(file: IO[bytes], size: int) -> bytes:
    while True:
        block: bytes | None = file.read(size)
        if block is not None:
            return block
        from select import select  # Rarely needed: a pipe that does not block is empty for now.

        select([file], [], [])


def holds_magic(data: bytes) -> bool:
    return data[:4] in framing.MAGIC_BYTES or framing.find_magic(data, 0) >= 0


def may_be_text(data: bytes, encoding: str) -> bool:
    """False for a large file that is plainly binary, which is seen without decoding all of it."""
    if len(data) <= _MOST_STRAY_BYTES:
        return True
    blocks = (data[start : start + _BLOCK_SIZE] for start in range(0, len(data), _BLOCK_SIZE))
    strays = 0
    try:
        for text in codecs.iterdecode(blocks, encoding, "replace"):
            plain = text.encode("ascii", "ignore")
            strays += text.count("\ufffd") + len(plain) - len(plain.translate(None, _CONTROL_CODES))
            if strays > _MOST_STRAY_BYTES:
                return False
    except (UnicodeError, LookupError):
        pass  # as_text says what is wrong with the encoding.
    return True


def as_binary(data: bytes, encoding: str) -> bytes:
    """The one module that `data` lists, or else `data` itself."""
    if not data or holds_magic(data):
        return data
    if not may_be_text(data, encoding):
        raise _neither_binary_nor_text(data, encoding)
    from spvtables._files.listing import ACCEPTED, listed_binaries  # A binary can do without it.

    text = as_text(data, encoding)
    binaries = listed_binaries(text)
    if len(binaries) > 1:
        raise DecodeError(f"the text lists {len(binaries)} modules; {framing.USE_EXTRACT}")
    if binaries:
        return binaries[0]
    if "\0" in text:
        raise _neither_binary_nor_text(data, encoding)
    hint = "; for assembly use `spvtables as`" if "OpCapability" in text else ""
    raise DecodeError(f"the input is text, but not a listing of a module. {ACCEPTED}{hint}")


def _neither_binary_nor_text(data: bytes, encoding: str) -> DecodeError:
    return DecodeError(
        f"the input is not a SPIR-V binary: it starts with {data[:4]!r}, not the magic "
        f"number. Nor is it {encoding} text; for a listing in UTF-16 pass --encoding utf-16"
    )
