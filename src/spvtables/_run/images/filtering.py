"""Reads one mip level at float coordinates: address modes, depth comparison and blending."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from spvtables._run.images.cubes import seamless
from spvtables._run.images.formats import Array
from spvtables._run.images.image import Image
from spvtables._run.images.texture import Sampler, address_modes

_FARTHEST = 2.0**30  # keeps a texel's coordinate, and its neighbour's, inside 32 bits

_COMPARISONS: dict[str, Callable[[Array, Array], Any]] = {
    "never": lambda _, texel: np.zeros(texel.shape, bool),
    "less": operator.lt,
    "equal": operator.eq,
    "less_or_equal": operator.le,
    "greater": operator.gt,
    "not_equal": operator.ne,
    "greater_or_equal": operator.ge,
    "always": lambda _, texel: np.ones(texel.shape, bool),
}


@dataclass
class Point:
    """Where lanes sample: a coordinate and an offset for each axis, and the layer or face.

    With a `reference`, each texel is compared with it before any are blended.
    """

    coordinates: Sequence[Array]
    layer: Any = 0
    offset: Sequence[Any] = ()
    reference: Array | None = None


def _wrapped(at: Array, size: Any, mode: str, is_power_of_two: bool) -> Any:
    if mode in ("repeat", "mirrored_repeat"):
        period = size if mode == "repeat" else 2 * size
        at = at & period - 1 if is_power_of_two else at - at // period * period
        return at if mode == "repeat" else np.minimum(at, period - 1 - at)
    if mode == "mirror_clamp_to_edge":
        at = np.maximum(at, -1 - at)
    return at.clip(np.int32(0), size - 1)


def footprint(
    image: Image, sampler: Sampler, point: Point, level: Any, is_linear: bool
) -> tuple[list[Array], list[Array]]:
    """The texels around a point, with x changing fastest, and the far side's weight on each axis.

    A texel is an array of (channels, lanes).
    """
    is_cube = image.shape.is_cube
    modes = ("clamp_to_edge",) * 2 if is_cube else address_modes(sampler)
    has_seams = is_cube and is_linear
    source = seamless(image) if has_seams else image
    columns: list[Any] = [source.starts[level]]
    outside: list[Any] = [False]
    weights = []
    stride: Any = 1
    for axis, coordinate in enumerate(point.coordinates):
        scale = image.sizes[axis].astype(np.float32)[level] if sampler.normalized else 1
        position = coordinate * scale
        if is_linear:
            position += 0.5 if has_seams else -0.5
        position = np.fmin(np.fmax(position, -_FARTHEST), _FARTHEST)  # no NaN is left either
        floor = np.floor(position)
        first = floor.astype(np.int32)
        if point.offset:
            first = first + np.asarray(point.offset[axis]).astype(np.int32)
        sides = (first, first + 1) if is_linear else (first,)
        size, largest = source.sizes[axis][level], int(source.sizes[axis, 0])
        steps = [_wrapped(at, size, modes[axis], largest.bit_count() == 1) * stride for at in sides]
        columns = [column + step for step in steps for column in columns]
        if modes[axis] == "clamp_to_border":
            outside = [each | (at < 0) | (at >= size) for at in sides for each in outside]
        else:
            outside *= len(sides)
        weights += [position - floor] * is_linear
        stride = stride * size
    if image.shape.has_layers:
        columns = [column + point.layer * stride for column in columns]
    pairs = zip(columns, outside, strict=True)
    return [_texels(source, sampler, point.reference, *pair) for pair in pairs], weights


def _texels(
    image: Image, sampler: Sampler, reference: Array | None, columns: Array, outside: Any
) -> Array:
    planes = image.planes if reference is None else image.planes[:1]
    texels = planes.take(columns, axis=1, mode="clip")
    if outside is not False:
        border = np.array(sampler.border[: len(planes)]).astype(planes.dtype)
        np.copyto(texels, border[:, None], where=outside)
    if reference is None:
        return texels
    if image.format.kind == "unorm":
        reference = reference.clip(0, 1)
    return np.array(_COMPARISONS[sampler.compare](reference, texels), np.float32)


def blended(near: Array, far: Array, weight: Array) -> Array:
    """It works in the memory of `far`."""
    far -= near
    far *= weight
    far += near
    return far


def filtered(image: Image, sampler: Sampler, point: Point, level: Any, is_linear: bool) -> Array:
    texels, weights = footprint(image, sampler, point, level, is_linear)
    for weight in weights:
        texels = [blended(a, b, weight) for a, b in zip(texels[::2], texels[1::2], strict=True)]
    return texels[0]
