"""Qualcomm's image processing and tile attachments, which tie an image to one purpose."""

from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import CAPABILITY, DECORATION, DIM, OP, STORAGE
from spvtables._binary.tables.spellings import name_of
from spvtables._generated.groups import GATHERS, SAMPLES
from spvtables._generated.roles import VARIABLES
from spvtables._validate.context import Context
from spvtables._validate.declarations.variables import CLASS, cannot_hold, held_by
from spvtables._validate.faults import standalone, tolerate, unfit, wrong_source
from spvtables._validate.memory._origins import Origins
from spvtables._validate.registry import checks, checks_module
from spvtables._validate.rules import Broken, Rule
from spvtables._validate.validation import Validation

PROCESSING_TEXTURE = Rule(
    "processing-texture",
    "The weights of OpImageSampleWeightedQCOM and the images of a block match are loaded from "
    "variables that are decorated for that purpose. No ordinary image instruction may use them.",
    immediate=False,
)
TILE_ATTACHMENT = Rule(
    "tile-attachment",
    "A tile attachment is a 2D texture or storage image, and no OpImageQuery instruction takes it.",
)

_TEXTURE = DECORATION.BlockMatchTextureQCOM
_WEIGHTS = DECORATION.WeightTextureQCOM
_WINDOWS = OP("ImageBlockMatchWindowSSDQCOM ImageBlockMatchWindowSADQCOM")
_BLOCK_MATCHES = _WINDOWS | OP(
    "ImageBlockMatchSSDQCOM ImageBlockMatchSADQCOM "
    "ImageBlockMatchGatherSSDQCOM ImageBlockMatchGatherSADQCOM"
)
_QUERIES = OP(
    "ImageQuerySize ImageQuerySizeLod ImageQueryLod ImageQueryLevels ImageQuerySamples "
    "ImageQueryFormat ImageQueryOrder"
)
_ORDINARY = (SAMPLES | GATHERS | _QUERIES | OP("Image ImageFetch ImageRead ImageSparseFetch")) - OP(
    "ImageSampleWeightedQCOM ImageGatherQCOM"
)


def _check_decorated(v: Context, words: Words, at: int, decoration: int, part: int = 3) -> None:
    """`part` is the word of OpSampledImage to follow: 3 for the image, and 4 for the sampler."""
    source = v.definitions[words[at]]
    if source[0] & 0xFFFF == OP.SampledImage:
        source = v.definitions[source[part]]
    name = name_of("Decoration", decoration)
    if source[0] & 0xFFFF != OP.Load:
        expected = f"loaded from a variable with the decoration {name}"
        raise wrong_source(v, PROCESSING_TEXTURE, words, at, expected)
    if not v.annotations.has(source[3], decoration):
        complaint = f"is loaded from {v.name(source[3])}, which needs the decoration {name}"
        raise unfit(v, PROCESSING_TEXTURE, words, at, complaint)


@checks("ImageSampleWeightedQCOM")
def _weighted(v: Context, words: Words) -> None:
    _check_decorated(v, words, 5, _WEIGHTS)


@checks(_BLOCK_MATCHES)
def _block_match(v: Context, words: Words) -> None:
    for at in (3, 5):
        _check_decorated(v, words, at, _TEXTURE)
        if words[0] & 0xFFFF in _WINDOWS:
            _check_decorated(v, words, at, DECORATION.BlockMatchSamplerQCOM, part=4)


@checks_module
def _processing_textures_serve_nothing_else(v: Validation) -> None:
    if not any(name.startswith("SPV_QCOM_image_processing") for name in v.extensions):
        return
    kinds = (_WEIGHTS, _TEXTURE, DECORATION.BlockMatchSamplerQCOM)
    variable_of = {
        words[2]: words[3]
        for words in v.find(OP.Load)
        if any(v.annotations.has(words[3], kind) for kind in kinds)
    }
    for words in v.find(OP.SampledImage):
        if words[3] in variable_of:
            variable_of[words[2]] = variable_of[words[3]]
    for words in v.find(*_ORDINARY):
        if words[3] in variable_of:
            message = (
                f"{v.operand(words, 3)} comes from {v.name(variable_of[words[3]])}, "
                "which is decorated for image processing alone"
            )
            v.report(PROCESSING_TEXTURE, message, words, at=3)


@checks(VARIABLES, by="types")
def _tile_attachment(v: Context, words: Words) -> None:
    if words[CLASS] == STORAGE.TileAttachmentQCOM and (image := held_by(v, words)).is_image:
        if image.dim != DIM["2D"]:
            raise cannot_hold(v, words, "its Dim must be 2D", "OpTypeImage-10693", TILE_ATTACHMENT)
        if not image.sampled:
            reason = "its Sampled must be 1 or 2"
            raise cannot_hold(v, words, reason, "OpTypeImage-10694", TILE_ATTACHMENT)


@checks_module
def _tile_attachments_are_not_queried(v: Validation) -> None:
    for words in v.find(*_QUERIES) if v.has(CAPABILITY.TileShadingQCOM) else ():
        load = v.definitions[words[3]]
        if load[0] & 0xFFFF != OP.Load:
            continue
        if v.type_of(load[3]).storage_class == STORAGE.TileAttachmentQCOM:
            variable = v.snapshot.derived(Origins)[load[3]]
            message = f"{v.subject(words)} cannot take the tile attachment {v.name(variable)}"
            vuid = standalone(v, "TileAttachmentQCOM-10697")
            # spirv-val looks only at a variable that holds one plain image.
            is_seen = load[3] == variable and v.type_of(words[3]).is_image
            fault = Broken(TILE_ATTACHMENT, message, at=3, vuid=vuid, on=words)
            if is_seen:
                v.record(fault)
            else:
                tolerate(v, fault)
