"""Binds what the caller gives to the image and sampler variables of one slot."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from spvtables._binary.tables.known import OP
from spvtables._core.errors import SpirvError
from spvtables._ir.declarations import Variable
from spvtables._reflect.interface import Resource
from spvtables._reflect.types import Type
from spvtables._run.images.arrays import image_of, pixels_of, texel_type
from spvtables._run.images.handles import Descriptor, Handle, HandleArray
from spvtables._run.images.image import Image, Shape, image_type
from spvtables._run.images.texel_memory import TexelMemory
from spvtables._run.images.texture import Sampler, Texture
from spvtables._run.lanes.values import Reference
from spvtables._run.machine import Machine
from spvtables._run.memory.pointers import variable_name


def bind_images(
    m: Machine, declared: list[tuple[Variable, Resource]], values: list[Any]
) -> tuple[list[Reference], Callable[[], list[Any]]]:
    """What each variable points to, and a function that gives the values as they are afterwards."""
    is_written = any(resource.writes for _, resource in declared)
    items = [_Item(declared, at, value, is_written) for at, value in enumerate(values)]
    stored: dict[np.dtype[Any], dict[Image, str]] = {}
    for item in items:
        for image, name in item.stored.items():
            stored.setdefault(image.planes.dtype, {})[image] = name
    memories = [TexelMemory(m, each, is_written) for each in stored.values()]
    memory_of: dict[Any, TexelMemory] = {image: x for x in memories for image in x.starts}
    references: list[Reference] = []
    for variable, _ in declared:
        found = (item.descriptors[variable] for item in items)
        descriptors = [each._replace(memory=memory_of.get(each.image)) for each in found]
        references.append(
            HandleArray(m, variable_name(variable), descriptors)
            if variable.data_type.is_array
            else Handle({descriptors[0]: np.True_})
        )
    return references, lambda: [item.result() for item in items]


class _Item:
    """One value, as each variable sees it. Variables that alias may each fit only some values."""

    def __init__(
        self, declared: list[tuple[Variable, Resource]], at: int, value: Any, is_written: bool
    ) -> None:
        self._value, self._is_written = value, is_written
        self._texture = value if isinstance(value, Texture) else Texture(value)
        self._images: dict[tuple[Shape, bool], Image] = {}
        self.descriptors: dict[Variable, Descriptor] = {}
        self.stored: dict[Image, str] = {}
        errors = []
        # A declared format also holds for an alias that declares none.
        for variable, resource in sorted(declared, key=lambda each: not _has_format(each[1])):
            is_array = variable.data_type.is_array
            name = variable_name(variable) + f"[{at}]" * is_array
            try:
                self.descriptors[variable] = self._descriptor(name, variable, resource)
            except SpirvError as error:
                self.descriptors[variable] = Descriptor(name, fault=f"which {error}")
                errors.append((is_array, f"{name} ({resource.set}, {resource.binding}) {error}"))
        may_be_unused = all(is_array for is_array, _ in errors)
        if errors and not (may_be_unused and (value is None or self._images)):
            raise SpirvError(errors[0][1])

    def _descriptor(self, name: str, variable: Variable, resource: Resource) -> Descriptor:
        type, value = image_type(resource.type), self._value
        if type is None:
            is_sampler = variable.data_type.without_arrays.opcode == OP.TypeSampler
            if is_sampler and not isinstance(value, Sampler | None):
                raise SpirvError(
                    f"is a sampler, which takes a Sampler, not {value.__class__.__name__}"
                )
            return Descriptor(name, sampler=value if is_sampler else None)
        if value is None:
            raise SpirvError("is not given")
        image = self._image(type)
        if resource.writes and self._texture.srgb:
            raise SpirvError("is written, so it cannot be in sRGB")
        if resource.writes or resource.kind.name.startswith("STORAGE"):
            self.stored.setdefault(image, name)
        return Descriptor(name, image, self._texture)

    def _image(self, type: Type) -> Image:
        key = Shape.of(type), texel_type(type).kind == "f"
        if key not in self._images:
            self._images[key] = image_of(self._texture, type, self._is_written)
        return self._images[key]

    def result(self) -> Any:
        for image in self.stored if self._is_written else ():
            pixels = pixels_of(image, self._texture.pixels)
            return replace(self._texture, pixels=pixels) if self._texture is self._value else pixels
        return self._value.copy() if isinstance(self._value, np.ndarray) else self._value


def _has_format(resource: Resource) -> bool:
    type = image_type(resource.type)
    return bool(type and type.format)
