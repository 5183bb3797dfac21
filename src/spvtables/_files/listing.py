"""Reads modules that are written out as numbers: hex dumps, and arrays in C and its kin.

Comments and the like become blanks. What is left is cut at brackets into runs of tokens, and a
run that starts with the magic number is a module.
"""

import re
from collections.abc import Iterator
from itertools import chain, islice

from spvtables._binary.words import framing
from spvtables._core.errors import DecodeError, brief
from spvtables._files.spellings import settled, spelling_of_magic

ACCEPTED = (
    "Accepted are a binary, hex words or bytes without addresses (as from `xxd -p`), "
    "and C arrays of 8-, 16-, 32- or 64-bit numbers"
)

_NOISE = re.compile(
    r"""
    (?=[/\\\#"'(Us]) (?:   # the first characters of all below, which makes the search faster
      //[^\r\n]* | /\*.*?(?:\*/|\Z) | \\(?=[\r\n])          # comments, continued lines
    | \#[ \t]*if[ \t]+0\b.*?(?:\#[ \t]*(?:else|endif)|\Z)   # as in dxc's headers
    | (?P<condition>\#[ \t]*(?:if|el|endif)[^\r\n]*)
    | \#\[[\w:() ]*\] | \#[ \t]*define[ \t]+\w+(?=[ \t]*[{\\]) | \#[^\r\n]*
    | (?P<escapes>["'](?:\\x[0-9a-fA-F]{2}){1,4096}["'])    # "\x03\x02"
    | (?P<string>")(?:[^"\\\r\n]|\\[^\r\n]){0,1000}"?
    | \(\ ?(?:(?:unsigned|signed|char|byte|short|int|long|u?int\d+_t)\ ?){1,3}\)   # casts
    | (?:UINT\d\d?_C|std::byte)[({](?P<wrapped>\w+)[)}]
    )
    """,
    re.DOTALL | re.VERBOSE,
)
_BRACKETS = re.compile(r"[(){}\[\];=]")
_CLOSERS = {"(": ")", "{": "}", "[": "]", "=": ";"}
_TOKEN = re.compile(r"[^\s,:\0\ufeff]+")
# Every spelling of the magic number starts like this, so most runs need no closer look.
_LIKELY_START = r"[\s,:\0\ufeff#]*+[-0-9xX]"
_FIRST_RUN = re.compile(_LIKELY_START)
_LATER_RUN = re.compile(f"{_BRACKETS.pattern}(?={_LIKELY_START})")
# A token that marks a directive, which may stand around a list but not inside one.
_CONDITION = "#"


def listed_binaries(text: str) -> list[bytes]:
    """The bytes of each module. A damaged one is an error, and is never read in part."""
    plain = _NOISE.sub(_blank, text)
    binaries: list[bytes] = []
    doubt = None
    for opener, start, end, closer in _likely_runs(plain):
        binary, fault = _read_run(plain, start, end)
        # A few numbers amid other code only mention the magic number.
        if binary and len(binary) < 4 * framing.HEADER_WORDS and (opener or closer):
            doubt = doubt or fault
        elif binary:
            if fault := fault or _unclosed(plain, end, opener, closer):
                raise _error(plain, *fault)
            binaries.append(binary)
    if doubt and not binaries:
        raise _error(plain, *doubt)
    return binaries


def _likely_runs(plain: str) -> Iterator[tuple[str, int, int, str]]:
    """The bracket before each run, its start, its end, and the bracket after it."""
    starts = chain(
        [0] if _FIRST_RUN.match(plain) else [], (each.end() for each in _LATER_RUN.finditer(plain))
    )
    for start in starts:
        after = _BRACKETS.search(plain, start)
        end = after.start() if after else len(plain)
        yield plain[start - 1] if start else "", start, end, plain[end : end + 1]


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
    spelling = spelling_of_magic([match[0] for match in first]) if first else None
    if spelling is None:
        return b"", None
    tokens = _TOKEN.findall(plain, first[0].start(), end)
    while tokens[-1] in (_CONDITION, "0x"):  # hexdump fills its last line with bare prefixes.
        tokens.pop()
    spelling = settled(spelling, tokens)
    parts = {token: spelling.bytes_of(token) for token in set(tokens)}
    chunks = list(map(parts.__getitem__, tokens))
    if all(parts.values()):
        binary = b"".join(chunks)
        return _without_filler(binary) if spelling.size == 8 else binary, None
    good = chunks.index(b"")
    bad = next(islice(_TOKEN.finditer(plain, first[0].start(), end), good, None))
    what = "a conditional directive" if bad[0] == _CONDITION else brief(bad[0])
    fault = (bad.start(), f"{what} does not belong in a list of {spelling.name}")
    return b"".join(chunks[:good]) or b"\0", fault


def _without_filler(binary: bytes) -> bytes:
    """A module with an odd number of words leaves half of its last 64-bit number empty."""
    try:
        _, end = framing.measure(framing.as_words(binary)[0])
    except DecodeError:
        return binary  # Decoding will say what is wrong.
    return binary[:-4] if 4 * end == len(binary) - 4 else binary


def _error(plain: str, at: int, message: str) -> DecodeError:
    line, column = plain.count("\n", 0, at) + 1, at - plain.rfind("\n", 0, at)
    return DecodeError(f"line {line}, column {column} of the listing: {message}", at)
