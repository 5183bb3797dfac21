"""Vertex inputs and fragment outputs, a location at a time."""

from spvtables._reflect.pipeline.formats import format_of
from spvtables._reflect.pipeline.ports import Port, ports_of
from spvtables._reflect.pipeline.results import Attribute
from spvtables._reflect.pipeline.stages import Stage
from spvtables._reflect.vulkan import ShaderStage


def vertex_inputs(stages: list[Stage]) -> list[Attribute]:
    stage = next((each for each in stages if each.flag == ShaderStage.VERTEX), None)
    return _attributes(ports_of(stage, stage.entry_point.inputs)) if stage else []


def fragment_outputs(stages: list[Stage]) -> list[Attribute]:
    stage = next((each for each in stages if each.flag == ShaderStage.FRAGMENT), None)
    return _attributes(ports_of(stage, stage.entry_point.outputs)) if stage else []


def _attributes(ports: list[Port]) -> list[Attribute]:
    """Variables that share a location share an attribute, which reaches to the last component."""
    places: dict[tuple[int, int], list[Port]] = {}
    for port in sorted(ports, key=lambda each: each.components.start):
        places.setdefault((port.location, port.variable.index or 0), []).append(port)
    attributes = []
    for (location, index), sharing in sorted(places.items()):
        first = sharing[0]
        count = max(each.components.stop for each in sharing) // first.components_per_scalar
        size = count * (first.scalar.size or 0)
        attributes.append(
            Attribute(location, format_of(first.scalar, count), first.name, size, index)
        )
    return attributes
