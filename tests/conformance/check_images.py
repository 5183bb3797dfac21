"""Each kind of image access gives lavapipe's pixels, within Vulkan's precision."""

import zlib
from dataclasses import replace

import numpy
import pytest

import spvtables as spv
from spvtables._run.images.texture import ADDRESS_MODES, COMPARISONS
from tests.conformance import lavapipe
from tests.conformance.image_cases import (
    KINDS,
    SIDE,
    Case,
    axes_of,
    random_texels,
    scattered,
    sloped,
    texture,
    vulkan_format,
)

# Of float texels between 0 and 1, which lavapipe blends in floats.
CLOSE = 1e-4
# Of 8-bit texels, which it blends with weights of 8 bits, and rounds after each axis.
ROUGH = 3 / 255
# Vulkan lets a device take the largest component of a gradient for its length, or their sum.
LOD_SLACK = 0.5
FLAT_KINDS = [each for each in KINDS if "Cube" not in each]
SHADOW_KINDS = [each for each in KINDS if each != "3D"]
FORMATS = [
    channels + size
    for channels in ("r", "rg", "rgba")
    for size in "8 8_snorm 16 16_snorm 16f 32f 8i 16i 32i 8ui 16ui 32ui".split()
]


@pytest.fixture
def random(request):
    return numpy.random.default_rng(zlib.crc32(request.node.name.encode()))


def prefix(format):
    return "u" if format.endswith("ui") else "i" if format.endswith("i") else ""


def sampling(kind, expression, *arguments, format="rgba32f", suffix=""):
    """In `expression`, {p} is the coordinates, {v} a gradient's swizzle, and {o} an offset."""
    axes = axes_of(kind)
    expression = expression.format(
        p="a." + "xyzw"[: axes + kind.endswith("Array")],
        v="xyz"[:axes],
        o=["-3", "ivec2(-3, 2)", "ivec3(-3, 2, 1)"][axes - 1],
    )
    declaration = f"layout(binding = 1) uniform {prefix(format)}sampler{kind}{suffix} t;"
    return Case(declaration, f"color = vec4({expression})", *arguments)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("filter", ["nearest", "linear"])
@pytest.mark.parametrize("mip_filter", ["nearest", "linear"])
def test_filters_and_address_modes_at_explicit_levels(random, kind, filter, mip_filter):
    case = sampling(kind, "textureLod(t, {p}, b.x)", scattered(random), scattered(random, -1, 5))
    for address in [*ADDRESS_MODES, ADDRESS_MODES[1:4], ADDRESS_MODES[:1:-1]]:
        options = {"filter": filter, "mip_filter": mip_filter, "border": (0, 0, 0, 1)}
        given = texture(random, kind, mips=True, address=address, **options)
        assert case.difference(kind, given) < CLOSE, address


@pytest.mark.parametrize(
    "options",
    [
        {"filter": "nearest", "min_filter": "linear"},
        {"filter": "linear", "min_filter": "nearest"},
        {"lod_bias": 1.25},
        {"min_lod": 0.75, "max_lod": 2.25},
    ],
    ids=str,
)
@pytest.mark.parametrize("mips", [False, True])
def test_a_sampler_s_levels(random, options, mips):
    case = sampling("2D", "textureLod(t, {p}, b.x)", scattered(random), scattered(random, -2, 4))
    assert case.difference("2D", texture(random, "2D", mips=mips, **options)) < CLOSE


@pytest.mark.parametrize("format", FORMATS)
def test_sampled_formats(random, format):
    case = sampling("2D", "texture(t, {p})", scattered(random, -0.2, 1.2), format=format)
    for filter in ["nearest"] + ["linear"] * (not prefix(format)):
        options = {"filter": filter, "address": "clamp_to_border", "border": (1, 1, 1, 1)}
        slack = ROUGH if "8" in format and filter == "linear" else CLOSE
        assert case.difference("2D", texture(random, "2D", format, **options)) < slack


def test_srgb_is_decoded_before_it_is_blended(random):
    case = sampling("2D", "texture(t, {p})", scattered(random))
    assert case.difference("2D", texture(random, "2D", "rgba8", srgb=True)) < ROUGH


def test_coordinates_that_count_texels(random):
    case = sampling("2D", "textureLod(t, {p}, 0)", scattered(random, -2, 18))
    given = texture(random, "2D", normalized=False, address="clamp_to_edge", max_lod=0)
    assert case.difference("2D", given) < CLOSE


def assert_close_in_level(case, kind, given):
    """lavapipe's pixel is what we give at some level of detail close to ours."""
    theirs = case.theirs(kind, given).colors[0]
    shifts = numpy.linspace(-LOD_SLACK, LOD_SLACK, 21)
    ours = [case.ours(replace(given, lod_bias=each)).outputs["color"] for each in shifts]
    distances = abs(numpy.array(ours) - theirs).max(axis=-1)
    assert distances.min(axis=0).max() < 0.03
    # A fault that moved every level a little would hide in the slack.
    assert numpy.median(distances[len(shifts) // 2]) < 0.02


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("call", ["texture(t, {p})", "texture(t, {p}, b.x)"])
def test_implicit_levels_and_bias(random, kind, call):
    bias = scattered(random, -2, 2)[::2, ::2].repeat(2, 0).repeat(2, 1)
    case = sampling(kind, call, sloped(random, 0.25 if "Cube" in kind else 1), bias)
    assert_close_in_level(case, kind, texture(random, kind, mips=True))


@pytest.mark.parametrize("kind", KINDS)
def test_gradients(random, kind):
    along = scattered(random, -1, 1), scattered(random, -1, 1)
    steepness = 2 ** scattered(random, -5, 0)[..., :1]
    call = "textureGrad(t, {p}, b.{v}, c.{v})"
    case = sampling(kind, call, scattered(random), *(each * steepness for each in along))
    assert_close_in_level(case, kind, texture(random, kind, mips=True))


@pytest.mark.parametrize("kind", KINDS)
def test_the_query_of_the_level(random, kind):
    case = sampling(kind, "textureQueryLod(t, a.{v}), 0, 0", sloped(random, 0.25))
    assert case.difference(kind, texture(random, kind, mips=True, lod_bias=1.5)) < LOD_SLACK


@pytest.mark.parametrize("kind", FLAT_KINDS)
def test_offsets(random, kind):
    call = "textureLodOffset(t, {p}, b.x, {o})"
    case = sampling(kind, call, scattered(random), scattered(random, 0, 3))
    for address in ADDRESS_MODES:
        assert case.difference(kind, texture(random, kind, mips=True, address=address)) < CLOSE


@pytest.mark.parametrize("kind", ["1D", "2D", "3D"])
@pytest.mark.parametrize("call", ["textureProj(t, {})", "textureProjLod(t, {}, 1.5)"])
def test_projection(random, kind, call):
    coordinates = f"vec{axes_of(kind) + 1}(a.{{v}}, b.x)"
    case = sampling(kind, call.format(coordinates), scattered(random), scattered(random, 0.5, 3))
    assert case.difference(kind, texture(random, kind, mips="Lod" in call)) < CLOSE


def off_corners(directions):
    """What a cube's corner holds is left to the device."""
    sizes = numpy.sort(abs(directions[..., :3]))
    directions[sizes[..., 0] > 0.7 * sizes[..., 2], 0] *= 0.3
    return directions


@pytest.mark.parametrize("kind", ["2D", "2DArray", "Cube", "CubeArray"])
@pytest.mark.parametrize("format", ["rgba32f", "rg16ui"])
def test_gathering(random, kind, format):
    calls = [f"textureGather(t, {{p}}, {channel})" for channel in range(4)]
    if "Cube" not in kind:
        calls += [
            "textureGatherOffset(t, {p}, j.xy, 1)",
            "textureGatherOffsets(t, {p}, ivec2[]({o}, ivec2(0), ivec2(5, 1), ivec2(1, -7)))",
        ]
    for call in calls:
        arguments = off_corners(scattered(random)), scattered(random, -8, 8)
        case = sampling(kind, call, *arguments, format=format)
        assert case.difference(kind, texture(random, kind, format, filter="nearest")) == 0, call


@pytest.mark.parametrize("kind", SHADOW_KINDS)
@pytest.mark.parametrize("format", ["r32f", "r16"])
def test_depth_comparison(random, kind, format):
    packed = {"1D": "vec3(a.xx, b.x)", "CubeArray": "a, b.x"}
    count = axes_of(kind) + kind.endswith("Array") + 1
    coordinates = packed.get(kind, f"vec{count}({{p}}, b.x)")
    calls = [f"texture(t, {coordinates})"]
    calls += ["textureGather(t, {p}, b.x)"] * (kind[0] != "1")
    calls += ["textureProj(t, vec4(a.xy, b.x, 1.5))", "textureLod(t, a.xyz, 0)"] * (kind == "2D")
    for call in calls:
        arguments = off_corners(scattered(random)), scattered(random, -0.1, 1.1)
        case = sampling(kind, call, *arguments, suffix="Shadow")
        for compare in COMPARISONS if (kind, call) == ("2D", calls[0]) else ["greater"]:
            given = texture(random, kind, format, compare=compare)
            assert case.difference(kind, given) < CLOSE, (call, compare)


@pytest.mark.parametrize("kind", FLAT_KINDS)
def test_fetching(random, kind):
    count = axes_of(kind) + kind.endswith("Array")
    place = f"i.{'xyz'[:count]} % textureSize(t, j.x)"
    case = sampling(
        kind, f"texelFetch(t, {place}, j.x)", scattered(random, 0, 99), scattered(random, 0, 4)
    )
    assert case.difference(kind, texture(random, kind, mips=True)) == 0


@pytest.mark.parametrize("kind", KINDS)
def test_queries_of_size(random, kind):
    count = min(axes_of(kind), 3 - ("Cube" in kind)) + kind.endswith("Array")
    call = "textureSize(t, i.x), textureQueryLevels(t)" + ", 0" * (3 - count)
    case = sampling(kind, call, scattered(random, 0, 3))
    assert case.difference(kind, texture(random, kind, mips=True)) == 0


def test_arrays_of_separate_images_and_samplers(random):
    case = Case(
        "layout(binding = 1) uniform texture2D t[3]; layout(binding = 2) uniform sampler s[2];",
        "color = textureLod(nonuniformEXT(sampler2D(t[j.x], s[j.y % 2])), a.xy, 0)",
        scattered(random),
        scattered(random, 0, 3),
    )
    samplers = [spv.Sampler(filter="nearest"), spv.Sampler(address="mirrored_repeat")]
    assert case.difference("2D", [texture(random, "2D") for _ in range(3)], samplers) < CLOSE


def test_input_attachments(random):
    declaration = "layout(binding = 1, input_attachment_index = 0) uniform subpassInput t;"
    case = Case(declaration, "color = subpassLoad(t)", scattered(random))
    given = spv.Texture(random_texels(random, (SIDE, SIDE), "rgba8"), format="rgba8")
    assert case.difference("2D", given) < CLOSE


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("kind", ["2D", "Buffer"])
def test_storage_formats(random, format, kind):
    letter, place = prefix(format), "pixel" if kind == "Buffer" else "ivec2(gl_FragCoord)"
    case = Case(
        f"layout(binding = 1, {format}) uniform {letter}image{kind} t;",
        f"color = vec4(imageLoad(t, {place})); imageStore(t, {place}, {letter}vec4(a))",
        scattered(random, *{"": (-1.5, 1.5), "i": (-128, 127), "u": (0, 255)}[letter]),
    )
    extent = (SIDE * SIDE,) if kind == "Buffer" else (SIDE, SIDE)
    given = spv.Texture(random_texels(random, extent, format), format=format)
    ours, theirs = case.ours(given), case.theirs(kind, given)
    assert abs(ours.outputs["color"] - theirs.colors[0]).max() < CLOSE
    assert ours[0, 1].pixels.dtype == given.pixels.dtype
    # A device may round a half toward zero, and a tie between two steps either way.
    slack = 0 if letter else {"32f": 0, "16f": 2**-10}.get(format.lstrip("rgba"), 1)
    differences = abs(ours[0, 1].pixels.astype(float) - theirs[0, 1])
    assert differences.max() <= slack and (differences >= 1).mean() < 0.01


@pytest.mark.parametrize(
    ("format", "packed", "slack"),
    [
        ("r11f_g11f_b10f", "b10g11r11_ufloat_pack32", 2**-5),
        ("rgb10_a2", "a2b10g10r10_unorm_pack32", 1e-6),
        ("rgb10_a2ui", "a2b10g10r10_uint_pack32", 0),
    ],
)
def test_packed_formats(random, format, packed, slack):
    letter, place = prefix(format), "ivec2(gl_FragCoord)"
    case = Case(
        f"layout(binding = 1, {format}) coherent uniform {letter}image2D t;",
        f"imageStore(t, {place}, {letter}vec4(a)); color = vec4(imageLoad(t, {place}))",
        scattered(random, 0, 1) * (1023, 1023, 1023, 3) if letter else scattered(random),
    )
    ours = case.ours(numpy.zeros((SIDE, SIDE, 3 if "f" in format else 4), "u4" if letter else "f4"))
    theirs = case.theirs("2D", lavapipe.Image(numpy.zeros((SIDE, SIDE, 1), "u4"), packed))
    assert numpy.allclose(ours.outputs["color"], theirs.colors[0], rtol=slack, atol=1e-6)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("operation", ["Add", "Min", "Max", "And", "Or", "Xor"])
def test_atomics_in_each_kind_of_image(random, kind, operation):
    extent = KINDS[kind][1]
    case = Case(
        f"layout(binding = 1, r32i) uniform iimage{kind} t;",
        f"imageAtomic{operation}(t, i.{'xyz'[: len(extent)]}, j.x); color = a",
        scattered(random, 0, 1) * (*extent[::-1], 0, 0, 0)[:4],
        scattered(random, -9e6, 9e6),
    )
    given = texture(random, kind, "r32i")
    assert (case.ours(given)[0, 1].pixels == case.theirs(kind, given)[0, 1]).all()


def test_uniform_texel_buffers(random):
    declaration = "layout(binding = 1) uniform samplerBuffer t;"
    case = Case(
        declaration, "color = texelFetch(t, i.x) + textureSize(t)", scattered(random, 0, 50)
    )
    given = spv.Texture(random_texels(random, (50,), "rg16"), format="rg16")
    assert case.difference("Buffer", given) < CLOSE


def test_several_samples(random):
    """Nothing can be copied to such an image, so each pixel writes its samples and reads one."""
    case = Case(
        "layout(binding = 1, rgba32f) coherent uniform image2DMSArray t;",
        """ivec3 at = ivec3(gl_FragCoord.xy, j.y % 2);
        for (int n = 0; n < imageSamples(t); n++) imageStore(t, at, n, a * n);
        color = imageLoad(t, at, j.x) + imageSize(t).z""",
        scattered(random),
        scattered(random, 0, 4),
    )
    ours = case.ours(numpy.zeros((2, SIDE, SIDE, 4, 4), "f4"))
    blank = numpy.zeros((2, SIDE, SIDE, 4), "f4")
    theirs = case.theirs(
        "2D", lavapipe.Image(blank, vulkan_format("rgba32f"), "2d_array", samples=4)
    )
    assert abs(ours.outputs["color"] - theirs.colors[0]).max() < CLOSE
