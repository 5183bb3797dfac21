"""Seeded textures, and one fragment shader run on them both by `spv.run` and by lavapipe."""

import re

import numpy

import spvtables as spv
from tests.conformance import lavapipe

SIDE = 16
SHADER = """#version 460
#extension GL_EXT_samplerless_texture_functions : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_texture_shadow_lod : require
layout(binding = 0) readonly buffer Arguments {{ vec4 given[]; }};
layout(location = 0) out vec4 color;
{declarations}
void main() {{
    int pixel = int(gl_FragCoord.y) * {side} + int(gl_FragCoord.x);
    vec4 a = given[3 * pixel], b = given[3 * pixel + 1], c = given[3 * pixel + 2];
    ivec4 i = ivec4(a), j = ivec4(b);
    {statements};
}}
"""
# GLSL's name for a kind of image: Vulkan's view, and the array's axes. Few are powers of two.
KINDS = {
    "1D": ("1d", (13,)),
    "1DArray": ("1d_array", (3, 16)),
    "2D": ("2d", (11, 16)),
    "2DArray": ("2d_array", (3, 8, 10)),
    "3D": ("3d", (5, 8, 7)),
    "Cube": ("cube", (6, 8, 8)),
    "CubeArray": ("cube_array", (12, 6, 6)),
}
_NUMBERS = {"": "unorm", "_snorm": "snorm", "f": "sfloat", "i": "sint", "ui": "uint"}
_BORDERS = {
    (0, 0, 0, 0): "transparent_black",
    (0, 0, 0, 1): "opaque_black",
    (1, 1, 1, 1): "opaque_white",
}


def axes_of(kind):
    """How many coordinates name a place, without the layer."""
    return 3 if kind.startswith("Cube") else int(kind[0])


def vulkan_format(format):
    channels, bits, suffix = re.fullmatch(r"([rgba]+)(\d+)(.*)", format).groups()
    return "".join(each + bits for each in channels) + "_" + _NUMBERS[suffix]


def random_texels(random, extent, format):
    channels, bits, suffix = re.fullmatch(r"([rgba]+)(\d+)(.*)", format).groups()
    shape = (*extent, len(channels))
    if suffix == "f":
        return random.random(shape).astype(f"float{bits}")
    dtype = numpy.dtype(f"{'u' * (suffix in ('', 'ui'))}int{bits}")
    limits = numpy.iinfo(dtype)
    return random.integers(
        max(limits.min, -9_999_999), min(limits.max, 9_999_999), shape, dtype, True
    )


def texture(random, kind, format="rgba32f", *, mips=False, **options):
    """Each mip level has its own random texels, so that a wrong level shows."""
    extents = [KINDS[kind][1]]
    kept = kind not in ("1D", "2D", "3D")
    while mips and max(extents[-1][kept:]) > 1:
        extents.append((*extents[-1][:kept], *(max(1, each // 2) for each in extents[-1][kept:])))
    first, *others = [random_texels(random, each, format) for each in extents]
    return spv.Texture(first, mips=others, format=format, **options)


def sampler_for_lavapipe(sampler, *, is_shadow=False, is_integer=False):
    return lavapipe.Sampler(
        sampler.filter,
        sampler.min_filter or sampler.filter,
        sampler.mip_filter or sampler.filter,
        sampler.address,
        ("int_" if is_integer else "float_") + _BORDERS[sampler.border],
        sampler.compare if is_shadow else None,
        sampler.lod_bias,
        sampler.min_lod,
        sampler.max_lod,
        not sampler.normalized,
    )


def for_lavapipe(given, kind="2D", is_shadow=False):
    if isinstance(given, list):
        return [for_lavapipe(each, kind, is_shadow) for each in given]
    if not isinstance(given, spv.Texture):
        return sampler_for_lavapipe(given) if isinstance(given, spv.Sampler) else given
    format = vulkan_format(given.format)
    if kind == "Buffer":
        return lavapipe.TexelBuffer(given.pixels, format)
    if is_shadow or given.srgb:
        format = format.replace("r", "d", 1) if is_shadow else format.replace("unorm", "srgb")
    sampler = sampler_for_lavapipe(given, is_shadow=is_shadow, is_integer=format.endswith("int"))
    return lavapipe.Image([given.pixels, *(given.mips or [])], format, KINDS[kind][0], sampler)


def scattered(random, low=-1.5, high=2.5):
    """An argument of four floats for each pixel."""
    return random.uniform(low, high, (SIDE, SIDE, 4)).astype("f4")


def sloped(random, steepest=1.0):
    """The same, but linear inside each quad, so that fine and coarse derivatives agree."""
    quads = (SIDE // 2, 1, SIDE // 2, 1)
    steepness = steepest * 2 ** random.uniform(-6, 0, (*quads, 1))
    along_x, along_y = random.uniform(-1, 1, (2, *quads, 4)) * steepness
    step = numpy.arange(2)[:, None]
    values = (
        random.uniform(-1.5, 2.5, (*quads, 4)) + step * along_x + step[..., None, None] * along_y
    )
    return values.reshape(SIDE, SIDE, 4).astype("f4")


class Case:
    """`statements` see each pixel's `arguments` as a, b and c, and the first two as i and j too."""

    def __init__(self, declarations, statements, *arguments):
        source = SHADER.format(declarations=declarations, statements=statements, side=SIDE)
        self.code = lavapipe.compile_glsl(source, "frag")
        self.is_shadow = "Shadow" in declarations
        self.arguments = numpy.stack([*arguments, *arguments, *arguments][:3], axis=2).astype("f4")

    def _bound(self, resources):
        return {(0, at): each for at, each in enumerate([self.arguments.tobytes(), *resources])}

    def ours(self, *resources):
        return spv.run(spv.decode(self.code), self._bound(resources), size=(SIDE, SIDE))

    def theirs(self, kind, *resources):
        given = [for_lavapipe(each, kind, self.is_shadow) for each in resources]
        return lavapipe.draw(self.code, self._bound(given), (SIDE, SIDE))

    def difference(self, kind, *resources):
        ours, theirs = (
            self.ours(*resources).outputs["color"],
            self.theirs(kind, *resources).colors[0],
        )
        return abs(ours - theirs).max()
