"""Numbers as the reference reads them, which is stricter than `int()` and `float()`."""

import re
from collections.abc import Callable, Sequence

from spvtables._assembler.float_literals import ORDINARY_DECIMALS, float_bits
from spvtables._assembler.lexer import Refusal
from spvtables._binary.words.numbers import FLOAT_FORMATS, NumberType, describe, fits, split_words
from spvtables._core.errors import brief

_INTEGER = re.compile(r"([+-]?)(?:0[xX]([0-9a-fA-F]+)|(0[0-7]*)|([1-9][0-9]*))")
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


def number_reader(number_type: NumberType) -> Callable[[str], Sequence[int]]:
    """`number_words` for one type. With it, libclc's constants take a sixth less time."""
    if ordinary := ORDINARY_DECIMALS.get(number_type):
        return lambda token: ordinary(token) or number_words(token, number_type)
    return lambda token: number_words(token, number_type)


def number_words(token: str, number_type: NumberType) -> list[int]:
    kind, width, _ = number_type
    count = 2 if width > 32 else 1
    # Nine digits fit any 32-bit integer, and nearly every literal is such a one.
    is_short = len(token) < 10 and token.isdigit() and token.isascii() and token[0] != "0"
    if is_short and width == 32 and kind != "float":
        return [int(token)]
    if number_type in FLOAT_FORMATS:
        return split_words(float_bits(token, number_type), count)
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
