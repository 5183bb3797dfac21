"""Texel formats, and how values change on their way into one and out of it."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from spvtables._core.errors import SpirvError, brief

Array: TypeAlias = NDArray[Any]

_KINDS = {"": "unorm", "_snorm": "snorm", "f": "float", "i": "int", "ui": "uint"}
_LETTERS = {"unorm": "u", "snorm": "i", "float": "f", "int": "i", "uint": "u"}
_EXPONENT_BITS = 5  # of the floats of 10 and 11 bits


@dataclass(frozen=True)
class Format:
    """`name` is GLSL's. `kind` is "unorm", "snorm", "float", "int" or "uint"."""

    name: str
    kind: str
    bits: tuple[int, ...]

    @classmethod
    def of(cls, channels: int, bits: int, kind: str) -> Format:
        suffix = next(suffix for suffix, each in _KINDS.items() if each == kind)
        return cls(f"{'rgba'[:channels]}{bits}{suffix}", kind, (bits,) * channels)

    @classmethod
    def named(cls, name: object) -> Format:
        """From GLSL's spelling or from SPIR-V's."""
        plain = str(name).lower().replace("_", "")
        if plain in _PACKED:
            return _PACKED[plain]
        if match := re.fullmatch(r"(r|rg|rgb|rgba)(8|16|32|64)(|snorm|f|i|ui)", plain):
            bits, kind = int(match[2]), _KINDS[match[3].replace("snorm", "_snorm")]
            if kind.endswith("int") or bits in ((16, 32) if kind == "float" else (8, 16)):
                return cls.of(len(match[1]), bits, kind)
        raise SpirvError(f"{brief(name)} is no format; they are spelt as rgba8, rg16f or r32ui")

    @property
    def channels(self) -> int:
        return len(self.bits)

    @property
    def is_integer(self) -> bool:
        return self.kind.endswith("int")

    @property
    def stored(self) -> np.dtype[Any] | None:
        """The element type whose bytes are a channel's own; None where channels share bytes."""
        return None if self.bits[0] % 8 else np.dtype(f"{_LETTERS[self.kind]}{self.bits[0] // 8}")

    @property
    def seen(self) -> np.dtype[Any]:
        """The element type of the values that a shader reads."""
        letter = _LETTERS[self.kind] if self.is_integer else "f"
        return np.dtype(f"{letter}{max(4, self.bits[0] // 8)}")

    def _largest(self, channel: int) -> int:
        return (1 << self.bits[channel] - (_LETTERS[self.kind] == "i")) - 1

    def decode(self, stored: Array) -> Array:
        """The values of an array of the `stored` type, as a new array in C order."""
        values = stored.astype(self.seen, order="C")
        if self.kind.endswith("norm"):
            values /= self._largest(0)
        return np.maximum(values, -1) if self.kind == "snorm" else values

    def encode(self, values: Array) -> Array:
        scaled = np.rint(values * self._largest(0)) if self.kind.endswith("norm") else values
        return scaled.astype(self.stored)

    def rounded(self, values: Array, channel: int) -> Any:
        """What a channel holds after these values are written to it."""
        bits, largest = self.bits[channel], self._largest(channel)
        if self.is_integer:
            lowest = -largest - 1 if self.kind == "int" else 0
            return values.astype(self.seen).clip(lowest, largest)
        if self.kind != "float":
            inside = np.clip(np.nan_to_num(values), -(self.kind == "snorm"), 1)
            steps: Array = np.rint(inside.astype(np.float64) * largest).astype(np.float32)
            return steps / np.float32(largest)
        if bits < 16:
            return _small_float(values.astype(np.float32), bits - _EXPONENT_BITS)
        with np.errstate(over="ignore"):
            return values.astype(self.stored).astype(np.float32, copy=False)


_PACKED = {
    each.name.replace("_", ""): each
    for each in (
        Format("r11f_g11f_b10f", "float", (11, 11, 10)),
        Format("rgb10_a2", "unorm", (10, 10, 10, 2)),
        Format("rgb10_a2ui", "uint", (10, 10, 10, 2)),
    )
}


def _small_float(values: Array, mantissa: int) -> Array:
    """The nearest floats that have no sign, a half's exponents, and this many bits of mantissa."""
    finite = np.clip(values, 0, (2 - 2.0**-mantissa) * 2**15)
    step = np.ldexp(np.float32(1), np.maximum(np.frexp(finite)[1] - 1, -14) - mantissa)
    return np.where(values == np.inf, values, np.rint(finite / step) * step)


def from_srgb(values: Array) -> Array:
    return np.where(values <= 0.04045, values / 12.92, ((values + 0.055) / 1.055) ** 2.4)
