"""Binds what the caller gives to a shader's resources, and takes it back afterwards."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from spvtables._binary.tables.known import ADDRESSING, STORAGE
from spvtables._core.errors import SpirvError, brief, printable
from spvtables._ir.declarations import Variable
from spvtables._reflect.interface import Interface, Resource
from spvtables._reflect.types import Type, base_of
from spvtables._reflect.vulkan import DescriptorType
from spvtables._run.addresses import buffer_address
from spvtables._run.host.arrays import Block, contents_of
from spvtables._run.host.slots import Slot, Slots, described, spelled_out
from spvtables._run.machine import Machine
from spvtables._run.memory.buffers import BufferArray, Buffers
from spvtables._run.memory.pointers import Pointer, Region, variable_name
from spvtables._run.results import Keyed
from spvtables._run.variables import Globals

# Gives something back as it is after the run.
Restore = Callable[[], Any]

_BOUND_BY_THE_HOST = STORAGE("Uniform UniformConstant StorageBuffer")


class Resources:
    """Raises `SpirvError` for what is missing, unknown or unfit. Only what the code uses is needed."""

    def __init__(
        self, m: Machine, interface: Interface, used: list[Variable], transpose: bool | None
    ) -> None:
        self._m, self._interface, self._transpose, self._used = m, interface, transpose, used
        self._variables = {each.id: each for each in m.program.variables}
        self._slots = Slots(interface.resources, {each.id for each in used})
        self._buffers: Buffers = m.part(Buffers)
        self._bound = m.part(Globals).bound
        self._has_addresses = m.program.addressing_model == ADDRESSING.PhysicalStorageBuffer64
        # The keys of each thing given, how to get it back, and the regions that hold it.
        self._given: list[tuple[list[Any], Restore, list[Region]]] = []

    def bind(self, given: Mapping[Any, Any], push_constants: Any) -> None:
        keys: dict[Slot, Any] = {}
        for key, value in given.items():
            slot = self._slots.find(key)
            if slot is None and not (self._has_addresses and isinstance(key, str)):
                raise self._slots.unknown(key)
            if slot is None:
                self._given.append(([key], *self._bind_buffers(key, [value], [])))
            elif keys.setdefault(slot, key) is key:
                self._given.append(
                    ([key, *self._slots.keys_of(slot)], *self._bind_slot(key, slot, value))
                )
            else:
                raise SpirvError(f"{brief(keys[slot])} and {brief(key)} are one resource; give one")
        for slot in filter(self._slots.is_needed, self._slots):
            if slot not in keys:
                self._do_without(slot, [key for key in given if key not in keys.values()])
        self._push(push_constants)
        for each in self._used:
            if each.storage_class in _BOUND_BY_THE_HOST and each not in self._bound:
                raise SpirvError(
                    f"cannot run a shader with {variable_name(each)}, which has no binding"
                )
        self._buffers.fill()

    def _do_without(self, slot: Slot, strays: list[Any]) -> None:
        """Only a sampler may be missing, since a texture says how it is sampled."""
        first = self._slots[slot][0]
        if any(each.kind != DescriptorType.SAMPLER for each in self._slots[slot]):
            kind = str(first.kind.name).lower().replace("_", " ")
            hint = "".join(f"; {brief(key)} names no resource" for key in strays)
            raise SpirvError(
                f"the shader needs the {kind} {described(first)}: {spelled_out(first.type)}{hint}"
            )
        self._bind_slot(
            slot, slot, [None] * (first.count or 1) if self._is_array([first]) else None
        )

    def _is_array(self, resources: list[Resource]) -> bool:
        return any(self._variables[each.id].data_type.is_array for each in resources)

    def _bind_slot(self, key: Any, slot: Slot, value: Any) -> tuple[Restore, list[Region]]:
        resources = self._slots[slot]
        variables = [self._variables[each.id] for each in resources]
        is_array = self._is_array(resources)
        values = _items(resources, value) if is_array else [value]
        if variables[0].storage_class != STORAGE.UniformConstant:
            return self._bind_buffers(key, values, resources)
        from spvtables._run.images.binding import bind_images

        handles, results = bind_images(
            self._m, list(zip(variables, resources, strict=True)), values
        )
        self._bound.update(zip(variables, handles, strict=True))
        return results if is_array else lambda: results()[0], []

    def _bind_buffers(
        self, key: Any, values: list[Any], resources: list[Resource]
    ) -> tuple[Restore, list[Region]]:
        """A buffer that is reached only by its address has no `resources`."""
        blocks = {
            (variable := self._variables[each.id]): self._block(
                described(each), each.type, variable
            )
            for each in resources
        }
        is_array = self._is_array(resources)
        is_written = self._has_addresses or any(each.writes for each in resources)
        name = variable_name(next(iter(blocks))) if blocks else printable(key)
        added = [
            self._add(
                f"{name}[{at}]" if is_array else name, value, list(blocks.values()), is_written
            )
            for at, value in enumerate(values)
        ]
        regions = [region for region, _ in added]
        for variable, block in blocks.items():
            self._bound[variable] = (
                BufferArray(self._buffers, name, regions, block.shape)
                if variable.data_type.is_array
                else Pointer(self._buffers, regions[0], block.shape)
            )
        if is_array:
            return lambda: [restore() for _, restore in added], regions
        if self._has_addresses:
            owner = self._buffers.addressed.setdefault(buffer_address(key), regions[0])
            if owner is not regions[0]:
                raise SpirvError(f"by chance {brief(key)} has another's address; rename it")
        return added[0][1], regions

    def _block(self, name: str, type: Type, variable: Variable) -> Block:
        shape = self._m.laid_out.of(variable.data_type.without_arrays)
        return Block(name, type, shape, self._m.cell_bytes)

    def _add(
        self, name: str, value: Any, blocks: list[Block], is_written: bool
    ) -> tuple[Region, Restore]:
        data, restore = contents_of(value, blocks, self._transpose)
        buffers, size = self._buffers, len(data)
        for block in blocks:
            if size < (needed := base_of(block.type) + block.shape.size * block.cell_bytes):
                raise SpirvError(
                    f"{block.name} needs {needed:,} bytes for {spelled_out(block.type)}, but has {size:,}"
                )
        region = buffers.add(name, blocks[0].shape if blocks else None, data, is_written)
        start = region.start * self._m.cell_bytes
        return region, lambda: restore(buffers.bytes[start : start + size])

    def _push(self, value: Any) -> None:
        is_given = value is not None and not (isinstance(value, bytes) and not value)
        if is_given and not self._interface.push_constants:
            raise SpirvError("the shader has no push constants")
        for each in self._interface.push_constants:
            if (variable := self._variables[each.id]) not in self._used:
                continue
            if not is_given:
                raise SpirvError(f"the shader needs push constants: {spelled_out(each.type)}")
            block = self._block("the block of push constants", each.type, variable)
            region = self._add(variable_name(variable), value, [block], is_written=False)[0]
            base = base_of(each.type) // block.cell_bytes
            self._bound[variable] = Pointer(self._buffers, region, block.shape).moved(
                block.shape, base
            )

    @property
    def results(self) -> Keyed:
        return Keyed("resource", [(keys, result()) for keys, result, _ in self._given])

    @property
    def undefined(self) -> Keyed:
        """For each resource of buffers, a list that says of each byte whether it is undefined."""
        causes, size = self._buffers.causes, self._m.cell_bytes
        return Keyed(
            "resource",
            [
                (keys, [(causes[each.start : each.end] != 0).repeat(size) for each in regions])
                for keys, _, regions in (self._given if causes is not None else ())
            ],
        )


def _items(resources: list[Resource], value: Any) -> list[Any]:
    count = max(each.count or 0 for each in resources)
    is_open = not all(each.count for each in resources)
    if isinstance(value, list | tuple) and (
        len(value) == count or (is_open and len(value) > count)
    ):
        return list(value)
    items = "items" if is_open else f"{count} items"
    raise SpirvError(
        f"{described(resources[0])} is an array of descriptors, and needs a list of {items}"
    )
