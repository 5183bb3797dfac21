"""Reads modules that are written out as numbers: hex dumps, and arrays in C and its kin."""

import re

from spvtables._binary.framing import MAGIC_BYTES, MAGIC_WORDS
from spvtables._core.errors import DecodeError, brief
from spvtables._generated.release import MAGIC

ACCEPTED = (
    "Accepted are a binary, hex words or bytes without addresses (as from `xxd -p`), "
    "and C arrays of words or bytes"
)

_NOISE = re.compile(
    r"""
      //[^\r\n]* | /\*.*?(?:\*/|\Z) | \#[^\r\n]*                    # comments and directives
    | \(\ ?(?:(?:unsigned|signed)\ )?(?:char|byte|int|u?int\d+_t)\ ?\)   # casts
    | (?P<macro>UINT\d+_C\(\w+\))
    """,
    re.DOTALL | re.VERBOSE,
)
_BRACKETS = re.compile(r"[(){}\[\];=]")
_OPENERS = {"(": ")", "{": "}", "[": "]"}
_TOKEN = re.compile(r"[^\s,\0\ufeff]+")
_NUMBER = re.compile(
    r"(-?)(?:0?x([0-9a-f]{1,16})|(0[0-7]{0,11})|([1-9][0-9]{0,9}))(?:u?l{0,2}|l{1,2}u|_?[ui]\d+)",
    re.IGNORECASE | re.ASCII,
)
_HEX_BYTES = re.compile(r"[0-9a-f]+", re.IGNORECASE | re.ASCII)


def listed_binaries(text: str) -> list[bytes]:
    """The bytes of each list of numbers that starts with the magic number."""
    # Noise becomes blanks, so that positions stay true for error messages.
    plain = _NOISE.sub(_blank, text)
    binaries = []
    start, opener = 0, ""
    for end, closer in [*((m.start(), m[0]) for m in _BRACKETS.finditer(plain)), (len(plain), "")]:
        binary = _read_run(plain, start, end)
        # The magic number on its own, amid other code, is a constant and no module.
        if binary and not (opener and len(binary) == 4):
            is_last = closer in ("", ";") and not _TOKEN.search(plain, end + 1)
            if not (closer == _OPENERS[opener] if opener in _OPENERS else is_last):
                wanted = repr(_OPENERS[opener]) if opener in _OPENERS else "a number"
                found = repr(closer) if closer else "the end of the text"
                raise _fault(plain, end, f"expected {wanted}, found {found}")
            binaries.append(binary)
        start, opener = end + 1, closer
    return binaries


def _blank(noise: re.Match[str]) -> str:
    if noise["macro"]:
        return noise[0].partition("(")[2][:-1].rjust(len(noise[0]))
    return "\n".join(" " * len(line) for line in noise[0].split("\n"))


def _read_run(plain: str, start: int, end: int) -> bytes:
    """The first tokens say how the run is spelt; every other token must then be spelt so too."""
    matches = _TOKEN.finditer(plain, start, end)
    first = [match[0] for _, match in zip(range(4), matches, strict=False)]
    if not first:
        return b""
    values = [_number(token) for token in first]
    if values[0] in MAGIC_WORDS:
        spelling = "words"
    elif values in [list(magic) for magic in MAGIC_BYTES]:
        spelling = "bytes"
    elif first[0].lower().removeprefix("0") == f"{MAGIC:x}":
        spelling = "hex words"
    elif "".join(first)[:8] in [magic.hex() for magic in MAGIC_BYTES]:
        spelling = "hex bytes"
    else:
        return b""

    tokens = _TOKEN.findall(plain, start, end)
    if spelling == "hex words" and len(first[0]) == 8 and set(map(len, tokens)) != {8}:
        spelling = "hex bytes"
    parts = {token: _token_bytes(token, spelling) for token in set(tokens)}
    if not all(parts.values()):
        bad = next(each for each in _TOKEN.finditer(plain, start, end) if not parts[each[0]])
        raise _fault(plain, bad.start(), f"{brief(bad[0])} does not belong in a list of {spelling}")
    return b"".join(map(parts.__getitem__, tokens))


def _number(token: str) -> int | None:
    match = _NUMBER.fullmatch(token)
    if not match:
        return None
    sign, hexadecimal, octal, decimal = match.groups()
    value = int(hexadecimal, 16) if hexadecimal else int(octal, 8) if octal else int(decimal)
    return -value if sign else value


def _token_bytes(token: str, spelling: str) -> bytes:
    """Empty if the token is not of that spelling."""
    if spelling.startswith("hex"):
        if not _HEX_BYTES.fullmatch(token):
            return b""
        if spelling == "hex words":
            return int(token, 16).to_bytes(4, "little") if len(token) <= 8 else b""
        return b"" if len(token) % 2 else bytes.fromhex(token)
    size = 4 if spelling == "words" else 1
    value = _number(token)
    # Languages without unsigned types write the high half as negative numbers.
    if value is None or not -(1 << 8 * size - 1) <= value < 1 << 8 * size:
        return b""
    return value.to_bytes(size, "little", signed=value < 0)


def _fault(plain: str, at: int, message: str) -> DecodeError:
    line, column = plain.count("\n", 0, at) + 1, at - plain.rfind("\n", 0, at)
    return DecodeError(f"line {line}, column {column} of the listing: {message}", at)
