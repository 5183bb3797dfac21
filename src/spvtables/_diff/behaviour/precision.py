"""How far Vulkan lets a shader's results move.

No fixed tolerance is right: a subtraction can magnify an error without bound, and a branch or a
`floor` can turn it into a jump. So the old module runs again with each inexact operation nudged by
about the error that Vulkan allows it, and each output may move as far as it is seen to move there.
"""

from __future__ import annotations

from functools import partial, reduce
from typing import Any

import numpy as np

from spvtables._analysis.values.library import componentwise
from spvtables._analysis.values.semantics import traits_of
from spvtables._binary.tables.known import DECORATION
from spvtables._ir.nodes import Node
from spvtables._run.lanes.dtypes import Lanes, bits_of
from spvtables._run.lanes.library import where
from spvtables._run.lanes.values import Value, scalars
from spvtables._run.machine import Registers, Step

# These are correctly rounded, or made of such steps, so a result that needs no rounding is exact.
_ROUNDED = frozenset(
    "FAdd FSub FMul Dot VectorTimesScalar MatrixTimesScalar OuterProduct MatrixTimesVector "
    "VectorTimesMatrix MatrixTimesMatrix GLSL.Fma FmaKHR GLSL.Cross GLSL.FMix GLSL.Determinant "
    "GLSL.SmoothStep GroupNonUniformFAdd GroupNonUniformFMul FConvert ConvertUToF ConvertSToF".split()
)
_NEVER_NUDGED = ("GLSL.Round", "GLSL.Pack", "GLSL.FaceForward")
# The relative and the absolute errors of 32-bit floats that are far above one unit in the last place.
_RELATIVE = {f"GLSL.{each}": 2.0**-11 for each in ("Asin", "Acos", "Atan", "Atan2")}
_ABSOLUTE = {
    **{f"GLSL.{each}": 2.0**-11 for each in ("Sin", "Cos", "Tan")},
    **{
        f"GLSL.{each}": 2.0**-21
        for each in ("Log", "Log2", "Asinh", "Acosh", "Atanh", "Sinh", "Tanh")
    },
}
_RELAXED = 2.0**-10
_UNITS = 3  # of the last place, for any other operation
_SLACK = 2  # A few nudged runs do not meet the worst case.


class Nudges:
    """Its `watch` makes a run inexact. Unless it `keeps_infinities`, they and NaN become anything."""

    def __init__(self, random: np.random.Generator, keeps_infinities: bool) -> None:
        self._random, self._keeps_infinities = random, keeps_infinities

    def watch(self, node: Node, step: Step) -> Step:
        traits, name = traits_of(node.name), node.name
        is_relaxed = bool(node.decoration(DECORATION.RelaxedPrecision))
        is_inexact = name in _ROUNDED or (traits.pure and not traits.exact)
        if not _is_float(node) or name.startswith(_NEVER_NUDGED) or not is_inexact:
            return step
        sources = list(dict.fromkeys(filter(_is_float, node.inputs)))
        relative = _RELAXED if is_relaxed else _RELATIVE.get(name, 0.0)

        def nudged(r: Registers) -> Value:
            given, result = [r[each] for each in sources], step(r)
            parts = scalars((*given, result))
            is_exact = name in _ROUNDED and reduce(np.logical_and, map(_is_short, parts))
            # Errors in the operands stand for those between the steps of a longer formula.
            for source, value in zip(sources, given, strict=True):
                r[source] = componentwise(partial(self._moved, is_exact, 0.0, 0.0), value)
            moved = step(r)
            r.update(zip(sources, given, strict=True))
            moved = componentwise(_finite_or, moved, result)
            moved = componentwise(
                partial(self._moved, is_exact, relative, _ABSOLUTE.get(name, 0.0)), moved
            )
            return moved if self._keeps_infinities else componentwise(self._finite, moved)

        return nudged

    def _moved(self, is_exact: Lanes, relative: float, absolute: float, value: Lanes) -> Lanes:
        info, shape = np.finfo(value.dtype), np.broadcast_shapes(np.shape(is_exact), value.shape)
        units = _UNITS if value.itemsize > 2 else 1
        error = np.abs(value) * np.float64(max(relative, units * float(info.eps))) + absolute
        share = self._random.uniform(0.35, 1, shape) * self._random.choice([-1, 1], shape)
        moved = _finite_or((value + error * share).astype(value.dtype), value)
        is_flushed = (np.abs(value) < info.tiny) & (share < 0) & (not absolute)
        return np.where(is_exact, value, np.where(is_flushed, value * 0, moved))[()]

    def _finite(self, value: Lanes) -> Lanes:
        """Vulkan lets a compiler assume that no operation meets an infinity or a NaN."""
        anything = self._random.choice([-1e4, 0, 1, 1e4, np.inf, -np.inf, np.nan], value.shape)
        return _finite_or(value, np.asarray(anything).astype(value.dtype))


def _finite_or(value: Lanes, otherwise: Lanes) -> Lanes:
    return where(np.isfinite(value), value, otherwise)


def _is_float(node: Node) -> bool:
    scalar = node.type.scalar
    return bool(scalar.is_float and scalar.encoding is None)


def _is_short(value: Lanes) -> Lanes:
    """Whether half of its digits are zeros. Such numbers come from arithmetic that did not round."""
    low_half = (1 << (np.finfo(value.dtype).nmant + 1) // 2) - 1
    return ((bits_of(value) & low_half) == 0) & np.isfinite(value)


def distance(first: Any, second: Any) -> Any:
    """0 between NaNs, or where a subnormal was flushed. Infinite between a NaN and a number."""
    with np.errstate(all="ignore"):
        if first.dtype.kind != "f":
            low, high = np.minimum(first, second), np.maximum(first, second)
            return np.where(low == high, 0, np.maximum(high.astype(float) - low.astype(float), 1))
        gap = np.abs(first.astype(float) - second.astype(float))
        is_equal = (first == second) | (np.isnan(first) & np.isnan(second))
        is_equal |= ((first == 0) | (second == 0)) & (gap < np.finfo(first.dtype).tiny)
        return np.where(is_equal, 0, np.where(np.isnan(gap), np.inf, gap))


def allowed(values: Any, seen: Any) -> Any:
    """How far each value may move, if nudges were `seen` to move it so far."""
    if values.dtype.kind != "f":
        return _SLACK * seen
    info = np.finfo(values.dtype)
    sizes = np.abs(_finite_or(values, 0)).astype(float)
    return _SLACK * seen + _UNITS * float(info.eps) * sizes + float(info.smallest_subnormal)
