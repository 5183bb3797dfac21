"""The image instructions that take a sampler."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np

from spvtables._analysis.values.library import componentwise
from spvtables._ir.nodes import Node
from spvtables._run.images.handles import Handle, uses
from spvtables._run.images.image import Image, Shape
from spvtables._run.images.operands import (
    OPERAND,
    Result,
    components,
    image_type_of,
    optional_operands,
)
from spvtables._run.images.sampling import Detail, Lookup
from spvtables._run.images.texture import Sampler
from spvtables._run.lanes import quads
from spvtables._run.lanes.dtypes import Lanes, cast, signed
from spvtables._run.lanes.selection import Selection
from spvtables._run.lanes.values import Undefined, Value, causes_of, plain
from spvtables._run.machine import Machine, Registers, Step
from spvtables._run.steps.registry import runs

_FLOAT = np.dtype(np.float32)
_SAMPLES = product(["Sample"], ["", "Proj"], ["", "Dref"], ["ImplicitLod", "ExplicitLod"])
_LOOKUPS = [*map("".join, _SAMPLES), "Gather", "DrefGather"]


@runs("SampledImage")
def sampled_image(node: Node, m: Machine) -> Step:
    def step(r: Registers) -> Value:
        image, sampler = (r[each] for each in node.operands)
        if isinstance(image, Handle) and isinstance(sampler, Handle):
            return image.sampled_by(sampler)
        return sampler if isinstance(image, Handle) else image  # the one that is undefined

    return step


@runs("Image")
def image_alone(node: Node, m: Machine) -> Step:
    return lambda r: r[node.operands[0]]


@runs("ImageSparseTexelsResident")
def is_resident(node: Node, m: Machine) -> Step:
    return lambda r: np.True_


@runs(" ".join(f"Image{x} ImageSparse{x}" for x in _LOOKUPS) + " ImageQueryLod")
class Sampling:
    """An undefined operand, or a quad that has diverged, makes the result undefined."""

    def __init__(self, node: Node, m: Machine) -> None:
        self._node, self._m, self._result = node, m, Result(node)
        shape, self._is_query = Shape.of(image_type_of(node)), node.name == "ImageQueryLod"
        self._is_implicit = self._is_query or "Implicit" in node.name
        self._is_projective = "Proj" in node.name
        self._axes = shape.axes + shape.is_cube
        self._count = self._axes + (
            self._is_projective or (shape.is_arrayed and not self._is_query)
        )
        self._dref = [node.operands[2]] if "Dref" in node.name else []
        self._optional = {} if self._is_query else optional_operands(node)
        self._others = self._dref + [x for each in self._optional.values() for x in each]
        self._channel = None
        if "Gather" in node.name:
            self._channel = 0 if self._dref else min(m.integer(node.operands[2]) % 2**32, 3)
        self._cause = m.cause(node, "an implicit level of detail in a quad that has diverged")

    def __call__(self, r: Registers) -> Value:
        m, node = self._m, self._node
        given = components(r[node.operands[1]])[: self._count]
        diverged = quads.diverged(m) if self._is_implicit else None
        causes = self._causes(r, given, diverged) if m.check else None
        floats = [cast(plain(each), _FLOAT) for each in (*given, *(r[x] for x in self._dref))]
        if self._is_projective:
            divisor = floats.pop(self._axes)
            floats = [each / divisor for each in floats]
        parts = [
            (who, self._read(r, image, descriptor.sampler or Sampler(), who, floats, diverged))
            for descriptor, image, who in uses(m, node, r[node.operands[0]])
        ]
        return self._result.of(parts, causes)

    def _causes(self, r: Registers, coordinates: tuple[Any, ...], diverged: Lanes) -> Lanes:
        found = [r[each] for each in self._others]
        if (causes := causes_of(coordinates)) is not None:
            found.append(Undefined(None, quads.in_quad(causes) if self._is_implicit else causes))
        if diverged is not None:
            found.append(Undefined(None, diverged * self._cause))
        return self._m.live_causes(causes_of(*found))

    def _read(
        self,
        r: Registers,
        image: Image,
        sampler: Sampler,
        who: Selection,
        floats: list[Lanes],
        diverged: Lanes,
    ) -> Sequence[Any]:
        def values(*flags: int) -> list[Any]:
            nodes = [each for flag in flags for each in self._optional.get(flag, ())]
            return [componentwise(lambda x: _number(who.of(x)), plain(r[x])) for x in nodes]

        def gradients() -> list[Sequence[Any]]:
            if not self._is_implicit:
                return [components(each) for each in values(OPERAND.Grad)]
            return [
                [who.of(_slope(each, along_y, diverged)) for each in floats[: self._axes]]
                for along_y in (False, True)
            ]

        coordinates = [who.each_of(each) for each in floats]
        reference = coordinates.pop() if self._dref else None
        offset = [
            x for each in values(OPERAND.ConstOffset, OPERAND.Offset) for x in components(each)
        ]
        lookup = Lookup(image, sampler, coordinates, offset, reference)
        if self._channel is not None:
            return lookup.gather(self._channel, *values(OPERAND.ConstOffsets, OPERAND.Offsets))
        flags = {"lod": OPERAND.Lod, "bias": OPERAND.Bias, "min_lod": OPERAND.MinLod}
        detail = Detail(**{name: x for name, flag in flags.items() for x in values(flag)})
        if self._is_implicit or OPERAND.Grad in self._optional:
            detail.gradients = gradients
        return lookup.query_lod(detail) if self._is_query else lookup.sample(detail)


def _number(value: Lanes) -> Lanes:
    return cast(value, _FLOAT) if value.dtype.kind == "f" else signed(value)


def _slope(value: Lanes, along_y: bool, diverged: Lanes) -> Lanes:
    """Zero in a quad that has diverged, so that no result depends on what idle lanes hold."""
    slope = quads.derivative(value, along_y=along_y, is_coarse=True)
    return slope if diverged is None else np.where(diverged, 0, slope)
