"""Turns the options into what `run` takes, by what the shader declares."""

from __future__ import annotations

import argparse
import dataclasses
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from spvtables._binary.module import Module
from spvtables._binary.tables.known import ADDRESSING, OP, STAGE
from spvtables._cli.running.values import read_value, suffix_of
from spvtables._cli.streams import UsageError
from spvtables._core.errors import SpirvError, brief, printable
from spvtables._diff.behaviour.bindings import is_buffer
from spvtables._reflect.host.layout import HostLayout
from spvtables._reflect.interface import Resource
from spvtables._reflect.reflection import Reflection, reflect
from spvtables._reflect.types import ARRAY_KINDS, Type
from spvtables._run.execution import entry_index
from spvtables._run.host.slots import Slots
from spvtables._run.images.arrays import declared_format, texel_type
from spvtables._run.images.image import image_type
from spvtables._run.images.texture import Sampler, Texture

_ZEROS = re.compile(r"zeros(?::(\d+(?:[xX,]\d+)*))?")
_PICTURES = (".png", ".jpg", ".jpeg", ".bmp", ".gif", ".tga", ".tif", ".tiff", ".webp")


def key_of(text: str) -> Any:
    """A name, a location, or two numbers."""
    if found := re.fullmatch(r"\(?(\d+)\s*[:,.]\s*(\d+)\)?", text):
        return int(found[1]), int(found[2])
    return int(text) if text.isdecimal() else text


@contextmanager
def _about(subject: str) -> Iterator[None]:
    try:
        yield
    except SpirvError as error:
        raise SpirvError(f"{printable(subject, 80)}: {error}") from None


class Shader:
    """One entry point of a valid module."""

    def __init__(self, module: Module, options: argparse.Namespace) -> None:
        self._options = options
        index, whole = entry_index(module, options.entry_point), Reflection(module, None, {})
        at = [each.index for each in whole.entries].index(index)
        self._type_of = whole.variables.type_of
        self.interface = reflect(module, spec_constants=dict(options.spec))
        self.entry = self.interface.entry_points[at]
        self.is_fragment = self.entry.model == STAGE.Fragment
        self._has_addresses = any(
            words[1] == ADDRESSING.PhysicalStorageBuffer64
            for words in whole.snapshot.find(OP.MemoryModel)
        )
        self._slots = Slots(self.interface.resources, set(self.entry.uses))

    def find(self, text: str) -> tuple[Any, Resource | None]:
        """Its slot and its declaration, or the name of a buffer that only pointers reach."""
        key = key_of(text)
        slot = self._slots.find((0, key) if isinstance(key, int) else key)
        if slot is None and not (self._has_addresses and isinstance(key, str)):
            raise self._slots.unknown(key)
        return (key, None) if slot is None else (slot, self._slots[slot][0])

    def resources(self) -> dict[Any, Any]:
        lists: dict[Any, list[Any]] = {}
        first_keys: dict[Any, Any] = {}
        for text, value in self._options.resources:
            place, resource = self.find(text)
            with _about(f"{text}={value}"):
                lists.setdefault(place, []).append(self._value(value, resource))
            # A buffer's address follows from its key.
            first_keys.setdefault(place, text if isinstance(key_of(text), str) else place)
        for text, value in self._options.samplers:
            name, _, option = text.rpartition(".")
            place, resource = self.find(name) if name else (None, None)
            if resource and resource.type.kind == "sampler":
                lists.setdefault(place, [Sampler()] * (resource.count or 1))
                first_keys.setdefault(place, name if isinstance(key_of(name), str) else place)
            items = lists.get(place)
            if not items or not all(isinstance(each, Sampler) for each in items):
                raise UsageError(f"--sampler {printable(text)} names no texture that was given")
            items[:] = [_with_option(each, option, value) for each in items]
        return {first_keys[place]: self._one_or_all(place, x) for place, x in lists.items()}

    def is_array(self, resource: Resource) -> bool:
        """Reflection counts 1 for an array of one descriptor, and for no array."""
        return self._type_of(resource.id).kind in ARRAY_KINDS

    def _one_or_all(self, place: Any, items: list[Any]) -> Any:
        if place in self._slots and self.is_array(self._slots[place][0]):
            return items
        if len(items) > 1:
            raise UsageError(f"the resource {brief(place)} is given twice, and is no array")
        return items[0]

    def _value(self, text: str, resource: Resource | None) -> Any:
        if resource is None or is_buffer(resource):
            return self._buffer(text, resource.type if resource else None)
        if (image := image_type(resource.type)) is None:
            raise SpirvError(
                f"a {resource.type} takes no data; a sampler's options go in --sampler"
            )
        if zeros := _ZEROS.fullmatch(text):
            extent = _extent(zeros) or self._options.size
            if not extent:
                raise SpirvError("say how large the image is, as in zeros:640x480")
            format = declared_format(image)
            shape = (*extent[::-1], format.channels if format else 4)
            self._check_size(4 * np.prod(shape, dtype=object))
            return Texture(np.zeros(shape, format.seen if format else texel_type(image)))
        value = read_value(text, self._options)
        if isinstance(value, bytes):
            from spvtables._run.images.pictures import texture_from_picture

            return texture_from_picture(value, resource.type)
        return Texture(value)

    def _buffer(self, text: str, type: Type | None) -> Any:
        if not (zeros := _ZEROS.fullmatch(text)):
            if suffix_of(text) in _PICTURES:
                raise SpirvError("a buffer takes numbers, and not a picture")
            return read_value(text, self._options)
        layout, extent = type and HostLayout(type), _extent(zeros)
        if not extent and (layout is None or layout.stride is not None):
            what = "elements its array" if layout else "bytes it"
            raise SpirvError(f"say how many {what} has, as in zeros:1024")
        length = int(np.prod(extent, dtype=object)) if extent else 0
        size = layout.size_for(length) if layout else length
        self._check_size(size)
        return bytes(size)

    def _check_size(self, size: int) -> None:
        if size > self._options.max_size:
            raise SpirvError(f"it would take {size:,} bytes; --max-size raises the limit")

    def push_constants(self) -> Any:
        if self._options.push is None:
            return None
        blocks = (each.type for each in self.interface.push_constants if each.id in self.entry.uses)
        with _about(f"--push {self._options.push}"):
            return self._buffer(self._options.push, next(blocks, None))

    def inputs(self) -> dict[Any, Any]:
        given = list(self._options.inputs)
        own = [x for x in self.entry.inputs if x.built_in is None and x.location is not None]
        if not given and self.is_fragment and [str(each.type) for each in own] == ["vec2"]:
            # Such a shader is nearly always drawn over the whole screen.
            given = [(f"{own[0].location}:{own[0].component or 0}", "grid")]
        found: dict[Any, Any] = {}
        for text, value in given:
            if key_of(text) in found:
                raise UsageError(f"the input {printable(text)} is given twice")
            with _about(f"{text}={value}"):
                read = self._grid() if value == "grid" else read_value(value, self._options)
                if isinstance(read, bytes | dict):
                    raise SpirvError("an input takes a .npy file, or numbers and lists in JSON")
            found[key_of(text)] = read
        return found

    @property
    def _has_pixels(self) -> bool:
        return self.is_fragment and len(self._options.size or ()) == 2

    def _grid(self) -> Any:
        if not self._has_pixels:
            raise SpirvError("a grid needs a fragment shader, and --size WIDTHxHEIGHT")
        axes = [(np.arange(each, dtype=np.float32) + 0.5) / each for each in self._options.size]
        return np.stack(np.meshgrid(*axes), axis=-1)


def _extent(zeros: re.Match[str]) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", zeros[1] or "")))


def _with_option(item: Sampler, option: str, text: str) -> Sampler:
    names = [each.name for each in dataclasses.fields(item) if each.name != "pixels"]
    if (name := option.replace("-", "_")) not in names:
        raise UsageError(f"--sampler has no option {brief(option)}; it has {', '.join(names)}")
    parts = [_option_value(each.strip()) for each in text.strip("[]() ").split(",")]
    if name in ("mips", "srgb", "normalized") and parts not in ([True], [False]):
        raise UsageError(f"--sampler {name} is true or false, and not {brief(text)}")
    value: Any = parts if len(parts) > 1 else parts[0]
    return dataclasses.replace(item, **{name: value})


def _option_value(text: str) -> Any:
    try:
        return float(text)
    except ValueError:
        return {"true": True, "false": False}.get(text.lower(), text.lower())
