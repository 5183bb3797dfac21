"""One line of the table of semantics for one instruction, with the checks on its values."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cached_property, reduce
from itertools import product
from typing import Any

import numpy as np

from spvtables._analysis.values.library import LARGEST_COUNT, Operation, componentwise
from spvtables._analysis.values.semantics import traits_of
from spvtables._binary.tables.known import DECORATION
from spvtables._generated.semantics import LINES
from spvtables._generated.semantics_on_lanes import VALUES
from spvtables._ir.declarations import Type
from spvtables._ir.nodes import Node
from spvtables._run.lanes.dtypes import Lanes, signed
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
    undefined_bits,
)
from spvtables._run.machine import Machine, in_lane

# Each promises that the result fits, with the operands read as signed or not.
_PROMISES = {DECORATION.NoSignedWrap: True, DECORATION.NoUnsignedWrap: False}
# A component of their results rests on only some components of their operands.
_PRODUCTS = "MatrixTimesVector VectorTimesMatrix MatrixTimesMatrix OuterProduct GLSL.Cross".split()


class Computation:
    """Calling it gives the result of whole operands."""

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
        self._promises = [
            _PROMISES[x.kind]
            for x in node.decorations
            if x.kind in _PROMISES and m.check and "." not in name
        ]
        self._absorbs = traits_of(name).absorbs
        self._is_bitwise = "bitwise" in LINES[name][1]
        self._members = len(lanes.operation.results) if result.is_struct else 0
        self._traps = m.trap_nan and lanes.library.reading == "float" and name != "Bitcast"
        # What serves while no operand is undefined.
        self.on_defined: Callable[..., Value] = (
            self._checked if self._condition or self._traps or self._promises else lanes.value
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
        if (
            self._is_bitwise
            and not self._promises
            and (bits := self._bits_at_stake(operands, known)) is not None
        ):
            result = self._checked(*known)
            causes = self._m.live_causes(causes * (bits != 0))
            if result.__class__ is Undefined:
                return marked(result.value, self._joined(causes, result.causes))
            return result if causes is None else Undefined(result, causes, bits)
        if self._absorbs is not None:
            for each, value in zip(operands, known, strict=True):
                decides = (value == self._absorbs) & (getattr(each, "causes", NO_CAUSE) == 0)
                causes = causes * ~decides
        causes = self._m.live_causes(causes)
        if causes is None or self._name not in _PRODUCTS:
            return self._checked(*known, causes=causes)
        # A NaN in the place of each undefined number shows where it gets to.
        reached = self._lanes.value(*[componentwise(_nan_if_undefined, each) for each in operands])
        return componentwise(
            lambda x, probe: Undefined(x, causes * np.isnan(probe)), self._checked(*known), reached
        )

    def _bits_at_stake(self, operands: Any, known: Any) -> Lanes | None:
        """The result's bits that change with the operands' undefined ones, unless a count has any."""
        choices = []
        for each, value, (how, _) in zip(
            operands, known, self._lanes.library.parameters, strict=True
        ):
            if each is not value and how == "count":
                return None
            choices.append([value] if each is value else [value, value ^ undefined_bits(each)])
        first, *others = (self._lanes.value(*row) for row in product(*choices))
        return reduce(np.bitwise_or, [first ^ each for each in others])

    def _checked(self, *operands: Value, causes: Lanes | None = None) -> Value:
        value = self._lanes.value(*operands)
        if self._traps:
            self._trap(operands, value, causes)
        if self._condition and (is_undefined := self._condition(*operands)).any():
            causes = self._joined(causes, is_undefined * self._cause)
        for is_signed in self._promises:
            if (has_wrapped := self._has_wrapped(operands, value, is_signed)).any():
                causes = self._joined(causes, has_wrapped * self._broken_promise)
        return marked(value, causes)

    def _joined(self, earlier: Lanes | None, own: Lanes) -> Lanes | None:
        if self._m.live_causes(own) is None:
            return earlier
        return own if earlier is None else where(earlier, earlier, own)

    def _has_wrapped(self, operands: Any, value: Lanes, is_signed: bool) -> Lanes:
        """The same line on Python's integers gives the true result."""

        def exact(each: Lanes) -> Lanes:
            return np.atleast_1d(signed(each) if is_signed else each).astype(object)

        given = list(map(exact, operands))
        if self._name == "ShiftLeftLogical":
            given[1] = exact(np.minimum(operands[1], LARGEST_COUNT))
        differs = VALUES[self._name](self._lanes.library, *given) != exact(value)
        return differs if value.ndim else differs[0]

    @cached_property
    def _broken_promise(self) -> Lanes:
        return self._m.cause(
            self._node, f"Op{self._name}, which wrapped though it is decorated not to"
        )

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


def _nan_if_undefined(part: Value) -> Lanes:
    one = plain(part).dtype.type(1)
    return where(part.causes, one * np.nan, one) if part.__class__ is Undefined else one
