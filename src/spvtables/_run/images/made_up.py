"""Seeded images and samplers, for runs in which any contents will do."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from spvtables._reflect.types import Type
from spvtables._run.images.arrays import declared_format, texel_type
from spvtables._run.images.formats import Format
from spvtables._run.images.image import Shape, image_type
from spvtables._run.images.texture import Sampler, Texture

# Uneven, so that a shader which mixes up two axes shows it.
_SIZES = {1: (64,), 2: (24, 32), 3: (8, 12, 16)}
_LAYERS = 4
_SAMPLES = 4
_LARGEST_INTEGER = 3  # what every format holds, and what may serve as an index


def made_up(
    type: Type,
    random: np.random.Generator,
    least: Sequence[int] = (1, 1, 1),
    *,
    is_exact: bool = False,
    floats: tuple[float, float] = (0, 1),
) -> Sampler:
    """One descriptor of a reflected image or sampler. `floats` is the range of its floats.

    `least` is the smallest width, height, and depth or number of layers that will do. If it `is_exact`,
    the image is no larger.
    """
    image = image_type(type)
    if image is None:
        return Sampler()
    shape, numbers = Shape.of(image), texel_type(image)
    format = declared_format(image) or Format.of(4, 32, "float")
    usual = (1,) * shape.axes if is_exact else _SIZES[shape.axes][::-1]
    sizes = [max(pair) for pair in zip(usual, least, strict=False)][::-1]
    layers = max(_LAYERS, least[min(shape.axes, 2)]) if shape.is_arrayed else 1
    if shape.is_cube:
        sizes, layers = [max(sizes)] * 2, 6 * layers
    extent = [layers] * shape.has_layers + sizes + [_SAMPLES] * shape.has_samples
    values = random.random((*extent, format.channels), np.float32)
    if numbers.kind != "f":
        values = (values * (_LARGEST_INTEGER + 1)).astype(
            format.seen if format.is_integer else numbers
        )
    else:
        values = floats[0] + values * (floats[1] - floats[0])
    return Texture(values, mips=shape.can_have_mips and image.sampled == 1)
