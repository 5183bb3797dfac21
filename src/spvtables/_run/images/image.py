"""An image's texels during a run, and where each of them lies."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from spvtables._binary.tables.known import DIM
from spvtables._reflect.types import Type, innermost
from spvtables._run.images.formats import Array, Format

_AXES = {DIM["1D"]: 1, DIM.Buffer: 1, DIM["3D"]: 3}
_WITH_ONE_LEVEL = DIM("Buffer Rect SubpassData")


def image_type(type: Type) -> Type | None:
    """The image in a reflected resource's type, if it has one."""
    inner = innermost(type)
    found = inner.element if inner.kind == "sampled_image" else inner
    return found if found is not None and found.kind == "image" else None


class ImageType(Protocol):
    """What the IR's image types and reflection's have in common."""

    @property
    def dim(self) -> Any: ...
    @property
    def arrayed(self) -> Any: ...
    @property
    def multisampled(self) -> Any: ...


@dataclass(frozen=True)
class Shape:
    """The kind of image that a shader declares. `axes` counts width, height and depth."""

    axes: int
    is_cube: bool = False
    is_arrayed: bool = False
    has_samples: bool = False
    can_have_mips: bool = True

    @classmethod
    def of(cls, type: ImageType) -> Shape:
        flags = type.dim == DIM.Cube, bool(type.arrayed), bool(type.multisampled)
        can_have_mips = not type.multisampled and type.dim not in _WITH_ONE_LEVEL
        return cls(_AXES.get(type.dim, 2), *flags, can_have_mips)

    @property
    def has_layers(self) -> bool:
        return self.is_cube or self.is_arrayed

    @property
    def axis_names(self) -> list[str]:
        """The axes of a caller's array, without the channels."""
        layers = ("6 * cubes" if self.is_arrayed else "6") if self.is_cube else "layers"
        sizes = ["depth", "height", "width"][-self.axes :]
        return [layers] * self.has_layers + sizes + ["samples"] * self.has_samples


class Image:
    """`planes` has a row for each channel, which holds all levels, as the shader sees them.

    `sizes[axis][level]` is the width, height or depth, and `starts[level]` the level's first
    column. Each of the `levels` given has the channels first, and then the shape's axes.
    """

    def __init__(self, shape: Shape, format: Format, levels: Sequence[Array]) -> None:
        self.shape = shape
        self.format = format
        self.extents = [each.shape[1:] for each in levels]
        rows = [each.reshape(len(each), -1) for each in levels]
        self.planes = np.concatenate(rows, axis=1) if rows[1:] else np.ascontiguousarray(rows[0])
        self.starts = np.cumsum([0] + [each.shape[1] for each in rows])
        spatial = [each[shape.has_layers :][: shape.axes][::-1] for each in self.extents]
        self.sizes = np.array(spatial, np.int32).T.copy()
        self.layers = self.extents[0][0] if shape.has_layers else 1
        self.samples = self.extents[0][-1] if shape.has_samples else 1
        self.levels = len(levels)
        self.seamless: Image | None = None  # a cube with borders, made when it is first needed

    def level(self, number: int) -> Array:
        columns = self.planes[:, self.starts[number] : self.starts[number + 1]]
        return columns.reshape(-1, *self.extents[number])

    def locate(
        self, coordinates: Sequence[Any], level: Any = 0, sample: Any = 0
    ) -> tuple[Any, Any]:
        """The columns of texels, and which of them exist. The others get the column 0.

        The coordinates are integers: the axes, and then any layer. A cube's faces count as layers.
        """
        inside = (level >= 0) & (level < self.levels)
        level = np.where(inside, level, 0)
        limits = [*self.sizes[:, level], *[self.layers] * self.shape.has_layers]
        steps = [*zip(coordinates, limits, strict=False)][::-1]
        column: Any = np.intp(0)
        for at, limit in steps + [(sample, self.samples)] * self.shape.has_samples:
            at = np.asarray(at).astype(np.intp)
            inside = inside & (at >= 0) & (at < limit)
            column = column * limit + at
        return np.where(inside, column + self.starts[level], 0)[()], inside

    def place_of(self, column: int) -> tuple[tuple[int, ...], int]:
        """The coordinates of a column's texel in its level, and its sample."""
        level = int(np.searchsorted(self.starts, column, "right")) - 1
        place = [*map(int, np.unravel_index(column - self.starts[level], self.extents[level]))]
        sample = place.pop() if self.shape.has_samples else 0
        return tuple(place[::-1]), sample

    def read(self, columns: Any, inside: Any) -> tuple[Any, ...]:
        """Four channels. A texel that does not exist holds zeros."""
        texels = self.planes.take(columns, axis=1)
        return with_four_channels(texels if np.all(inside) else np.where(inside, texels, 0))

    def write(self, columns: Array, texel: Sequence[Array]) -> None:
        for channel, (plane, values) in enumerate(zip(self.planes, texel, strict=False)):
            plane[columns] = self.format.rounded(values, channel)


def with_four_channels(texels: Array) -> tuple[Any, ...]:
    """A format without green or blue reads them as 0, and one without alpha reads that as 1."""
    return (*texels, *np.array([0, 0, 0, 1], texels.dtype)[len(texels) :])
