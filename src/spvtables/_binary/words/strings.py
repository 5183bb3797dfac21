"""Literal strings: UTF-8, the first byte lowest in its word, ended and padded with zeros."""

from __future__ import annotations

from itertools import starmap
from struct import Struct, unpack

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence

# By number of words. For a short string, packing takes 0.13 us with these and 0.41 without.
_PACKERS: dict[int, Callable[..., bytes]] = {}
_MOST_PACKERS = 64


def _packer(count: int) -> Callable[..., bytes]:
    packer = _PACKERS.get(count) or Struct(f"<{count}I").pack
    if count < _MOST_PACKERS:
        _PACKERS[count] = packer
    return packer


def string_bytes(words: Sequence[int]) -> bytes:
    """All the bytes of the words, the padding included."""
    try:
        return _PACKERS[len(words)](*words)
    except KeyError:
        return _packer(len(words))(*words)


def string_end(words: Sequence[int], start: int) -> int:
    """The index after the string that begins at `start`, or 0 if it never ends."""
    length = string_bytes(words[start:]).find(0)
    return start + length // 4 + 1 if length >= 0 else 0


def read_string(words: Sequence[int]) -> str:
    # surrogateescape, because compilers split a character across OpSourceContinued.
    return string_bytes(words).partition(b"\0")[0].decode("utf-8", "surrogateescape")


def whole_string(words: Sequence[int]) -> str:
    """The string that fills these words, or KeyError, which hands over to the general path."""
    raw, end, padding = string_bytes(words).partition(b"\0")
    if len(padding) > 3 or not end:
        raise KeyError
    return raw.decode("utf-8", "surrogateescape")


def padded_strings(words: Iterator[int], count: int) -> Iterator[bytes]:
    """`string_bytes` for each `count` words that are taken, with no Python call."""
    return starmap(_packer(count), zip(*[words] * count, strict=False))


def string_words(text: str) -> tuple[int, ...]:
    """Raises ValueError for text that a literal string cannot hold."""
    if "\0" in text:
        raise ValueError("it holds a NUL character")
    try:
        raw = text.encode("utf-8", "surrogateescape")
    except UnicodeEncodeError:
        raise ValueError("it holds a lone surrogate") from None
    count = len(raw) // 4 + 1
    return unpack(f"<{count}I", raw.ljust(4 * count, b"\0"))
