"""Sampling gives the values that Vulkan's formulas give when they are worked by hand."""

import numpy as np
import pytest

import spvtables as spv
from tests.support.image_shaders import image_shader, run_pixels

FLAT = "%float 2D 0 0 0 1 Unknown"
CUBE = "%float Cube 0 0 0 1 Unknown"
AT_LEVEL = "ImageSampleExplicitLod %a Lod %b0"
ROW = np.array([[10, 20, 30, 40]], np.float32)
SQUARE = np.array([[1, 2], [3, 4]], np.float32)
# Each level holds its own number.
FIRST, *MIPS = [np.full((side, side), level, np.float32) for level, side in enumerate((8, 4, 2, 1))]
FACES = np.arange(6, dtype=np.float32)[:, None, None, None] * np.ones((2, 2, 1), np.float32)


def colors(image, code, picture, a, b=(0,), result="float4"):
    found = run_pixels(image_shader(image, code, result), picture, a, b).outputs["color"]
    return found.reshape(-1, 4)


def reds(*arguments):
    return pytest.approx(colors(*arguments)[:, 0].tolist(), abs=1e-5)


@pytest.mark.parametrize(
    ("address", "expected"),
    [
        ("repeat", [20, 30, 10, 30, 10, 20]),
        ("mirrored_repeat", [20, 10, 10, 30, 30, 20]),
        ("clamp_to_edge", [10, 10, 10, 30, 30, 30]),
        ("clamp", [10, 10, 10, 30, 30, 30]),
        ("clamp_to_border", [7, 7, 10, 30, 7, 7]),
        ("mirror_clamp_to_edge", [20, 10, 10, 30, 30, 30]),
    ],
)
def test_address_modes(address, expected):
    picture = spv.Texture(ROW[:, :3], filter="nearest", address=address, border=(7, 0, 0, 0))
    places = [((x + 0.5) / 3, 0.5) for x in (-2, -1, 0, 2, 3, 4)]
    assert reds(FLAT, AT_LEVEL, picture, places) == expected


def test_each_axis_has_its_own_address_mode():
    picture = spv.Texture(SQUARE, address=("repeat", "clamp"))
    assert reds(FLAT, AT_LEVEL, picture, [(1.25, 1.25)]) == [3]


def test_a_linear_filter_blends_from_centre_to_centre_and_wraps():
    places = [(0.125, 0), (0.25, 0), (0.3125, 0), (0, 0), (-0.0625, 0)]
    assert reds(FLAT, AT_LEVEL, ROW, places) == [10, 15, 17.5, 25, 32.5]
    assert reds(FLAT, AT_LEVEL, SQUARE, [(0.5, 0.375)]) == [2]


def test_a_volume_is_blended_in_depth_and_layers_are_not():
    slices = np.stack([SQUARE, SQUARE + 10])
    assert reds("%float 3D 0 0 0 1 Unknown", AT_LEVEL, slices, [(0.5, 0.5, 0.5)]) == [7.5]
    places = [(0.25, 0.25, layer) for layer in (-3, 0.5, 0.6, 9)]
    assert reds("%float 2D 0 1 0 1 Unknown", AT_LEVEL, slices, places) == [1, 1, 11, 11]


def test_missing_channels_are_zero_and_alpha_is_one():
    assert colors(FLAT, AT_LEVEL, np.uint8([[(255, 51)]]), (0, 0))[0].tolist() == pytest.approx(
        [1, 0.2, 0, 1]
    )


def test_integers_are_never_blended():
    image = "%int 2D 0 0 0 1 Unknown"
    found = colors(image, AT_LEVEL, np.int8([[-5, 9]]), [(0.45, 0)], result="int4")
    assert found.tolist() == [[-5, 0, 0, 1]]


@pytest.mark.parametrize("far", [np.nan, np.inf, -np.inf, 3e38])
@pytest.mark.parametrize("image", [FLAT, CUBE])
def test_wild_coordinates_and_levels_stay_inside(far, image):
    ones = np.ones((6, 3, 3, 1) if image == CUBE else (3, 5), np.float32)
    picture = spv.Texture(ones, mips=True)
    assert reds(image, AT_LEVEL, picture, [(far, far, 0), (0, 0, 0)], [far]) == [1, 1]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, [0, 0.5, 1.75, 3]),
        ({"mip_filter": "nearest"}, [0, 0, 2, 3]),
        ({"lod_bias": 1}, [0, 1.5, 2.75, 3]),
        ({"min_lod": 1, "max_lod": 2}, [1, 1, 1.75, 2]),
    ],
)
def test_explicit_levels(options, expected):
    picture = spv.Texture(FIRST, mips=MIPS, **options)
    assert reds(FLAT, AT_LEVEL, picture, (0, 0), [[-1], [0.5], [1.75], [9]]) == expected


def test_the_level_chooses_between_the_two_filters():
    picture = spv.Texture(ROW, filter="nearest", min_filter="linear")
    assert reds(FLAT, AT_LEVEL, picture, (0.3125, 0), [[0], [0.1]]) == [20, 17.5]


def quad(along_x, along_y, at=(0, 0)):
    return [
        [np.add(at, np.multiply(x, along_x) + np.multiply(y, along_y)) for x in (0, 1)]
        for y in (0, 1)
    ]


def test_the_longer_gradient_sets_the_level():
    picture = spv.Texture(FIRST, mips=MIPS)
    steep = quad((0.125, 0), (0.3, 0.4))  # one texel along x, and four along y
    assert reds(FLAT, "ImageSampleImplicitLod %a", picture, steep) == [2] * 4
    assert reds(FLAT, "ImageSampleImplicitLod %a Bias %b0", picture, steep, [-0.5]) == [1.5] * 4
    assert reds(FLAT, "ImageSampleImplicitLod %a MinLod %b0", picture, steep, [2.5]) == [2.5] * 4
    given = "ImageSampleExplicitLod %a Grad %b01 %b23"
    assert reds(FLAT, given, picture, (0, 0), (0.25, 0, 0, 0.125)) == [1]


def test_the_query_gives_the_level_read_and_the_level_wanted():
    code = (
        "%two = OpImageQueryLod %float2 %t %a %result = OpVectorShuffle %float4 %two %two 0 1 0 1"
    )
    found = colors(FLAT, code, spv.Texture(FIRST, mips=MIPS), quad((4, 0), (0, 0)))
    assert found[0, :2].tolist() == [3, 5]


def test_projection_divides_the_coordinates_and_the_reference():
    assert reds(FLAT, "ImageSampleProjExplicitLod %a Lod %none", SQUARE, [(3, 1, 4)]) == [2]
    code = """%lit = OpImageSampleProjDrefExplicitLod %float %t %a %b0 Lod %none
    %result = OpCompositeInsert %float4 %lit %a 0"""
    assert reds(FLAT, code, SQUARE, (3, 1, 4), [[7], [9]]) == [1, 0]


@pytest.mark.parametrize(
    ("compare", "expected"),
    [("less", 0.5), ("less_or_equal", 0.75), ("greater", 0.25), ("not_equal", 0.75), ("never", 0)],
)
def test_depths_are_compared_before_they_are_blended(compare, expected):
    code = """%lit = OpImageSampleDrefExplicitLod %float %t %a %b0 Lod %none
    %result = OpCompositeInsert %float4 %lit %a 0"""
    assert reds(FLAT, code, spv.Texture(SQUARE, compare=compare), (0.5, 0.5), [2]) == [expected]


def test_gathering_goes_anticlockwise_from_the_lower_left():
    assert colors(FLAT, "ImageGather %a %zero", SQUARE, (0.5, 0.5)).tolist() == [[3, 4, 2, 1]]
    moved = colors(FLAT, "ImageGather %a %zero Offset %j01", SQUARE, (0.5, 0.5), (-1, 0))
    assert moved.tolist() == [[4, 3, 1, 2]]
    compared = colors(FLAT, "ImageDrefGather %a %b0", SQUARE, (0.5, 0.5), [2.5])
    assert compared.tolist() == [[1, 1, 0, 0]]


def test_a_direction_chooses_a_face_and_a_place_on_it():
    axes = [(1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0), (0, 0, 1), (0, 0, -1)]
    assert reds(CUBE, AT_LEVEL, FACES, axes) == [0, 1, 2, 3, 4, 5]
    upper_right = [(2, 1, -1), (-2, 1, 1), (1, 2, -1), (1, -2, 1), (1, 1, 2), (-1, 1, -2)]
    assert reds(CUBE, AT_LEVEL, np.stack([SQUARE] * 6), upper_right) == [2] * 6


def test_a_cube_has_no_seams():
    edges_and_corner = [(1, 0, 1), (0, -1, -1), (1, 1, 1)]
    assert reds(CUBE, AT_LEVEL, FACES, edges_and_corner) == [2, 4, 2]


@pytest.mark.parametrize("join", [np.stack, np.concatenate])
def test_an_array_of_cubes(join):
    cubes = join([FACES, FACES + 10])
    assert reds("%float Cube 0 1 0 1 Unknown", AT_LEVEL, cubes, [(0, 1, 0, 1)]) == [12]


def test_made_mips_keep_the_mean_at_odd_sizes():
    pixels = np.random.default_rng(0).random((5, 7), np.float32)
    assert reds(FLAT, AT_LEVEL, spv.Texture(pixels, mips=True), (0, 0), [2]) == [pixels.mean()]


def test_srgb_is_decoded_but_for_alpha():
    found = colors(FLAT, AT_LEVEL, spv.Texture(np.uint8([[(188, 10, 255, 51)]]), srgb=True), (0, 0))
    assert found[0].tolist() == pytest.approx([0.5029, 0.0030, 1, 0.2], abs=1e-4)


def test_every_texel_is_resident():
    code = """%both = OpImageSparseSampleExplicitLod %sparse %t %a Lod %none
    %code = OpCompositeExtract %int %both 0 %is = OpImageSparseTexelsResident %bool %code
    %texel = OpCompositeExtract %float4 %both 1 %red = OpCompositeExtract %float %texel 0
    %kept = OpSelect %float %is %red %none %result = OpCompositeInsert %float4 %kept %a 0"""
    assert reds(FLAT, code, SQUARE, (0.75, 0.75)) == [4]


def test_the_sizes_of_levels_and_the_number_of_cubes():
    code = """%alone = OpImage %image %t %size = OpImageQuerySizeLod %int3 %alone %j0
    %levels = OpImageQueryLevels %int %alone %result = OpCompositeConstruct %int4 %size %levels"""
    cubes = spv.Texture(np.zeros((12, 5, 5, 1)), mips=True)
    found = colors("%float Cube 0 1 0 1 Unknown", code, cubes, [0], [[0], [1]], "int4")
    assert found.tolist() == [[5, 5, 2, 3], [2, 2, 2, 3]]
    with pytest.raises(spv.RunError, match="a mip level that does not exist"):
        colors("%float Cube 0 1 0 1 Unknown", code, cubes, [0], [3], "int4")


def test_normalised_integers_bound_their_values_and_the_reference():
    assert reds(FLAT, AT_LEVEL, np.int8([[-128]]), (0, 0)) == [-1]
    code = """%lit = OpImageSampleDrefExplicitLod %float %t %a %b0 Lod %none
    %result = OpCompositeInsert %float4 %lit %a 0"""
    assert reds(FLAT, code, np.uint16([[65535]]), (0, 0), [1.5]) == [1]
    assert reds(FLAT, code, np.float32([[1]]), (0, 0), [1.5]) == [0]
