"""Bytes to instructions and back, without losing a bit."""

from __future__ import annotations

import sys
from functools import partial
from itertools import repeat, starmap
from struct import pack, unpack_from

from spvtables._binary import framing
from spvtables._binary.chunks import Chunks
from spvtables._binary.context import Source
from spvtables._binary.form import Form
from spvtables._binary.framing import HEADER_WORDS
from spvtables._binary.header import Header, header_from_words
from spvtables._binary.instruction import Instruction
from spvtables._binary.module import Module, checked_module
from spvtables._core.limits import MAX_INPUT_SIZE

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from spvtables._binary.framing import Binary


def decode(data: Binary, *, max_size: int = MAX_INPUT_SIZE) -> Module:
    """Read a module from a bytes-like object or a sequence of words.

    Only broken framing raises `DecodeError`. Content that the grammar does not explain is kept:
    see `Instruction.problem`.
    """
    raw = framing.as_bytes(data, max_size)
    words, byte_order = framing.as_words(raw)
    source = Source(words)
    module = Module(header=header_from_words(words[:HEADER_WORDS], byte_order))
    count, end = framing.measure(words)
    module._items = Chunks(count, partial(_all_instructions, source, count))
    module._padding = len(words) - end
    module._source, module._input, module._needed_bound = source, raw, 0
    return module


def iter_instructions(data: Binary, *, max_size: int = MAX_INPUT_SIZE) -> Iterator[Instruction]:
    """Yield a binary's instructions without keeping them. A fault is raised where it is reached."""
    return _stream(Source(framing.as_words(framing.as_bytes(data, max_size))[0]))


def read_header(data: Binary) -> Header:
    """Read the header alone. The first 20 bytes are enough."""
    if isinstance(data, (bytes, bytearray)):
        data = data[: 4 * HEADER_WORDS]
    raw = framing.as_bytes(data, sys.maxsize)
    byte_order = framing.byte_order_of(raw)
    words = unpack_from(f"{'<' if byte_order == 'little' else '>'}{HEADER_WORDS}I", raw)
    return header_from_words(words, byte_order)


def _all_instructions(source: Source, count: int) -> list[Instruction]:
    """The framing has been checked."""
    # Made blank and in one call, they cost the collector half as much as when made one by one:
    # a module of ten times libclc takes 640 ms, not 880.
    instructions: list[Instruction] = list(starmap(object.__new__, repeat((Instruction,), count)))
    words, at = source.words, HEADER_WORDS
    forms: dict[int, Form] = {}
    for instruction in instructions:
        try:
            form = forms[words[at]]
        except KeyError:
            form = forms[words[at]] = Form(words, words[at], source)
        instruction._form = form
        instruction._at = at
        at += form.count
    return instructions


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
    """The module's bytes, in its header's byte order. An unedited module gives back its input."""
    if checked_module(module)._input is not None:
        return module._input  # type: ignore[return-value]
    header = module.header
    parts: list[bytes | memoryview] = []
    # Neighbours in one source are copied as a single slice.
    words: Sequence[int] = header.words
    start, end = 0, HEADER_WORDS
    for instruction in module:
        form = instruction._form
        if instruction._at != end or form.words is not words:
            parts.append(_native_bytes(words[start:end]))
            words = form.words
            start = end = instruction._at
        end += form.count
    parts += (_native_bytes(words[start:end]), bytes(4 * module._padding))
    data = b"".join(parts)
    return data if header.byte_order == sys.byteorder else framing.swap_bytes(data)


def _native_bytes(words: Sequence[int]) -> bytes | memoryview:
    return words if isinstance(words, memoryview) else pack(f"={len(words)}I", *words)
