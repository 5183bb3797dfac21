"""Bytes to instructions and back, without losing a bit."""

from __future__ import annotations

import sys
from struct import unpack_from

from spvtables._binary.header import Header, header_from_words
from spvtables._binary.instruction import Instruction
from spvtables._binary.module import Module, checked_module
from spvtables._binary.operands.context import Source
from spvtables._binary.operands.form import Form
from spvtables._binary.words import framing
from spvtables._binary.words.framing import HEADER_WORDS
from spvtables._core.limits import MAX_INPUT_SIZE

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from spvtables._binary.words.framing import Binary


def decode(data: Binary, *, max_size: int = MAX_INPUT_SIZE) -> Module:
    """Read a module from a bytes-like object or a sequence of words.

    Content that the grammar does not explain is kept: see `Instruction.problem`.

    Args:
        data: The binary, in either byte order.
        max_size: The most bytes to accept.

    Raises:
        DecodeError: The input is too large, or cannot be split into a header and instructions.
    """
    module = Module()
    module._read(framing.as_bytes(data, max_size))
    return module


def iter_instructions(data: Binary, *, max_size: int = MAX_INPUT_SIZE) -> Iterator[Instruction]:
    """Yield a binary's instructions without keeping them.

    Args:
        data: The binary, as for `decode`.
        max_size: The most bytes to accept.

    Raises:
        DecodeError: As `decode` does, but only when the faulty instruction is reached.
    """
    return _stream(Source(framing.as_words(framing.as_bytes(data, max_size))[0]))


def read_header(data: Binary) -> Header:
    """Read the header of the binary `data` alone. The first 20 bytes are enough.

    Raises:
        DecodeError: The input does not start with a header.
    """
    if isinstance(data, (bytes, bytearray)):
        data = data[: 4 * HEADER_WORDS]
    raw = framing.as_bytes(data, sys.maxsize)
    byte_order = framing.byte_order_of(raw)
    words = unpack_from(f"{'<' if byte_order == 'little' else '>'}{HEADER_WORDS}I", raw)
    return header_from_words(words, byte_order)


def _stream(source: Source) -> Iterator[Instruction]:
    words = source.words
    forms: dict[int, Form] = {}
    new = object.__new__
    at, end = HEADER_WORDS, len(words)
    while at < end:
        try:
            form = forms[words[at]]
        except KeyError:
            # Each distinct first word is checked once.
            if not framing.can_start_instruction(words[at]):
                break
            form = forms[words[at]] = Form(words, words[at], source)
        instruction = new(Instruction)
        instruction._form = form
        instruction._at = at
        at += form.count
        if at > end:
            raise framing.overrun(words, instruction._at)
        yield instruction
    framing.check_padding(words, at)


def encode(module: Module) -> bytes:
    """The bytes of `module`, in its header's byte order. An unedited module gives back its input.

    Raises:
        EncodeError: An id is so large that no bound can be above it.
    """
    return checked_module(module)._bytes()
