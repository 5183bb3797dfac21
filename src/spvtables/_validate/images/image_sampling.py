"""Sampling and gathering, which read an image through a sampler."""

from spvtables._analysis.interface.entry_points import Entry
from spvtables._analysis.types.table import TypeInfo
from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import DIM, MODE, OP, STAGE
from spvtables._binary.tables.spellings import name_of
from spvtables._core.errors import brief
from spvtables._validate.context import Context
from spvtables._validate.faults import RESULT, mismatch, tolerate, unfit, wrong_source
from spvtables._validate.images._image_operands import (
    COMPONENT_GATHERS,
    EXPLICIT_LOD,
    GATHERS,
    IMPLICIT_LOD,
    check_image_operands,
)
from spvtables._validate.images._images import (
    IMAGE_KIND,
    axes,
    check_coordinate,
    check_dim,
    check_texel,
    image_with_sampler,
    result_texel,
)
from spvtables._validate.registry import checks
from spvtables._validate.rules import OPERAND_TYPE, Broken, Rule
from spvtables._validate.type_kinds import is_float32, is_int32

IMPLICIT_DERIVATIVES = Rule(
    "implicit-derivatives",
    "An implicit level of detail comes from how the coordinate differs between neighbouring "
    "invocations. Fragments have neighbours. Compute, task and mesh shaders get them from a "
    "derivative group mode. Elsewhere, sample with an explicit level.",
    immediate=False,
)

_IMAGE, _COORDINATE, _REFERENCE, _MODE = 3, 4, 5, 6
_PROJECTING = OP(
    "ImageSampleProjImplicitLod ImageSampleProjExplicitLod "
    "ImageSampleProjDrefImplicitLod ImageSampleProjDrefExplicitLod"
)
_COMPARING = OP(
    "ImageSampleDrefImplicitLod ImageSampleDrefExplicitLod ImageSampleProjDrefImplicitLod "
    "ImageSampleProjDrefExplicitLod ImageSparseSampleDrefImplicitLod "
    "ImageSparseSampleDrefExplicitLod ImageDrefGather ImageSparseDrefGather"
)
_PROJECTED_DIMS = DIM("1D 2D 3D Rect")
_GATHERED_DIMS = DIM("2D Cube Rect")
_GROUPED_STAGES = STAGE("GLCompute TaskEXT MeshEXT")
_WITH_NEIGHBOURS = _GROUPED_STAGES | {STAGE.Fragment}
_DERIVATIVE_GROUPS = MODE("DerivativeGroupQuadsKHR DerivativeGroupLinearKHR")


def check_derivatives(v: Context, words: Words) -> None:
    v.only_in(_WITH_NEIGHBOURS, name_of("Op", words[0] & 0xFFFF), IMPLICIT_DERIVATIVES)
    v.for_entries(_lacks_derivative_group, IMPLICIT_DERIVATIVES)


def _lacks_derivative_group(entry: Entry) -> str | None:
    if entry.stage not in _GROUPED_STAGES or not _DERIVATIVE_GROUPS.isdisjoint(entry.modes):
        return None
    return (
        "an implicit level of detail needs DerivativeGroupQuadsKHR or DerivativeGroupLinearKHR "
        f"in the entry point {brief(entry.name)}"
    )


@checks(IMPLICIT_LOD | EXPLICIT_LOD | GATHERS, by="operands")
def _sample(v: Context, words: Words) -> None:
    opcode = words[0] & 0xFFFF
    image, texel = image_with_sampler(v, words, _IMAGE), result_texel(v, words)
    is_comparing, is_projecting = opcode in _COMPARING, opcode in _PROJECTING
    if image.multisampled:
        raise unfit(v, IMAGE_KIND, words, _IMAGE, "is multisampled, so it can only be fetched from")
    if opcode in GATHERS:
        check_dim(v, words, _IMAGE, image, _GATHERED_DIMS, "OpImage-04777")
    if is_projecting:
        check_dim(v, words, _IMAGE, image, _PROJECTED_DIMS)
        if image.arrayed:
            raise unfit(v, IMAGE_KIND, words, _IMAGE, "is arrayed, which a projection cannot be")
    count = 1 if is_comparing and opcode not in GATHERS else 4
    check_texel(v, words, RESULT, texel, image, count)
    kind = "numbers" if opcode == OP.ImageSampleExplicitLod else "floats"
    check_coordinate(v, words, _COORDINATE, axes(image) + image.arrayed + is_projecting, kind)
    if is_comparing:
        _check_comparison(v, words, image)
    elif opcode in COMPONENT_GATHERS:
        _check_component(v, words)
    mask_at = _REFERENCE + (is_comparing or opcode in GATHERS)
    check_image_operands(v, words, mask_at, image, texel)


@checks("ImageGatherQCOM", by="operands")
def _gather_by_mode(v: Context, words: Words) -> None:
    """spirv-val does not know this instruction, so its faults are warnings."""
    try:
        image = image_with_sampler(v, words, _IMAGE)
        check_dim(v, words, _IMAGE, image, DIM("2D Rect"))
        check_texel(v, words, RESULT, v.types[words[RESULT]], image, 4)
        check_coordinate(v, words, _COORDINATE, axes(image) + image.arrayed, "floats")
        _check_component(v, words)
        if not is_int32(v.type_of(words[_MODE])) or not v.is_constant(words[_MODE]):
            raise wrong_source(v, OPERAND_TYPE, words, _MODE, "a 32-bit integer constant")
    except Broken as fault:
        tolerate(v, fault)


@checks(IMPLICIT_LOD)
def _implicit_level(v: Context, words: Words) -> None:
    check_derivatives(v, words)


def _check_comparison(v: Context, words: Words, image: TypeInfo) -> None:
    if image.element.is_void:
        raise unfit(v, IMAGE_KIND, words, _IMAGE, "has no sampled type to compare depths in")
    if not is_float32(v.type_of(words[_REFERENCE])):
        raise mismatch(v, OPERAND_TYPE, words, _REFERENCE, "a 32-bit float")
    if v.is_vulkan and image.dim == DIM["3D"]:
        complaint = "is 3D, which Vulkan cannot compare depths in"
        raise unfit(v, IMAGE_KIND, words, _IMAGE, complaint, "OpImage-04777")


def _check_component(v: Context, words: Words) -> None:
    if not is_int32(v.type_of(words[_REFERENCE])):
        raise mismatch(v, OPERAND_TYPE, words, _REFERENCE, "a 32-bit integer")
    if v.is_vulkan and not v.is_constant(words[_REFERENCE]):
        vuid = "OpImageGather-04664"
        raise wrong_source(v, OPERAND_TYPE, words, _REFERENCE, "a constant in Vulkan", vuid)
