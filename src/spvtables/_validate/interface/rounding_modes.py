"""Which instructions may have the FPRoundingMode decoration."""

from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import CAPABILITY, DECORATION, OP, STORAGE, Known
from spvtables._binary.tables.sets import NON_SEMANTIC_PREFIX
from spvtables._binary.tables.spellings import name_of
from spvtables._generated.groups import DEBUG, DECORATIONS
from spvtables._validate.interface._decorated import Use, decorated
from spvtables._validate.interface._wording import any_of, made_by, standalone, storage_name
from spvtables._validate.registry import checks_module
from spvtables._validate.rules import Rule
from spvtables._validate.validation import Validation

ROUNDING_MODE = Rule(
    "rounding-mode",
    "In a kernel, FPRoundingMode is for conversions to and from floats. In a shader it is only for "
    "an OpFConvert to 16 bits whose result is stored to a buffer or an output. Vulkan has only "
    "RTE and RTZ.",
)

_CONVERSIONS = OP("FConvert ConvertFToU ConvertFToS ConvertSToF ConvertUToF")
_VULKAN_MODES = Known("FPRoundingMode")("RTE RTZ")
_VULKAN_CAPABILITIES = [
    CAPABILITY.StorageBuffer16BitAccess,
    CAPABILITY.UniformAndStorageBuffer16BitAccess,
    CAPABILITY.StoragePushConstant16,
    CAPABILITY.StorageInputOutput16,
]
_STORAGE = STORAGE("StorageBuffer PhysicalStorageBuffer Uniform PushConstant Input Output")
_HARMLESS_USERS = OP("FConvert").union(DEBUG, DECORATIONS)


@checks_module
def _rounding_modes(v: Validation) -> None:
    uses = [use for use in decorated(v, DECORATION.FPRoundingMode) if use.member is None]
    if not v.has(CAPABILITY.Shader):
        for use in uses:
            _check_in_kernel(v, use)
        return
    conversions = {use.target for use in uses if _is_shader_conversion(v, use)}
    for id, index in sorted(v.snapshot.uses_of(conversions)) if conversions else ():
        if fault := _user_fault(v, id, v.snapshot.words[index]):
            v.report(ROUNDING_MODE, f"{v.name(id)} has a rounding mode, {fault}", v.definitions[id])


def _check_in_kernel(v: Validation, use: Use) -> None:
    words = v.definitions[use.target]
    if v.subject(words) in ("OpFDiv", "sqrt"):
        subject = f"a rounding mode on {v.subject(words)}"
        v.require(subject, (CAPABILITY.RoundedDivideSqrtINTEL,), on=words)
    elif words[0] & 0xFFFF not in _CONVERSIONS:
        message = (
            "FPRoundingMode is for a conversion to or from a float, "
            f"but {v.name(use.target)} is {made_by(v, use.target)}"
        )
        v.report(ROUNDING_MODE, message, words)


def _is_shader_conversion(v: Validation, use: Use) -> bool:
    """Reports why it is not."""
    words, mode = v.definitions[use.target], use.parameters[0]
    if v.is_vulkan:
        v.require("FPRoundingMode in Vulkan", _VULKAN_CAPABILITIES, at=2, on=use.statement)
    if words[0] & 0xFFFF != OP.FConvert:
        message = (
            "in a shader FPRoundingMode is for an OpFConvert, "
            f"but {v.name(use.target)} is {made_by(v, use.target)}"
        )
        v.report(ROUNDING_MODE, message, words)
        return False
    if v.is_vulkan and mode not in _VULKAN_MODES:
        message = f"Vulkan rounds by RTE or RTZ, not by {name_of('FPRoundingMode', mode)}"
        v.report(ROUNDING_MODE, message, words, vuid=standalone(v, "FPRoundingMode-04675"))
    return True


def _user_fault(v: Validation, id: int, user: Words) -> str | None:
    opcode = user[0] & 0xFFFF
    if opcode in _HARMLESS_USERS or str(v.snapshot.context(user)).startswith(NON_SEMANTIC_PREFIX):
        return None
    if opcode != OP.Store or user[2] != id:
        return f"so it may only be stored, but {v.subject(user)} uses it"
    pointer = v.type_of(user[1])
    if not (pointer.element.scalar.is_float and pointer.element.width == 16):
        return f"so it must be stored as 16-bit floats, not as {v.describe(v.type_of(id))}"
    if pointer.storage_class not in _STORAGE:
        allowed = any_of("StorageClass", sorted(_STORAGE))
        return f"so it must be stored to {allowed}, not to {storage_name(pointer.storage_class)}"
    return None
