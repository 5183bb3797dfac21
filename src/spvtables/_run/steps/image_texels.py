"""The image instructions that name texels by integers, and the queries of an image's size."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from spvtables._binary.tables.known import DIM
from spvtables._ir.nodes import Node
from spvtables._run.images.handles import Descriptor, held, uses
from spvtables._run.images.image import Image, Shape
from spvtables._run.images.operands import (
    OPERAND,
    Result,
    components,
    image_type_of,
    optional_operands,
)
from spvtables._run.images.texel_memory import TexelMemory, texel_name
from spvtables._run.lanes.dtypes import Lanes, signed
from spvtables._run.lanes.selection import Selection
from spvtables._run.lanes.values import Undefined, Value, causes_of, plain
from spvtables._run.machine import Machine, Registers, Step, in_lane
from spvtables._run.memory.buffers import Buffers
from spvtables._run.memory.pointers import NOWHERE, Fault, Pointer
from spvtables._run.memory.sites import Site
from spvtables._run.stages.drawing import Fragments
from spvtables._run.steps.registry import runs

_ONE_CELL = np.zeros(1, np.intp)


class Place(NamedTuple):
    """Which texel each lane names."""

    coordinates: list[Lanes]
    level: Lanes
    sample: Lanes

    def fault(self, name: str, image: Image, lane: int) -> str:
        """Why the image has no such texel."""
        level, sample = in_lane(self.level, lane), in_lane(self.sample, lane)
        if not 0 <= level < image.levels:
            return f"mip level {level} of {name}, which has {image.levels}"
        if not 0 <= sample < image.samples:
            return f"sample {sample} of {name}, which has {image.samples}"
        place = tuple([in_lane(each, lane) for each in self.coordinates])
        size = " by ".join(f"{each:,}" for each in image.sizes[:, level])
        layers = f" in {image.layers} layer{'s' * (image.layers > 1)}" * image.shape.has_layers
        where = f" at mip level {level}" * bool(level)
        return f"{texel_name(place, name)}, which has {size} texels{layers}{where}"


class _Access:
    def __init__(self, node: Node, m: Machine, optional: dict[int, list[Node]]) -> None:
        self._node, self._m, self._optional = node, m, optional
        type = image_type_of(node)
        shape = Shape.of(type)
        self._count = shape.axes + shape.has_layers
        self._is_attachment = type.dim == DIM.SubpassData

    def _integers(self, value: Value) -> list[Lanes]:
        used = components(value)[: self._count]
        return [signed(x) for x in self._m.defined(used, self._node, "chooses a texel with")]

    def place(self, r: Registers) -> Place:
        def given(*flags: int) -> list[Lanes]:
            nodes = [each for flag in flags for each in self._optional.get(flag, ())]
            return self._integers(r[nodes[0]]) if nodes else []

        coordinates = self._integers(r[self._node.operands[1]])
        offset = given(OPERAND.ConstOffset, OPERAND.Offset)
        if self._is_attachment and isinstance(stage := self._m.stage, Fragments):
            offset = list(stage.pixels())
        for axis, each in enumerate(offset):
            coordinates[axis] = coordinates[axis] + each
        level, sample = ([*given(x), np.int32(0)][0] for x in (OPERAND.Lod, OPERAND.Sample))
        return Place(coordinates, level, sample)


class _PlainAccess(_Access):
    def __init__(self, node: Node, m: Machine) -> None:
        super().__init__(node, m, optional := optional_operands(node))
        writes = node.name == "ImageWrite"
        sent = OPERAND.MakeTexelAvailable if writes else OPERAND.MakeTexelVisible
        self._site = Site.plain(
            m, node, writes, OPERAND.NonPrivateTexel in optional, optional.get(sent, [None])[0]
        )

    def _texels(self, r: Registers) -> Iterator[tuple[Descriptor, Image, Selection, Lanes, Lanes]]:
        """For each image its lanes, their columns, and which exist. It does the checks."""
        m, site, place = self._m, self._site, self.place(r)
        for descriptor, image, who in uses(m, site.node, r[site.node.operands[0]]):
            columns, inside = image.locate(*place)
            if m.check and not inside.all():
                self._report(descriptor.name, image, place, who.mask & ~inside)
            if (memory := descriptor.memory) and memory.shadow:
                cells = columns + memory.starts[image]
                memory.shadow.note(site, memory.real(who.where(inside)), cells, _ONE_CELL)
            yield descriptor, image, who, columns, inside

    def _report(self, name: str, image: Image, place: Place, lanes: Lanes) -> None:
        def describe(lane: int) -> str:
            return f"{self._site.verb} {place.fault(name, image, lane)}"

        self._m.report("out-of-bounds", self._node, lanes, describe)


@runs("ImageFetch ImageRead ImageSparseFetch ImageSparseRead")
class Read(_PlainAccess):
    def __init__(self, node: Node, m: Machine) -> None:
        super().__init__(node, m)
        self._result = Result(node)

    def __call__(self, r: Registers) -> Value:
        return self._result.of(
            (who, image.read(who.of(columns), who.of(inside)))
            for _, image, who, columns, inside in self._texels(r)
        )


@runs("ImageWrite")
class Write(_PlainAccess):
    def __call__(self, r: Registers) -> None:
        for descriptor, image, who, columns, inside in self._texels(r):
            assert descriptor.memory
            self._write(
                descriptor.memory, image, who.where(inside), columns, r[self._node["texel"]]
            )

    def _write(
        self, memory: TexelMemory, image: Image, who: Selection, columns: Lanes, value: Value
    ) -> None:
        m, node = self._m, self._node
        pointer = memory.pointer(image, columns, m.packed.of(node["texel"].type))
        kept = components(value)[: image.format.channels]
        texel = m.defined(kept, node, lambda lane: f"writes to {pointer.name(lane)}")
        if image.format.kind == "int":
            texel = map(signed, texel)
        real = memory.real(who)
        image.write(real.each_of(columns), [real.each_of(each) for each in texel])
        if m.on_store:
            pointer.faults = (Fault(~who.mask, str),)
            m.on_store(pointer, value)


@runs("ImageTexelPointer")
class TexelPointer(_Access):
    """A texel that does not exist counts only once an atomic uses the pointer."""

    def __init__(self, node: Node, m: Machine) -> None:
        super().__init__(node, m, {OPERAND.Sample: [node["sample"]]})

    def __call__(self, r: Registers) -> Value:
        m, place, faults = self._m, self.place(r), []
        pointer = Pointer(m.part(Buffers), NOWHERE, m.packed.of(self._node.type.element))
        for descriptor, who in held(m, self._node, r[self._node.operands[0]]):
            image, memory = descriptor.image, descriptor.memory
            if not (image and memory):
                faults.append(Fault(who.mask, partial(descriptor.why_not, "")))
                continue
            columns, inside = image.locate(*place)
            own = memory.pointer(image, columns, pointer.shape)
            pointer = own.blended(who.mask, pointer)
            if not inside.all():
                faults.append(
                    Fault(who.mask & ~inside, partial(place.fault, descriptor.name, image))
                )
        pointer.faults = tuple(faults)
        return pointer


@runs("ImageQuerySize ImageQuerySizeLod")
def size(node: Node, m: Machine) -> Step:
    result, cause = Result(node), m.cause(node, "the size of a mip level that does not exist")

    def step(r: Registers) -> Value:
        given = r[node.operands[1]] if node.operands[1:] else np.uint32(0)
        level, parts, marks = plain(given), list[Any](), [given]
        for _, image, who in uses(m, node, r[node.operands[0]]):
            exists = level < image.levels
            layers = [image.layers // (6 if image.shape.is_cube else 1)] * image.shape.is_arrayed
            parts.append((who, [*image.sizes[:, who.of(level * exists)], *layers]))
            if not exists.all():
                marks.append(Undefined(None, (who.mask & ~exists) * cause))
        return result.of(parts, m.live_causes(causes_of(*marks)))

    return step


@runs("ImageQueryLevels ImageQuerySamples")
def count(node: Node, m: Machine) -> Step:
    result, is_levels = Result(node), node.name == "ImageQueryLevels"
    return lambda r: result.of(
        (who, [image.levels if is_levels else image.samples])
        for _, image, who in uses(m, node, r[node.operands[0]])
    )
