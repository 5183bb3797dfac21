"""What a shader holds for an image or a sampler. Lanes may hold different ones."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from spvtables._core.errors import SpirvError
from spvtables._ir.nodes import Node
from spvtables._run.images.image import Image
from spvtables._run.images.texel_memory import TexelMemory
from spvtables._run.images.texture import Sampler
from spvtables._run.lanes.dtypes import Lanes, signed
from spvtables._run.lanes.selection import Selection
from spvtables._run.lanes.values import Reference, Value
from spvtables._run.machine import Machine


class Descriptor(NamedTuple):
    """One image, sampler or pair of both. A storage image lies in a `memory`.

    If it has a `fault`, such as "which is not given", it holds nothing and may not be used.
    """

    name: str
    image: Image | None = None
    sampler: Sampler | None = None
    memory: TexelMemory | None = None
    fault: str = ""

    def why_not(self, verb: str, lane: int) -> str:
        return f"{verb}{self.name}, {self.fault}"


_NOTHING = Descriptor("an image", fault="which is undefined")


class Handle(Reference):
    """A value, and also a pointer to it. `choices` has the lanes that hold each descriptor."""

    __slots__ = ("choices",)

    def __init__(self, choices: dict[Descriptor, Lanes]) -> None:
        self.choices = choices

    def load(self, site: Any) -> Value:
        return self

    def child(self, index: Lanes, index_node: Node, node: Node) -> Reference:
        raise SpirvError("cannot run an array of arrays of images, which Vulkan forbids")

    def blended(self, mask: Lanes, old: Any) -> Value:
        choices = {each: lanes & mask for each, lanes in self.choices.items()}
        for each, lanes in old.choices.items() if isinstance(old, Handle) else ():
            choices[each] = choices.get(each, False) | lanes & ~mask
        return Handle({each: lanes for each, lanes in choices.items() if lanes.any()})

    def sampled_by(self, samplers: Handle) -> Handle:
        """Where no sampler was given, an image keeps its own."""
        choices: dict[Descriptor, Lanes] = {}
        for image, with_image in self.choices.items():
            for sampler, with_sampler in samplers.choices.items():
                pair = image._replace(sampler=sampler.sampler or image.sampler)
                pair = sampler if sampler.fault else pair
                choices[pair] = choices.get(pair, False) | with_image & with_sampler
        return Handle({each: lanes for each, lanes in choices.items() if lanes.any()})


class HandleArray(Reference):
    """A pointer to an array of descriptors."""

    def __init__(self, m: Machine, name: str, descriptors: list[Descriptor]) -> None:
        self._m, self._name, self._descriptors = m, name, descriptors

    def load(self, site: Any) -> Value:
        return tuple([Handle({each: np.True_}) for each in self._descriptors])

    def blended(self, mask: Lanes, old: Any) -> Value:
        return self

    def child(self, index: Lanes, index_node: Node, node: Node) -> Handle:
        index, count = signed(index) if index_node.type.signed else index, len(self._descriptors)
        numbers = np.unique(self._m.active.of(index)).tolist()
        choices = {self._descriptors[at]: index == at for at in numbers if 0 <= at < count}
        outside = (index < 0) | (index >= count)
        if len(choices) < len(numbers):
            first = np.asarray(index).flat[(outside & self._m.active.mask).argmax() * index.ndim]
            fault = f"but the array has {count:,} item{'s' * (count != 1)}"
            choices[Descriptor(f"{self._name}[{first}]", fault=fault)] = outside
        return Handle(choices)


def held(m: Machine, node: Node, value: Value) -> Iterator[tuple[Descriptor, Selection]]:
    """Each descriptor that active lanes hold, with those lanes."""
    handle = m.defined(value, node, "takes as an image")
    choices = handle.choices if isinstance(handle, Handle) else {_NOTHING: np.True_}
    for descriptor, lanes in choices.items():
        if (who := m.active.where(lanes) if lanes.ndim else m.active).count:
            yield descriptor, who


def uses(m: Machine, node: Node, value: Value) -> Iterator[tuple[Descriptor, Image, Selection]]:
    """The same for those that hold an image. The others are reported."""
    for descriptor, who in held(m, node, value):
        if descriptor.image:
            yield descriptor, descriptor.image, who
        elif m.check and descriptor is not _NOTHING:
            m.report("out-of-bounds", node, who.mask, partial(descriptor.why_not, "uses "))
