"""Declares the capabilities, extensions and interface variables that a module needs."""

from collections.abc import Iterable, Set
from contextlib import suppress

from spvtables._analysis.interface.entry_points import entry_points
from spvtables._analysis.interface.listed_variables import variables_to_list
from spvtables._analysis.needs.declared import Features, with_implied
from spvtables._analysis.snapshot import Snapshot
from spvtables._binary.module import Module
from spvtables._binary.tables.descriptions import descriptors_of
from spvtables._binary.tables.known import ADDRESSING, CAPABILITY, MEMORY_MODEL, OP, STAGE, STORAGE
from spvtables._core.errors import EditError
from spvtables._edit.safety import make, may_hide_ids, not_understood, whole_edit
from spvtables._edit.sections import add_instruction
from spvtables._validate.driver import run_checks
from spvtables._validate.needs import unmet_needs
from spvtables._validate.options import Options, environment
from spvtables._validate.report import ValidationError
from spvtables._validate.validate import validate
from spvtables._validate.validation import Need, Unmet

# The newest, which takes every version of SPIR-V.
_ANY_VULKAN = "vulkan1.4"
# Many other needs depend on which of these a module has.
_KINDS_OF_MODULE = ((CAPABILITY.Shader,), (CAPABILITY.Kernel,))


@whole_edit
def declare_missing(module: Module, *, target_env: str | None = None) -> None:
    """Add the capabilities, extensions and entry-point interfaces that a module needs.

    A module without a memory model gets the usual one. Nothing is taken away.

    Args:
        module: The module to change.
        target_env: Add what this API asks for, as in "vulkan1.1". Without it, Vulkan's needs are
            met if they are all that keeps the module from being valid there.

    Raises:
        EditError: Something needs a later version of SPIR-V, which no declaration gives.
    """
    complete_interfaces(module)
    if lacks_model := not module.find(OP.MemoryModel):
        add_instruction(module, make(module, OP.MemoryModel, _usual_models(Snapshot.of(module))))
    if _is_a_library_without_linkage(Snapshot.of(module)):
        add_instruction(module, make(module, OP.Capability, (CAPABILITY.Linkage,)))
    _meet_needs(module, target_env)
    if lacks_model:  # A capability that has just been added may call for another.
        usual = make(module, OP.MemoryModel, _usual_models(Snapshot.of(module)))
        if usual != (first_choice := module.find(OP.MemoryModel)[0]):
            module.replace(first_choice, usual)
            _meet_needs(module, target_env)
    if target_env is None and not is_kernel(Snapshot.of(module)):
        with suppress(EditError, ValidationError), module._transaction():
            if _meet_needs(module, _ANY_VULKAN):
                validate(module, target_env=_ANY_VULKAN, skip_block_layout=True).check()


def declare_for_an_edit(module: Module, target_env: str | None) -> None:
    """What a valid module needs after an edit. It does not turn a shader into a kernel as well."""
    complete_interfaces(module)
    kinds = _kinds_of(module)
    _meet_needs(module, target_env, CAPABILITY("Shader Kernel") - kinds if kinds else frozenset())


def _kinds_of(module: Module) -> set[int]:
    return Features(Snapshot.of(module).find).capabilities & CAPABILITY("Shader Kernel")


def _meet_needs(module: Module, target_env: str | None, barred: Set[int] = frozenset()) -> bool:
    """Says whether there were any. It adds no capability that brings one of the `barred`."""
    added = []
    while needs := unmet_needs(module, target_env):
        allowed = [
            need._replace(
                capabilities=tuple(
                    c for c in need.capabilities if barred.isdisjoint(with_implied(c))
                )
            )
            for need in needs
        ]
        declarations = list(_Chooser(module).meet(allowed))
        if not declarations:
            raise _version_error(module, needs, target_env)
        added += [add_instruction(module, make(module, *each)) for each in declarations]
    capabilities = {each.words[1]: each for each in added if each._number == OP.Capability}
    for implied in {other for each in capabilities for other in with_implied(each) - {each}}:
        if implied in capabilities:
            module.remove(capabilities[implied])
    return bool(added)


def complete_interfaces(module: Module) -> None:
    snapshot = Snapshot.of(module)
    entries = snapshot.derived(entry_points)
    for entry, variables in zip(entries, variables_to_list(snapshot), strict=True):
        listed = set(entry.interface)
        if missing := [each for each in variables if each not in listed]:
            old = module[entry.index]
            if may_hide_ids(old):
                raise not_understood(old, "complete an interface")
            module.replace(old, make(module, old._number, (*old.operands, *missing)))


def _is_a_library_without_linkage(snapshot: Snapshot) -> bool:
    has_linkage = CAPABILITY.Linkage in Features(snapshot.find).capabilities
    return not (has_linkage or snapshot.derived(entry_points) or snapshot.indices(OP.GraphARM))


def _usual_models(snapshot: Snapshot) -> tuple[int, int]:
    if is_kernel(snapshot):
        return ADDRESSING.Physical64, MEMORY_MODEL.OpenCL
    storage = {words[2] for words in snapshot.find(OP.TypePointer) if len(words) > 2}
    is_physical = STORAGE.PhysicalStorageBuffer in storage
    addressing = ADDRESSING.PhysicalStorageBuffer64 if is_physical else ADDRESSING.Logical
    has_vulkan_model = CAPABILITY.VulkanMemoryModel in Features(snapshot.find).capabilities
    return addressing, MEMORY_MODEL.Vulkan if has_vulkan_model else MEMORY_MODEL.GLSL450


def is_kernel(snapshot: Snapshot) -> bool:
    features = Features(snapshot.find)
    if features.memory_model is not None:
        return features.memory_model == MEMORY_MODEL.OpenCL
    stages = {entry.stage for entry in snapshot.derived(entry_points)}
    return CAPABILITY.Kernel in features.capabilities or STAGE.Kernel in stages


class _Chooser:
    """Picks among the ways to meet a need: the one that asks least of a driver."""

    def __init__(self, module: Module) -> None:
        snapshot = Snapshot.of(module)
        features = Features(snapshot.find)
        self._capabilities, self._extensions = features.capabilities, features.extensions
        self._version = snapshot.header.version
        self._foreign = CAPABILITY.Shader if is_kernel(snapshot) else CAPABILITY.Kernel

    def meet(self, needs: list[Need]) -> Iterable[tuple[int, tuple[int | str]]]:
        """Needs that leave no choice come first, since what they bring may meet the others."""
        forced = [each for each in needs if len(each.capabilities) + len(each.extensions) == 1]
        basic = [each for each in forced if each.capabilities in _KINDS_OF_MODULE]
        for need in basic or forced or [each for each in needs if each.capabilities] or needs:
            if self._capabilities.isdisjoint(need.capabilities) and self._extensions.isdisjoint(
                need.extensions
            ):
                if need.capabilities:
                    capability = min(need.capabilities, key=self._capability_cost)
                    self._capabilities |= with_implied(capability)
                    yield OP.Capability, (capability,)
                elif need.extensions:
                    extension = min(need.extensions, key=_extension_cost)
                    self._extensions.add(extension)
                    yield OP.Extension, (extension,)

    def _capability_cost(self, capability: int) -> tuple[object, ...]:
        info = descriptors_of("Capability")[capability]
        is_core = info.version is not None and info.version <= self._version
        is_provided = is_core or not self._extensions.isdisjoint(info.extensions)
        new = with_implied(capability) - self._capabilities
        return (
            not (is_core or info.extensions),
            self._foreign in new,
            not is_provided,
            0 if is_provided else min(map(_extension_cost, info.extensions), default=0),
            len(new),
        )


def _extension_cost(name: str) -> int:
    """Khronos's own come before those that several vendors share, and those before the rest."""
    return 0 if name.startswith("SPV_KHR_") else 1 if name.startswith("SPV_EXT_") else 2


def _version_error(module: Module, needs: list[Need], target_env: str | None) -> EditError:
    """Its cause is what the validator says of the instruction that has the need."""
    worst = max(needs, key=lambda need: need.version or (0, 0))
    v = run_checks(module, environment(target_env), Options())
    causes = [
        e.message for _, e in v.problems + v.warnings if isinstance(e, Unmet) and e.need == worst
    ]
    if worst.version:
        message = "the module needs SPIR-V {}.{}, but is {}.{}; call set_version()"
        error = EditError(message.format(*worst.version, *v.version))
    else:
        error = EditError("the module uses something that no declaration allows; see validate()")
    error.__cause__ = EditError(causes[0]) if causes else None
    return error
