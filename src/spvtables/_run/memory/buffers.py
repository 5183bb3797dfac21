"""All of a run's buffers, side by side, so that a pointer may lead to another in each lane."""

from __future__ import annotations

from typing import Any

import numpy as np

from spvtables._ir.nodes import Node
from spvtables._run.addresses import OFFSET_BITS
from spvtables._run.lanes.dtypes import Lanes, signed
from spvtables._run.lanes.values import Reference, Value
from spvtables._run.machine import Machine, in_lane
from spvtables._run.memory.pointers import NOWHERE, Fault, Pointer, Region
from spvtables._run.memory.races import Shadow
from spvtables._run.memory.shapes import Shape
from spvtables._run.memory.shared import SharedMemory
from spvtables._run.memory.sites import SEMANTICS

_ALIGNMENT = 64


class Buffers(SharedMemory):
    """Get it with `m.part(Buffers)`. Add each buffer, and then `fill` it."""

    is_buffer = True

    def __init__(self, m: Machine) -> None:
        super().__init__(m)
        self._contents: list[Any] = []
        self.addressed: dict[int, Region] = {}

    def add(self, name: str, shape: Shape | None, data: Any, is_written: bool) -> Region:
        """`data` is an array of bytes."""
        start = (self.regions[-1].end // _ALIGNMENT + 1) * _ALIGNMENT if self.regions else 0
        end = start + len(data) // self.m.cell_bytes
        self.regions.append(Region(name, shape, start, end, is_written))
        self._contents.append(data)
        return self.regions[-1]

    def fill(self) -> None:
        m = self.m
        self.allocate(self.regions[-1].end + 1 if self.regions else 1)
        for region, data in zip(self.regions, self._contents, strict=True):
            self.bytes[region.start * m.cell_bytes :][: len(data)] = data
        if m.check and any(each.is_written for each in self.regions):
            self.shadow = Shadow(m, self.size, SEMANTICS.UniformMemory, self.name_at)
        self._contents = []
        rows = sorted((at >> OFFSET_BITS, x.start, x.end) for at, x in self.addressed.items())
        self._numbers, self._starts, self._ends = np.array([*rows, (1 << 32, *NOWHERE[2:4])]).T

    def at_address(self, address: Lanes, shape: Shape) -> Pointer:
        number = (address >> OFFSET_BITS).astype(np.intp)
        row = np.searchsorted(self._numbers, number)
        row = np.where(self._numbers[row] == number, row, -1)[()]
        distance = (address & (1 << OFFSET_BITS) - 1).astype(np.intp)
        cells, stray = np.divmod(distance, self.m.cell_bytes)
        pointer = Pointer(self, Region("", None, self._starts[row], self._ends[row]), shape, True)
        pointer.address = address - (distance - stray).astype(np.uint64)
        if (np.logical_and(stray, self.m.active.mask)).any():
            misaligned = "the address {:#x}, which is not aligned".format
            pointer.faults = (Fault(stray != 0, lambda lane: misaligned(in_lane(address, lane))),)
        return pointer.advanced(shape, cells, 1)


class BufferArray(Reference):
    """A pointer to an array of descriptors."""

    def __init__(self, memory: Buffers, name: str, regions: list[Region], shape: Shape) -> None:
        self._memory, self._name, self._regions, self._shape = memory, name, regions, shape
        self._starts, self._ends = np.array([each[2:4] for each in [*regions, NOWHERE]]).T

    def blended(self, mask: Lanes, old: Any) -> Value:
        return self

    def child(self, index: Lanes, index_node: Node, node: Node) -> Pointer:
        count = len(self._regions)
        if not index.ndim and index < count:
            return Pointer(self._memory, self._regions[index], self._shape)
        row = np.minimum(index.astype(np.uint64), count).astype(np.intp)
        is_written = any(each.is_written for each in self._regions)
        region = Region("", None, self._starts[row], self._ends[row], is_written)
        pointer = Pointer(self._memory, region, self._shape, is_loose=True)
        shown = signed(index) if index_node.type.signed else index

        def describe(lane: int) -> str:
            return f"{self._name}[{in_lane(shown, lane)}], but the array has {count} buffers"

        if ((row == count) & self._memory.m.active.mask).any():
            pointer.faults = (Fault(row == count, describe),)
        return pointer
