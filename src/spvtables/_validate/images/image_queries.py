"""Instructions that ask about an image, and not for its texels."""

from spvtables._analysis.types.table import TypeInfo
from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import DIM
from spvtables._validate.context import Context
from spvtables._validate.faults import RESULT, mismatch, unfit
from spvtables._validate.images._images import (
    FOR_SAMPLING,
    IMAGE_KIND,
    WITH_LEVELS,
    axes,
    check_coordinate,
    check_dim,
    image_with_sampler,
    plain_image,
)
from spvtables._validate.images.image_sampling import check_derivatives
from spvtables._validate.registry import checks
from spvtables._validate.rules import OPERAND_TYPE, Rule
from spvtables._validate.type_kinds import component, is_int32

IMAGE_QUERY = Rule(
    "image-query",
    "An image's size has an integer for each dimension, two for a cube, and one more for the "
    "number of layers. A level of detail is two floats. Every other query gives one integer.",
)

_IMAGE = 3
_WITH_SIZE = WITH_LEVELS | DIM("Rect Buffer")


def _check_size(v: Context, words: Words, image: TypeInfo) -> None:
    result = v.types[words[RESULT]]
    count = (2 if image.dim == DIM.Cube else axes(image)) + image.arrayed
    if not component(result).is_int or result.count != count:
        expected = "an integer" if count == 1 else f"a vector of {count} integers"
        raise mismatch(v, IMAGE_QUERY, words, RESULT, f"{expected} for {v.describe(image)}")


def _check_has_levels(v: Context, words: Words, image: TypeInfo) -> None:
    check_dim(v, words, _IMAGE, image, WITH_LEVELS)
    if v.is_vulkan and image.sampled != FOR_SAMPLING:
        complaint = "is a storage image, which has no levels in Vulkan"
        raise unfit(v, IMAGE_KIND, words, _IMAGE, complaint, "OpImageQuerySizeLod-04659")


@checks("ImageQuerySizeLod", by="types")
def _size_of_level(v: Context, words: Words) -> None:
    image = plain_image(v, words, _IMAGE)
    _check_has_levels(v, words, image)
    if image.multisampled:
        raise unfit(v, IMAGE_KIND, words, _IMAGE, "is multisampled, so use OpImageQuerySize")
    _check_size(v, words, image)
    if not is_int32(v.type_of(words[4])):
        raise mismatch(v, OPERAND_TYPE, words, 4, "a 32-bit integer")


@checks("ImageQuerySize", by="types")
def _size(v: Context, words: Words) -> None:
    image = plain_image(v, words, _IMAGE)
    check_dim(v, words, _IMAGE, image, _WITH_SIZE)
    if image.dim in WITH_LEVELS and image.sampled == FOR_SAMPLING and not image.multisampled:
        raise unfit(v, IMAGE_KIND, words, _IMAGE, "has levels, so use OpImageQuerySizeLod")
    _check_size(v, words, image)


@checks("ImageQueryLod")
def _level_of_detail(v: Context, words: Words) -> None:
    result = v.types[words[RESULT]]
    if not (result.is_vector and result.element.is_float and result.count == 2):
        raise mismatch(v, IMAGE_QUERY, words, RESULT, "a vector of 2 floats")
    image = image_with_sampler(v, words, _IMAGE)
    _check_has_levels(v, words, image)
    check_coordinate(v, words, 4, axes(image), "floats")
    check_derivatives(v, words)


@checks("ImageQueryLevels ImageQuerySamples ImageQueryFormat ImageQueryOrder", by="types")
def _one_integer(v: Context, words: Words) -> None:
    if not v.types[words[RESULT]].is_int:
        raise mismatch(v, IMAGE_QUERY, words, RESULT, "an integer")
    plain_image(v, words, _IMAGE)


@checks("ImageQueryLevels", by="types")
def _levels(v: Context, words: Words) -> None:
    _check_has_levels(v, words, v.type_of(words[_IMAGE]))


@checks("ImageQuerySamples", by="types")
def _samples(v: Context, words: Words) -> None:
    image = v.type_of(words[_IMAGE])
    if image.dim != DIM["2D"] or not image.multisampled:
        raise mismatch(v, IMAGE_KIND, words, _IMAGE, "a multisampled 2D image")


@checks("ImageQueryFormat ImageQueryOrder", by="types")
def _channels(v: Context, words: Words) -> None:
    if v.type_of(words[_IMAGE]).dim == DIM.TileImageDataEXT:
        raise unfit(v, IMAGE_KIND, words, _IMAGE, "is a tile image, which cannot be asked this")
