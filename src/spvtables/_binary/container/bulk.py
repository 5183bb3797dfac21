"""All of a module's instructions at once: from a binary's words, and back to bytes."""

from __future__ import annotations

import sys
from itertools import repeat, starmap
from struct import pack

from spvtables._binary.instruction import Instruction
from spvtables._binary.operands.form import Form
from spvtables._binary.words.framing import HEADER_WORDS, swap_bytes

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from spvtables._binary.header import Header
    from spvtables._binary.operands.context import Source


def all_instructions(source: Source, count: int) -> list[Instruction]:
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


def all_bytes(header: Header, instructions: Iterable[Instruction], padding: int) -> bytes:
    parts: list[bytes | memoryview] = []
    # Neighbours in one source are copied as a single slice.
    words: Sequence[int] = header.words
    start, end = 0, HEADER_WORDS
    for instruction in instructions:
        form = instruction._form
        if instruction._at != end or form.words is not words:
            parts.append(native_bytes(words[start:end]))
            words = form.words
            start = end = instruction._at
        end += form.count
    parts += (native_bytes(words[start:end]), bytes(4 * padding))
    data = b"".join(parts)
    return data if header.byte_order == sys.byteorder else swap_bytes(data)


def native_bytes(words: Sequence[int]) -> bytes | memoryview:
    return words if isinstance(words, memoryview) else pack(f"={len(words)}I", *words)
