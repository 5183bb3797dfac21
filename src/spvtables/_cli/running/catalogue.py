"""Finds the results that `-o` names, and those that are printed."""

from __future__ import annotations

import os
import re
from typing import Any

from spvtables._cli.running.products import RAW, Product, picture_kind
from spvtables._cli.running.shader import Shader, key_of
from spvtables._cli.running.values import suffix_of
from spvtables._cli.streams import UsageError
from spvtables._core.errors import SpirvError, UnknownNameError, brief, printable
from spvtables._diff.behaviour.bindings import is_buffer
from spvtables._diff.behaviour.ports import ports_of
from spvtables._run.results import RunResult

# ("resource", the key that `run` was given) or ("output", a key of its outputs).
Place = tuple[str, Any]


class Catalogue:
    """The resources that were given, and the shader's outputs."""

    def __init__(self, shader: Shader, resources: dict[Any, Any]) -> None:
        self._shader, self._values = shader, resources
        found = {
            key: shader.find(key if isinstance(key, str) else "{}:{}".format(*key))
            for key in resources
        }
        self._keys = {place: key for key, (place, _) in found.items()}
        self._declared = {key: resource for key, (_, resource) in found.items()}
        self._written = [
            ("resource", key) for key, x in self._declared.items() if not x or x.writes
        ]
        self._ports = ports_of(shader.entry.outputs)

    def save(self, text: str) -> tuple[Place, int, str]:
        """What `-o` names, which item of it, and the path."""
        key, _, path = text.partition("=")
        if not path and "=" in text:
            raise UsageError(f"-o {printable(text)} names no file")
        is_keyed = bool(path) and not {"/", os.sep} & set(key)
        place, path = (
            (self._named(key.partition("[")[0]), path) if is_keyed else (self._only(), text)
        )
        if not (suffix_of(path) in (*RAW, ".json", ".npy") or picture_kind(path)):
            raise UsageError(
                f"cannot tell the form of {printable(path)}; use .npy, .json, .png, or .bin for raw bytes"
            )
        resource = self._declared[place[1]] if place[0] == "resource" else None
        if resource and self._shader.is_array(resource):
            index = re.fullmatch(r".*\[(\d+)\]", key) if is_keyed else None
            if not index or int(index[1]) >= len(self._values[place[1]]):
                name, count = printable(self._name(place[1])), len(self._values[place[1]])
                raise UsageError(
                    f"{name} is an array of {count}; save one, as in -o {name}[0]=FILE"
                )
            return place, int(index[1]), path
        return place, 0, path

    def _named(self, text: str) -> Place:
        key = key_of(text)
        for port in self._ports:
            own = port.variable
            if key in (own.name, own.semantic, port.built_in) or port.key == (key, 0):
                return "output", port.key
        try:
            return "resource", self._keys[self._shader.find(text)[0]]
        except (UnknownNameError, KeyError):
            raise UsageError(
                f"-o names {brief(text)}, but the run has {self._listed(self._values)}"
            ) from None

    def _only(self) -> Place:
        """A picture's first colour, or the one thing that the shader writes."""
        if self._shader.is_fragment and any(each.key == (0, 0) for each in self._ports):
            return "output", (0, 0)
        places = [*self._written, *(("output", each.key) for each in self._ports)]
        if len(places) != 1:
            written = self._listed([key for _, key in self._written])
            raise UsageError(f"say what to save, as in -o KEY=FILE; the shader writes {written}")
        return places[0]

    def _listed(self, keys: Any) -> str:
        names = [*map(self._name, keys), *(each.name for each in self._ports)]
        return ", ".join(map(printable, names)) or "nothing"

    def _name(self, key: Any) -> str:
        resource = self._declared[key]
        return key if isinstance(key, str) else (resource and resource.name) or "{}:{}".format(*key)

    def changed(self, result: RunResult) -> list[Place]:
        return [
            *self._written,
            *(("output", x.key) for x in self._ports if x.key in result.outputs),
        ]

    def products(self, place: Place, result: RunResult) -> list[Product]:
        """Several for an array of descriptors."""
        kind, key = place
        if kind == "output":
            name = next(each.name for each in self._ports if each.key == key)
            if key not in result.outputs:
                raise SpirvError(f"the shader never writes {name}")
            return [Product(name, result.outputs[key])]
        resource, name, value = self._declared[key], self._name(key), result[key]
        block = resource.type if resource and is_buffer(resource) else None
        if resource and self._shader.is_array(resource):
            return [Product(f"{name}[{at}]", each, block) for at, each in enumerate(value)]
        return [Product(name, value, block)]
