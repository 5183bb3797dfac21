"""Reads modules that are written out as numbers: hex dumps, and arrays in C and its kin.

Comments and the like become blanks. What is left is cut at brackets into runs of tokens, and a
run that starts with the magic number is a module.
"""

import re
from itertools import chain, islice

from spvtables._binary.framing import HEADER_WORDS, MAGIC_BYTES, MAGIC_WORDS
from spvtables._core.errors import DecodeError, brief
from spvtables._generated.release import MAGIC

ACCEPTED = (
    "Accepted are a binary, hex words or bytes without addresses (as from `xxd -p`), "
    "and C arrays of words or bytes"
)

_NOISE = re.compile(
    r"""
      //[^\r\n]* | /\*.*?(?:\*/|\Z) | \\(?=[\r\n])          # comments, continued lines
    | \#[ \t]*if[ \t]+0\b.*?(?:\#[ \t]*(?:else|endif)|\Z)   # as in dxc's headers
    | (?P<condition>\#[ \t]*(?:if|el|endif)[^\r\n]*)
    | \#\[[\w:() ]*\] | \#[ \t]*define[ \t]+\w+(?=[ \t]*[{\\]) | \#[^\r\n]*
    | (?P<escapes>["'](?:\\x[0-9a-fA-F]{2}){1,4096}["'])    # "\x03\x02"
    | (?P<string>")(?:[^"\\\r\n]|\\[^\r\n]){0,1000}"?
    | \(\ ?(?:(?:unsigned|signed|char|byte|int|u?int\d+_t)\ ?){1,2}\)   # casts
    | (?:UINT\d\d?_C|std::byte)[({](?P<wrapped>\w+)[)}]
    """,
    re.DOTALL | re.VERBOSE,
)
_BRACKETS = re.compile(r"[(){}\[\];=]")
_CLOSERS = {"(": ")", "{": "}", "[": "]", "=": ";"}
_TOKEN = re.compile(r"[^\s,:\0\ufeff]+")
_NUMBER = re.compile(
    r"(-?)(?:0?x([0-9a-f]{1,16})|(0[0-7]{0,11})|([1-9][0-9]{0,9}))(?:u?l{0,2}|l{1,2}u|[ui]\d+)",
    re.IGNORECASE | re.ASCII,
)
_HEX_DIGITS = re.compile(r"[0-9a-f]+", re.IGNORECASE | re.ASCII)
# A token that marks a directive, which may stand around a list but not inside one.
_CONDITION = "#"


def listed_binaries(text: str) -> list[bytes]:
    """The bytes of each module. A damaged one is an error, and is never read in part."""
    plain = _NOISE.sub(_blank, text)
    binaries: list[bytes] = []
    doubt = None
    start, opener = 0, ""
    brackets = ((match.start(), match[0]) for match in _BRACKETS.finditer(plain))
    for end, closer in chain(brackets, [(len(plain), "")]):
        binary, fault = _read_run(plain, start, end)
        # A few numbers amid other code only mention the magic number.
        if binary and len(binary) < 4 * HEADER_WORDS and (opener or closer):
            doubt = doubt or fault
        elif binary:
            if fault := fault or _unclosed(plain, end, opener, closer):
                raise _error(plain, *fault)
            binaries.append(binary)
        start, opener = end + 1, closer
    if doubt and not binaries:
        raise _error(plain, *doubt)
    return binaries


def _blank(noise: re.Match[str]) -> str:
    """Of the same length, so that positions stay true for error messages."""
    if noise["escapes"]:
        return re.sub(r"""["'\\]""", " ", noise[0])
    if kept := noise["wrapped"] or noise["string"] or (noise["condition"] and _CONDITION):
        return kept.center(len(noise[0]))
    return "\n".join(" " * len(line) for line in noise[0].split("\n"))


def _unclosed(plain: str, end: int, opener: str, closer: str) -> tuple[int, str] | None:
    if closer == _CLOSERS.get(opener):
        return None
    if opener in ("", "=") and closer in ("", ";") and not _TOKEN.search(plain, end + 1):
        return None
    wanted = repr(_CLOSERS[opener]) if opener in _CLOSERS else "a number"
    return end, f"expected {wanted}, found {repr(closer) if closer else 'the end of the text'}"


def _read_run(plain: str, start: int, end: int) -> tuple[bytes, tuple[int, str] | None]:
    """The run's bytes up to its first fault, and that fault's position and message."""
    matches = (each for each in _TOKEN.finditer(plain, start, end) if each[0] != _CONDITION)
    first = list(islice(matches, 4))
    spelling = _spelling([match[0] for match in first]) if first else None
    if spelling is None:
        return b"", None
    tokens = _TOKEN.findall(plain, first[0].start(), end)
    while tokens[-1] in (_CONDITION, "0x"):  # hexdump fills its last line with bare prefixes.
        tokens.pop()
    if spelling == "hex words" and len(tokens[0]) == 8 and len(set(map(len, tokens))) > 1:
        spelling = "hex bytes"
    parts = {token: _token_bytes(token, spelling) for token in set(tokens)}
    chunks = list(map(parts.__getitem__, tokens))
    if all(parts.values()):
        return b"".join(chunks), None
    good = chunks.index(b"")
    bad = next(islice(_TOKEN.finditer(plain, first[0].start(), end), good, None))
    what = "a conditional directive" if bad[0] == _CONDITION else brief(bad[0])
    fault = (bad.start(), f"{what} does not belong in a list of {spelling}")
    return b"".join(chunks[:good]) or b"\0", fault


def _spelling(first: list[str]) -> str | None:
    """How the first tokens spell the magic number, if they do."""
    values = [_number(token) for token in first]
    if values[0] in MAGIC_WORDS:
        return "words"
    if values in [list(magic) for magic in MAGIC_BYTES]:
        return "bytes"
    if first[0].removeprefix("0") == f"{MAGIC:x}":
        return "hex words"
    return "hex bytes" if "".join(first)[:8] in [magic.hex() for magic in MAGIC_BYTES] else None


def _number(token: str) -> int | None:
    match = _NUMBER.fullmatch(token.replace("_", "").replace("'", ""))
    if not match:
        return None
    sign, hexadecimal, octal, decimal = match.groups()
    value = int(hexadecimal, 16) if hexadecimal else int(octal, 8) if octal else int(decimal)
    return -value if sign else value


def _token_bytes(token: str, spelling: str) -> bytes:
    """Empty if the token is not of that spelling."""
    if spelling.startswith("hex"):
        if not _HEX_DIGITS.fullmatch(token):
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


def _error(plain: str, at: int, message: str) -> DecodeError:
    line, column = plain.count("\n", 0, at) + 1, at - plain.rfind("\n", 0, at)
    return DecodeError(f"line {line}, column {column} of the listing: {message}", at)
