"""Sampling, gathering and the level of detail, over lanes.

Coordinates and references are float32 arrays of one length. The other numbers may be scalars.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from spvtables._run.images.cubes import OnFace
from spvtables._run.images.filtering import Point, blended, filtered, footprint
from spvtables._run.images.formats import Array
from spvtables._run.images.image import Image, with_four_channels
from spvtables._run.images.texture import Sampler

MAX_LOD_BIAS = 16.0  # a device's `maxSamplerLodBias`; this is lavapipe's
# Of a footprint's four texels, those that a gather gives: from the lower left, anticlockwise.
_GATHERED = (2, 3, 1, 0)


@dataclass
class Detail:
    """What decides the level of detail: `lod`, or else the `gradients` along x and y.

    The gradients are asked for only if they can change the result.
    """

    lod: Any = 0.0
    gradients: Callable[[], Sequence[Sequence[Any]]] | None = None
    bias: Any = 0.0
    min_lod: Any = None


class Lookup:
    """The place in an image that a shader's coordinates name."""

    def __init__(
        self,
        image: Image,
        sampler: Sampler,
        coordinates: Sequence[Array],
        offset: Sequence[Any] = (),
        reference: Array | None = None,
    ) -> None:
        self.image = image
        self.sampler = sampler
        shape = image.shape
        count = shape.axes + shape.is_cube
        self.on_face = OnFace(coordinates[:3]) if shape.is_cube else None
        layer: Any = 0
        if shape.is_arrayed and len(coordinates) > count:
            last = image.layers // (6 if shape.is_cube else 1) - 1
            layer = np.fmin(np.fmax(np.rint(coordinates[count]), 0), last).astype(np.intp)
        if self.on_face:
            layer, coordinates = layer * 6 + self.on_face.face, self.on_face.coordinates
        self.point = Point(coordinates[: shape.axes], layer, offset, reference)

    def _is_linear(self, filter: str | None) -> bool:
        return (filter or self.sampler.filter) == "linear" and not self.image.format.is_integer

    def _biased_lod(self, detail: Detail) -> Any:
        lod = detail.lod
        if detail.gradients:
            sizes = self.image.sizes[:, 0].tolist()
            squares = []
            for gradient in detail.gradients():
                changes = self.on_face.gradient(gradient) if self.on_face else gradient
                squares.append(
                    sum((e * size) ** 2 for e, size in zip(changes, sizes, strict=False))
                )
            lod = np.log2(np.maximum(squares[0], squares[1])) / 2
        bias = np.clip(detail.bias + np.float32(self.sampler.lod_bias), -MAX_LOD_BIAS, MAX_LOD_BIAS)
        return lod + bias

    def _clamped(self, lod: Any, detail: Detail) -> Any:
        """A NaN becomes the lowest level."""
        lowest = np.float32(self.sampler.min_lod)
        if detail.min_lod is not None:
            lowest = np.fmax(lowest, detail.min_lod)
        return np.fmin(np.fmax(lod, lowest), np.float32(self.sampler.max_lod))

    def _level(self, lod: Any) -> Any:
        level = np.clip(lod, 0, self.image.levels - 1)
        return level if self._is_linear(self.sampler.mip_filter) else np.ceil(level + 0.5) - 1

    def query_lod(self, detail: Detail) -> tuple[Any, Any]:
        """The level that would be read, and the level of detail before it is clamped."""
        lod = self._biased_lod(detail)
        return self._level(self._clamped(lod, detail)), lod

    def sample(self, detail: Detail) -> tuple[Any, ...]:
        """Four channels. A comparison's result is the first."""
        magnify, minify = self._is_linear(None), self._is_linear(self.sampler.min_filter)
        is_flat = self.image.levels == 1 and magnify == minify
        if is_flat or not self.sampler.normalized:
            return with_four_channels(self._filtered(0, magnify))
        lod = self._clamped(self._biased_lod(detail), detail)
        is_magnified = lod <= 0
        if np.all(is_magnified):
            return with_four_channels(self._filtered(0, magnify))
        level = self._level(lod)
        floor = np.floor(level)
        first, weight = floor.astype(np.intp), level - floor
        if first.min() == first.max():
            first = first.min()  # the level's size is then a scalar, which saves a third
        texels = self._filtered(first, minify)
        if weight.any():
            second = np.minimum(first + 1, self.image.levels - 1)
            texels = blended(texels, self._filtered(second, minify), weight)
        if magnify != minify and np.any(is_magnified):
            texels = np.where(is_magnified, self._filtered(0, magnify), texels)
        return with_four_channels(texels)

    def _filtered(self, level: Any, is_linear: bool) -> Array:
        return filtered(self.image, self.sampler, self.point, level, is_linear)

    def gather(self, channel: int, offsets: Sequence[Sequence[Any]] = ()) -> tuple[Any, ...]:
        """One channel of the four texels that a linear filter would blend.

        With four `offsets`, each gives the first texel of its own footprint.
        """
        points = [replace(self.point, offset=each) for each in offsets] or [self.point]
        found = [footprint(self.image, self.sampler, each, 0, True)[0] for each in points]
        texels = [each[0] for each in found] if offsets else [found[0][at] for at in _GATHERED]
        return tuple(with_four_channels(each)[channel] for each in texels)
