"""Merges the resources that the stages use into descriptor set layouts."""

from collections.abc import Mapping

from spvtables._core.errors import SpirvError, UnknownNameError, brief
from spvtables._reflect.interface import Resource
from spvtables._reflect.pipeline.results import Binding, PoolSize
from spvtables._reflect.pipeline.stages import Findings, union
from spvtables._reflect.reflection import Reflection
from spvtables._reflect.type_changes import quoted
from spvtables._reflect.vulkan import DescriptorType, stage_words

_Slot = tuple[int, int]

# One combined descriptor serves any mixture of these.
_PARTS_OF_COMBINED = {
    DescriptorType.SAMPLER,
    DescriptorType.SAMPLED_IMAGE,
    DescriptorType.COMBINED_IMAGE_SAMPLER,
}


def merge(
    reflections: list[Reflection], runtime_counts: Mapping[_Slot, int], findings: Findings
) -> list[Binding]:
    slots: dict[_Slot, list[Resource]] = {}
    for reflection in reflections:
        for resource in reflection.interface.resources:
            # OpenGL numbers its atomic counter buffers apart, and they are no descriptors.
            if (
                reflection.usage.masks[resource.id]
                and resource.kind != DescriptorType.ATOMIC_COUNTER
            ):
                slots.setdefault((resource.set, resource.binding), []).append(resource)
    for slot, count in runtime_counts.items():
        if not any(map(_is_open, slots.get(slot, ()))):
            raise UnknownNameError(f"no stage uses a runtime array at (set, binding) {brief(slot)}")
        if not hasattr(count, "__index__") or count < 0:
            raise SpirvError(f"the runtime array at {slot} cannot have {brief(count)} descriptors")
    counts = {slot: int(count) for slot, count in runtime_counts.items()}
    return [_binding(slots[slot], counts.get(slot), findings) for slot in sorted(slots)]


def _is_open(resource: Resource) -> bool:
    return resource.count is None and resource.count_id is None


def _binding(resources: list[Resource], runtime_count: int | None, findings: Findings) -> Binding:
    first = resources[0]
    counts = [runtime_count if _is_open(each) else each.count for each in resources]
    for each in resources:
        if each.count is None and not _is_open(each):
            message = f"the count of {_slot(each)} {_where(each)} is not known, or is less than 1"
            findings.problem("unknown-size", each.stages, message)
    _check_counts([each for each in resources if each.count is not None], findings)
    return Binding(
        set=first.set,
        binding=first.binding,
        kind=_kind(resources, findings),
        count=None if None in counts else max(count or 0 for count in counts),
        stages=union(each.stages for each in resources),
        names=list(dict.fromkeys(each.name for each in resources if each.name)),
        type=max((each.type for each in resources), key=lambda type: type.size or 0),
        reads=any(each.reads for each in resources),
        writes=any(each.writes for each in resources),
        resources=resources,
    )


def _kind(resources: list[Resource], findings: Findings) -> DescriptorType:
    first, kind = resources[0], resources[0].kind
    for other in _one_of_each(resources, "kind")[1:]:
        if {first.kind, other.kind} <= _PARTS_OF_COMBINED:
            kind = DescriptorType.COMBINED_IMAGE_SAMPLER
        else:
            said = (f"a {each.kind.name} {_where(each)}" for each in (first, other))
            message = f"{_slot(first)} is {', but '.join(said)}"
            findings.problem("descriptor-type", first.stages | other.stages, message)
    return kind


def _check_counts(resources: list[Resource], findings: Findings) -> None:
    for other in _one_of_each(resources, "count")[1:]:
        first = resources[0]
        said = (f"{each.count} {_where(each)}" for each in (first, other))
        message = f"{_slot(first)} has a count of {', but '.join(said)}"
        findings.problem("descriptor-count", first.stages | other.stages, message)


def _one_of_each(resources: list[Resource], field: str) -> list[Resource]:
    firsts: dict[object, Resource] = {}
    for resource in resources:
        firsts.setdefault(getattr(resource, field), resource)
    return list(firsts.values())


def _slot(resource: Resource) -> str:
    return f"set {resource.set}, binding {resource.binding}"


def _where(resource: Resource) -> str:
    return f"in the {stage_words(resource.stages)} stage ({quoted(resource.name)})"


def pool_sizes(bindings: list[Binding]) -> list[PoolSize]:
    totals: dict[DescriptorType, int | None] = {}
    for binding in bindings:
        total = totals.get(binding.kind, 0)
        totals[binding.kind] = (
            None if total is None or binding.count is None else total + binding.count
        )
    return [PoolSize(kind, totals[kind]) for kind in sorted(totals) if totals[kind] != 0]
