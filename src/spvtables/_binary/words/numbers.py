"""Literal numbers whose width, sign and encoding come from a type."""

from __future__ import annotations

from spvtables._binary.words.floats import DOUBLE, HALF, SINGLE, FloatFormat, format_of
from spvtables._core.limits import MAX_WORD
from spvtables._generated.roles import FLOAT_ENCODINGS

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from collections.abc import Sequence

# ("uint", "int" or "float", width in bits, FPEncoding or None)
NumberType = tuple[str, int, int | None]

UINT32: NumberType = ("uint", 32, None)
INT32: NumberType = ("int", 32, None)
FLOAT32: NumberType = ("float", 32, None)
FLOAT64: NumberType = ("float", 64, None)

FLOAT_FORMATS: dict[NumberType, FloatFormat] = {
    ("float", 16, None): HALF,
    FLOAT32: SINGLE,
    FLOAT64: DOUBLE,
    **{
        ("float", width, encoding): format_of(width, *layout)
        for encoding, (_, width, layout) in FLOAT_ENCODINGS.items()
        if layout
    },
}


def describe(number_type: NumberType) -> str:
    kind, width, encoding = number_type
    if encoding in FLOAT_ENCODINGS:
        return f"{width}-bit float ({FLOAT_ENCODINGS[encoding][0]})"
    return f"{width}-bit {({'uint': 'unsigned integer', 'int': 'signed integer'}).get(kind, kind)}"


def word_count(number_type: NumberType) -> int:
    return (number_type[1] + 31) // 32


def join_words(words: Sequence[int]) -> int:
    """The low word comes first."""
    if len(words) == 1:
        return words[0]
    if len(words) == 2:
        return words[1] << 32 | words[0]
    return int.from_bytes(b"".join([word.to_bytes(4, "little") for word in words]), "little")


def split_words(value: int, count: int) -> list[int]:
    """Two's complement, so a negative value is sign-extended as the specification asks."""
    if count == 1:
        return [value & MAX_WORD]
    if count == 2:
        return [value & MAX_WORD, value >> 32 & MAX_WORD]
    raw = value.to_bytes(4 * count, "little", signed=value < 0)
    return [int.from_bytes(raw[at : at + 4], "little") for at in range(0, len(raw), 4)]


def fits(value: int, number_type: NumberType) -> bool:
    kind, width, _ = number_type
    if kind == "int":
        return (~value if value < 0 else value).bit_length() < max(width, 1)
    return value >= 0 and value.bit_length() <= width


def read_number(words: Sequence[int], number_type: NumberType) -> int | float:
    """A float of an unknown layout is given as its bits."""
    kind, width, _ = number_type
    bits = join_words(words) & (1 << width) - 1
    if kind == "int":
        return bits - (bits >> width - 1 << width)
    layout = FLOAT_FORMATS.get(number_type)
    return layout.to_float(bits) if layout else bits
