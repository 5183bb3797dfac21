"""Derivatives, and what else only a fragment shader does."""

from __future__ import annotations

import numpy as np

from spvtables._analysis.values.library import componentwise
from spvtables._binary.tables.known import BUILT_IN, DECORATION
from spvtables._ir.nodes import Node
from spvtables._run.lanes import quads
from spvtables._run.lanes.dtypes import Lanes
from spvtables._run.lanes.values import Undefined, Value, causes_of, marked, plain
from spvtables._run.machine import Machine, Registers, Step
from spvtables._run.memory.sites import Site
from spvtables._run.steps.composites import also_undefined
from spvtables._run.steps.registry import runs
from spvtables._run.variables import Globals


@runs(" ".join(x + y for x in ("DPdx", "DPdy", "Fwidth") for y in ("", "Fine", "Coarse")))
def derivative(node: Node, m: Machine) -> Step:
    is_coarse = node.name.endswith("Coarse")
    cause = m.cause(node, f"Op{node.name} in a quad that has diverged")

    def of(part: Value) -> Value:
        def along(along_y: bool) -> Lanes:
            return quads.derivative(plain(part), along_y=along_y, is_coarse=is_coarse)

        is_width = node.name.startswith("Fwidth")
        result = abs(along(False)) + abs(along(True)) if is_width else along("DPdy" in node.name)
        return marked(result, quads.in_quad(part.causes) if part.__class__ is Undefined else None)

    def step(r: Registers) -> Value:
        result = componentwise(of, r[node.operands[0]])
        diverged = quads.diverged(m) if m.check else None
        return result if diverged is None else also_undefined(result, diverged * cause)

    return step


@runs("GLSL.InterpolateAtOffset")
def interpolate_at_offset(node: Node, m: Machine) -> Step:
    """It follows the slope across the quad, as there is no triangle to ask."""
    pointer, offset = node.operands
    site = Site(m, node, False)

    def step(r: Registers) -> Value:
        x, y = plain(r[offset])

        def moved(part: Lanes) -> Lanes:
            slopes = (quads.derivative(part, along_y=each) for each in (False, True))
            return (part + x * next(slopes) + y * next(slopes)).astype(part.dtype)

        return marked(componentwise(moved, plain(r[pointer].load(site))), causes_of(r[offset]))

    return step


@runs("DemoteToHelperInvocation")
def demote(node: Node, m: Machine) -> Step:
    def step(r: Registers) -> None:
        m.discarded = m.discarded | m.active.mask
        m.helpers = m.active.mask if m.helpers is None else m.helpers | m.active.mask
        for variable, pointer in m.part(Globals).items():
            if variable.decoration_value(DECORATION.BuiltIn) == BUILT_IN.HelperInvocation:
                pointer.memory.store(pointer, None, m.helpers)

    return step


@runs("IsHelperInvocationEXT")
def is_helper(node: Node, m: Machine) -> Step:
    return lambda r: np.False_ if m.helpers is None else m.helpers


@runs("Nop BeginInvocationInterlockEXT EndInvocationInterlockEXT AssumeTrueKHR")
@runs("LifetimeStart LifetimeStop")
def nothing(node: Node, m: Machine) -> Step:
    """A pixel has one invocation, so an interlock has nobody to wait for."""
    return lambda r: None


@runs("ReadClockKHR")
def clock(node: Node, m: Machine) -> Step:
    """It counts its own readings, so that a run gives the same each time."""
    readings = m.part(_readings)

    def step(r: Registers) -> Value:
        readings[0] += 1
        return (
            (np.uint32(readings[0]), np.uint32(0))
            if node.type.is_vector
            else np.uint64(readings[0])
        )

    return step


def _readings(m: Machine) -> list[int]:
    return [0]
