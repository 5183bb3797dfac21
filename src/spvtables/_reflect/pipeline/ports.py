"""A stage's inputs or outputs, cut into what lies in each location."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from spvtables._analysis.interface.locations import COMPONENTS_IN_LOCATION, components_of
from spvtables._binary.tables.known import DECORATION
from spvtables._core.limits import MAX_LOCATIONS
from spvtables._reflect.pipeline.stages import Findings, Stage, Subject
from spvtables._reflect.stage_variables import StageVariable, one_vertex
from spvtables._reflect.type_changes import quoted
from spvtables._reflect.types import Type, is_wrapper

_MOST_PORTS = COMPONENTS_IN_LOCATION * MAX_LOCATIONS


class Part(NamedTuple):
    """An input or an output, or one `member` of it. `variable` describes that part of `whole`."""

    stage: Stage
    whole: StageVariable
    member: int | None

    @property
    def variable(self) -> StageVariable:
        return self.whole if self.member is None else self.whole.members[self.member]

    @property
    def type(self) -> Type:
        return one_vertex(self.variable)

    @property
    def name(self) -> str | None:
        is_member = self.member is not None and not is_wrapper(one_vertex(self.whole))
        names = (self.whole.name, is_member and self.variable.name)
        return ".".join(name for name in names if name) or None

    @property
    def subject(self) -> Subject:
        return self.stage.reflection, self.whole.id

    @property
    def is_used(self) -> bool:
        """Whether the code touches it. A passthrough input is copied without any code."""
        return self.has(DECORATION.PassthroughNV) or self.stage.uses(self.whole.id, self.member)

    def has(self, decoration: int) -> bool:
        """On the variable, on its block, or on the member."""
        has, block = self.stage.reflection.snapshot.annotations.has, one_vertex(self.whole).id
        return (
            has(self.whole.id, decoration)
            or has(block, decoration)
            or has(block, decoration, self.member)
        )


class Port(NamedTuple):
    """What of a part lies in one location. One that `spills` began in the location before."""

    part: Part
    location: int
    components: range
    scalar: Type
    components_per_scalar: int
    spills: bool

    def __str__(self) -> str:
        variable = self.part.variable
        qualifiers = "patch " * variable.patch + "per-primitive " * variable.per_primitive
        component = f", component {self.components.start}" if self.components.start else ""
        place = f"at location {self.location}{component}"
        return f"{quoted(self.part.name)} as {qualifiers}{self.part.type} {place}"


def parts_of(stage: Stage, variables: list[StageVariable]) -> Iterator[Part]:
    parts = (
        Part(stage, variable, member)
        for variable in variables
        for member in range(len(one_vertex(variable).members)) or [None]
    )
    return islice(parts, _MOST_PORTS)


def ports_of(stage: Stage, variables: list[StageVariable]) -> list[Port]:
    ports = chain.from_iterable(_ports(stage, variable) for variable in variables)
    return list(islice(ports, _MOST_PORTS))


def check_overlaps(stage: Stage, findings: Findings) -> None:
    """An array that a specialisation constant has made longer may reach its neighbour."""
    entry = stage.entry_point
    for side, variables in (("input", entry.inputs), ("output", entry.outputs)):
        if clash := _first_overlap(ports_of(stage, variables)):
            message = "{} has the {} {}, but also {}".format(stage, side, *clash)
            findings.problem("overlap", stage.flag, message, clash[0].part.subject)


def _first_overlap(ports: list[Port]) -> tuple[Port, Port] | None:
    taken: dict[tuple[int, int, int, bool], Port] = {}
    for port in ports:
        variable = port.part.variable
        for component in port.components:
            place = (port.location, component, variable.index or 0, variable.patch)
            if taken.setdefault(place, port) is not port:
                return taken[place], port
    return None


def _ports(stage: Stage, variable: StageVariable) -> Iterator[Port]:
    variables = stage.reflection.variables
    for first, start, type, member in variables.locations.pieces(variable.id, stage.entry.stage):
        part = Part(stage, variable, member)
        if part.variable.built_in is not None:
            return
        scalar, left = type.element if type.is_vector else type, components_of(type)
        reflected, each, location = (
            variables.table.type(scalar.id),
            components_of(scalar) or 1,
            first,
        )
        while left > 0:
            components = range(start, start + min(left, COMPONENTS_IN_LOCATION))
            yield Port(part, location, components, reflected, each, location > first)
            location, start, left = location + 1, 0, left - len(components)
