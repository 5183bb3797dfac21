"""Numbers as the reference prints them."""

from __future__ import annotations

from struct import pack, unpack

from spvtables._binary.floats import DOUBLE, SINGLE, FloatFormat
from spvtables._binary.numbers import FLOAT_FORMATS, NumberType, join_words
from spvtables._generated.roles import FLOAT_ENCODINGS

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from collections.abc import Sequence


def number_text(words: Sequence[int], number_type: NumberType) -> str:
    """Empty where the reference has no notation. Like it, this goes by words, not by width."""
    kind, width, encoding = number_type
    if kind == "uint" and len(words) == 1:
        return str(words[0])
    if len(words) > 2:
        return ""
    bits = join_words(words)
    if kind == "uint":
        return str(bits)
    if kind == "int":
        return str(bits - (bits >> 32 * len(words) - 1 << 32 * len(words)))
    if len(words) == 2:
        return _float_text(bits, DOUBLE)
    if encoding in FLOAT_ENCODINGS:
        width = FLOAT_ENCODINGS[encoding][1]
    layout = FLOAT_FORMATS.get((kind, width, encoding))
    return _float_text(bits, layout) if layout else ""


def immediates(words: Sequence[int]) -> str:
    """Words in the notation that the assembler copies as they are."""
    return " ".join([f"!{word:#010x}" for word in words])


def _float_text(bits: int, layout: FloatFormat) -> str:
    exponent_field = bits & layout.top_exponent
    is_zero = not bits & layout.sign - 1
    if is_zero or 0 < exponent_field < layout.top_exponent:
        if layout is SINGLE:
            return f"{unpack('<f', pack('<I', bits))[0]:.9g}"
        if layout is DOUBLE:
            return f"{unpack('<d', pack('<Q', bits))[0]:.17g}"
    sign = "-" if bits & layout.sign else ""
    if is_zero:
        return f"{sign}0x0p+0"
    mantissa, exponent = layout.split(bits)
    fraction_bits = mantissa.bit_length() - 1
    digits = f"{mantissa << -fraction_bits % 4:x}"[1:].rstrip("0")
    return f"{sign}0x1{'.' if digits else ''}{digits}p{exponent + fraction_bits:+d}"
