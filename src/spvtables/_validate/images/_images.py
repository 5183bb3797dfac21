"""What the rules for images share: facts about dimensions and formats, and common operands."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from spvtables._analysis.types.table import TypeInfo
from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import DIM, OP, Known
from spvtables._binary.tables.spellings import name_of
from spvtables._validate.context import Context
from spvtables._validate.faults import RESULT, mismatch, one_of, unfit
from spvtables._validate.rules import Broken, Rule
from spvtables._validate.type_kinds import component, is_number

IMAGE_KIND = Rule(
    "image-kind",
    "Each image instruction works on some images only. What counts is whether the image comes "
    "with a sampler, its Dim, and whether it is arrayed, multisampled, or meant for storage.",
)
IMAGE_COORDINATE = Rule(
    "image-coordinate",
    "A coordinate has a 32-bit component for each dimension of the image, one more for the layer "
    "of an array, and one more for a projection. Sampling takes floats, and fetching integers.",
)
IMAGE_TEXEL = Rule(
    "image-texel",
    "A texel's components have the image's sampled type. Sampling, gathering and fetching give "
    "four of them, and a depth comparison gives one. A sparse instruction gives a struct of a "
    "residency code and the texel.",
)
IMAGE_FORMAT = Rule(
    "image-format",
    "In Vulkan, an image's format must agree with the type through which it is read or written: "
    "integer or float, signed or unsigned, and 32 or 64 bits. Atomics need a format of one channel.",
)

FORMAT = Known("ImageFormat")
# The values of an image type's Sampled operand. 0 leaves it open.
FOR_SAMPLING, FOR_STORAGE = 1, 2
ATTACHMENTS = DIM("SubpassData TileImageDataEXT")
WITH_LEVELS = DIM("1D 2D 3D Cube")
_AXES = {DIM["1D"]: 1, DIM.Buffer: 1, DIM["3D"]: 3, DIM.Cube: 3}
_SPARSE = OP(
    "ImageSparseSampleImplicitLod ImageSparseSampleExplicitLod ImageSparseSampleDrefImplicitLod "
    "ImageSparseSampleDrefExplicitLod ImageSparseFetch ImageSparseGather ImageSparseDrefGather "
    "ImageSparseRead"
)


class Texel(NamedTuple):
    """The number through which a shader sees one channel of a format."""

    is_int: bool
    signed: bool
    width: int


def texel_of_format(format: int) -> Texel:
    """A format's name tells: R32ui is unsigned, R32i is signed, and any other is read as floats."""
    name = name_of("ImageFormat", format)
    return Texel(name.endswith("i"), not name.endswith("ui"), 64 if "64" in name else 32)


def axes(image: TypeInfo) -> int:
    """How many numbers place a texel in one layer. A cube takes a direction, or x, y and a face."""
    return _AXES.get(image.dim, 2)


def plain_image(v: Context, words: Words, at: int) -> TypeInfo:
    image = v.type_of(words[at])
    if not image.is_image:
        hint = " (OpImage takes it from its sampler)" if image.opcode == OP.TypeSampledImage else ""
        raise mismatch(v, IMAGE_KIND, words, at, f"an image{hint}")
    return image


def image_with_sampler(v: Context, words: Words, at: int) -> TypeInfo:
    """The image inside the sampled image at word `at`."""
    pair = v.type_of(words[at])
    if pair.opcode != OP.TypeSampledImage:
        hint = " (OpSampledImage adds a sampler)" if pair.is_image else ""
        raise mismatch(v, IMAGE_KIND, words, at, f"a sampled image{hint}")
    return pair.element


def check_dim(
    v: Context, words: Words, at: int, image: TypeInfo, allowed: Iterable[int], vuid: str = ""
) -> None:
    if image.dim not in allowed:
        complaint = f"has the Dim {name_of('Dim', image.dim)}, but needs {one_of('Dim', allowed)}"
        raise unfit(v, IMAGE_KIND, words, at, complaint, vuid)


def check_coordinate(v: Context, words: Words, at: int, least: int, kind: str) -> None:
    """`kind` is "floats", "integers" or "numbers". Components beyond `least` are ignored."""
    coordinate = v.type_of(words[at])
    part = component(coordinate)
    is_of_kind = (part.is_float and kind != "integers") or (part.is_int and kind != "floats")
    if not is_of_kind or part.width != 32:
        raise mismatch(v, IMAGE_COORDINATE, words, at, f"made of 32-bit {kind}")
    if (coordinate.count or 0) < least:
        complaint = f"is {v.describe(coordinate)}, but needs at least {least} components here"
        raise unfit(v, IMAGE_COORDINATE, words, at, complaint)


def result_texel(v: Context, words: Words) -> TypeInfo:
    """The type of the texel that an instruction gives, apart from any residency code."""
    result = v.types[words[RESULT]]
    if words[0] & 0xFFFF not in _SPARSE:
        return result
    if not result.is_struct or result.count != 2 or not result.members[0].is_int:
        raise mismatch(v, IMAGE_TEXEL, words, RESULT, "a struct of an integer and a texel")
    return result.members[1]


def check_texel(
    v: Context, words: Words, at: int, texel: TypeInfo, image: TypeInfo, count: int | None
) -> None:
    """`count` is the number of components, or None for any. An image of void takes any number."""
    part = component(texel)
    if not is_number(part) or (part is not image.element and not image.element.is_void):
        numbers = "numbers" if image.element.is_void else v.type_name(image.element)
        raise wrong_texel(v, words, at, texel, f"be made of {numbers}, like the image")
    if count == 1 and texel.is_vector:
        raise wrong_texel(v, words, at, texel, "be a scalar")
    if count is not None and texel.count != count:
        raise wrong_texel(v, words, at, texel, f"have {count} components")


def wrong_texel(
    v: Context, words: Words, at: int, texel: TypeInfo, demand: str, vuid: str = ""
) -> Broken:
    found = v.describe(texel)
    if words[0] & 0xFFFF in _SPARSE:
        return unfit(v, IMAGE_TEXEL, words, at, f"holds {found}, which must {demand}", vuid)
    return unfit(v, IMAGE_TEXEL, words, at, f"is {found}, but must {demand}", vuid)
