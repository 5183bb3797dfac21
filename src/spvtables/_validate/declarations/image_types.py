"""The declarations of images and sampled images."""

from spvtables._analysis.types.table import TypeInfo
from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import CAPABILITY, DIM
from spvtables._binary.tables.spellings import name_of
from spvtables._validate.context import Context
from spvtables._validate.faults import declared_type, mismatch, unfit
from spvtables._validate.images._images import (
    ATTACHMENTS,
    FOR_SAMPLING,
    FOR_STORAGE,
    FORMAT,
    IMAGE_FORMAT,
    texel_of_format,
)
from spvtables._validate.registry import checks
from spvtables._validate.rules import Rule
from spvtables._validate.type_kinds import is_float32, is_number

IMAGE_TYPE = Rule(
    "image-type",
    "An image holds numbers. Depth and Sampled are 0, 1 or 2, and Arrayed and MS are 0 or 1. "
    "Attachments, Vulkan and OpenCL each allow only some of these values.",
)
SAMPLED_IMAGE_TYPE = Rule(
    "sampled-image-type",
    "A sampled image pairs a sampler with an image that may be sampled: no storage image, and "
    "from SPIR-V 1.6 no buffer.",
)

# The words of OpTypeImage.
_TEXEL, _DIM, _DEPTH, _ARRAYED, _MS, _SAMPLED, _FORMAT, _ACCESS = range(2, 10)
_LARGEST = {_DEPTH: 2, _ARRAYED: 1, _MS: 1, _SAMPLED: 2}


def _insist(v: Context, words: Words, at: int, value: int, where: str, vuid: str = "") -> None:
    if words[at] != value:
        raise unfit(v, IMAGE_TYPE, words, at, f"is {words[at]}, but must be {value} {where}", vuid)


@checks("TypeImage")
def _image(v: Context, words: Words) -> None:
    texel, image = declared_type(v, IMAGE_TYPE, words, _TEXEL), v.types[words[1]]
    if not is_number(texel) and not texel.is_void:
        raise mismatch(v, IMAGE_TYPE, words, _TEXEL, "an integer, a float or void")
    for at, largest in _LARGEST.items():
        if words[at] > largest:
            expected = "0 or 1" if largest == 1 else "0, 1 or 2"
            raise unfit(v, IMAGE_TYPE, words, at, f"is {words[at]}, but must be {expected}")
    if image.dim in ATTACHMENTS:
        _check_attachment(v, words, image)
    elif image.multisampled and image.sampled == FOR_STORAGE:
        needed = (CAPABILITY.StorageImageMultisample,)
        v.require("a multisampled storage image", capabilities=needed, at=_MS)
    if v.is_vulkan:
        _check_for_vulkan(v, words, image)
    elif v.env.is_opencl:
        _check_for_opencl(v, words, image)
    if texel.is_int and texel.width == 64:
        needed = (CAPABILITY.Int64ImageEXT,)
        v.require("an image of 64-bit integers", capabilities=needed, at=_TEXEL, as_warning=True)
    if image.dim == DIM.Cube and image.arrayed and image.sampled == FOR_SAMPLING:
        needed = (CAPABILITY.SampledCubeArray,)
        v.require("an array of cube textures", capabilities=needed, at=_ARRAYED, as_warning=True)


def _check_attachment(v: Context, words: Words, image: TypeInfo) -> None:
    where = f"for {name_of('Dim', image.dim)}"
    is_subpass = image.dim == DIM.SubpassData
    _insist(v, words, _SAMPLED, FOR_STORAGE, where, "OpTypeImage-06214" if is_subpass else "")
    if image.format != FORMAT.Unknown:
        complaint = f"is {name_of('ImageFormat', image.format)}, but must be Unknown {where}"
        raise unfit(v, IMAGE_TYPE, words, _FORMAT, complaint)
    if not is_subpass:
        if image.element.is_void:
            raise mismatch(v, IMAGE_TYPE, words, _TEXEL, f"an integer or a float {where}")
        _insist(v, words, _DEPTH, 0, where)
        _insist(v, words, _ARRAYED, 0, where)
    elif v.is_vulkan:
        _insist(v, words, _ARRAYED, 0, f"{where} in Vulkan", "OpTypeImage-06214")


def _check_for_vulkan(v: Context, words: Words, image: TypeInfo) -> None:
    texel = image.element
    if not is_float32(texel) and not (texel.is_int and texel.width in (32, 64)):
        expected = "a 32-bit float, or an integer of 32 or 64 bits, in Vulkan"
        raise mismatch(v, IMAGE_TYPE, words, _TEXEL, expected, "OpTypeImage-04656")
    if not image.sampled:
        complaint = "is 0, but in Vulkan must be 1 for a texture or 2 for a storage image"
        raise unfit(v, IMAGE_TYPE, words, _SAMPLED, complaint, "OpTypeImage-04657")
    if image.dim == DIM.Rect:
        complaint = "is Rect, which Vulkan does not have"
        raise unfit(v, IMAGE_TYPE, words, _DIM, complaint, "OpTypeImage-09638")
    if image.format != FORMAT.Unknown:
        stored = texel_of_format(image.format)
        if (stored.is_int, stored.width) != (texel.is_int, texel.width):
            kind = "integer" if stored.is_int else "float"
            expected = f"a {stored.width}-bit {kind} for {name_of('ImageFormat', image.format)}"
            raise mismatch(v, IMAGE_FORMAT, words, _TEXEL, expected, "Image-04965")


def _check_for_opencl(v: Context, words: Words, image: TypeInfo) -> None:
    if not image.element.is_void:
        raise mismatch(v, IMAGE_TYPE, words, _TEXEL, "void in OpenCL")
    if image.dim not in (DIM["1D"], DIM["2D"]):
        _insist(v, words, _ARRAYED, 0, f"for {name_of('Dim', image.dim)} in OpenCL")
    _insist(v, words, _MS, 0, "in OpenCL")
    _insist(v, words, _SAMPLED, 0, "in OpenCL")
    if len(words) <= _ACCESS:
        raise unfit(v, IMAGE_TYPE, words, _FORMAT, "must be followed by an access in OpenCL")


@checks("TypeSampledImage")
def _sampled_image(v: Context, words: Words) -> None:
    image = declared_type(v, SAMPLED_IMAGE_TYPE, words, 2)
    if not image.is_image:
        raise mismatch(v, SAMPLED_IMAGE_TYPE, words, 2, "an image")
    if image.sampled == FOR_STORAGE:
        expected = "an image whose Sampled is 0 or 1"
        raise mismatch(v, SAMPLED_IMAGE_TYPE, words, 2, expected, "OpTypeImage-04657")
    if image.dim == DIM.Buffer and v.version >= (1, 6):
        raise mismatch(v, SAMPLED_IMAGE_TYPE, words, 2, "no buffer from SPIR-V 1.6 on")
