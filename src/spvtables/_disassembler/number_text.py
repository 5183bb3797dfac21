"""Numbers as the reference prints them."""

from __future__ import annotations

from struct import Struct

from spvtables._binary.words.floats import (
    DOUBLE,
    SINGLE,
    BinaryFloat,
    FixedPoint,
    FloatFormat,
    PowerOfTwo,
)
from spvtables._binary.words.numbers import FLOAT32, FLOAT_FORMATS, NumberType, join_words
from spvtables._generated.roles import FLOAT_ENCODINGS

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from collections.abc import Sequence

_read_single, _read_double = Struct("<f").unpack, Struct("<d").unpack
_pack_word, _pack_words = Struct("<I").pack, Struct("<2I").pack
# As they lie in the last word.
_SINGLE_EXPONENT, _DOUBLE_EXPONENT = SINGLE.top_exponent, DOUBLE.top_exponent >> 32


def number_text(words: Sequence[int], number_type: NumberType) -> str:
    """Empty where the reference has no notation. Like it, this goes by words, not by width."""
    kind, width, encoding = number_type
    if kind == "uint" and len(words) == 1:
        return str(words[0])
    if kind == "int" and len(words) == 1:
        return str(words[0] - (words[0] >> 31 << 32))
    # A normal single or double is by far the most common float, and takes half the time this way.
    if number_type == FLOAT32 and len(words) == 1:
        if 0 < words[0] & _SINGLE_EXPONENT < _SINGLE_EXPONENT:
            return f"{_read_single(_pack_word(words[0]))[0]:.9g}"
    elif kind == "float" and len(words) == 2 and 0 < words[1] & _DOUBLE_EXPONENT < _DOUBLE_EXPONENT:
        return f"{_read_double(_pack_words(words[0], words[1]))[0]:.17g}"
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
    if isinstance(layout, BinaryFloat):
        return _float_text(bits, layout)
    bits &= (1 << width) - 1
    if isinstance(layout, PowerOfTwo):
        return _hex_text(1, bits - layout.bias)
    if isinstance(layout, FixedPoint):
        return _hex_text((bits ^ layout.sign) - layout.sign, -layout.fraction_bits)
    return ""


def reads_back(bits: int, layout: FloatFormat) -> bool:
    """Whether assembling a float's text gives these bits again. See docs/differences.md."""
    if bits >> layout.width:
        return False
    if isinstance(layout, BinaryFloat):
        is_subnormal = bits & layout.sign - 1 and not bits & layout.top_exponent
        return layout.has_nan or not is_subnormal
    if isinstance(layout, FixedPoint):
        return bits != layout.sign
    return layout.to_float(bits) > 0


def immediates(words: Sequence[int]) -> str:
    """Words in the notation that the assembler copies as they are."""
    return " ".join([f"!{word:#010x}" for word in words])


def _float_text(bits: int, layout: BinaryFloat) -> str:
    exponent_field = bits & layout.top_exponent
    is_zero = not bits & layout.sign - 1
    if is_zero or 0 < exponent_field < layout.top_exponent:
        if layout is SINGLE:
            return f"{_read_single(bits.to_bytes(4, 'little'))[0]:.9g}"
        if layout is DOUBLE:
            return f"{_read_double(bits.to_bytes(8, 'little'))[0]:.17g}"
    sign = "-" if bits & layout.sign else ""
    return sign + _hex_text(*layout.split(bits))


def _hex_text(mantissa: int, exponent: int) -> str:
    if not mantissa:
        return "0x0p+0"
    sign, mantissa = "-" if mantissa < 0 else "", abs(mantissa)
    fraction_bits = mantissa.bit_length() - 1
    digits = f"{mantissa << -fraction_bits % 4:x}"[1:].rstrip("0")
    return f"{sign}0x1{'.' if digits else ''}{digits}p{exponent + fraction_bits:+d}"
