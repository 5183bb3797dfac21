"""`pipeline`: reflects each stage, and puts the parts together."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from spvtables._analysis.snapshot import Snapshot
from spvtables._binary.module import Module, checked_module
from spvtables._binary.tables.known import STORAGE
from spvtables._core.errors import SpirvError, brief
from spvtables._reflect.choosing import EntryChoice
from spvtables._reflect.cuts import sign_of_a_cut
from spvtables._reflect.interface import EntryPoint
from spvtables._reflect.pipeline import (
    attributes,
    bindings,
    constants,
    linking,
    payloads,
    ports,
    primitives,
)
from spvtables._reflect.pipeline.blocks import Blocks
from spvtables._reflect.pipeline.results import Pipeline
from spvtables._reflect.pipeline.stages import Findings, Stage, check_stages, stages_of
from spvtables._reflect.reflection import Reflection
from spvtables._reflect.specialising import SpecValues, by_spec_id
from spvtables._reflect.types import Type, innermost
from spvtables._reflect.vulkan import ShaderStage, stage_words

if TYPE_CHECKING:
    from spvtables._device.device import Device

Shader = Module | tuple[Module, EntryChoice]


def pipeline(
    shaders: Iterable[Shader] | Shader,
    *,
    spec_constants: SpecValues | None = None,
    runtime_counts: Mapping[tuple[int, int], int] | None = None,
    maintenance4: bool = False,
    device: Device | None = None,
) -> Pipeline:
    """What the stages of one pipeline need together, and whether they fit each other.

    Stages that do not fit give `problems`, not an exception.

    Args:
        shaders: Modules, or (module, entry point) pairs, in any order; or just one. A module alone
            gives all its entry points. An entry point is given as for `reflect`.
        spec_constants: Values by specialisation id or by name, for every stage.
        runtime_counts: The number of descriptors in each runtime array, by (set, binding).
        maintenance4: The device has this Vulkan feature enabled, so an output may have more
            components than its input.
        device: Adds a problem for each thing that the stages need and this device lacks. It also
            says whether `maintenance4` is there.

    Raises:
        UnknownNameError: There is no such entry point, constant or runtime array.
        EncodeError: A constant cannot hold its value, or is given two.
        SpirvError: A module has no entry point, or a count is not a whole number from 0 up.
    """
    if device is not None and not hasattr(device, "_pipeline_problems"):
        raise TypeError(f"expected a Device, as Device.load() gives, got {brief(device)}")
    maintenance4 = maintenance4 or (device is not None and device.has("maintenance4"))
    chosen = [_with_choice(each) for each in _listed(shaders)]
    given = by_spec_id(spec_constants, [Snapshot.of(module) for module, _ in chosen])
    reflections = [Reflection(module, choice, given) for module, choice in chosen]
    stages: list[Stage] = []
    for number, reflection in enumerate(reflections):
        if not reflection.entries:
            raise SpirvError(f"shader {number + 1} has no entry point, so it can be no stage")
        stages += [
            Stage(reflection, *each)
            for each in zip(reflection.entries, reflection.interface.entry_points, strict=True)
        ]

    findings = Findings()
    for (module, _), reflection in zip(chosen, reflections, strict=True):
        if sign := sign_of_a_cut(module):
            flags = stages_of(reflection.interface.entry_points)
            message = f"the module of the {stage_words(flags)} stage seems cut short: {sign}"
            findings.problem("cut-short", flags, message)
    firsts = check_stages(stages, findings)
    _check_order(firsts, findings, maintenance4=maintenance4)
    payloads.check_rays(reflections, findings)
    blocks = Blocks(reflections, findings)
    merged = bindings.merge(reflections, runtime_counts or {}, blocks, findings)
    pushed = constants.push_constants(reflections, blocks)
    ranges = constants.push_constant_ranges(pushed, findings)
    for (module, _), reflection in zip(chosen, reflections, strict=True):
        constants.check_sizes(module, reflection, findings)
    spec_entries, spec_data = constants.spec_entries(reflections, given, findings)
    result = Pipeline(
        entry_points=[stage.entry_point for stage in stages],
        stages=stages_of(stage.entry_point for stage in stages),
        bindings=merged,
        pool_sizes=bindings.pool_sizes(merged),
        push_constants=pushed,
        push_constant_ranges=ranges,
        spec_entries=spec_entries,
        spec_data=spec_data,
        vertex_inputs=attributes.vertex_inputs(firsts.get(ShaderStage.VERTEX), findings),
        fragment_outputs=attributes.fragment_outputs(firsts.get(ShaderStage.FRAGMENT), findings),
        problems=findings.problems,
        warnings=findings.warnings,
        other_blocks=tuple(type for each in reflections for type in _other_blocks(each)),
        spec_names=tuple(constants.spec_names(reflections).items()),
    )
    if device is not None:
        result.problems.extend(device._pipeline_problems(stages, result))
    return result


def _check_order(
    firsts: dict[ShaderStage, Stage], findings: Findings, *, maintenance4: bool
) -> None:
    """What each stage hands to the next."""
    for stage in firsts.values():
        ports.check_overlaps(stage, findings)
    linking.check_links(firsts, findings, maintenance4=maintenance4)
    primitives.check_primitives(firsts, findings)
    if ShaderStage.TASK_EXT in firsts and ShaderStage.MESH_EXT in firsts:
        payloads.check_task(firsts[ShaderStage.TASK_EXT], firsts[ShaderStage.MESH_EXT], findings)
    elif ShaderStage.MESH_EXT in firsts:
        payloads.check_without_task(firsts, findings)


def _other_blocks(reflection: Reflection) -> list[Type]:
    face = reflection.interface
    used = (each for each in face.variables if each.stages)
    records = (each for each in used if each.storage_class == STORAGE.ShaderRecordBufferKHR)
    return [*(innermost(each.type) for each in records), *face.heap_blocks]


def _listed(shaders: Any) -> list[Any]:
    items = [shaders] if isinstance(shaders, Module) else list(shaders)
    match items:
        case [Module(), str() | int() | EntryPoint()]:
            return [items]
    return items


def _with_choice(shader: Shader) -> tuple[Module, EntryChoice]:
    if not isinstance(shader, (tuple, list)):
        return checked_module(shader), None
    if len(shader) != 2:
        raise TypeError(f"expected a module or a (module, entry point) pair, got {brief(shader)}")
    return checked_module(shader[0]), shader[1]
