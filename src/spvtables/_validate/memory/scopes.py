"""Operands that name a scope: the set of invocations that take part in something."""

from functools import cache

from spvtables._analysis.interface.entry_points import Entry
from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import CAPABILITY, MEMORY_MODEL, OP, SCOPE, STAGE
from spvtables._binary.tables.spellings import current_numbers, name_of
from spvtables._validate.context import Context
from spvtables._validate.faults import (
    mismatch,
    one_of,
    standalone,
    unfit,
    wrong_source,
)
from spvtables._validate.rules import Rule
from spvtables._validate.type_kinds import is_int32

SCOPE_VALUE = Rule(
    "scope",
    "A scope is a 32-bit integer that holds one of the values of Scope. In a shader it is a "
    "constant that cannot be specialised.",
)
EXECUTION_SCOPE = Rule(
    "execution-scope",
    "Non-uniform group instructions work on a Subgroup or a Workgroup, and in Vulkan on a Subgroup "
    "alone. Vulkan has no other execution scopes, and only stages with workgroups have Workgroup.",
)
MEMORY_SCOPE = Rule(
    "memory-scope",
    "Vulkan has no CrossDevice memory scope. Workgroup needs a stage with workgroups, and "
    "ShaderCallKHR a ray tracing stage.",
)

_SCOPES = frozenset(current_numbers("Scope").values())
_GROUPS = SCOPE("Workgroup Subgroup")
_WITH_WORKGROUPS = STAGE("GLCompute TessellationControl TaskNV MeshNV TaskEXT MeshEXT")
_RAY_STAGES = STAGE("RayGenerationKHR IntersectionKHR AnyHitKHR ClosestHitKHR MissKHR CallableKHR")
_WITH_SUBGROUPS = (
    CAPABILITY.SubgroupBallotKHR,
    CAPABILITY.SubgroupVoteKHR,
    CAPABILITY.GroupNonUniform,
)


def fixed_word(v: Context, rule: Rule, words: Words, at: int) -> int | None:
    """The value of a scope or of memory semantics, or None where it may be left to run time."""
    if not is_int32(v.type_of(words[at])):
        raise mismatch(v, rule, words, at, "a 32-bit integer")
    value = v.integer(words[at])
    if value is not None:
        return value & 0xFFFFFFFF
    if v.has(CAPABILITY.Shader):
        if not v.has(CAPABILITY.CooperativeMatrixNV):
            raise wrong_source(v, rule, words, at, "an OpConstant in a shader")
        if not v.is_constant(words[at]):
            raise wrong_source(v, rule, words, at, "a constant in a shader")
    return None


def check_scope(v: Context, words: Words, at: int) -> int | None:
    """Checks the scope at word `at`, and gives its value if that is fixed."""
    scope = fixed_word(v, SCOPE_VALUE, words, at)
    if scope is not None and scope not in _SCOPES:
        raise unfit(v, SCOPE_VALUE, words, at, f"is {scope}, which is no Scope")
    return scope


def check_execution_scope(v: Context, words: Words, at: int) -> None:
    """Checks the scope at word `at` as the invocations that run an instruction together."""
    scope = check_scope(v, words, at)
    if scope is None or scope == SCOPE.Subgroup:
        return
    opcode = words[0] & 0xFFFF
    found = name_of("Scope", scope)
    is_non_uniform = _is_non_uniform(opcode)
    if is_non_uniform and v.is_vulkan:
        complaint = f"is {found}, but in Vulkan must be Subgroup"
        raise unfit(v, EXECUTION_SCOPE, words, at, complaint, "None-04642")
    if scope != SCOPE.Workgroup and (is_non_uniform or v.is_vulkan):
        complaint = f"is {found}, but must be {one_of('Scope', _GROUPS)}"
        raise unfit(v, EXECUTION_SCOPE, words, at, complaint, "None-04636")
    if v.is_vulkan:
        vuid = "OpControlBarrier-04682" if opcode == OP.ControlBarrier else "None-04637"
        subject = "the execution scope Workgroup"
        v.only_in(_WITH_WORKGROUPS, subject, rule=EXECUTION_SCOPE, vuid=standalone(v, vuid))


@cache
def _is_non_uniform(opcode: int) -> bool:
    return name_of("Op", opcode).startswith("OpGroupNonUniform")


def check_memory_scope(v: Context, words: Words, at: int) -> None:
    """Checks the scope at word `at` as the invocations that are to see an access in order."""
    scope = check_scope(v, words, at)
    if scope == SCOPE.QueueFamily:
        v.require("the scope QueueFamily", capabilities=(CAPABILITY.VulkanMemoryModel,), at=at)
    elif scope == SCOPE.Device:
        if v.has(CAPABILITY.VulkanMemoryModel):
            needed = (CAPABILITY.VulkanMemoryModelDeviceScope,)
            v.require("the scope Device in the Vulkan memory model", capabilities=needed, at=at)
    elif scope is not None and v.is_vulkan:
        _check_vulkan_memory_scope(v, words, at, scope)


def _check_vulkan_memory_scope(v: Context, words: Words, at: int, scope: int) -> None:
    subject = f"the memory scope {name_of('Scope', scope)}"
    if scope == SCOPE.CrossDevice:
        complaint = "is CrossDevice, which Vulkan does not have"
        raise unfit(v, MEMORY_SCOPE, words, at, complaint, "None-04638")
    if scope == SCOPE.Subgroup and v.env.release == (1, 0):
        vuid = standalone(v, "SubgroupVoteKHR-07951")
        v.require(f"{subject} in Vulkan 1.0", capabilities=_WITH_SUBGROUPS, at=at, vuid=vuid)
    elif scope == SCOPE.ShaderCallKHR:
        v.only_in(_RAY_STAGES, subject, rule=MEMORY_SCOPE, vuid=standalone(v, "None-04640"))
    elif scope == SCOPE.Workgroup:
        v.only_in(_WITH_WORKGROUPS, subject, rule=MEMORY_SCOPE, vuid=standalone(v, "None-07321"))
        if v.memory_model == MEMORY_MODEL.GLSL450:
            v.for_entries(_is_patch, MEMORY_SCOPE, vuid=standalone(v, "ExecutionModel-07320"))


def _is_patch(entry: Entry) -> str | None:
    if entry.stage != STAGE.TessellationControl:
        return None
    return "the memory scope Workgroup needs the Vulkan memory model in TessellationControl"
