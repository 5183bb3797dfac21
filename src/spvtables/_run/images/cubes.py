"""Directions to the faces of a cube, and the seams between faces."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from spvtables._run.images.formats import Array
from spvtables._run.images.image import Image

# For +X, -X, +Y, -Y, +Z and -Z: the directions of s, of t, and of the face itself.
_FRAMES = np.array(
    [
        [(0, 0, -1), (0, -1, 0), (1, 0, 0)],
        [(0, 0, 1), (0, -1, 0), (-1, 0, 0)],
        [(1, 0, 0), (0, 0, 1), (0, 1, 0)],
        [(1, 0, 0), (0, 0, -1), (0, -1, 0)],
        [(1, 0, 0), (0, -1, 0), (0, 0, 1)],
        [(-1, 0, 0), (0, -1, 0), (0, 0, -1)],
    ],
    np.float32,
)


class OnFace:
    """Where directions meet the cube: the `face`, and `coordinates` from 0 to 1 on it."""

    def __init__(self, direction: Sequence[Array]) -> None:
        x, y, z = direction
        is_z = abs(z) >= np.maximum(abs(x), abs(y))
        is_y = abs(y) >= abs(x)
        self.face = np.where(is_z, 4 + (z < 0), np.where(is_y, 2 + (y < 0), x < 0))
        self._frame = _FRAMES.transpose(1, 2, 0).take(self.face, axis=2)
        s, t, self._major = self._turned(direction)
        self._centred = s / self._major, t / self._major
        self.coordinates = [each / 2 + 0.5 for each in self._centred]

    def _turned(self, vector: Sequence[Array]) -> list[Array]:
        return [x * vector[0] + y * vector[1] + z * vector[2] for x, y, z in self._frame]

    def gradient(self, of_direction: Sequence[Array]) -> list[Array]:
        """How the coordinates change as the direction does, by the quotient rule."""
        *changes, major = self._turned(of_direction)
        pairs = zip(changes, self._centred, strict=True)
        return [(change - each * major) / (2 * self._major) for change, each in pairs]


def seamless(cube: Image) -> Image:
    """The cube with a border of one texel around each face, taken from the faces next to it."""
    if cube.seamless is None:
        levels = [_bordered(cube.level(number)) for number in range(cube.levels)]
        cube.seamless = Image(cube.shape, cube.format, levels)
    return cube.seamless


def _bordered(level: Array) -> Array:
    size = level.shape[-1]
    faces = level.reshape(len(level), -1, 6, size, size)
    bordered = np.pad(faces, [(0, 0)] * 3 + [(1, 1)] * 2, mode="edge")
    is_outer = np.isin(np.arange(size + 2), (0, size + 1))
    face, row, column = np.nonzero(np.stack([is_outer ^ is_outer[:, None]] * 6))
    centres = np.stack([(2 * column - 1) / size - 1, (2 * row - 1) / size - 1, np.ones(len(row))])
    beyond = OnFace(list(np.einsum("an,nax->xn", centres, _FRAMES[face])))
    x, y = ((each * size).astype(np.intp) for each in beyond.coordinates)
    bordered[:, :, face, row, column] = faces[:, :, beyond.face, y, x]
    if level.dtype.kind == "f":
        # Only three texels meet at a corner, and their mean stands for the fourth.
        for y0, y1 in ((0, 1), (-1, -2)):
            for x0, x1 in ((0, 1), (-1, -2)):
                three = bordered[..., y0, x1] + bordered[..., y1, x0] + bordered[..., y1, x1]
                bordered[..., y0, x0] = three / 3
    return bordered.reshape(len(level), -1, size + 2, size + 2)
