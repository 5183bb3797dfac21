"""What signatures cannot say of ray instructions: flags that need a capability, and hints."""

from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import CAPABILITY, OP, KnownBits
from spvtables._validate.context import Context
from spvtables._validate.registry import checks
from spvtables._validate.rules import Broken, Rule

REORDER_HINT = Rule(
    "reorder-hint",
    "A hint for reordering invocations comes with the number of its bits that matter. "
    "An instruction has both operands, or neither.",
)

_RAY_FLAGS = KnownBits("RayFlags")
_FLAGS_AT = {OP.TraceRayKHR: 2, OP.RayQueryInitializeKHR: 3}
_HINT_AT = {
    OP.ReorderThreadWithHitObjectNV: 2,
    OP.ReorderThreadWithHitObjectEXT: 2,
    OP.HitObjectReorderExecuteShaderEXT: 3,
    OP.HitObjectTraceReorderExecuteEXT: 13,
    OP.HitObjectTraceMotionReorderExecuteEXT: 14,
}


@checks(_FLAGS_AT, by="operands")
def _ray_flags(v: Context, words: Words) -> None:
    at = _FLAGS_AT[words[0] & 0xFFFF]
    if (v.integer(words[at]) or 0) & _RAY_FLAGS.ForceOpacityMicromap2StateKHR:
        subject = "the ray flag ForceOpacityMicromap2StateKHR"
        v.require(subject, (CAPABILITY.RayTracingOpacityMicromapKHR,), at=at)


@checks(_HINT_AT, by="types")
def _hint(v: Context, words: Words) -> None:
    at = _HINT_AT[words[0] & 0xFFFF]
    if len(words) == at + 1:
        message = f"{v.subject(words)} has a hint, but does not say how many of its bits count"
        raise Broken(REORDER_HINT, message, at=at)
