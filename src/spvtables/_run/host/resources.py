"""Binds what the caller gives to a shader's resources, and takes it back afterwards."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from spvtables._binary.tables.known import ADDRESSING, STORAGE
from spvtables._core.errors import SpirvError, UnknownNameError, brief, printable, suggestion
from spvtables._ir.declarations import Variable
from spvtables._reflect.interface import Interface, Resource
from spvtables._reflect.types import base_of
from spvtables._run.addresses import buffer_address
from spvtables._run.host.arrays import Block, contents_of
from spvtables._run.machine import Machine
from spvtables._run.memory.buffers import BufferArray, Buffers
from spvtables._run.memory.pointers import Pointer, Region, variable_name
from spvtables._run.results import Keyed
from spvtables._run.variables import Globals

Slot = tuple[int, int]


def described(resource: Resource) -> str:
    name = f"{printable(resource.name)} " if resource.name else ""
    return f"{name}({resource.set}, {resource.binding})"


class Resources:
    """Raises `SpirvError` for what is missing, unknown or unfit. Only what the code uses is needed."""

    def __init__(
        self, m: Machine, interface: Interface, used: list[Variable], transpose: bool | None
    ) -> None:
        self._m, self._interface, self._transpose = m, interface, transpose
        self._variables = {each.id: each for each in m.program.variables}
        self._used = {each.id for each in used}
        self._buffers: Buffers = m.part(Buffers)
        self._bound = m.part(Globals).bound
        self._has_addresses = m.program.addressing_model == ADDRESSING.PhysicalStorageBuffer64
        self._in_slot: dict[Slot, list[Resource]] = {}
        for each in sorted(interface.resources, key=lambda each: each.id not in self._used):
            self._in_slot.setdefault((each.set, each.binding), []).append(each)
        # The keys of each thing given, how to get it back, and the regions that hold it.
        self._given: list[tuple[list[Any], Callable[[], Any], list[Region]]] = []

    def bind(self, given: Mapping[Any, Any], push_constants: Any) -> None:
        slots: dict[Slot, Any] = {}
        for key, value in given.items():
            slot = self._slot_of(key)
            if slot in slots:
                raise SpirvError(
                    f"{brief(slots[slot])} and {brief(key)} are one resource; give one"
                )
            if slot is None:
                self._add_buffers([key], [value], [], is_array=False)
            else:
                slots[slot] = key
                self._bind_slot([key, slot, *self._names_of(slot)], self._in_slot[slot], value)
        for slot, (first, *_) in self._in_slot.items():
            if slot not in slots and first.id in self._used:
                kind = str(first.kind.name).lower().replace("_", " ")
                others = [brief(key) for key in given if key not in slots.values()]
                hint = f"; {', '.join(others)} names no resource" * bool(others)
                raise SpirvError(
                    f"the shader needs the {kind} {described(first)}: {_spelled(first.type)}{hint}"
                )
        self._push(push_constants)
        for id in self._used - {each.id for each in self._bound}:
            if self._variables[id].storage_class in STORAGE(
                "Uniform UniformConstant StorageBuffer"
            ):
                raise SpirvError(
                    f"cannot run a shader with {variable_name(self._variables[id])}, which has no binding"
                )
        self._buffers.fill()

    def _names_of(self, slot: Slot) -> list[str]:
        """A variable's name, its block's, and for a block of one member, that member's."""
        names = []
        for each in self._in_slot[slot]:
            members = each.type.members
            names += [each.name, each.type.name, members[0].name if len(members) == 1 else None]
        return [each for each in names if each]

    def _slot_of(self, key: Any) -> Slot | None:
        if isinstance(key, tuple) and key in self._in_slot:
            return key
        by_own_name = [
            slot for slot, own in self._in_slot.items() if any(x.name == key for x in own)
        ]
        found = by_own_name or [slot for slot in self._in_slot if key in self._names_of(slot)]
        found = [slot for slot in found if self._in_slot[slot][0].id in self._used] or found
        if len(found) > 1:
            raise SpirvError(
                f"{brief(key)} names the resources at {' and '.join(map(str, found))}; use (set, binding)"
            )
        if found or (self._has_addresses and isinstance(key, str)):
            return found[0] if found else None
        names = [name for slot in self._in_slot for name in self._names_of(slot)]
        hint = printable(suggestion(key, names)) if isinstance(key, str) else ""
        listed = ", ".join(described(each[0]) for each in self._in_slot.values()) or "none"
        raise UnknownNameError(
            f"the shader has no resource {brief(key)}{hint or f'; it has {listed}'}"
        )

    def _bind_slot(self, keys: list[Any], resources: list[Resource], value: Any) -> None:
        resources = [each for each in resources if each.id in self._used] or resources[:1]
        variables = [self._variables[each.id] for each in resources]
        is_array, values = any(each.data_type.is_array for each in variables), [value]
        if is_array:
            count = max(each.count or 0 for each in resources)
            if not isinstance(value, list | tuple) or len(value) < count:
                raise SpirvError(
                    f"{described(resources[0])} is an array, and needs a list of {count or 'any number of'} items"
                )
            if len(value) > count and all(each.count for each in resources):
                raise SpirvError(
                    f"{described(resources[0])} is an array of {count}, but the list has {len(value)} items"
                )
            values = list(value)
        if variables[0].storage_class != STORAGE.UniformConstant:
            self._add_buffers(keys, values, resources, is_array)
            return
        from spvtables._run.images.binding import bind_images

        handles, results = bind_images(
            self._m, list(zip(variables, resources, strict=True)), values
        )
        self._bound.update(zip(variables, handles, strict=True))
        self._given.append((keys, results if is_array else lambda: results()[0], []))

    def _add_buffers(
        self, keys: list[Any], values: list[Any], resources: list[Resource], is_array: bool
    ) -> None:
        variables = [self._variables[each.id] for each in resources]
        blocks = [
            self._block(described(x), x.type, own)
            for x, own in zip(resources, variables, strict=True)
        ]
        is_written = self._has_addresses or any(each.writes for each in resources)
        name = variable_name(variables[0]) if variables else printable(keys[0])
        added = [
            self._add(f"{name}[{at}]" if is_array else name, x, blocks, is_written)
            for at, x in enumerate(values)
        ]
        regions = [region for region, _ in added]
        for variable, block in zip(variables, blocks, strict=True):
            self._bound[variable] = (
                BufferArray(self._buffers, name, regions, block.shape)
                if variable.data_type.is_array
                else Pointer(self._buffers, regions[0], block.shape)
            )
        if self._has_addresses and not is_array:
            owner = self._buffers.addressed.setdefault(buffer_address(keys[0]), regions[0])
            if owner is not regions[0]:
                raise SpirvError(f"by chance {brief(keys[0])} has another's address; rename it")

        def result() -> Any:
            found = [restore() for _, restore in added]
            return found if is_array else found[0]

        self._given.append((keys, result, regions))

    def _block(self, name: str, type: Any, variable: Variable) -> Block:
        shape = self._m.laid_out.of(variable.data_type.without_arrays)
        return Block(name, type, shape, self._m.cell_bytes)

    def _add(
        self, name: str, value: Any, blocks: list[Block], is_written: bool
    ) -> tuple[Region, Callable[[], Any]]:
        data, restore = contents_of(value, blocks, self._transpose)
        for block in blocks:
            if len(data) < (needed := base_of(block.type) + block.shape.size * block.cell_bytes):
                raise SpirvError(
                    f"{block.name} needs {needed:,} bytes for {_spelled(block.type)}, but has {len(data):,}"
                )
        buffers, size = self._buffers, len(data)
        region = buffers.add(name, blocks[0].shape if blocks else None, data, is_written)
        start = region.start * self._m.cell_bytes
        return region, lambda: restore(buffers.bytes[start : start + size])

    def _push(self, value: Any) -> None:
        used = [each for each in self._interface.push_constants if each.id in self._used]
        if value is not None and not self._interface.push_constants:
            raise SpirvError("the shader has no push constants")
        for each in used:
            if value is None:
                raise SpirvError(f"the shader needs push constants: {_spelled(each.type)}")
            variable = self._variables[each.id]
            block = self._block("the block of push constants", each.type, variable)
            region = self._add(variable_name(variable), value, [block], is_written=False)[0]
            pointer = Pointer(self._buffers, region, block.shape)
            self._bound[variable] = pointer.moved(
                block.shape, base_of(each.type) // block.cell_bytes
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


def _spelled(type: Any) -> str:
    members = [f"{each.type} {printable(each.key)};" for each in type.members[:8]]
    return f"{{ {' '.join(members)}{' ...' * (len(type.members) > 8)} }}" if members else str(type)
