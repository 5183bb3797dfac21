"""Seeded images and samplers, for runs in which any contents will do."""

from __future__ import annotations

import numpy as np

from spvtables._reflect.types import Type, innermost
from spvtables._run.images.arrays import declared_format, texel_type
from spvtables._run.images.formats import Format
from spvtables._run.images.image import Shape
from spvtables._run.images.texture import Sampler, Texture

# Uneven, so that a shader which mixes up two axes shows it.
_SIZES = {1: (64,), 2: (24, 32), 3: (8, 12, 16)}
_CUBE_SIDE = 16
_LAYERS = 4
_SAMPLES = 4
_LARGEST_INTEGER = 3  # what every format holds, and what may serve as an index


def image_type(type: Type) -> Type | None:
    """The image in a reflected resource's type, if it has one."""
    inner = innermost(type)
    found = inner.element if inner.kind == "sampled_image" else inner
    return found if found is not None and found.kind == "image" else None


def made_up(type: Type, random: np.random.Generator) -> Sampler:
    """One descriptor of a reflected image or sampler. Floats lie between 0 and 1."""
    image = image_type(type)
    if image is None:
        return Sampler()
    shape, numbers = Shape.of(image), texel_type(image)
    format = declared_format(image) or Format.of(4, 32, "float")
    layers = (6 if shape.is_cube else 1) * (_LAYERS if shape.is_arrayed else 1)
    sizes = (_CUBE_SIDE,) * 2 if shape.is_cube else _SIZES[shape.axes]
    extent = [layers] * shape.has_layers + [*sizes] + [_SAMPLES] * shape.has_samples
    values = random.random((*extent, format.channels), np.float32)
    if numbers.kind != "f":
        values = (values * (_LARGEST_INTEGER + 1)).astype(
            format.seen if format.is_integer else numbers
        )
    return Texture(values, mips=shape.can_have_mips and image.sampled == 1)
