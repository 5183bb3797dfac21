"""From bytes to words, and the faults that make a binary unreadable."""

from __future__ import annotations

import sys
from struct import error as StructError
from struct import pack

from spvtables._core.errors import DecodeError, too_large
from spvtables._core.limits import MAX_INPUT_SIZE
from spvtables._generated.opcodes import OPNAMES
from spvtables._generated.release import MAGIC

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from array import array
    from collections.abc import Sequence
    from typing import Literal

    from _typeshed import ReadableBuffer

    ByteOrder = Literal["little", "big"]
    Binary = ReadableBuffer | Sequence[int]

HEADER_WORDS = 5
BOUND_WORD = 3
RESERVED_VERSION_BYTES = 0xFF0000FF
MAGIC_BYTES: dict[bytes, ByteOrder] = {
    MAGIC.to_bytes(4, "little"): "little",
    MAGIC.to_bytes(4, "big"): "big",
}
# A second module may be in either byte order.
MAGIC_WORDS = frozenset(int.from_bytes(magic, "little") for magic in MAGIC_BYTES)
USE_EXTRACT = "use `spvtables extract` or find_modules()"


def version_word(version: tuple[int, int]) -> int:
    return version[0] << 16 | version[1] << 8


def version_of(word: int) -> tuple[int, int]:
    return word >> 16 & 0xFF, word >> 8 & 0xFF


def check_size(size: int, max_size: int) -> None:
    if size > max_size:
        raise DecodeError(too_large("the input", max_size), max_size)


def as_bytes(data: Binary, max_size: int = MAX_INPUT_SIZE) -> bytes:
    """Immutable bytes, which are copied only if `data` is anything else."""
    if type(data) is bytes:
        check_size(len(data), max_size)
        return data
    if isinstance(data, str):
        raise TypeError("expected bytes or words, not str; load() takes a path, assemble() text")
    try:
        view = memoryview(data)  # type: ignore[arg-type]
    except TypeError:
        return _pack_words(data, max_size)  # type: ignore[arg-type]
    with view:
        if view.itemsize > 4:
            return _pack_words(data, max_size)  # type: ignore[arg-type]
        check_size(view.nbytes, max_size)
        return view.tobytes()


def _pack_words(words: Sequence[int], max_size: int) -> bytes:
    if not (hasattr(words, "__len__") and hasattr(words, "__getitem__")):
        raise TypeError(f"expected bytes or a sequence of words, not {type(words).__name__}")
    check_size(4 * len(words), max_size)
    try:
        return pack(f"<{len(words)}I", *words)
    except StructError:
        for at, word in enumerate(words):
            if not hasattr(word, "__index__"):
                raise TypeError(f"a word is an int, not {type(word).__name__}") from None
            if word >> 32:
                raise DecodeError(f"word {at} is not an unsigned 32-bit number", 4 * at) from None
        raise


def swap_bytes(data: bytes) -> bytes:
    swapped = bytearray(len(data))
    for place in range(4):
        swapped[place::4] = data[3 - place :: 4]
    return bytes(swapped)


def byte_order_of(data: bytes) -> ByteOrder:
    """Checks that `data` begins with a header."""
    order = MAGIC_BYTES.get(data[:4])
    if order is None:
        raise _not_a_module(data)
    if len(data) < 4 * HEADER_WORDS:
        raise DecodeError(f"the input ends after {len(data)} bytes, inside the header", len(data))
    return order


def as_words(data: bytes) -> tuple[memoryview | array[int], ByteOrder]:
    order = byte_order_of(data)
    if spare := len(data) % 4:
        inner = find_magic(data, 4)
        cause = (
            f"another module starts at byte {inner}; {USE_EXTRACT}"
            if inner >= 0
            else "was it cut short, or copied in text mode?"
        )
        raise DecodeError(
            f"the size, {len(data)} bytes, is not a whole number of words: {cause}",
            len(data) - spare,
        )
    native = data if order == sys.byteorder else swap_bytes(data)
    if getattr(sys, "_is_gil_enabled", lambda: True)():
        return memoryview(native).cast("I"), order
    # Without the GIL, threads that slice one memoryview can release it by accident.
    from array import array  # Imported here to save other builds the start-up time.

    return array("I", native), order


def find_magic(data: bytes, start: int) -> int:
    found = [at for magic in MAGIC_BYTES if (at := data.find(magic, start)) >= 0]
    return min(found, default=-1)


def _not_a_module(data: bytes) -> DecodeError:
    if not data:
        return DecodeError("the input is empty")
    if (inner := find_magic(data, 0)) >= 0:
        return DecodeError(
            f"the input does not start with a module, but one starts at byte {inner}; "
            + USE_EXTRACT,
            inner,
        )
    return DecodeError(
        f"the input is not a SPIR-V binary: it starts with {data[:4]!r}, not the magic number"
    )


def opname_of(head: int) -> str:
    row = OPNAMES.get(head & 0xFFFF)
    return row[0] if row else "OpUnknown"


def can_start_instruction(head: int) -> bool:
    return head >> 16 != 0 and head not in MAGIC_WORDS


def measure(words: Sequence[int]) -> tuple[int, int]:
    """Checks the framing. Gives the number of instructions, and the word at which they end."""
    instructions, head, at = 0, 0, HEADER_WORDS
    try:
        # `can_start_instruction`, written out, since a call would double the time.
        while (head := words[at]) > 0xFFFF and head not in MAGIC_WORDS:
            at += head >> 16
            instructions += 1
    except IndexError:
        if at > len(words):
            raise overrun(words, at - (head >> 16)) from None
    check_padding(words, at)
    return instructions, at


def fault_at(words: Sequence[int], at: int, message: str) -> DecodeError:
    """The error for the instruction that starts at word `at`. Only now are instructions counted."""
    start, index = HEADER_WORDS, 0
    while start < at:
        start += words[start] >> 16
        index += 1
    return DecodeError(message, 4 * at, index)


def check_padding(words: Sequence[int], at: int) -> None:
    """After the last instruction there may only be zero words."""
    for later in range(at, len(words)):
        if words[later] in MAGIC_WORDS:
            message = f"a second module starts at byte {4 * later}; {USE_EXTRACT}"
            raise fault_at(words, at, message) from None
        if words[later]:
            message = f"the word count is 0 (first word {words[at]:#010x})"
            raise fault_at(words, at, message + _inner_module(words, at)) from None


def overrun(words: Sequence[int], at: int) -> DecodeError:
    count, opcode = divmod(words[at], 1 << 16)
    name = OPNAMES[opcode][0] if opcode in OPNAMES else f"opcode {opcode}"
    missing = at + count - len(words)
    return fault_at(
        words,
        at,
        f"{name} has {count} words and runs past the end of the input by {missing} "
        f"word{'s' * (missing > 1)} ({4 * missing} bytes){_inner_module(words, at)}",
    )


def _inner_module(words: Sequence[int], start: int) -> str:
    for at in range(start, len(words)):
        if words[at] in MAGIC_WORDS:
            return f"; another module starts at byte {4 * at}: {USE_EXTRACT}"
    return ""
