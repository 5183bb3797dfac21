"""Fetching, reading and writing single texels, and pointers to them."""

from spvtables._analysis.types.table import TypeInfo
from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import CAPABILITY, DIM, OP, STAGE, STORAGE
from spvtables._binary.tables.spellings import name_of
from spvtables._validate.context import Context
from spvtables._validate.faults import (
    RESULT,
    declared_type,
    mismatch,
    one_of,
    unfit,
    wrong_source,
)
from spvtables._validate.images._image_operands import (
    FETCHES,
    IMAGE_OPERAND,
    READS,
    check_image_operands,
)
from spvtables._validate.images._images import (
    ATTACHMENTS,
    FOR_SAMPLING,
    FOR_STORAGE,
    FORMAT,
    IMAGE_COORDINATE,
    IMAGE_FORMAT,
    IMAGE_KIND,
    axes,
    check_coordinate,
    check_texel,
    plain_image,
    result_texel,
    wrong_texel,
)
from spvtables._validate.memory.atomics import is_half_vector
from spvtables._validate.registry import checks
from spvtables._validate.rules import OPERAND_TYPE, RESULT_TYPE, Broken, Rule
from spvtables._validate.type_kinds import is_untyped_pointer

TEXEL_POINTER = Rule(
    "texel-pointer",
    "A texel pointer is made from a pointer to an image. It points into the storage class Image, "
    "to the image's sampled type. Its sample is 0 unless the image is multisampled.",
)

_STORAGE_OF_DIM = {
    DIM["1D"]: CAPABILITY.Image1D,
    DIM.Rect: CAPABILITY.ImageRect,
    DIM.Buffer: CAPABILITY.ImageBuffer,
}
_ATOMIC_FORMATS = FORMAT("R32f R32i R32ui R64i R64ui")
_HALF_FORMATS: dict[int | None, int] = {2: FORMAT.Rg16f, 4: FORMAT.Rgba16f}
_FRAGMENT = STAGE("Fragment")


def _whole_coordinates(image: TypeInfo) -> int:
    """A cube's third number counts faces through all its layers."""
    return 3 if image.dim == DIM.Cube else axes(image) + image.arrayed


@checks(FETCHES, by="operands")
def _fetch(v: Context, words: Words) -> None:
    image, texel = plain_image(v, words, 3), result_texel(v, words)
    if image.dim == DIM.Cube:
        raise unfit(v, IMAGE_KIND, words, 3, "is a cube, which can only be sampled")
    if image.sampled != FOR_SAMPLING:
        complaint = f"has a Sampled of {image.sampled}, but needs 1; OpImageRead takes the others"
        raise unfit(v, IMAGE_KIND, words, 3, complaint)
    check_texel(v, words, RESULT, texel, image, 4)
    check_coordinate(v, words, 4, _whole_coordinates(image), "integers")
    check_image_operands(v, words, 5, image, texel)


@checks(READS, by="operands")
def _read(v: Context, words: Words) -> None:
    image, texel = _storage_image(v, words, 3), result_texel(v, words)
    is_subpass = image.dim == DIM.SubpassData and words[0] & 0xFFFF == OP.ImageRead
    if image.dim in ATTACHMENTS and not is_subpass:
        raise _is_attachment(v, words, 3, image)
    check_texel(v, words, RESULT, texel, image, None)
    if v.env.is_opencl and image.depth:
        if not texel.is_float:
            raise wrong_texel(v, words, RESULT, texel, "be a float for a depth image in OpenCL")
    elif (v.is_vulkan or v.env.is_opencl) and texel.count != 4:
        raise wrong_texel(v, words, RESULT, texel, "have 4 components", "Result-04780")
    check_coordinate(v, words, 4, _whole_coordinates(image), "numbers")
    if is_subpass:
        v.only_in(_FRAGMENT, "reading SubpassData")
        if not _is_origin(v, words[4]):
            expected = "the constant (0, 0) for SubpassData"
            raise wrong_source(v, IMAGE_COORDINATE, words, 4, expected, "SubpassData-04660")
    else:
        _require_format(v, image, CAPABILITY.StorageImageReadWithoutFormat, "reading", 3)
    check_image_operands(v, words, 5, image, texel)


def _is_origin(v: Context, coordinate: int) -> bool:
    source = v.definitions[coordinate]
    if source[0] & 0xFFFF == OP.ConstantComposite:
        return list(map(v.integer, source[3:])) == [0, 0]
    return source[0] & 0xFFFF == OP.ConstantNull


@checks("ImageWrite", by="operands")
def _write(v: Context, words: Words) -> None:
    image, texel = _storage_image(v, words, 1), v.type_of(words[3])
    if image.dim in ATTACHMENTS:
        raise _is_attachment(v, words, 1, image)
    check_coordinate(v, words, 2, _whole_coordinates(image), "numbers")
    check_texel(v, words, 3, texel, image, None)
    _require_format(v, image, CAPABILITY.StorageImageWriteWithoutFormat, "writing", 1)
    if v.env.is_opencl and len(words) > 4:
        raise Broken(IMAGE_OPERAND, "OpImageWrite takes no image operands in OpenCL", at=4)
    check_image_operands(v, words, 4, image, texel)


def _storage_image(v: Context, words: Words, at: int) -> TypeInfo:
    image = plain_image(v, words, at)
    if image.sampled == FOR_SAMPLING:
        complaint = "has a Sampled of 1, but needs 0 or 2; a texture can only be fetched from"
        raise unfit(v, IMAGE_KIND, words, at, complaint)
    needs = (
        (image.dim in _STORAGE_OF_DIM, _STORAGE_OF_DIM.get(image.dim, 0)),
        (image.dim == DIM.Cube and image.arrayed, CAPABILITY.ImageCubeArray),
        (image.multisampled and image.arrayed, CAPABILITY.ImageMSArray),
    )
    for applies, capability in needs:
        if applies and image.sampled == FOR_STORAGE:
            v.require(f"access to {v.describe(image)}", capabilities=(capability,), at=at)
    return image


def _is_attachment(v: Context, words: Words, at: int, image: TypeInfo) -> Broken:
    complaint = f"has the Dim {name_of('Dim', image.dim)}, which this instruction cannot reach"
    return unfit(v, IMAGE_KIND, words, at, complaint)


def _require_format(v: Context, image: TypeInfo, capability: int, doing: str, at: int) -> None:
    if image.format == FORMAT.Unknown and not v.has(CAPABILITY.Kernel):
        subject = f"{doing} an image of Unknown format"
        v.require(subject, capabilities=(capability,), at=at, as_warning=not v.is_vulkan)


@checks("ImageSparseTexelsResident", by="types")
def _is_resident(v: Context, words: Words) -> None:
    if not v.types[words[RESULT]].is_bool:
        raise mismatch(v, RESULT_TYPE, words, RESULT, "a bool")
    if not v.type_of(words[3]).is_int:
        raise mismatch(v, OPERAND_TYPE, words, 3, "an integer")


@checks("ImageTexelPointer UntypedImageTexelPointerEXT", by="operands")
def _texel_pointer(v: Context, words: Words) -> None:
    result, is_untyped = v.types[words[RESULT]], words[0] & 0xFFFF != OP.ImageTexelPointer
    if result.storage_class != STORAGE.Image:
        raise mismatch(v, TEXEL_POINTER, words, RESULT, "a pointer into Image")
    image = _image_pointed_to(v, words, is_untyped)
    if image.dim in ATTACHMENTS:
        raise _is_attachment(v, words, 3, image)
    texel = result.element
    is_halves = (
        is_half_vector(texel)
        and image.element.is_float
        and image.format == _HALF_FORMATS[texel.count]
    )
    if is_halves:
        subject = f"an atomic on {v.describe(texel)}"
        v.require(subject, capabilities=(CAPABILITY.AtomicFloat16VectorNV,), at=RESULT)
    elif result.element_id and texel is not image.element:
        expected = f"a pointer to {v.describe(image.element)}, like the image's texels"
        raise mismatch(v, TEXEL_POINTER, words, RESULT, expected)
    _check_texel_place(v, words, image)
    if v.is_vulkan and image.format not in _ATOMIC_FORMATS and not is_halves:
        complaint = (
            f"has the format {name_of('ImageFormat', image.format)}, "
            f"but atomics in Vulkan need {one_of('ImageFormat', _ATOMIC_FORMATS)}"
        )
        vuid = "OpUntypedImageTexelPointerEXT-11416" if is_untyped else "OpImageTexelPointer-04658"
        raise unfit(v, IMAGE_FORMAT, words, 3, complaint, vuid)


def _image_pointed_to(v: Context, words: Words, is_untyped: bool) -> TypeInfo:
    if not is_untyped:
        pointer = v.type_of(words[3])
        if not pointer.is_pointer or not pointer.element.is_image:
            raise mismatch(v, TEXEL_POINTER, words, 3, "a pointer to an image")
        return pointer.element
    image = declared_type(v, TEXEL_POINTER, words, 3)
    if not image.is_image:
        raise mismatch(v, TEXEL_POINTER, words, 3, "an image")
    if not is_untyped_pointer(v.type_of(words[4])):
        raise mismatch(v, TEXEL_POINTER, words, 4, "an untyped pointer")
    return image


def _check_texel_place(v: Context, words: Words, image: TypeInfo) -> None:
    coordinate_at, sample_at = len(words) - 2, len(words) - 1
    if image.arrayed and image.dim not in DIM("1D 2D Cube"):
        complaint = f"is an array with the Dim {name_of('Dim', image.dim)}, which has no layers"
        raise unfit(v, IMAGE_KIND, words, 3, complaint)
    count, coordinate = _whole_coordinates(image), v.type_of(words[coordinate_at])
    check_coordinate(v, words, coordinate_at, count, "integers")
    if coordinate.count != count:
        complaint = f"is {v.describe(coordinate)}, but this image takes just {count} here"
        raise unfit(v, IMAGE_COORDINATE, words, coordinate_at, complaint)
    if not v.type_of(words[sample_at]).is_int:
        raise mismatch(v, TEXEL_POINTER, words, sample_at, "an integer")
    if not image.multisampled and v.integer(words[sample_at]) != 0:
        expected = "the constant 0 for an image with one sample"
        raise wrong_source(v, TEXEL_POINTER, words, sample_at, expected)
