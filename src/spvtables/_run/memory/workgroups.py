"""The memory of the workgroups in a batch."""

from __future__ import annotations

import numpy as np

from spvtables._binary.tables.known import DECORATION, STORAGE
from spvtables._ir.declarations import Variable
from spvtables._run.logbook import Cause
from spvtables._run.machine import Machine
from spvtables._run.memory.pointers import Pointer, Region, variable_name
from spvtables._run.memory.races import Shadow
from spvtables._run.memory.shapes import Shape
from spvtables._run.memory.shared import SharedMemory
from spvtables._run.memory.sites import SEMANTICS


class WorkgroupMemory(SharedMemory):
    """Get it with `m.part(WorkgroupMemory)`. Each workgroup has `stride` cells."""

    def __init__(self, m: Machine) -> None:
        super().__init__(m)
        self.stride = 0
        self.pointers: dict[Variable, Pointer] = {}

    def declare(self, variables: list[Variable]) -> None:
        for variable in variables:
            if variable.storage_class == STORAGE.Workgroup:
                shape = self.m.laid_out.of(variable.data_type)
                # Blocks are views of one piece of memory.
                start = 0 if variable.data_type.decoration(DECORATION.Block) else self.stride
                region = Region(variable_name(variable), shape, start, start + shape.size)
                self.regions.append(region)
                self.pointers[variable] = Pointer(self, region, shape)
                self.stride = max(self.stride, region.end)
        self.regions.sort(key=lambda each: (each.start, each.end))

    def begin(self) -> None:
        m = self.m
        if not self.stride:
            return
        groups = m.lanes // m.group_size
        self.allocate(groups * self.stride)
        starts = np.arange(0, self.size, self.stride)
        self.bases = starts.repeat(m.group_size) if groups > 1 else None
        if m.check:
            self.causes = np.tile(m.part(_first_causes), groups)
            self.shadow = Shadow(m, self.size, SEMANTICS.WorkgroupMemory, self.name_at)
            self.shadow.order.on_settled = self._settle

    def name_at(self, cell: int, wanted: Shape | None = None) -> str:
        return super().name_at(cell % self.stride, wanted)

    def _settle(self) -> None:
        assert self.shadow
        self.shadow.forget_ordered()
        if self.causes is not None and not self.causes.any():
            self.causes = None


def _first_causes(m: Machine) -> object:
    memory: WorkgroupMemory = m.part(WorkgroupMemory)

    def describe(cell: int) -> str:
        return f"{memory.name_at(cell)}, which was never set"

    cause = Cause("uninitialized", next(iter(memory.pointers)), describe)
    first = m.logbook.number(cause, memory.stride)
    causes = np.arange(first, first + memory.stride, dtype=np.uint32)
    for variable, pointer in memory.pointers.items():
        if variable.initializer:
            causes[pointer.region.start : pointer.region.end] = 0
    return causes
