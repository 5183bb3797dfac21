"""One set of made-up inputs, which serves both modules."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any, Literal

import numpy as np

from spvtables._binary.tables.known import DECORATION, STAGE
from spvtables._core.errors import SpirvError, printable
from spvtables._diff.behaviour.bindings import Binding, bindings_of, is_buffer
from spvtables._diff.behaviour.buffers import Buffer, Buffers
from spvtables._diff.behaviour.numbers import TAME, Numbers
from spvtables._diff.behaviour.ports import Port
from spvtables._diff.behaviour.sides import Side
from spvtables._reflect.interface import Resource
from spvtables._run.images.made_up import made_up

_VERTICES, _PIXELS = (48,), (8, 12)
_SHORTEST_ARRAY = 256
_USUAL_SIDE = 32
_GROUPS_BY_TWIST = {"tall": (2, 3, 1), "deep": (2, 3, 2)}
_OPEN_DESCRIPTORS, _MOST_DESCRIPTORS = 16, 4096
# Built-ins that are one number for a whole draw call or primitive, with how many values each has.
_CHOSEN = {
    **dict.fromkeys(("InstanceIndex", "BaseInstance", "DrawIndex", "PrimitiveId", "SampleId"), 4),
    **dict.fromkeys(("FrontFacing", "ViewIndex", "DeviceIndex", "Layer", "ViewportIndex"), 2),
}
_VARYING = ("PointCoord", "BaryCoordKHR", "BaryCoordNoPerspKHR", "ClipDistance", "CullDistance")
_MOST_SHOWN_INPUTS, _MOST_SHOWN_VALUES = 24, 4

# How a draw departs from the usual, in which every resource is large enough and all are alike.
# A shader need not be made for that, but if the old module is, the new one must be too.
Twist = Literal["tight", "tall", "deep", "uneven"]


class Draw:
    """`room` lengthens the runtime arrays. A dispatch that `is_wide` has several workgroups.

    With the twist "tight", the dispatch reaches past arrays and images. With "tall" and "deep" it
    has several workgroups along y, and along z too. With "uneven", images differ in size, and hold
    more than 0 to 1.

    `resources` has each binding with its items.
    """

    def __init__(
        self,
        old: Side,
        new: Side,
        numbers: Numbers,
        room: int,
        is_wide: bool,
        twist: Twist | None = None,
    ) -> None:
        self._sides, self.numbers, self._twist = (old, new), numbers, twist
        self.groups: tuple[int, ...] | None = None
        self.shape: tuple[int, ...] = _VERTICES if old.entry.model == STAGE.Vertex else _PIXELS
        self._extent = (*_PIXELS[::-1], 1)
        if old.entry.model == STAGE.GLCompute:
            local = old.entry.local_size or (1, 1, 1)
            usual = _groups(local) if is_wide else (1, 1, 1)
            x, y, z = self.groups = _GROUPS_BY_TWIST.get(twist or "", usual)
            self.shape = self._extent = (x * local[0], y * local[1], z * local[2])
        length = max(4 * math.prod(self.shape), _SHORTEST_ARRAY) * room
        if twist == "tight":
            length = max(self._extent[0] // 2, 1)
        cast = (old.cast_pointer() or new.cast_pointer()) if numbers.draw % 3 != 2 else None
        self._buffers = Buffers(numbers, length, cast)
        self.resources = [(each, self._items(each)) for each in bindings_of(old, new)]
        blocks = [each for side in self._sides for each in side.interface.push_constants]
        self._pushed = self._buffers.make("push", "", [x.type for x in blocks]) if blocks else None
        self.addressed = self._buffers.addressed

    def _items(self, binding: Binding) -> list[Any]:
        declared, slot = binding.declared, (binding.place, binding.name)
        first, count = declared[0], max(each.count or _OPEN_DESCRIPTORS for each in declared)
        if count > _MOST_DESCRIPTORS:
            raise SpirvError(f"cannot make up an array of {count:,} descriptors")
        if not is_buffer(first):
            random = self.numbers.random(slot)
            return [self._image(first, random) for _ in range(count)]
        # The members of a block that has no variable's name stand by themselves.
        name = "" if first.name and first.name == first.type.name else binding.name
        names = [name] if count == 1 else [f"{binding.name}[{at}]" for at in range(count)]
        types = [each.type for each in declared]
        return [self._buffers.make((slot, at), each, types) for at, each in enumerate(names)]

    def _image(self, resource: Resource, random: np.random.Generator) -> Any:
        extent = self._extent
        if self._twist == "tight":
            return made_up(
                resource.type, random, [max(each - 1, 1) for each in extent], is_exact=True
            )
        if self._twist == "uneven":
            grown = [max(each, _USUAL_SIDE) + int(random.integers(1, 16)) for each in extent[:2]]
            return made_up(resource.type, random, [*grown, extent[2]], floats=(-2, 4))
        return made_up(resource.type, random, extent)

    def arguments(self, side: Side) -> dict[str, Any]:
        """For `run`. A module is given only what it uses."""
        resources: dict[Any, Any] = {}
        for binding, made in self.resources:
            if (key := binding.keys.get(side)) is not None:
                items = [each.data.tobytes() if isinstance(each, Buffer) else each for each in made]
                count = max(each.count or len(items) for each in side.slots[key])
                resources[key] = items[:count] if side.is_array(key) else items[0]
        if side.has_addresses:
            resources |= {key: each.data.tobytes() for key, each in self.addressed.items()}
        found = {"resources": resources, "entry_point": side.entry}
        found["spec_constants"] = side.spec_constants
        if self._pushed and side.interface.push_constants:
            found["push_constants"] = self._pushed.data.tobytes()
        if self.groups:
            return {**found, "groups": self.groups}
        inputs = {port.key: x for port in side.inputs if (x := self._input(port)) is not None}
        return {**found, "inputs": inputs, "size": self.shape[::-1], "transpose": False}

    def _input(self, port: Port) -> Any:
        numbers, array = self.numbers, port.zeros(self.shape)
        if port.built_in in _CHOSEN:
            array[...] = numbers.random(port.key).integers(_CHOSEN[port.built_in])
        elif port.built_in == "FragCoord" and len(self.shape) == 2:
            random, (y, x) = numbers.random(port.key), np.indices(self.shape) + 0.5
            # Most of a screen is far from its corner, but made-up images are small.
            left, top = 2 * random.integers(400, size=2) * (numbers.draw % 4 == TAME)
            depth, w = random.uniform(0.05, 1, (2, *self.shape))
            array[...] = np.stack([x + left, y + top, depth, w], axis=-1)
        elif port.variable.built_in is None or port.built_in in _VARYING:
            is_flat = DECORATION.Flat in port.variable.interpolation
            for place, _, values in port.scalars(array, len(self.shape)):
                values[...] = self._plane(place, values.dtype, is_flat)
        else:
            return None
        return array

    def _plane(self, place: object, dtype: Any, is_flat: bool) -> Any:
        if len(self.shape) == 1:
            return self.numbers.of(place, dtype, self.shape, True)
        # Each quad is a primitive of its own, with a gentle slope, so that fine mip levels are read.
        quads = self.numbers.of(place, dtype, (self.shape[0] // 2, self.shape[1] // 2), True)
        plane = quads.repeat(2, axis=0).repeat(2, axis=1)
        if is_flat or dtype.kind != "f":
            return plane
        slopes = self.numbers.random(("slope", place)).uniform(-0.06, 0.06, (2, *quads.shape))
        return plane + (
            slopes.repeat(2, axis=1).repeat(2, axis=2) * (np.indices(self.shape) % 2)
        ).sum(0)

    def described(self, index: tuple[int, ...], is_invocation: bool) -> tuple[str, ...]:
        """The old module's inputs. `index` is that of an invocation, or of an array's element."""
        lines = list(self._lines(index, is_invocation))
        more = len(lines) - _MOST_SHOWN_INPUTS
        return (*lines[:_MOST_SHOWN_INPUTS], *[f"and {more:,} more"] * (more > 0))

    def _lines(self, index: tuple[int, ...], is_invocation: bool) -> Iterator[str]:
        old = self._sides[0]
        yield f"groups = {self.groups}" if self.groups else f"size = {self.shape[::-1]}"
        for each in old.interface.spec_constants:
            if each.spec_id in old.spec_constants:
                name = printable(each.name or f"constant {each.spec_id}")
                yield f"{name} = {old.spec_constants[each.spec_id]}"
        for port in old.inputs if not self.groups else ():
            if (array := self._input(port)) is not None:
                is_known = is_invocation and not array.dtype.names
                yield f"{port.name} = {_first(array[index] if is_known else array.ravel())}"
        items = [each for binding, made in self.resources if old in binding.keys for each in made]
        items = [self._pushed, *items, *self.addressed.values()]
        for item in (each for each in items if isinstance(each, Buffer)):
            for field in item.fields:
                # An element of the output mostly comes from the same element of the inputs.
                at = index[:1] if field.is_listed and not is_invocation else ()
                at = at if at < field.shape[:1] else ()
                name = field.name(item.name, at).removesuffix("[]").removesuffix("[]")
                yield f"{name} = {_first(field.view(item.data)[at])}"


def _groups(local: tuple[int, int, int]) -> tuple[int, int, int]:
    if math.prod(local) == 1:
        return 4, 2, 2
    return 3, 1 + (local[1] > 1), 1 + (local[2] > 1)


def _first(values: Any) -> str:
    if not np.ndim(values):
        return str(values)
    shown = map(str, values.ravel()[:_MOST_SHOWN_VALUES])
    return f"[{', '.join(shown)}{', ...' * (values.size > _MOST_SHOWN_VALUES)}]"
