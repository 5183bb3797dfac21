"""Vertex inputs and fragment outputs, as attributes with formats."""

from spvtables._analysis.interface.locations import COMPONENTS_IN_LOCATION
from spvtables._reflect.pipeline.formats import format_of
from spvtables._reflect.pipeline.ports import Port, ports_of
from spvtables._reflect.pipeline.results import Attribute
from spvtables._reflect.pipeline.stages import Findings, Stage


def vertex_inputs(stage: Stage | None, findings: Findings) -> list[Attribute]:
    return _attributes(ports_of(stage, stage.entry_point.inputs), findings) if stage else []


def fragment_outputs(stage: Stage | None, findings: Findings) -> list[Attribute]:
    return _attributes(ports_of(stage, stage.entry_point.outputs), findings) if stage else []


def _attributes(ports: list[Port], findings: Findings) -> list[Attribute]:
    """Variables that share a location share an attribute, which reaches to the last component.

    The attribute of a 64-bit vector of three or four goes on in the next location.
    """
    continued = {port.location for port in ports if port.spills}
    places: dict[tuple[int, int], list[Port]] = {}
    for port in sorted(ports, key=lambda each: (each.location, each.components.start)):
        start = port.location - (port.location in continued)
        places.setdefault((start, port.part.variable.index or 0), []).append(port)
    attributes = []
    for (location, index), sharing in sorted(places.items()):
        first, last = sharing[0], sharing[-1]
        if other := next((each for each in sharing if str(each.scalar) != str(first.scalar)), None):
            message = f"{first.part.stage} has {first} and {other}, but one format must hold both"
            findings.problem("type-mismatch", first.part.stage.flag, message)
        components = (last.location - location) * COMPONENTS_IN_LOCATION + last.components.stop
        count = components // first.components_per_scalar
        size = count * (first.scalar.size or 0)
        format = format_of(first.scalar, count)
        attributes.append(Attribute(location, format, first.part.name, size, index))
    return attributes
