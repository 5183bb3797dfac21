"""Binary floating-point formats, handled as bits so that NaN payloads survive."""

from struct import pack, unpack


class FloatFormat:
    """How the `width` bits of an OpTypeFloat's value stand for a number."""

    width: int
    has_infinity = False

    def to_float(self, bits: int) -> float:
        """The same value as a double."""
        raise NotImplementedError

    def from_float(self, value: float) -> int:
        """The nearest value, ties to even. Raises OverflowError where there is none."""
        raise NotImplementedError

    def from_integer(self, value: int) -> int:
        """The same for an integer, which is rounded only once."""
        return self.from_float(float(value))


class BinaryFloat(FloatFormat):
    """A sign, an exponent and a fraction. Without infinities, at most all ones is a NaN."""

    def __init__(
        self, width: int, exponent_bits: int, has_infinity: bool = True, has_nan: bool = True
    ) -> None:
        self.width = width
        self.has_infinity = has_infinity
        self.has_nan = has_nan
        self.fraction_bits = width - 1 - exponent_bits
        self.bias = (1 << exponent_bits - 1) - 1
        self.sign = 1 << width - 1
        self.top_exponent = (1 << exponent_bits) - 1 << self.fraction_bits
        self.largest = self.top_exponent - 1 if has_infinity else self.sign - 1 - has_nan

    def split(self, bits: int) -> tuple[int, int]:
        """The magnitude as (mantissa, exponent), taking the top exponent for an ordinary one."""
        field, fraction = divmod(bits & self.sign - 1, 1 << self.fraction_bits)
        mantissa = fraction | 1 << self.fraction_bits if field else fraction
        return mantissa, max(field, 1) - self.bias - self.fraction_bits

    def join(self, mantissa: int, exponent: int, *, nearest: bool) -> int:
        """The bits of mantissa * 2**exponent, truncated or rounded; too large if it overflows."""
        if not mantissa:
            return 0
        field = max(mantissa.bit_length() - 1 + exponent + self.bias, 1)
        dropped = field - self.bias - self.fraction_bits - exponent
        if dropped <= 0:
            kept = mantissa << -dropped
        else:
            kept = mantissa >> dropped
            half_or_more = nearest and mantissa >> dropped - 1 & 1
            if half_or_more and (kept & 1 or mantissa & (1 << dropped - 1) - 1):
                kept += 1
        # The leading one of a normal number carries into the exponent field.
        return (field - 1 << self.fraction_bits) + kept

    def to_float(self, bits: int) -> float:
        """The same value as a double. A NaN keeps its payload in the high bits."""
        magnitude = bits & self.sign - 1
        if magnitude <= self.largest:
            mantissa, exponent = self.split(bits)
            return mantissa * 2.0**exponent * (-1.0 if bits & self.sign else 1.0)
        payload = magnitude - self.top_exponent << DOUBLE.fraction_bits - self.fraction_bits
        wide = DOUBLE.top_exponent | payload
        value: float = unpack("<d", pack("<Q", wide | (DOUBLE.sign if bits & self.sign else 0)))[0]
        return value

    def from_float(self, value: float) -> int:
        wide: int = unpack("<Q", pack("<d", value))[0]
        sign = self.sign if wide & DOUBLE.sign else 0
        payload = (wide & DOUBLE.sign - 1) - DOUBLE.top_exponent
        if payload < 0:
            magnitude = self.join(*DOUBLE.split(wide), nearest=True)
            if magnitude > self.largest:
                raise OverflowError
            return sign | magnitude
        if not self.has_infinity:
            if not (payload and self.has_nan):
                raise OverflowError
            return sign | self.sign - 1
        narrow = payload >> DOUBLE.fraction_bits - self.fraction_bits
        if payload and not narrow:
            narrow = 1 << self.fraction_bits - 1
        return sign | self.top_exponent | narrow

    def from_integer(self, value: int) -> int:
        magnitude = self.join(abs(value), 0, nearest=True)
        if magnitude > self.largest:
            raise OverflowError
        return magnitude | (self.sign if value < 0 else 0)


class PowerOfTwo(FloatFormat):
    """An exponent alone, so with no sign and no zero. All ones is the NaN."""

    def __init__(self, width: int) -> None:
        self.width = width
        self.bias = (1 << width - 1) - 1
        self.nan = (1 << width) - 1

    def to_float(self, bits: int) -> float:
        return float("nan") if bits == self.nan else 2.0 ** (bits - self.bias)

    def from_float(self, value: float) -> int:
        if value != value:
            return self.nan
        if value <= 0:
            raise OverflowError
        mantissa, exponent = DOUBLE.split(DOUBLE.from_float(value))
        top = mantissa.bit_length() - 1
        bits, halfway = top + exponent + self.bias, 3 << top
        if 2 * mantissa > halfway or (2 * mantissa == halfway and bits & 1):
            bits += 1
        if bits >= self.nan:
            raise OverflowError
        return max(bits, 0)


class FixedPoint(FloatFormat):
    """An integer in two's complement, which counts in steps of 2 ** -fraction_bits."""

    def __init__(self, width: int, fraction_bits: int) -> None:
        self.width = width
        self.fraction_bits = fraction_bits
        self.sign = 1 << width - 1

    def to_float(self, bits: int) -> float:
        return ((bits ^ self.sign) - self.sign) / (1 << self.fraction_bits)

    def from_float(self, value: float) -> int:
        if value != value:
            raise OverflowError
        steps = round(value * (1 << self.fraction_bits))
        if not -self.sign <= steps < self.sign:
            raise OverflowError
        return steps & 2 * self.sign - 1


def format_of(
    width: int, exponent_bits: int, fraction_bits: int, has_infinity: bool, has_nan: bool
) -> FloatFormat:
    """The format for a line of the supplement's `float_encodings`."""
    if not exponent_bits:
        return FixedPoint(width, fraction_bits)
    if exponent_bits == width:
        return PowerOfTwo(width)
    return BinaryFloat(width, exponent_bits, has_infinity, has_nan)


HALF = BinaryFloat(16, 5)
SINGLE = BinaryFloat(32, 8)
DOUBLE = BinaryFloat(64, 11)
