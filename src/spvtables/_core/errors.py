"""The errors that bad input raises, and helpers for their messages."""

from __future__ import annotations

from spvtables._core.limits import MAX_QUOTED

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from collections.abc import Iterable


class SpirvError(ValueError):
    """The base of every error that spvtables raises for bad input."""

    __module__ = "spvtables"


class DecodeError(SpirvError):
    """A binary cannot be read or printed.

    `offset` is the byte offset of the fault, and `index` the number of its instruction, or None
    for a fault outside the instructions.
    """

    __module__ = "spvtables"

    def __init__(self, message: str, offset: int = 0, index: int | None = None) -> None:
        super().__init__(message, offset, index)
        self.message = message
        self.offset = offset
        self.index = index

    def __str__(self) -> str:
        if self.index is None:
            return self.message
        return f"instruction {self.index} at byte {self.offset}: {self.message}"


class AssemblyError(SpirvError):
    """Text cannot be assembled. `line` and `column` count from 1; `excerpt` shows the place."""

    __module__ = "spvtables"

    def __init__(self, message: str, line: int = 1, column: int = 1, excerpt: str = "") -> None:
        super().__init__(message, line, column, excerpt)
        self.message = message
        self.line = line
        self.column = column
        self.excerpt = excerpt

    def __str__(self) -> str:
        return f"{self.line}:{self.column}: {self.message}\n{self.excerpt}".rstrip("\n")


class EncodeError(SpirvError):
    """Values do not make an instruction or a header."""

    __module__ = "spvtables"


class UnknownNameError(SpirvError, LookupError):
    """The grammar has no such name or number."""

    __module__ = "spvtables"


class EditError(SpirvError):
    """An edit or a `Builder` call cannot be done. The module is as it was before the call."""

    __module__ = "spvtables"


class EditOperandError(EditError, EncodeError):
    """An edit or a `Builder` call was given a value that does not fit its instruction."""

    __module__ = "spvtables"


def brief(value: object) -> str:
    """A repr of a user's value that is safe to put into a message, however large the value."""
    if isinstance(value, int) and value.bit_length() > MAX_QUOTED * 3:
        return f"a number of {value.bit_length()} bits"
    text = repr(value[: MAX_QUOTED + 1] if isinstance(value, (str, bytes)) else value)
    return text if len(text) <= MAX_QUOTED else f"{text[:MAX_QUOTED]}..."


def too_large(what: str, max_size: int) -> str:
    """The message for an input above its limit."""
    return f"{what} is larger than the limit of {max_size:,} bytes, which max_size= or --max-size raises"


def printable(text: str, limit: int | None = None) -> str:
    """`text` with control characters and stray bytes escaped, and cut off at `limit`."""
    shown = "".join(each if each.isprintable() else repr(each)[1:-1] for each in text[:limit])
    return f"{shown}..." if limit is not None and len(text) > limit else shown


def suggestion(wrong: str, names: Iterable[str]) -> str:
    """The end of a message: "; did you mean ...?", or nothing."""
    from difflib import get_close_matches

    by_folded = {name.lower(): name for name in names}
    nearest = get_close_matches(wrong[:MAX_QUOTED].lower(), by_folded, n=3)
    return f"; did you mean {' or '.join(by_folded[name] for name in nearest)}?" if nearest else ""
