"""From a caller's arrays to an `Image`, and back."""

from __future__ import annotations

from typing import Any

import numpy as np

from spvtables._core.errors import SpirvError
from spvtables._reflect.types import Type
from spvtables._run.images.formats import Array, Format, from_srgb
from spvtables._run.images.image import Image, Shape
from spvtables._run.images.texture import Texture

_NORMALIZED = {"u": "unorm", "i": "snorm"}
# Pillow's pictures whose numbers are not red, green, blue and alpha, such as a palette's indices.
_MODES_WITHOUT_COLOURS = ("1", "P", "PA", "LA", "CMYK", "YCbCr", "HSV")


def declared_format(type: Type) -> Format | None:
    return Format.named(type.format.name) if type.format else None


def texel_type(type: Type) -> np.dtype[Any]:
    """The numbers that a shader takes an image to hold."""
    scalar = type.element
    if scalar is None or scalar.kind != "int":
        return np.dtype(np.float32)
    return np.dtype(f"{'i' if scalar.signed else 'u'}{max(4, (scalar.width or 0) // 8)}")


def image_of(texture: Texture, type: Type, is_written: bool) -> Image:
    """A copy of the texture's pixels.

    Raises:
        SpirvError: They do not fit the type. The message goes on from the resource's name.
    """
    shape, numbers, format = Shape.of(type), texel_type(type), declared_format(type)
    if texture.format is not None:
        declared, format = format, Format.named(texture.format)
        if declared not in (None, format):
            raise SpirvError(
                f"has the format {format.name}, but the shader declares {declared.name}"
            )
    given = [texture.pixels, *([] if isinstance(texture.mips, bool) else texture.mips)]
    arrays = [_with_channels(_as_array(each, numbers), type, format) for each in given]
    format = format or _suggested_format(arrays[0], numbers)
    if format.is_integer != (numbers.kind != "f") or format.seen.itemsize != numbers.itemsize:
        raise SpirvError(f"has the format {format.name}, but the shader reads {numbers} from it")
    levels = [_values(np.moveaxis(each, -1, 0), format, is_written) for each in arrays]
    if texture.srgb:
        if format.is_integer:
            raise SpirvError("holds integers, which cannot be in sRGB")
        for each in levels:
            each[:3] = from_srgb(each[:3])
    if texture.mips and not shape.can_have_mips:
        raise SpirvError("is a kind of image that has no mip levels")
    _check_mips(levels, shape)
    while texture.mips is True and (extent := _halved(levels[-1], shape)) != levels[-1].shape:
        levels.append(_shrunk(levels[-1], extent))
    return Image(shape, format, levels)


def pixels_of(image: Image, like: Any) -> Array:
    """The first level, with the shape and the element type of the array that was given."""
    given = _as_array(like, image.format.seen)
    values, dtype = np.moveaxis(image.level(0), 0, -1).reshape(given.shape), given.dtype
    is_stored = dtype.kind != "f" and not image.format.is_integer
    return (image.format.encode(values) if is_stored else values).astype(dtype, order="C")


def _as_array(given: Any, numbers: np.dtype[Any]) -> Array:
    if getattr(given, "mode", None) in _MODES_WITHOUT_COLOURS:
        given = given.convert("RGBA")
    try:
        array = np.asarray(given)
    except ValueError:
        raise SpirvError("has rows of different lengths") from None
    if array.dtype.kind not in "fiu" or not array.ndim:
        what = f"an array of {array.dtype}" if array.ndim else type(given).__name__
        raise SpirvError(f"is an image, which takes a Texture or an array of numbers, not {what}")
    if isinstance(given, (list, tuple)) and numbers.kind == "f" and array.itemsize == 8:
        return array.astype(np.float32)
    return array.astype(array.dtype.newbyteorder("="), copy=False)


def _with_channels(array: Array, type: Type, format: Format | None) -> Array:
    shape = Shape.of(type)
    names, given = shape.axis_names, array.shape
    if shape.is_cube and shape.is_arrayed and array.ndim == 5 and given[1] == 6:
        array = array.reshape(-1, *given[2:])
    if array.ndim == len(names):
        # A plain colour picture must not pass for a narrow volume. Six squares are a cube, though.
        has_one_channel = format or type.depth == 1 or (shape.is_cube and given[1] == given[2])
        if array.ndim == 3 and given[-1] in (3, 4) and not has_one_channel:
            raise SpirvError(
                f"has the shape {given} of a colour picture, but the shader expects "
                f"({', '.join(names)}, channels); if it has one channel, give it as {(*given, 1)}"
            )
        array = array[..., None]
    channels = [format.channels] if format else [1, 2, 3, 4]
    if array.ndim != len(names) + 1 or array.shape[-1] not in channels or not array.size:
        expected = ", ".join([*names, str(format.channels) if format else "1 to 4 channels"])
        because = f" for the format {format.name}" if format else ""
        raise SpirvError(f"has the shape {given}, but the shader expects ({expected}){because}")
    faces, *sides = array.shape[:3]
    if shape.is_cube and (sides[0] != sides[1] or (faces % 6 if shape.is_arrayed else faces != 6)):
        raise SpirvError(f"has the shape {given}, but a cube has six square faces")
    return array


def _suggested_format(array: Array, numbers: np.dtype[Any]) -> Format:
    letter, bits, channels = array.dtype.kind, array.itemsize * 8, array.shape[-1]
    if numbers.kind != "f":
        is_narrow = letter == numbers.kind and bits < numbers.itemsize * 8
        kind = "int" if numbers.kind == "i" else "uint"
        return Format.of(channels, bits if is_narrow else numbers.itemsize * 8, kind)
    if letter == "f":
        return Format.of(channels, min(bits, 32), "float")
    if bits > 16:
        raise SpirvError(
            f"is an array of {array.dtype}, but the shader reads floats; give floats, "
            "or uint8 or uint16 for values from 0 to 1"
        )
    return Format.of(channels, bits, _NORMALIZED[letter])


def _values(array: Array, format: Format, is_written: bool) -> Array:
    """`array` has its channels first. It holds the format's own numbers, or the shader's."""
    stored = format.stored
    if stored is not None and array.dtype == stored:
        return format.decode(array)
    # What the shader writes must fit into the array that comes back.
    narrowest = (stored or np.dtype(np.uint16)) if format.is_integer else np.dtype(np.float32)
    is_wide = array.itemsize == 8 or np.can_cast(narrowest, array.dtype)
    if (array.dtype.kind != "f") != format.is_integer or (is_written and not is_wide):
        expected = " or ".join(
            dict.fromkeys(str(e) for e in (stored, format.seen) if e is not None)
        )
        raise SpirvError(
            f"is an array of {array.dtype}, but the format {format.name} takes {expected}"
        )
    values = np.stack([format.rounded(plane, channel) for channel, plane in enumerate(array)])
    if format.is_integer and (values != array).any():
        raise SpirvError(f"holds {array[values != array][0]}, which does not fit {format.name}")
    return values


def _halved(level: Array, shape: Shape) -> tuple[int, ...]:
    kept = 1 + shape.has_layers
    return level.shape[:kept] + tuple(max(1, size // 2) for size in level.shape[kept:])


def _check_mips(levels: list[Array], shape: Shape) -> None:
    for number, level in enumerate(levels[1:], 1):
        channels, *extent = expected = _halved(levels[number - 1], shape)
        if expected == levels[number - 1].shape:
            raise SpirvError(f"has {len(levels)} mip levels, but its size allows only {number}")
        if level.shape != expected:
            raise SpirvError(
                f"has the shape {(*level.shape[1:], len(level))} at mip level {number}, "
                f"which must have {(*extent, channels)}"
            )


def _shrunk(level: Array, extent: tuple[int, ...]) -> Array:
    """Each texel is the mean of the area that it covers. Integers are picked, not mixed."""
    for axis, (old, new) in enumerate(zip(level.shape, extent, strict=True)):
        if old == new:
            continue
        rows = np.moveaxis(level, axis, -1)
        first, second = rows[..., 0 : 2 * new : 2], rows[..., 1::2]
        if level.dtype.kind != "f":
            rows = first
        elif old % 2:
            at = np.arange(new, dtype=np.float32)
            rows = (first * (new - at) + second * new + rows[..., 2::2] * (at + 1)) / old
        else:
            rows = (first + second) / 2
        level = np.moveaxis(rows, -1, axis)
    return level
