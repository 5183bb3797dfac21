"""Merges the resources that the stages use into descriptor set layouts."""

from collections.abc import Callable, Mapping
from operator import attrgetter

from spvtables._core.errors import SpirvError, UnknownNameError, brief
from spvtables._reflect.interface import Resource
from spvtables._reflect.pipeline.blocks import Blocks
from spvtables._reflect.pipeline.merged_types import merged_type
from spvtables._reflect.pipeline.results import Binding, PoolSize
from spvtables._reflect.pipeline.stages import Findings, union
from spvtables._reflect.reflection import Reflection
from spvtables._reflect.type_changes import quoted
from spvtables._reflect.types import Type
from spvtables._reflect.vulkan import DescriptorType, stage_words

_Slot = tuple[int, int]

# One combined descriptor serves any mixture of these.
_PARTS_OF_COMBINED = {
    DescriptorType.SAMPLER,
    DescriptorType.SAMPLED_IMAGE,
    DescriptorType.COMBINED_IMAGE_SAMPLER,
}


def merge(
    reflections: list[Reflection],
    runtime_counts: Mapping[_Slot, int],
    blocks: Blocks,
    findings: Findings,
) -> list[Binding]:
    slots: dict[_Slot, list[tuple[Reflection, Resource]]] = {}
    for reflection in reflections:
        for resource in reflection.interface.resources:
            # OpenGL numbers its atomic counter buffers apart, and they are no descriptors.
            if (
                reflection.usage.masks[resource.id]
                and resource.kind != DescriptorType.ATOMIC_COUNTER
            ):
                slots.setdefault((resource.set, resource.binding), []).append(
                    (reflection, resource)
                )
    for slot, count in runtime_counts.items():
        if not any(_is_open(each) for _, each in slots.get(slot, ())):
            raise UnknownNameError(f"no stage uses a runtime array at (set, binding) {brief(slot)}")
        if not hasattr(count, "__index__") or count < 0:
            raise SpirvError(f"the runtime array at {slot} cannot have {brief(count)} descriptors")
    counts = {slot: int(count) for slot, count in runtime_counts.items()}
    bindings = []
    for slot, sharing in sorted(slots.items()):
        resources = [each for _, each in sharing]
        views = blocks.compare(_slot(resources[0]), sharing)
        type = max((each.type for each in resources), key=lambda type: type.size or 0)
        if len(views) == len(resources):
            type = merged_type(views)
        bindings.append(_binding(resources, type, counts.get(slot), findings))
    return bindings


def _is_open(resource: Resource) -> bool:
    return resource.count is None and resource.count_id is None


def _binding(
    resources: list[Resource], type: Type, runtime_count: int | None, findings: Findings
) -> Binding:
    first = resources[0]
    counts = [runtime_count if _is_open(each) else each.count for each in resources]
    for each in resources:
        if each.count is None and not _is_open(each):
            message = f"the count of {_slot(each)} {_where(each)} is not known, or is less than 1"
            findings.problem("unknown-size", each.stages, message)
    _check_images(resources, findings)
    return Binding(
        set=first.set,
        binding=first.binding,
        kind=_kind(resources, findings),
        count=None if None in counts else max(count or 0 for count in counts),
        stages=union(each.stages for each in resources),
        names=list(dict.fromkeys(each.name for each in resources if each.name)),
        type=type,
        reads=any(each.reads for each in resources),
        writes=any(each.writes for each in resources),
        resources=resources,
    )


def _kind(resources: list[Resource], findings: Findings) -> DescriptorType:
    first, *others = _one_of_each(resources, attrgetter("kind"))
    if not others:
        return first.kind
    if {each.kind for each in resources} <= _PARTS_OF_COMBINED:
        return DescriptorType.COMBINED_IMAGE_SAMPLER
    # A heap is runtime arrays of several kinds in one slot, where each element is of one of them.
    if any(map(_is_open, resources)) and all(each.count != 1 for each in resources):
        return DescriptorType.MUTABLE_EXT
    for other in others:
        if not {first.kind, other.kind} <= _PARTS_OF_COMBINED:
            said = (f"a {each.kind.name} {_where(each)}" for each in (first, other))
            message = f"{_slot(first)} is {', but '.join(said)}"
            findings.problem("descriptor-type", first.stages | other.stages, message)
    return first.kind


def _check_images(resources: list[Resource], findings: Findings) -> None:
    """No one view of an image serves both a `sampler2D` and a `samplerCube`."""
    images = [each for each in resources if each.count == 1 and _view_type(each)]
    for other in _one_of_each(images, _view_type)[1:]:
        if not (first := images[0]).stages & other.stages:
            said = (f"a {each.type} {_where(each)}" for each in (first, other))
            message = f"{_slot(first)} is {', but '.join(said)}"
            findings.warning("image-type", first.stages | other.stages, message)


def _view_type(resource: Resource) -> tuple[object, ...] | None:
    type = resource.type
    image = type.element if type.kind == "sampled_image" else type
    if image is None or image.kind != "image":
        return None
    return image.dim, image.arrayed, image.multisampled, str(image.element)


def _one_of_each(resources: list[Resource], key: Callable[[Resource], object]) -> list[Resource]:
    firsts: dict[object, Resource] = {}
    for resource in resources:
        firsts.setdefault(key(resource), resource)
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
