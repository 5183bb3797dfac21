"""A stage's inputs or outputs, cut into what lies in each location."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from spvtables._analysis.interface.locations import COMPONENTS_IN_LOCATION, components_of
from spvtables._core.limits import MAX_LOCATIONS
from spvtables._reflect.pipeline.stages import Stage
from spvtables._reflect.stage_variables import StageVariable, one_vertex
from spvtables._reflect.types import Type


class Port(NamedTuple):
    """The part of a variable, or of a block's member, that lies in one location."""

    variable: StageVariable
    name: str | None
    location: int
    components: range
    scalar: Type
    components_per_scalar: int

    @property
    def type(self) -> Type:
        return one_vertex(self.variable)


def ports_of(stage: Stage, variables: list[StageVariable]) -> list[Port]:
    ports = chain.from_iterable(_ports(stage, variable) for variable in variables)
    return list(islice(ports, COMPONENTS_IN_LOCATION * MAX_LOCATIONS))


def _ports(stage: Stage, variable: StageVariable) -> Iterator[Port]:
    variables = stage.reflection.variables
    for location, start, type, member in variables.locations.pieces(variable.id, stage.entry.stage):
        owner, name = variable, variable.name
        if member is not None:
            owner = variable.members[member]
            name = ".".join(filter(None, (name, owner.name))) or None
        if owner.built_in is not None:
            return
        scalar, left = type.element if type.is_vector else type, components_of(type)
        while left > 0:
            components = range(start, start + min(left, COMPONENTS_IN_LOCATION))
            yield Port(
                owner,
                name,
                location,
                components,
                variables.table.type(scalar.id),
                components_of(scalar) or 1,
            )
            location, start, left = location + 1, 0, left - len(components)
