"""Fetching, storage images, arrays of descriptors, and what the checks find in them."""

import numpy as np
import pytest

import spvtables as spv
from tests.support import DATA
from tests.support.image_shaders import image_shader, run_pixels

SHIFT, TALLY, CHOOSE = (
    spv.load(DATA / "images" / f"{name}.spv") for name in ("shift", "tally", "choose")
)
GRID = np.arange(6, dtype=np.float32).reshape(2, 3)
FETCH = "%alone = OpImage %image %t %result = OpImageFetch %float4 %alone %i "


def only_finding(run, *arguments, **options):
    with pytest.raises(spv.RunError) as caught:
        run(*arguments, **options)
    (finding,) = caught.value.findings
    return finding


def reds(result):
    return result.outputs["color"][..., 0].ravel().tolist()


def test_fetching_from_levels():
    module = image_shader("%float 2D 0 0 0 1 Unknown", FETCH + "Lod %j0")
    picture = spv.Texture(GRID, mips=[[[9.0]]])
    assert reds(run_pixels(module, picture, [(2, 0), (0, 1), (0, 0)], [[0], [0], [1]])) == [2, 3, 9]


@pytest.mark.parametrize(
    ("place", "level", "message"),
    [
        ((3, 0), 0, "reads texel (3, 0) of picture, which has 3 by 2 texels"),
        ((1, -1), 0, "reads texel (1, -1) of picture, which has 3 by 2 texels"),
        ((1, 0), 1, "reads texel (1, 0) of picture, which has 1 by 1 texels at mip level 1"),
        ((0, 0), 2, "reads mip level 2 of picture, which has 2"),
    ],
)
def test_fetching_out_of_bounds(place, level, message):
    module = image_shader("%float 2D 0 0 0 1 Unknown", FETCH + "Lod %j0")
    arguments = module, spv.Texture(GRID + 1, mips=True), [(0, 0), place], [[0], [level]]
    finding = only_finding(run_pixels, *arguments)
    assert (finding.kind, finding.message) == ("out-of-bounds", f"invocation (1, 0) {message}")
    assert reds(run_pixels(*arguments, check=False)) == [1, 0]


def test_samples_come_before_the_channels():
    module = image_shader("%float 2D 0 1 1 1 Unknown", FETCH + "Sample %j0")
    picture = np.arange(48, dtype=np.float32).reshape(2, 2, 3, 4, 1)
    assert reds(run_pixels(module, picture, [(2, 0, 1)], [3])) == [picture[1, 0, 2, 3, 0]]
    assert "sample 4 of picture" in only_finding(run_pixels, module, picture, [0], [4]).message


def test_an_input_attachment_is_read_at_the_pixel():
    module = image_shader("%float SubpassData 0 0 0 2 Unknown", "ImageRead %origin")
    assert reds(run_pixels(module, GRID, np.zeros((2, 3, 1)))) == [0, 1, 2, 3, 4, 5]


def stored(format, before, values):
    """What an image of one texel holds after a write."""
    kind = "uint" if format.endswith("ui") else "int" if format.endswith("i") else "float"
    value = {"float": "CopyObject", "int": "ConvertFToS", "uint": "ConvertFToU"}[kind]
    code = f"%v = Op{value} %{kind}4 %b OpImageWrite %t %i %v %result = OpCopyObject %float4 %a"
    module = image_shader(f"%{kind} 2D 0 0 0 2 {format}", code)
    after = run_pixels(module, before, [0], values)["picture"]
    assert (after.dtype, after.shape) == (before.dtype, before.shape) and not before.any()
    return after.ravel().tolist()


@pytest.mark.parametrize(
    ("format", "dtype", "values", "expected"),
    [
        ("Rgba8", "u1", [-1, 0.25, 2, np.nan], [0, 64, 255, 0]),
        ("Rgba8", "f4", [0.199, 0, 1, 0.9999], [0.2, 0, 1, 1]),
        ("Rg8Snorm", "i1", [-7, 0.25], [-127, 32]),
        ("R16", "u2", [0.2], [13107]),
        ("Rg16f", "f4", [1.0001, 1e6], [1, np.inf]),
        ("R32f", "f8", [0.5], [0.5]),
        ("R11fG11fB10f", "f4", [-1, 1.02, 1.02], [0, 1 + 1 / 64, 1 + 1 / 32]),
        ("Rgb10A2", "f4", [0, 1, 0.5004, 0.4], [0, 1, 512 / 1023, 1 / 3]),
        ("Rg8i", "i1", [-100, 300], [-100, 127]),
        ("R32ui", "u4", [3e9], [3e9]),
        ("R32i", "i8", [-3], [-3]),
    ],
)
def test_a_write_is_rounded_to_the_format(format, dtype, values, expected):
    assert stored(format, np.zeros((1, 1, len(values)), dtype), values) == pytest.approx(expected)


def test_a_barrier_orders_the_accesses_to_an_image():
    result = spv.run(SHIFT, {"rows": spv.Texture(np.zeros((2, 4), np.float32))}, trace=1)
    assert result["rows"].pixels.tolist() == [[0, 10, 20, 30], [10, 20, 30, 0]]
    assert "texel (1, 1) of rows" in str(result.trace)


@pytest.mark.parametrize(
    ("constants", "kind", "line", "part"),
    [
        ({"WAITS": False}, "data-race", 15, "reads texel (1, 0) of rows, which (1, 0, 0) wrote"),
        ({"STEP": 0}, "data-race", 16, "writes texel (0, 1) of rows, which (3, 0, 0) wrote"),
        ({"STEP": 2}, "out-of-bounds", 16, "(2, 0, 0) writes texel (4, 1) of rows"),
    ],
)
def test_faults_in_a_storage_image(constants, kind, line, part):
    rows = np.zeros((2, 4), np.float32)
    finding = only_finding(spv.run, SHIFT, {"rows": rows}, spec_constants=constants)
    assert (finding.kind, finding.source.line) == (kind, line) and part in finding.message


def test_a_write_out_of_bounds_is_dropped():
    rows = {"rows": np.zeros((2, 4), np.float32)}
    result = spv.run(SHIFT, rows, spec_constants={"STEP": 2}, check=False)
    assert result["rows"].tolist() == [[0, 10, 20, 30], [10, 0, 20, 0]]


def test_helpers_write_nothing():
    code = "OpImageWrite %t %i %b %result = OpCopyObject %float4 %a"
    module = image_shader("%float 2D 0 0 0 2 R32f", code)
    result = run_pixels(module, np.zeros((1, 4)), [[0], [1], [2]], [5])
    assert result["picture"].tolist() == [[5, 5, 5, 0]]


def tally(*votes, **options):
    counts = [np.zeros(2, np.uint32), np.uint32([5, 6, 7])]
    return spv.run(TALLY, {"counts": counts, "votes": np.int32(votes)}, **options)


def test_atomics_in_an_array_of_images():
    result = tally((1, 2), (0, 1), (1, 2), (1, 0))
    assert [each.tolist() for each in result["counts"]] == [[0, 1], [6, 6, 9]]
    assert result["votes"][:, 1].tolist() == [7, 0, 8, 5]


@pytest.mark.parametrize(
    ("vote", "part"),
    [
        ((0, 2), "atomically writes texel 2 of counts[0], which has 2 texels"),
        ((2, 0), "writes counts[2], but the array has 2 items"),
        ((-1, 0), "writes counts[-1], but the array has 2 items"),
    ],
)
@pytest.mark.parametrize("others", [(1, 0), None])
def test_atomics_out_of_bounds(vote, part, others):
    votes = [others or vote] * 3 + [vote]
    assert part in only_finding(tally, *votes).message
    counts = tally(*votes, check=False)["counts"]
    assert [each.tolist() for each in counts] == [[0, 0], [8 if others else 5, 6, 7]]


def choose(choices, how=None):
    textures = [np.full((6, 1, 1, 1), 100.0), GRID[:, :2], GRID[:, 1:], None]
    resources = {"flats": textures, "how": how or spv.Sampler(filter="nearest")}
    return spv.run(CHOOSE, resources, inputs={"choice": np.int32([choices] * 2)})


def test_lanes_choose_their_own_textures_and_a_separate_sampler_filters():
    assert reds(choose([1, 2, -1, -1]))[:4] == [100, 101, 100, 100]
    assert reds(choose([1, 2], spv.Sampler()))[:2] == [101, 102]


def test_an_implicit_level_is_undefined_where_a_quad_has_diverged():
    finding = only_finding(choose, [1, 1, 1, -1])
    assert (finding.kind, finding.invocation, finding.count) == ("undefined-result", (2, 0), 2)
    assert "implicit level of detail in a quad that has diverged" in finding.message


@pytest.mark.parametrize(
    ("choice", "part"),
    [(0, "uses flats[0], which has the shape (6, 1, 1, 1)"), (3, "flats[3], which is not given")],
)
def test_a_descriptor_that_does_not_fit_counts_once_it_is_used(choice, part):
    assert part in only_finding(choose, [1, choice]).message


def test_without_a_sampler_a_texture_uses_its_own_options():
    textures = [np.zeros((6, 1, 1, 1)), spv.Texture(GRID[:, :2], filter="nearest"), GRID[:, :2]]
    result = spv.run(CHOOSE, {"flats": textures}, inputs={"choice": np.int32([[1, 2]])})
    assert reds(result) == [0, 1]


@pytest.mark.parametrize(("format", "channels"), [("R32f", 1), ("Rg32f", 2)])
def test_only_the_channels_that_are_kept_must_be_defined(format, channels):
    code = """%junk = OpUndef %float4 %texel = OpCompositeInsert %float4 %b0 %junk 0
    OpImageWrite %t %i %texel %result = OpCopyObject %float4 %a"""
    arguments = (
        image_shader(f"%float 2D 0 0 0 2 {format}", code),
        np.zeros((1, 1, channels)),
        [0],
        [5],
    )
    if channels == 1:
        assert run_pixels(*arguments)["picture"].tolist() == [[[5]]]
    else:
        assert "writes to texel (0, 0) of picture" in only_finding(run_pixels, *arguments).message


def test_an_undefined_coordinate_makes_the_colour_undefined():
    code = "%junk = OpUndef %float2 %result = OpImageSampleImplicitLod %float4 %t %junk"
    module = image_shader("%float 2D 0 0 0 1 Unknown", code)
    assert "OpUndef" in only_finding(run_pixels, module, GRID, [0]).message
