"""Joining an image and a sampler, and taking the image out again."""

from spvtables._analysis.types.table import TypeInfo
from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import CAPABILITY, OP
from spvtables._generated.groups import GATHERS, SAMPLES
from spvtables._validate.context import Context
from spvtables._validate.faults import RESULT, different, mismatch
from spvtables._validate.images._images import image_with_sampler, plain_image
from spvtables._validate.registry import checks, checks_module
from spvtables._validate.rules import Rule
from spvtables._validate.validation import Validation

SAMPLED_IMAGE = Rule(
    "sampled-image",
    "OpSampledImage takes an image and a sampler, and OpImage gives the image back. The image has "
    "the type that the sampled image's type names; only Depth may differ when they are joined.",
)
SAMPLED_IMAGE_USE = Rule(
    "sampled-image-use",
    "The result of OpSampledImage is no value to pass around. Only image instructions take it, "
    "and they stand in its block.",
)

_TAKE_SAMPLED_IMAGES = (
    SAMPLES
    | GATHERS
    | OP(
        "Image ImageQueryLod CopyObject ImageSampleFootprintNV ImageBoxFilterQCOM "
        "ImageBlockMatchSSDQCOM ImageBlockMatchSADQCOM ImageBlockMatchWindowSSDQCOM "
        "ImageBlockMatchWindowSADQCOM ImageBlockMatchGatherSSDQCOM ImageBlockMatchGatherSADQCOM"
    )
)


def _all_but_depth(image: TypeInfo) -> tuple[object, ...]:
    shape = (image.dim, image.arrayed, image.multisampled)
    return (image.element, *shape, image.sampled, image.format, image.access)


@checks("SampledImage", by="types")
def _join(v: Context, words: Words) -> None:
    result = v.types[words[RESULT]]
    if result.opcode != OP.TypeSampledImage:
        raise mismatch(v, SAMPLED_IMAGE, words, RESULT, "a sampled image")
    if _all_but_depth(plain_image(v, words, 3)) != _all_but_depth(result.element):
        raise different(v, SAMPLED_IMAGE, words, 3, result.element, "like the result's image")
    if v.type_of(words[4]).opcode != OP.TypeSampler:
        raise mismatch(v, SAMPLED_IMAGE, words, 4, "a sampler")


@checks("Image", by="types")
def _take_apart(v: Context, words: Words) -> None:
    image = image_with_sampler(v, words, 3)
    if v.types[words[RESULT]] is not image:
        raise different(v, SAMPLED_IMAGE, words, RESULT, image, "like the operand's image")


@checks_module
def _uses_of_sampled_images(v: Validation) -> None:
    joined = {words[2] for words in v.find(OP.SampledImage)}
    if not joined:
        return
    allowed = _TAKE_SAMPLED_IMAGES | ({OP.Store} if v.has(CAPABILITY.BindlessTextureNV) else set())
    block_at = v.bodies.block_at
    for id, index in v.snapshot.uses_of(joined):
        user, made_at = v.snapshot.words[index], v.snapshot.position[id]
        if not block_at[index]:
            continue
        if block_at[index] != block_at[made_at]:
            message = (
                f"{v.name(id)} is made in {v.name(block_at[made_at])}, but {v.subject(user)} "
                f"uses it in {v.name(block_at[index])}; join the image and sampler there"
            )
        elif user[0] & 0xFFFF not in allowed:
            message = f"{v.subject(user)} cannot take {v.name(id)}, the result of OpSampledImage"
        else:
            continue
        related = (user[2],) if v.anatomy(user).has_type else ()
        v.report(SAMPLED_IMAGE_USE, message, made_at, at=2, related=related)
