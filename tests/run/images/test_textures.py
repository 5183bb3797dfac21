"""What a caller may give for an image, and pictures in files."""

import pickle
import runpy
from io import BytesIO

import numpy as np
import pytest
from PIL import Image

import spvtables as spv
from spvtables._run.images.made_up import made_up
from spvtables._run.images.pictures import picture_of, texture_from_picture
from tests.support import ROOT
from tests.support.image_shaders import image_shader, run_pixels

FLAT, CUBE = "%float 2D 0 0 0 1 Unknown", "%float Cube 0 0 0 1 Unknown"
BYTES, COUNTS = "%float 2D 0 0 0 2 Rgba8", "%uint 2D 0 0 0 2 R32ui"
TYPES = [
    *(FLAT, CUBE, BYTES, COUNTS, "%int 2D 0 1 0 1 Unknown", "%float 3D 0 0 0 1 Unknown"),
    *("%float 1D 0 1 0 2 Rg16f", "%float Cube 0 1 0 1 Unknown", "%float 2D 0 0 1 1 Unknown"),
    "%float Buffer 0 0 0 1 Unknown",
]
ZEROS = np.zeros((4, 4, 4), np.float32)


def first_texel(image):
    """A shader that reads a texel near the origin."""
    result = image.split()[0][1:] + "4"
    if image.split()[5] == "2":
        return image_shader(image, "ImageRead %i", result)
    if "Buffer" in image:
        return image_shader(image, "ImageFetch %i")
    if image.split()[4] == "1":
        code = "%alone = OpImage %image %t %result = OpImageFetch %float4 %alone %i Sample %zero"
        return image_shader(image, code)
    return image_shader(image, "ImageSampleExplicitLod %a Lod %none", result)


def read(image, picture):
    return run_pixels(first_texel(image), picture, (0.01, 0, 0)).outputs["color"].ravel().tolist()


def reflected(image):
    return spv.reflect(first_texel(image)).resources[0].type


@pytest.mark.parametrize(
    ("image", "picture", "message"),
    [
        (FLAT, np.zeros(4), r"shape \(4,\), but the shader expects \(height, width, 1 to 4"),
        (FLAT, np.zeros((4, 0, 4)), "has the shape"),
        (FLAT, np.zeros((2, 2, 5)), "has the shape"),
        (FLAT, np.zeros((2, 2), np.int32), "int32, but the shader reads floats; give"),
        (FLAT, b"pixels", "takes a Texture or an array of numbers, not bytes"),
        (FLAT, spv.Sampler(), "not Sampler"),
        (FLAT, None, "is not given"),
        (FLAT, [[1], [1, 2]], "rows of different lengths"),
        (FLAT, spv.Texture(ZEROS, format="rgba9"), "'rgba9' is no format"),
        (FLAT, spv.Texture(ZEROS, format="rgba8ui"), "but the shader reads float32"),
        (FLAT, spv.Texture(ZEROS, mips=[ZEROS]), r"level 1, which must have \(2, 2, 4\)"),
        (FLAT, spv.Texture(ZEROS[:1, :1], mips=[ZEROS[:1, :1]]), "allows only 1"),
        ("%float 3D 0 0 0 1 Unknown", ZEROS, r"colour picture.* give it as \(4, 4, 4, 1\)"),
        (CUBE, np.zeros((6, 2, 3, 1)), "six square faces"),
        (CUBE, np.zeros((12, 2, 2, 1)), "six square faces"),
        (BYTES, ZEROS[..., :3], r"expects \(height, width, 4\) for the format rgba8"),
        (BYTES, ZEROS.astype(np.uint16), "takes uint8 or float32"),
        (BYTES, spv.Texture(ZEROS, format="rgba16f"), "but the shader declares rgba8"),
        (COUNTS, np.full((2, 2), -1, np.int32), "holds -1, which does not fit r32ui"),
        (COUNTS, np.zeros((2, 2)), "float64, but"),
        (COUNTS, [[1, -1]], "holds -1, which does not fit r32ui"),
        ("%float Buffer 0 0 0 1 Unknown", spv.Texture(ZEROS[0], mips=True), "no mip levels"),
    ],
)
def test_an_unfit_image_is_refused_by_name(image, picture, message):
    with pytest.raises(spv.SpirvError, match=rf"^picture \(0, 0\) .*{message}"):
        read(image, picture)


@pytest.mark.parametrize(
    "options",
    [
        {"filter": "cubic"},
        {"mip_filter": 1},
        {"address": "wrap"},
        {"address": ()},
        {"compare": "<"},
        {"border": 0},
        {"lod_bias": float("nan")},
        {"min_lod": 2, "max_lod": 1},
        {"mips": 3},
    ],
    ids=str,
)
def test_a_wrong_option_is_refused_at_once(options):
    with pytest.raises(spv.SpirvError, match=f"^{next(iter(options))} is "):
        spv.Texture(ZEROS, **options)


@pytest.mark.parametrize(
    "picture",
    [
        np.uint8([[51]]),
        np.uint16([[13107]]),
        np.array([[0.2]], ">f4"),
        [[0.2]],
        Image.new("RGB", (1, 1), (51, 0, 0)),
        Image.new("RGB", (1, 1), (51, 0, 0)).convert("P"),
    ],
)
def test_the_forms_of_one_colour(picture):
    assert read(FLAT, picture) == pytest.approx([0.2, 0, 0, 1])


def test_a_texture_survives_a_pickle():
    texture = pickle.loads(pickle.dumps(spv.Texture([[0.5]], filter="nearest")))
    assert (texture.filter, read(FLAT, texture)[0]) == ("nearest", 0.5)


@pytest.mark.parametrize("image", TYPES)
def test_a_made_up_image_fits_its_type_and_follows_the_seed(image):
    def values(seed):
        texture = made_up(reflected(image), np.random.default_rng(seed), (70, 5, 1))
        assert 70 in texture.pixels.shape
        return read(image, texture)

    assert values(1) == values(1) and any(values(seed) != values(1) for seed in (2, 3))


def saved(picture, kind="PNG", **options):
    file = BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()


@pytest.mark.parametrize("image", TYPES)
def test_a_picture_file_fits_each_type(image):
    texture = texture_from_picture(saved(Image.new("L", (2, 12), 51)), reflected(image))
    assert read(image, texture)[0] == pytest.approx(0.2 if "float" in image else 51, abs=1e-3)


def test_a_picture_keeps_its_16_bits_and_stands_as_a_viewer_shows_it():
    deep = texture_from_picture(saved(Image.fromarray(np.uint16([[300]]))), reflected(FLAT))
    assert deep.pixels.tolist() == [[[300, 300, 300, 65535]]]
    turned = Image.Exif()
    turned[0x0112] = 6
    photo = saved(Image.new("RGB", (4, 2)), "JPEG", exif=turned)
    assert texture_from_picture(photo, reflected(FLAT)).pixels.shape == (4, 2, 4)


@pytest.mark.parametrize(
    ("data", "image", "message"),
    [
        (b"text", FLAT, "no picture"),
        (saved(Image.linear_gradient("L"))[:-80], FLAT, "cannot be read"),
        (saved(Image.new("L", (4, 4))), CUBE, "six faces"),
    ],
    ids=["text", "cut short", "no cube"],
)
def test_an_unfit_picture_is_refused(data, image, message):
    with pytest.raises(spv.SpirvError, match=message):
        texture_from_picture(data, reflected(image))


def test_colours_are_clamped_into_a_picture():
    picture = Image.open(BytesIO(picture_of(np.float32([[(0.2, 7), (-1, np.nan)]]))))
    assert np.asarray(picture).tolist() == [[[51, 255, 0], [0, 0, 0]]]


def test_the_manual_shows_what_the_example_draws():
    drawn = runpy.run_path(str(ROOT / "examples" / "draw_floor.py"))["draw"](480, 270)
    assert abs(np.asarray(Image.open(ROOT / "docs" / "floor.png")) - drawn * 255).max() < 1


@pytest.mark.parametrize(
    ("image", "shape"), [(CUBE, (6, 4, 4)), ("%float 2D 1 1 0 1 Unknown", (2, 3, 3))]
)
def test_a_small_cube_or_depth_map_may_lack_its_channel_axis(image, shape):
    assert read(image, np.full(shape, 0.5)) == [0.5, 0, 0, 1]


@pytest.mark.parametrize("dtype", ["u1", "i2", "u4", "i4"])
@pytest.mark.parametrize("image", [COUNTS, "%int 2D 0 0 0 1 Unknown", "%uint 2D 0 0 0 1 Unknown"])
def test_any_integers_that_fit_can_be_read(image, dtype):
    assert read(image, np.full((2, 2), 200, dtype)) == [200, 0, 0, 1]


def test_an_array_that_comes_back_must_hold_what_may_be_written():
    code = "%v = OpConvertFToU %uint4 %b OpImageWrite %t %i %v %result = OpCopyObject %float4 %a"
    with pytest.raises(spv.SpirvError, match="uint8, but the format r32ui takes uint32"):
        run_pixels(image_shader(COUNTS, code), np.zeros((2, 2), np.uint8), (0, 0))
