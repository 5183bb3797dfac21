"""Whether each stage's inputs match the outputs of the stage before it.

Vulkan's "Interface Matching" asks for equal types and decorations, but its VUIDs only ask that
each component is there and holds the same kind of number. What lies between the two is a warning,
unless drivers are known to get it wrong.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from spvtables._binary.tables.known import DECORATION
from spvtables._binary.tables.spellings import name_of
from spvtables._reflect.pipeline.built_ins import check_built_ins
from spvtables._reflect.pipeline.ports import Port, ports_of
from spvtables._reflect.pipeline.stages import Findings, Stage
from spvtables._reflect.stage_variables import one_vertex
from spvtables._reflect.type_changes import quoted
from spvtables._reflect.types import Type
from spvtables._reflect.vulkan import ShaderStage

_ORDERS = (
    "VERTEX TESSELLATION_CONTROL TESSELLATION_EVALUATION GEOMETRY FRAGMENT",
    "MESH_EXT FRAGMENT",
)
# The decorations that must agree, beside those that say where a variable lies.
_OF_VARIABLES = (DECORATION.Invariant,)
_OF_MEMBERS = (*_OF_VARIABLES, DECORATION.RelaxedPrecision)
_PLAIN_KINDS = ("int", "float", "vector")


class _Fault(NamedTuple):
    """`said` tells what the stage before does."""

    rule: str
    said: str
    is_warning: bool = False


def check_links(
    firsts: dict[ShaderStage, Stage], findings: Findings, *, maintenance4: bool
) -> None:
    for order in _ORDERS:
        flags = (ShaderStage[name] for name in order.split())
        for before, after in pairwise(firsts[flag] for flag in flags if flag in firsts):
            _Link(before, after, maintenance4).check(findings)
            check_built_ins(before, after, findings)


class _Link:
    def __init__(self, before: Stage, after: Stage, maintenance4: bool) -> None:
        self._before, self._after = before, after
        self._maintenance4 = maintenance4
        inputs = ports_of(before, before.entry_point.inputs)
        passed_on = [port for port in inputs if port.part.has(DECORATION.PassthroughNV)]
        self._outputs = {
            (port.location, component, port.part.variable.patch): port
            for port in (*passed_on, *ports_of(before, before.entry_point.outputs))
            for component in port.components
        }
        self._equivalent: dict[tuple[int, int], bool] = {}

    def check(self, findings: Findings) -> None:
        """A problem is told once for each member, and a warning once for a variable that has none."""
        before, after = self._before, self._after
        found: dict[int, dict[tuple[int | None, str], tuple[Port, _Fault]]] = {}
        for port in ports_of(after, after.entry_point.inputs):
            if fault := next(self._faults(port), None):
                key = (None if fault.is_warning else port.part.member, fault.rule)
                found.setdefault(port.part.whole.id, {}).setdefault(key, (port, fault))
        for faults in found.values():
            problems = [
                (port, fault)
                for (member, rule), (port, fault) in faults.items()
                if not fault.is_warning
                and (rule == "missing-output" or (member, "missing-output") not in faults)
            ]
            report = findings.problem if problems else findings.warning
            for port, fault in problems or faults.values():
                message = f"{after} reads {port}, but {before} {fault.said}"
                report(fault.rule, before.flag | after.flag, message, port.part.subject)

    def _faults(self, port: Port) -> Iterator[_Fault]:
        """The gravest comes first."""
        patch = port.part.variable.patch
        serving = self._serving(port, patch)
        found = [*filter(None, serving)] or [*filter(None, self._serving(port, not patch))]
        if not found:
            yield _Fault("missing-output", "has no output there")
            return
        for output in found:
            if None in serving or _essence(output) != _essence(port):
                yield _Fault("type-mismatch", f"writes {output}")
        output = found[0]
        given, taken = output.part, port.part
        is_wider = _is_wider(output, port)
        if is_wider and not self._maintenance4:
            yield _Fault("type-mismatch", f"writes {output}, which needs Vulkan's maintenance4")
        if _is_array_against_plain(given.type, taken.type):
            yield _Fault("type-mismatch", f"writes {output}")
        for each in found:
            if taken.is_used and not each.part.is_used:
                # Code that copies a whole block reads members that it does not need.
                is_partly_written = self._before.uses(each.part.whole.id)
                yield _Fault(
                    "unwritten-output", f"never writes {quoted(each.part.name)}", is_partly_written
                )
        if output.scalar.signed != port.scalar.signed:
            yield _Fault("other-sign", f"writes {output}", is_warning=True)
        elif not self._is_declared_alike(output, port):
            yield _Fault(
                "other-grouping", f"writes {output}{_holder(output, port)}", is_warning=True
            )
        for decoration in _OF_VARIABLES if taken.member is None else _OF_MEMBERS:
            if given.has(decoration) != taken.has(decoration):
                word = "with" if given.has(decoration) else "without"
                said = f"declares it {word} {name_of('Decoration', decoration)}"
                yield _Fault("other-decoration", said, is_warning=True)

    def _serving(self, port: Port, patch: bool) -> list[Port | None]:
        return [self._outputs.get((port.location, each, patch)) for each in port.components]

    def _is_declared_alike(self, output: Port, input: Port) -> bool:
        given, taken = output.part, input.part
        if (given.variable.location, output.components.start, given.member) != (
            taken.variable.location,
            input.components.start,
            taken.member,
        ):
            return False
        old, new = one_vertex(given.whole), one_vertex(taken.whole)
        if self._maintenance4 and old.kind == new.kind == "vector":
            return (old.count or 0) >= (new.count or 0)
        if (old.id, new.id) not in self._equivalent:
            self._equivalent[old.id, new.id] = _are_equivalent(old, new)
        return self._equivalent[old.id, new.id]


def _essence(port: Port) -> tuple[object, ...]:
    scalar, variable = port.scalar, port.part.variable
    return scalar.kind, scalar.width, scalar.encoding, variable.patch, variable.per_primitive


def _is_wider(output: Port, input: Port) -> bool:
    """A `dvec3` is wider than a `dvec2`, though their first locations are alike."""
    given, taken = output.part.type, input.part.type
    if given.kind == taken.kind == "vector":
        return (given.count or 0) > (taken.count or 0)
    return len(output.components) > len(input.components)


def _is_array_against_plain(first: Type, second: Type) -> bool:
    kinds = {first.kind, second.kind}
    return "array" in kinds and not kinds.isdisjoint(_PLAIN_KINDS)


def _are_equivalent(first: Type, second: Type) -> bool:
    waiting, seen = [(first, second)], set()
    while waiting:
        one, other = waiting.pop()
        if (one.id, other.id) in seen:
            continue
        seen.add((one.id, other.id))
        if (
            len({(each.kind, each.width, each.count, len(each.members)) for each in (one, other)})
            > 1
        ):
            return False
        waiting += [(a.type, b.type) for a, b in zip(one.members, other.members, strict=True)]
        if one.element and other.element and one.kind != "pointer":
            waiting.append((one.element, other.element))
    return True


def _holder(output: Port, input: Port) -> str:
    """Where the two parts look alike, their blocks are what differs."""
    if output.part.member is None:
        return "" if input.part.member is None else ", outside any block"
    count = len(output.part.whole.members)
    return f", as member {output.part.member} of a block of {count}"
