"""The operands of execution modes."""

from functools import reduce
from operator import or_

from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import MODE, OP, STAGE
from spvtables._binary.tables.spellings import current_numbers
from spvtables._validate.context import Context
from spvtables._validate.interface._wording import made_by, mode_name, standalone
from spvtables._validate.interface.decoration_statements import FAST_MATH, check_fast_math_flags
from spvtables._validate.registry import checks, checks_module
from spvtables._validate.rules import Broken, Rule
from spvtables._validate.validation import Validation

FORM = Rule(
    "mode-form",
    "A mode whose operands are ids is stated by OpExecutionModeId, and any other by "
    "OpExecutionMode. Vulkan has LocalSizeId from 1.3, or with --allow-localsizeid.",
)
OPERAND = Rule(
    "mode-operand",
    "The ids that an execution mode takes are constants, and some modes limit their operands' "
    "types or values. FPFastMathDefault takes a float type and a fixed set of flags.",
)

_LOCAL_SIZE_ID_FROM = (1, 3)
_MESH_COUNTS = {MODE.OutputVertices: "MeshEXT-07330", MODE.OutputPrimitivesEXT: "MeshEXT-07331"}


@checks("ExecutionMode ExecutionModeId")
def _form(v: Context, words: Words) -> None:
    takes_ids, name = len(v.anatomy(words).ids) > 1, mode_name(words[2])
    if takes_ids and words[0] & 0xFFFF == OP.ExecutionMode:
        raise Broken(FORM, f"{name} takes ids, so it must be stated by OpExecutionModeId", at=2)
    if not takes_ids and words[0] & 0xFFFF == OP.ExecutionModeId:
        raise Broken(FORM, f"{name} takes no id, so it must be stated by OpExecutionMode", at=2)
    is_too_early = v.is_vulkan and v.env.release < _LOCAL_SIZE_ID_FROM
    if words[2] == MODE.LocalSizeId and is_too_early and not v.options.allow_localsizeid:
        message = f"LocalSizeId needs vulkan1.3 or --allow-localsizeid, but this is {v.env.name}"
        raise Broken(FORM, message, at=2)


@checks("ExecutionModeId")
def _id_operands(v: Context, words: Words) -> None:
    mode, name = words[2], mode_name(words[2])
    if mode == MODE.FPFastMathDefault:
        _check_fast_math_default(v, words)
        return
    for at in v.anatomy(words).ids[1:]:
        id, type = words[at], v.type_of(words[at])
        if not v.is_constant(id):
            message = f"{name} takes constants, but {v.name(id)} is {made_by(v, id)}"
            if mode != MODE.MaximumRegistersIdINTEL:
                raise Broken(OPERAND, message, at=at, related=(id,))
            v.warn(OPERAND, message, at=at, related=(id,))
        if mode == MODE.OpacityMicromapIdKHR and not type.is_bool:
            message = f"{name} takes a bool, but {v.name(id)} is {v.describe(type)}"
            raise Broken(OPERAND, message, on=v.definitions[id])
        if mode in (MODE.LocalSizeId, MODE.LocalSizeHintId) and not type.is_int:
            message = f"{name} takes integers, but {v.name(id)} is {v.describe(type)}"
            v.warn(OPERAND, message, at=at, related=(id,))


def _check_fast_math_default(v: Context, words: Words) -> None:
    if not v.types[words[3]].is_float:
        message = f"FPFastMathDefault is for a float type, but {v.name(words[3])} is not one"
        raise Broken(OPERAND, message, at=3, related=(words[3],))
    flags = v.integer(words[4])
    if flags is None or v.type_of(words[4]).width != 32:
        fault = "must be a 32-bit integer constant that cannot be specialised"
    elif flags & FAST_MATH.Fast:
        fault = "must not include Fast"
    elif flags < 0 or flags >> reduce(or_, current_numbers("FPFastMathMode").values()).bit_length():
        fault = f"are {flags & 0xFFFFFFFF:#x}, which has bits that mean nothing"
    else:
        check_fast_math_flags(flags, 4)
        return
    raise Broken(OPERAND, f"the flags of FPFastMathDefault {fault}", at=4, related=(words[4],))


@checks("ExecutionMode")
def _tile_shading_rate(v: Context, words: Words) -> None:
    if v.is_vulkan and words[2] == MODE.TileShadingRateQCOM:
        for at in (3, 4):
            if words[at] & words[at] - 1:
                message = f"TileShadingRateQCOM's x and y must be powers of 2, not {words[at]}"
                raise Broken(OPERAND, message, at=at)


@checks_module
def _mesh_counts(v: Validation) -> None:
    for entry in v.entries if v.is_vulkan else ():
        for mode, vuid in _MESH_COUNTS.items() if entry.stage == STAGE.MeshEXT else ():
            for words in entry.modes.get(mode, ())[:1]:
                if not words[3]:
                    message = f"{mode_name(mode)} must be above 0 in a MeshEXT shader"
                    v.report(OPERAND, message, words, at=3, vuid=standalone(v, vuid))
