"""Draws a lit, textured floor with a fragment shader, and saves it: draw_floor.py floor.png"""

import sys
from pathlib import Path

import numpy as np
from PIL import Image

import spvtables as spv

SHADER = Path(__file__).parent / "pictures" / "floor.spv"
SCENE = {
    "lights": [
        {"position": (-0.9, 0.5, 2.4), "color": (2.0, 0.7, 0.3)},
        {"position": (1.2, 0.6, 3.2), "color": (0.3, 1.0, 2.5)},
        {"position": (0.0, 2.5, 9.0), "color": (6.0, 6.0, 5.0)},
    ],
    "ambient": (0.03, 0.03, 0.04),
}


def tiles(side: int = 256) -> tuple[np.ndarray, np.ndarray]:
    """The colours and the normals of four by four bevelled tiles, in 8 bits."""
    y, x = (np.mgrid[:side, :side] + 0.5) * 4 / side
    is_dark = (x.astype(int) + y.astype(int)) % 2 == 1
    colors = np.where(is_dark[..., None], (40, 45, 60, 255), (230, 220, 200, 255))
    slopes = [np.sign(each % 1 - 0.5) * (abs(each % 1 - 0.5) > 0.45) for each in (x, y)]
    normals = np.dstack([*slopes, np.full_like(x, 2), np.full_like(x, 2)]) * 63 + 128
    return colors.astype(np.uint8), normals.astype(np.uint8)


def grid(width: int, height: int) -> np.ndarray:
    """The centre of each pixel, from 0 to 1."""
    across, down = (np.arange(width) + 0.5) / width, (np.arange(height) + 0.5) / height
    return np.dstack(np.meshgrid(across, down)).astype(np.float32)


def draw(width: int, height: int) -> np.ndarray:
    colors, normals = (spv.Texture(each, mips=True) for each in tiles())
    resources = {"albedo": colors, "normals": normals, "scene": SCENE}
    return spv.run(spv.load(SHADER), resources, inputs={"uv": grid(width, height)}).outputs["color"]


if __name__ == "__main__":
    Image.fromarray(np.rint(draw(480, 270) * 255).astype(np.uint8)).save(sys.argv[1])
