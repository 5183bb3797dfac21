"""Finds the modules inside a larger file.

A module does not state its length, so its end is inferred: after its last function or, where it
has none, after its last well-formed declaration.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from struct import unpack_from
from typing import TYPE_CHECKING

from spvtables._binary.codec import decode
from spvtables._binary.module import Module
from spvtables._binary.operands.context import ANCHORS, lead_of
from spvtables._binary.operands.walker import walk
from spvtables._binary.words import framing
from spvtables._core.limits import MAX_INPUT_SIZE
from spvtables._core.text import as_text
from spvtables._files.inputs import holds_magic, may_be_text
from spvtables._files.listing import listed_binaries
from spvtables._generated import opcodes, roles
from spvtables._generated.instructions import INSTRUCTIONS

if TYPE_CHECKING:
    from spvtables._binary.words.framing import Binary

# The magic number, then a version word: 1.x, with its reserved bytes zero.
_HEADER = re.compile(
    b"|".join(
        re.escape(magic) + (rb"\0.\x01\0" if order == "little" else rb"\0\x01.\0")
        for magic, order in framing.MAGIC_BYTES.items()
    ),
    re.DOTALL,
)
_HEADER_SIZE = 4 * framing.HEADER_WORDS
_FUNCTION_HEAD = 5 << 16 | opcodes.OpFunction
_DECLARATIONS = {*roles.SECTIONS, *roles.GLOBAL_OR_LOCAL}
_HOLDS_DATA = (opcodes.OpConstant, opcodes.OpSpecConstant)


def find_modules(
    blob: Binary, *, max_size: int = MAX_INPUT_SIZE, encoding: str = "utf-8"
) -> list[Module]:
    """Every whole module in an executable, a cache, an archive or a header with arrays.

    A module that is cut short is left out.

    Args:
        blob: The bytes to search.
        max_size: The most bytes that `blob` may have.
        encoding: The encoding of `blob`, if it is text that lists modules as numbers.

    Raises:
        DecodeError: `blob` is too large, or holds a damaged listing.
        SpirvError: The text is not in `encoding`.
        TypeError: `blob` is not bytes or words.
    """
    found = scan(framing.as_bytes(blob, max_size), encoding)
    return [decode(binary, max_size=len(binary)) for _, binary in found if binary]


def scan(data: bytes, encoding: str) -> Iterator[tuple[str, bytes]]:
    """Where each module is, and its bytes: none for one that is cut short."""
    if holds_magic(data) or not may_be_text(data, encoding):
        for start, binary in _scan_binary(data):
            yield f"at byte {start}", binary
        return
    for number, listed in enumerate(listed_binaries(as_text(data, encoding)), 1):
        for _, binary in _scan_binary(listed):
            yield f"in array {number}", binary


def _scan_binary(data: bytes) -> Iterator[tuple[int, bytes]]:
    # No instruction is stepped over twice, or false starts could take quadratic time.
    visited: set[int] = set()
    position = 0
    while header := _HEADER.search(data, position):
        start = header.start()
        end = _find_end(data, start, visited)
        if end is not None:
            yield start, data[start:end]
        position = max(end or 0, start + 4)


def _find_end(data: bytes, start: int, visited: set[int]) -> int | None:
    """The module's end; `start` if it is cut short; None if there is no module at all."""
    order = "<" if framing.MAGIC_BYTES[data[start : start + 4]] == "little" else ">"
    at = end = first = start + _HEADER_SIZE
    if first > len(data):
        return None
    (bound,) = unpack_from(f"{order}I", data, start + 12)
    in_body = has_bodies = needs_body = False
    while at + 4 <= len(data) and at not in visited:
        (head,) = unpack_from(f"{order}I", data, at)
        opcode, after = head & 0xFFFF, at + 4 * (head >> 16)
        if not framing.can_start_instruction(head):
            break
        # Only a constant may hold what looks like a header; anything else ran into the next module.
        inner = None if opcode in _HOLDS_DATA else _HEADER.search(data, at, after + 7)
        if after > len(data) or inner:
            in_body |= head == _FUNCTION_HEAD
            break
        if in_body:
            in_body, end = opcode not in roles.BODY_ENDS, after
        elif head == _FUNCTION_HEAD:
            in_body = has_bodies = True
        elif _fits(unpack_from(f"{order}{head >> 16}I", data, at), bound):
            if opcode in roles.BODY_STARTS:
                in_body = has_bodies = True
            elif opcode in (roles.BETWEEN_BODIES if has_bodies else _DECLARATIONS):
                needs_body |= opcode == opcodes.OpEntryPoint
                end = after
            elif has_bodies:
                break
        elif has_bodies and opcode in INSTRUCTIONS:
            break
        visited.add(at)
        at = after
    if in_body or (needs_body and not has_bodies):
        return start
    if (at == len(data) or _HEADER.match(data, at)) and (end > first or not start):
        return at  # The instructions fill the room exactly, so the unknown ones belong too.
    return end if end > first else None


def _fits(words: tuple[int, ...], bound: int) -> bool:
    spans, problem = walk(words, None)
    ids = [words[at] for slot, at, _ in spans if slot.role == "id"]
    ids += words[1 : 1 + lead_of(words[0])]
    needs_context = words[0] & 0xFFFF in ANCHORS and len(words) > 3
    return (problem is None or needs_context) and all(0 < id < bound for id in ids)
