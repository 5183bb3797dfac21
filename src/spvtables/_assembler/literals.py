"""Numbers as the reference reads them, which is stricter than `int()` and `float()`."""

import re
from struct import pack, unpack

from spvtables._assembler.lexer import Refusal
from spvtables._binary.floats import DOUBLE, SINGLE, FloatFormat
from spvtables._binary.numbers import FLOAT_FORMATS, NumberType, describe, fits, split_words
from spvtables._core.errors import brief

_INTEGER = re.compile(r"([+-]?)(?:0[xX]([0-9a-fA-F]+)|(0[0-7]*)|([1-9][0-9]*))")
_DECIMAL = re.compile(r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
_HEX_FLOAT = re.compile(r"[+-]?0[xX]([0-9a-fA-F]*)(?:\.([0-9a-fA-F]*))?p([+-]?)([0-9]+)")
# More decimal digits than any 64-bit number has. int() refuses thousands, so they are cut off.
_TOO_MANY_DIGITS = 21


def parse_integer(token: str) -> int | None:
    """Decimal, hex, or octal after a leading 0. A huge value may come back as another huge one."""
    match = _INTEGER.fullmatch(token)
    if not match:
        return None
    sign, hexadecimal, octal, decimal = match.groups()
    if decimal:
        value = int(decimal[:_TOO_MANY_DIGITS])
    else:
        value = int(hexadecimal, 16) if hexadecimal else int(octal, 8)
    return -value if sign == "-" else value


def parse_unsigned(token: str, width: int) -> int | None:
    value = parse_integer(token)
    return None if value is None or value >> width else value


def number_words(token: str, number_type: NumberType) -> list[int]:
    kind, width, _ = number_type
    count = 2 if width > 32 else 1
    # Nine digits fit any 32-bit integer, and nearly every literal is such a one.
    is_short = len(token) < 10 and token.isdigit() and token.isascii() and token[0] != "0"
    if is_short and width == 32 and kind != "float":
        return [int(token)]
    if number_type in FLOAT_FORMATS:
        return split_words(_float_bits(token, number_type), count)
    if kind == "float" or width > 64:
        raise Refusal(
            f"a {describe(number_type)} has no notation; give its words as in !0x00000001"
        )
    value = parse_integer(token)
    if value is None:
        octal = "; a leading 0 means octal" if token[0] == "0" and token.isdigit() else ""
        raise Refusal(f"expected an integer, found {brief(token)}{octal}")
    if kind == "uint" and token[0] == "-":
        raise Refusal(f"{brief(token)} is negative, but must be a {describe(number_type)}")
    if kind == "int" and token[:2] in ("0x", "0X") and value.bit_length() == width:
        value -= 1 << width if width else 0
    if not fits(value, number_type):
        raise Refusal(f"{brief(token)} does not fit a {describe(number_type)}")
    return split_words(value, count)


def is_misread(token: str, number_type: NumberType, words: list[int]) -> bool:
    """Whether the reference's defect at the top of E4M3, which we share, changed the value."""
    layout = FLOAT_FORMATS.get(number_type)
    if not layout or layout.has_infinity or not _DECIMAL.fullmatch(token):
        return False
    single = SINGLE.split(_nearest_single(token))
    return layout.join(*single, nearest=False) != words[0] & layout.sign - 1


def _float_bits(token: str, number_type: NumberType) -> int:
    layout = FLOAT_FORMATS[number_type]
    if _DECIMAL.fullmatch(token):
        magnitude = _decimal_magnitude(token, layout)
    elif match := _HEX_FLOAT.fullmatch(token):
        magnitude = _hex_magnitude(match, layout)
    else:
        raise Refusal(f"expected a float, found {brief(token)}{_float_hint(token, layout)}")
    if magnitude is None:
        raise Refusal(f"{brief(token)} is too large for a {describe(number_type)}")
    return magnitude | (layout.sign if token[0] == "-" else 0)


def _hex_magnitude(match: re.Match[str], layout: FloatFormat) -> int | None:
    """Truncates. The top exponent spells infinity and NaNs, and any above it infinity."""
    whole, fraction, sign, digits = match.groups("")
    exponent = int(sign + (digits.lstrip("0")[:_TOO_MANY_DIGITS] or "0"))
    mantissa = int(f"0{whole}{fraction}", 16)
    magnitude = layout.join(mantissa, exponent - 4 * len(fraction), nearest=False)
    if magnitude < layout.sign:
        return magnitude
    return layout.top_exponent if layout.has_infinity else None


def _decimal_magnitude(token: str, layout: FloatFormat) -> int | None:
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
    if not layout.has_infinity and magnitude >= layout.top_exponent:
        # The reference gives the largest value for every decimal of the top exponent.
        return (
            layout.largest if SINGLE.to_float(single) <= layout.to_float(layout.largest) else None
        )
    return magnitude if magnitude <= layout.largest else None


def _nearest_single(token: str) -> int:
    """The magnitude, rounded once: a double that lands on a tie must not be rounded again."""
    double = abs(float(token))
    mantissa, exponent = DOUBLE.split(unpack("<Q", pack("<d", double))[0])
    below, above = (
        SINGLE.join(2 * mantissa + step, exponent - 1, nearest=True) for step in (-1, 1)
    )
    if not mantissa or below == above:
        return above
    from decimal import Decimal

    written, tie = Decimal(token).copy_abs(), Decimal.from_float(double)
    if written == tie:
        return below if below % 2 == 0 else above
    return below if written < tie else above


def _float_hint(token: str, layout: FloatFormat) -> str:
    word = token.lower().lstrip("+-")
    if layout.has_infinity and word in ("inf", "infinity", "nan"):
        top = layout.bias + 1
        return f"; write infinity as 0x1p+{top}, and a NaN as 0x1.8p+{top}"
    if word.startswith("0x"):
        return "; a hex float ends in a lower-case p and an exponent, as in 0x1.8p+1"
    return ""
