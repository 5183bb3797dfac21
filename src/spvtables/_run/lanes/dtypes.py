"""How a scalar is held: an integer always as unsigned, and a float that numpy lacks as its bits."""

from functools import cache
from typing import Any

import numpy as np

from spvtables._analysis.values.library import number_type_of
from spvtables._binary.words.floats import BinaryFloat
from spvtables._binary.words.numbers import FLOAT_FORMATS, NumberType

# A numpy array with one lane for each invocation, or a numpy scalar that all lanes share.
Lanes = Any
DType = np.dtype[Any]

BOOL = np.dtype(np.bool_)
UNSIGNED: dict[int, DType] = {size: np.dtype(f"u{size}") for size in (1, 2, 4, 8)}
SIGNED: dict[int, DType] = {size: np.dtype(f"i{size}") for size in (1, 2, 4, 8)}


@cache
def dtype_for(number_type: NumberType) -> DType:
    kind, width, encoding = number_type
    if kind == "bool":
        return BOOL
    size = max(width // 8, 1)
    return np.dtype(f"f{size}") if kind == "float" and encoding is None else UNSIGNED[size]


def dtype_of(type: Any) -> DType:
    """Of a scalar, or of a vector's or a matrix's components. A pointer is an address."""
    return UNSIGNED[8] if type.is_pointer else dtype_for(number_type_of(type))


def host_dtype_of(type: Any) -> DType:
    """The same as a caller sees it, which is with its sign."""
    dtype = dtype_of(type)
    return SIGNED[dtype.itemsize] if type.signed else dtype


def signed(value: Lanes) -> Lanes:
    return value.view(SIGNED[value.itemsize])


def bits_of(value: Lanes) -> Lanes:
    return value.view(UNSIGNED[value.itemsize])


def cast(value: Lanes, dtype: DType) -> Lanes:
    return value if value.dtype == dtype else value.astype(dtype)


@cache
def decoded(number_type: NumberType) -> Lanes:
    """The value of each bit pattern of a float type of at most 16 bits."""
    format = FLOAT_FORMATS[number_type]
    known = [format.to_float(bits) for bits in range(1 << format.width)]
    return np.resize(np.array(known, np.float32), max(len(known), 256))


def encoded(value: Lanes, number_type: NumberType) -> Lanes:
    """The bits of the nearest value of such a type, ties to even."""
    format = FLOAT_FORMATS[number_type]
    assert isinstance(format, BinaryFloat)
    steps = decoded(number_type)[: format.largest + 1].astype(np.float64)
    steps = np.append(steps, 2 * steps[-1] - steps[-2])
    halfway = (steps[:-1] + steps[1:]) / 2
    wide = value.astype(np.float64)
    below, above = (np.searchsorted(halfway, np.abs(wide), side) for side in ("left", "right"))
    bits = np.where(np.isnan(wide), format.sign - 1, np.where(below & 1, above, below))
    return (bits | np.signbit(wide) * format.sign).astype(dtype_for(number_type))
