"""Built-ins whose value may change while a ray-tracing shader runs, and so are volatile."""

from spvtables._binary.tables.known import BUILT_IN, CAPABILITY, DECORATION, OP, STAGE
from spvtables._binary.tables.spellings import name_of
from spvtables._validate.interface._variables import built_in_structs, data_type, global_variables
from spvtables._validate.interface._wording import entry_name, standalone
from spvtables._validate.memory._memory_operands import BIT
from spvtables._validate.memory._origins import Origins
from spvtables._validate.registry import checks_module
from spvtables._validate.rules import Rule
from spvtables._validate.validation import Validation

VOLATILE = Rule(
    "built-in-volatile",
    "A ray-tracing shader may go on in another subgroup after it has called another shader, so "
    "the built-ins that describe its subgroup can change. So can RayTmaxKHR in an intersection "
    "shader. They need the decoration Volatile, or with the Vulkan memory model, Volatile loads.",
    immediate=False,
)

_RESCHEDULED = STAGE("RayGenerationKHR ClosestHitKHR MissKHR IntersectionKHR CallableKHR")
_OF_SUBGROUPS = BUILT_IN("""SMIDNV WarpIDNV SubgroupSize SubgroupLocalInvocationId SubgroupEqMask
    SubgroupGeMask SubgroupGtMask SubgroupLeMask SubgroupLtMask""")
_CHANGING_IN = {
    **dict.fromkeys(_OF_SUBGROUPS, _RESCHEDULED),
    BUILT_IN.RayTmaxKHR: STAGE("IntersectionKHR"),
}


@checks_module
def _volatile_built_ins(v: Validation) -> None:
    if not v.is_vulkan or _RESCHEDULED.isdisjoint(entry.stage for entry in v.entries):
        return
    masks = {
        stages: sum(entry.bit for entry in v.entries if entry.stage in stages)
        for stages in set(_CHANGING_IN.values())
    }
    has_model = v.has(CAPABILITY.VulkanMemoryModel)
    # For each variable, its built-in and the entry points in which that changes.
    changing: dict[int, tuple[int, int]] = {}
    for words in global_variables(v):
        variable, block = words[2], data_type(v, words[2]).id
        own = v.annotations.value(variable, DECORATION.BuiltIn)
        for member, built_in in ((None, own), *built_in_structs(v).get(block, {}).items()):
            if built_in is None or built_in not in _CHANGING_IN:
                continue
            changing[variable] = built_in, masks[_CHANGING_IN[built_in]]
            has = v.annotations.has
            is_marked = has(variable, DECORATION.Volatile) or has(
                block, DECORATION.Volatile, member
            )
            users = v.calls.used_by[variable] & changing[variable][1]
            if users and not (has_model or is_marked):
                message = (
                    f"{_subject(v, variable, built_in, users)}, so it needs the decoration Volatile"
                )
                v.warn(VOLATILE, message, on=words, vuid=standalone(v, "VulkanMemoryModel-04678"))
    if has_model and changing:
        _check_loads(v, changing)


def _check_loads(v: Validation, changing: dict[int, tuple[int, int]]) -> None:
    origins = v.snapshot.derived(Origins)
    for index in v.snapshot.indices(OP.Load):
        words = v.snapshot.words[index]
        built_in, entries = changing.get(variable := origins[words[3]], (0, 0))
        users = entries & v.calls.reached_by.get(v.bodies.function_at[index], 0)
        if users and not (words[4:] and words[4] & BIT.Volatile):
            message = (
                f"{_subject(v, variable, built_in, users)}, so loading it needs the flag Volatile"
            )
            v.warn(VOLATILE, message, on=index, vuid=standalone(v, "VulkanMemoryModel-04679"))


def _subject(v: Validation, variable: int, built_in: int, users: int) -> str:
    entry = v.entries[(users & -users).bit_length() - 1]
    return f"{name_of('BuiltIn', built_in)} ({v.name(variable)}) can change in {entry_name(entry)}"
