"""The ways in which a listing writes a module's bytes as numbers."""

import re
from typing import Literal, NamedTuple

from spvtables._binary.words.framing import MAGIC_BYTES
from spvtables._generated.release import MAGIC

_NUMBER = re.compile(
    r"(-?)(?:0?x([0-9a-f]{1,16})|(0[0-7]{0,22})|([1-9][0-9]{0,19}))(?:u?l{0,2}|l{1,2}u|u?[ui]\d+)",
    re.IGNORECASE | re.ASCII,
)
_HEX_DIGITS = re.compile(r"[0-9a-f]+", re.IGNORECASE | re.ASCII)


class Spelling(NamedTuple):
    """Each token is a number of `size` bytes, or with size 0 a row of bytes of any length.

    A `bare` token is hexadecimal without a prefix. Any other is a literal as in C.
    """

    name: str
    size: int
    bare: bool = False
    order: Literal["little", "big"] = "little"

    def bytes_of(self, token: str) -> bytes:
        """Empty if the token is not of this spelling."""
        if not self.bare:
            value = _literal(token)
        elif not _HEX_DIGITS.fullmatch(token):
            return b""
        elif self.size:
            value = int(token, 16) if len(token) <= 2 * self.size else None
        else:
            return b"" if len(token) % 2 else bytes.fromhex(token)
        # Languages without unsigned types write the high half as negative numbers.
        bits = 8 * self.size
        if value is None or not -(1 << bits - 1) <= value < 1 << bits:
            return b""
        return value.to_bytes(self.size, self.order, signed=value < 0)


_HEX_WORDS = Spelling("hex words", 4, bare=True)
_HEX_BYTES = Spelling("hex bytes", 0, bare=True)
# Where two would fit, the earlier one is meant.
_SPELLINGS = (
    Spelling("words", 4),
    Spelling("bytes", 1),
    _HEX_BYTES,
    Spelling("16-bit numbers", 2),
    Spelling("16-bit numbers", 2, order="big"),
    Spelling("16-bit hex numbers", 2, bare=True),
    Spelling("64-bit numbers", 8),
    Spelling("64-bit numbers", 8, order="big"),
    Spelling("64-bit hex numbers", 8, bare=True),
)


def spelling_of_magic(first: list[str]) -> Spelling | None:
    """How the first tokens of a list spell the magic number, if they do."""
    if first[0].removeprefix("0") == f"{MAGIC:x}":
        return _HEX_WORDS
    for spelling in _SPELLINGS:
        if spelling is _HEX_BYTES:  # Even where the first token is damaged further on.
            start = spelling.bytes_of("".join(token[:8] for token in first)[:8])
        else:
            count = max(4 // spelling.size, 1)
            start = b"".join(map(spelling.bytes_of, first[:count]))
        if start[:4] in MAGIC_BYTES:
            return spelling
    return None


def settled(spelling: Spelling, tokens: list[str]) -> Spelling:
    """`07230203` starts a list of words, unless the rest shows it to be big-endian bytes."""
    if spelling is _HEX_WORDS and len(tokens[0]) == 8 and len(set(map(len, tokens))) > 1:
        return _HEX_BYTES
    return spelling


def _literal(token: str) -> int | None:
    match = _NUMBER.fullmatch(token.replace("_", "").replace("'", ""))
    if not match:
        return None
    sign, hexadecimal, octal, decimal = match.groups()
    value = int(hexadecimal, 16) if hexadecimal else int(octal, 8) if octal else int(decimal)
    return -value if sign else value
