"""Picture files to textures and back, through Pillow."""

from __future__ import annotations

from base64 import b64encode
from io import BytesIO

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from spvtables._core.errors import SpirvError
from spvtables._reflect.types import Type
from spvtables._run.images.arrays import declared_format, texel_type
from spvtables._run.images.formats import Array, Format
from spvtables._run.images.image import Shape, image_type
from spvtables._run.images.texture import Texture

_BYTES = Format.of(4, 8, "unorm")


def texture_from_picture(data: bytes, type: Type) -> Texture:
    """A picture file's bytes, as a texture for a reflected image. It has mips if it is sampled.

    A picture is one layer, or one slice of a volume. A cube's six faces stand one below the other.
    """
    image = image_type(type)
    if image is None:
        raise SpirvError(f"a picture cannot stand for a {type}")
    pixels, shape, format = _pixels(data), Shape.of(image), declared_format(image)
    is_stored = format is None or (format.kind == "unorm" and pixels.dtype == format.stored)
    if texel_type(image).kind != "f":
        pixels = pixels.astype(format.seen if format else texel_type(image))
    elif pixels.dtype.kind == "u" and not is_stored:
        pixels = pixels / np.float32(np.iinfo(pixels.dtype).max)
    height, width, channels = pixels.shape
    if shape.is_cube and height % (6 * width):
        raise SpirvError(
            f"the picture is {width} by {height}, but a cube's six faces must stand one below "
            "the other"
        )
    extent = {1: [-1], 2: [height, width], 3: [1, height, width]}[shape.axes]
    extent = [-1, width, width] if shape.is_cube else [1] * shape.is_arrayed + extent
    pixels = pixels.reshape(*extent, *[1] * shape.has_samples, channels)
    kept = pixels[..., : format.channels if format else None]
    return Texture(kept, mips=shape.can_have_mips and image.sampled == 1)


def _pixels(data: bytes) -> Array:
    """Four channels, whatever the file has, the way up that a viewer shows them."""
    try:
        picture = ImageOps.exif_transpose(Image.open(BytesIO(data)))
        if picture.mode[0] not in "IF":
            return np.asarray(picture.convert("RGBA"))
        grey = np.asarray(picture).astype(np.float32 if picture.mode == "F" else np.uint16)
    except UnidentifiedImageError:
        raise SpirvError("the file is no picture of a kind that Pillow knows") from None
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as error:
        raise SpirvError(f"the picture cannot be read: {error}") from None
    opaque = np.full_like(grey, 1 if picture.mode == "F" else np.iinfo(np.uint16).max)
    return np.stack([grey, grey, grey, opaque], axis=-1)


def picture_of(values: Array, kind: str = "PNG") -> bytes:
    """A picture file of an array of (height, width), with or without an axis of channels.

    Floats go from 0 to 1, and integers from 0 to 255. One channel is grey. `kind` is one of
    Pillow's formats.
    """
    levels = np.atleast_3d(values)
    if levels.dtype.kind == "f":
        levels = _BYTES.encode(_BYTES.rounded(levels, 0))
    levels = levels.clip(0, 255).astype(np.uint8)
    if levels.shape[-1] == 2:
        levels = np.pad(levels, [(0, 0), (0, 0), (0, 1)])
    picture = Image.fromarray(levels[..., 0] if levels.shape[-1] == 1 else levels)
    file = BytesIO()
    (picture.convert("RGB") if kind == "JPEG" else picture).save(file, kind)
    return file.getvalue()


def picture_html(values: Array) -> str:
    """For a notebook."""
    data = b64encode(picture_of(values)).decode()
    return f'<img style="image-rendering: pixelated" src="data:image/png;base64,{data}">'
