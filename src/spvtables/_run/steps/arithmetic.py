"""The operations that the table of semantics describes. This adds only the checks."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cached_property, reduce
from typing import Any

import numpy as np

from spvtables._analysis.values.library import Operation, componentwise
from spvtables._analysis.values.semantics import traits_of
from spvtables._binary.tables.known import DECORATION
from spvtables._generated.semantics import LINES
from spvtables._ir.declarations import Type
from spvtables._ir.nodes import Node
from spvtables._run.lanes.dtypes import Lanes
from spvtables._run.lanes.library import where
from spvtables._run.lanes.operations import lane_operation
from spvtables._run.lanes.values import (
    NO_CAUSE,
    Undefined,
    Value,
    causes_of,
    marked,
    plain,
    scalars,
)
from spvtables._run.machine import Machine, Registers, Step, in_lane
from spvtables._run.steps.registry import runs

_WRAPS = {DECORATION.NoSignedWrap: "int", DECORATION.NoUnsignedWrap: "uint"}


class Computation:
    """One line of the table for one instruction. Calling it gives the result of whole operands."""

    def __init__(
        self, node: Node, m: Machine, name: str, result: Type, operands: list[Node]
    ) -> None:
        self._node, self._m, self._name = node, m, name
        controls = m.controls
        if node.decorations:
            controls = controls._replace(
                rounding=node.decoration_value(DECORATION.FPRoundingMode),
                saturates=bool(
                    node.decoration(DECORATION.SaturatedToLargestFloat8NormalConversionEXT)
                ),
            )
        self._lanes = lanes = lane_operation(
            Operation.of(name, result, [x.type for x in operands], controls)
        )
        self._condition = lanes.undefined if m.check else None
        self._absorbs = traits_of(name).absorbs
        self._members = len(lanes.operation.results) if result.is_struct else 0
        self._traps = m.trap_nan and lanes.library.reading == "float" and name != "Bitcast"
        # What serves while no operand is undefined.
        self.on_defined: Callable[..., Value] = (
            self._checked if self._condition or self._traps else lanes.value
        )
        self.is_scalar = lanes.is_componentwise and result.is_scalar

    def __call__(self, *operands: Value) -> Value:
        if not self._lanes.is_componentwise:
            return self.on_any(*operands)
        if not self._members or operands[0].__class__ is not tuple:
            return componentwise(self.on_any, *operands)
        return tuple(zip(*componentwise(self.on_any, *operands), strict=True))

    def on_any(self, *operands: Value) -> Value:
        for each in scalars(operands) if self._m.check else ():
            if each.__class__ is Undefined:
                break
        else:
            return self.on_defined(*operands)
        causes, known = causes_of(*operands), plain(operands)
        if self._absorbs is not None:
            for each, value in zip(operands, known, strict=True):
                decides = (value == self._absorbs) & (getattr(each, "causes", NO_CAUSE) == 0)
                causes = causes * ~decides
        return self._checked(*known, causes=self._m.live_causes(causes))

    def _checked(self, *operands: Value, causes: Lanes | None = None) -> Value:
        value = self._lanes.value(*operands)
        if self._traps:
            self._trap(operands, value, causes)
        if self._condition and (is_undefined := self._condition(*operands)).any():
            own = self._m.live_causes(is_undefined * self._cause)
            if own is not None:
                causes = own if causes is None else where(causes, causes, own)
        return marked(value, causes)

    @cached_property
    def _cause(self) -> Lanes:
        signature, _, rest = LINES[self._name][3].partition(" = ")
        signature = re.sub(r": [\w\[\]]+", "", signature)
        condition = rest.partition("undefined:")[2].partition(";")[0].strip()
        return self._m.cause(self._node, f"{signature}, which is undefined where {condition}")

    def _trap(self, operands: Any, value: Value, causes: Lanes | None) -> None:
        m, node = self._m, self._node
        is_first = m.part(_trapped) in ([], [node])
        made = (
            ~_are_finite(value) & _are_finite(operands) & (True if causes is None else causes == 0)
        )
        if is_first and (made & m.real.mask).any():
            m.part(_trapped)[:] = [node]

            def describe(lane: int) -> str:
                given, got = (
                    componentwise(lambda x: in_lane(x, lane), each) for each in (operands, value)
                )
                return f"makes {got} in {self._name}({', '.join(map(str, given))})"

            m.report("nan", node, made, describe)


def _trapped(m: Machine) -> list[Node]:
    """The instruction that was the first to make a NaN."""
    return []


def _are_finite(value: Value) -> Lanes:
    return reduce(np.logical_and, map(np.isfinite, scalars(value)))


@runs(
    " ".join(
        name
        for name, (parameters, *_) in LINES.items()
        if all(how != "any" for how, _ in parameters) and name != "Bitcast"
    )
)
def compute(node: Node, m: Machine) -> Step:
    # All but the ids is the format of packed integers, of which there is one.
    operands = node.inputs
    computation = Computation(node, m, node.name, node.type, operands)
    if computation.is_scalar and len(operands) == 2:
        (first, second), on_defined = operands, computation.on_defined

        def binary(r: Registers) -> Value:
            a, b = r[first], r[second]
            if a.__class__ is Undefined or b.__class__ is Undefined:
                return computation.on_any(a, b)
            return on_defined(a, b)

        return binary
    return lambda r: computation(*[r[each] for each in operands])
