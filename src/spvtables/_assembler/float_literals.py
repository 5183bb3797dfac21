"""Floats as the reference reads them, but for the defects that docs/differences.md lists."""

import re
from struct import Struct, pack, unpack

from spvtables._assembler.lexer import Refusal
from spvtables._binary.words.floats import DOUBLE, SINGLE, BinaryFloat, FixedPoint, FloatFormat
from spvtables._binary.words.numbers import FLOAT32, FLOAT64, FLOAT_FORMATS, NumberType, describe
from spvtables._core.errors import brief

_DECIMAL = re.compile(r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
_HEX_FLOAT = re.compile(r"[+-]?0[xX]([0-9a-fA-F]*)(?:\.([0-9a-fA-F]*))?p([+-]?)([0-9]+)")
# An exponent of this many digits is out of every range. int() refuses thousands of them.
_TOO_MANY_DIGITS = 21
_NORMAL_SINGLES = SINGLE.to_float(1 << SINGLE.fraction_bits), SINGLE.to_float(SINGLE.largest)
# The low bits of a double that lies halfway between two normal singles.
_TIE = 1 << DOUBLE.fraction_bits - SINGLE.fraction_bits - 1
_LARGEST_DOUBLE = DOUBLE.to_float(DOUBLE.largest)
_pack_single, _pack_double = Struct("<f").pack, Struct("<d").pack
_one_word, _two_words = Struct("<I").unpack, Struct("<2I").unpack


def _ordinary_single(token: str) -> tuple[int, ...]:
    """Away from ties and from the ends of the range, rounding to a double first is harmless."""
    if _DECIMAL.fullmatch(token):
        value = float(token)
        is_tie = _two_words(_pack_double(value))[0] % (2 * _TIE) == _TIE
        if _NORMAL_SINGLES[0] < abs(value) < _NORMAL_SINGLES[1] and not is_tie:
            return _one_word(_pack_single(value))
    return ()


def _ordinary_double(token: str) -> tuple[int, ...]:
    if _DECIMAL.fullmatch(token) and abs(value := float(token)) <= _LARGEST_DOUBLE:
        return _two_words(_pack_double(value))
    return ()


# Each gives the words of a literal, or none where `float_bits` must decide.
ORDINARY_DECIMALS = {FLOAT32: _ordinary_single, FLOAT64: _ordinary_double}


def float_bits(token: str, number_type: NumberType) -> int:
    """`number_type` must be one of `FLOAT_FORMATS`."""
    layout = FLOAT_FORMATS[number_type]
    if not isinstance(layout, BinaryFloat):
        return _exact_bits(token, number_type)
    magnitude = _magnitude(token, layout)
    if magnitude is None:
        raise Refusal(f"{brief(token)} is too large for a {describe(number_type)}")
    return magnitude | (layout.sign if token[0] == "-" else 0)


def _magnitude(token: str, layout: BinaryFloat) -> int | None:
    if _DECIMAL.fullmatch(token):
        return _decimal_magnitude(token, layout)
    if match := _HEX_FLOAT.fullmatch(token):
        return _hex_magnitude(match, layout)
    raise Refusal(f"expected a float, found {brief(token)}{_float_hint(token, layout)}")


def _exact_bits(token: str, number_type: NumberType) -> int:
    """The literal is read as a double, which must then be a value of the type as it stands."""
    layout = FLOAT_FORMATS[number_type]
    magnitude = _magnitude(token, DOUBLE)
    value = float("inf") if magnitude is None else DOUBLE.to_float(magnitude)
    value = -value if token[0] == "-" else value
    try:
        bits = layout.from_float(value)
    except OverflowError:
        bits = None
    if bits is None or value != value:
        raise Refusal(f"{brief(token)} is out of the range of a {describe(number_type)}")
    if isinstance(layout, FixedPoint) and bits == layout.sign:
        raise Refusal(f"the lowest {describe(number_type)} has no notation; write !{bits:#x}")
    if layout.to_float(bits) != value:
        raise Refusal(
            f"a {describe(number_type)} is never rounded, and cannot hold {brief(token)}; "
            f"the nearest value is {layout.to_float(bits)!r}"
        )
    return bits


def _hex_parts(match: re.Match[str]) -> tuple[int, int]:
    """The magnitude as (mantissa, exponent)."""
    whole, fraction, sign, digits = match.groups("")
    exponent = int(sign + (digits.lstrip("0")[:_TOO_MANY_DIGITS] or "0"))
    return int(f"0{whole}{fraction}", 16), exponent - 4 * len(fraction)


def _hex_magnitude(match: re.Match[str], layout: BinaryFloat) -> int | None:
    """Truncates. The top exponent spells infinity and NaNs, and any above it infinity."""
    magnitude = layout.join(*_hex_parts(match), nearest=False)
    if magnitude >= layout.sign:
        return layout.top_exponent if layout.has_infinity else None
    return magnitude


def _decimal_magnitude(token: str, layout: BinaryFloat) -> int | None:
    """The narrow formats round to a 32-bit float first, and then truncate."""
    if layout is DOUBLE:
        magnitude: int = unpack("<Q", pack("<d", abs(float(token))))[0]
        return magnitude if magnitude <= DOUBLE.largest else None
    single = _nearest_single(token)
    if single > SINGLE.largest:
        return None
    if layout is SINGLE:
        return single
    magnitude = layout.join(*SINGLE.split(single), nearest=False)
    if not layout.has_infinity and SINGLE.to_float(single) > layout.to_float(layout.largest):
        return None
    return magnitude if magnitude <= layout.largest else None


def _nearest_single(token: str) -> int:
    """The magnitude, rounded once: a double that lands on a tie must not be rounded again."""
    double = abs(float(token))
    bits = unpack("<Q", pack("<d", double))[0]
    mantissa, exponent = DOUBLE.split(bits)
    below, above = (
        SINGLE.join(2 * mantissa + step, exponent - 1, nearest=True) for step in (-1, 1)
    )
    if not mantissa or below == above:
        return above
    # Imported here to save start-up time: ties are rare.
    from decimal import Decimal

    written, tie = Decimal(token).copy_abs(), Decimal.from_float(double)
    if written == tie:
        return below if below % 2 == 0 else above
    return below if written < tie else above


def _float_hint(token: str, layout: FloatFormat) -> str:
    word = token.lower().lstrip("+-")
    if (
        isinstance(layout, BinaryFloat)
        and layout.has_infinity
        and word in ("inf", "infinity", "nan")
    ):
        top = layout.bias + 1
        return f"; write infinity as 0x1p+{top}, and a NaN as 0x1.8p+{top}"
    if word.startswith("0x"):
        return "; a hex float ends in a lower-case p and an exponent, as in 0x1.8p+1"
    return ""
