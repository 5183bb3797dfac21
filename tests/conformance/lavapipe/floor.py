"""The example of the lit floor, for the conformance checks and the benchmark."""

import numpy

import spvtables as spv
from examples import draw_floor

from .resources import Image


def _mip_levels(texels):
    levels = [texels]
    while (half := len(levels[-1]) // 2) > 0:
        means = levels[-1].reshape(half, 2, half, 2, -1).mean(axis=(1, 3))
        levels.append(numpy.rint(means).astype(texels.dtype))
    return levels


def floor_resources():
    """The same resources, for `spv.run` and for `draw`."""
    block = spv.reflect(spv.load(draw_floor.SHADER)).resources
    scene = spv.HostLayout(next(each.type for each in block if each.name == "scene"))
    ours = {(0, 2): bytes(scene.pack(draw_floor.SCENE))}
    theirs = dict(ours)
    for binding, levels in enumerate(map(_mip_levels, draw_floor.tiles())):
        ours[0, binding] = spv.Texture(levels[0], mips=levels[1:])
        theirs[0, binding] = Image(levels, "r8g8b8a8_unorm")
    return ours, theirs
