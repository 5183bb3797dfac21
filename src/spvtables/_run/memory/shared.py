"""Memory that invocations share: all buffers in one array, and all workgroups' memory in another."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable
from typing import Any

import numpy as np

from spvtables._run.lanes.dtypes import DType, Lanes
from spvtables._run.lanes.selection import Selection
from spvtables._run.lanes.values import NO_CAUSE, Undefined, Value, marked, plain, scalars
from spvtables._run.machine import Machine
from spvtables._run.memory.pointers import Memory, Pointer, Region
from spvtables._run.memory.races import Shadow
from spvtables._run.memory.sites import Site


class SharedMemory(Memory):
    """`regions` are in order. `causes` says why each cell is undefined, once any is.

    A pointer's cell is the same in every workgroup; `bases` has what each lane adds to it.
    """

    is_buffer = False

    def __init__(self, m: Machine) -> None:
        super().__init__(m)
        self.regions: list[Region] = []
        self.bases: Lanes = None
        self.causes: Lanes = None
        self.shadow: Shadow | None = None
        self.allocate(0)

    def allocate(self, cells: int) -> None:
        self.size = cells
        self.bytes = np.zeros(cells * self.m.cell_bytes + 8, np.uint8)
        self._views: dict[DType, Any] = {}

    def view(self, dtype: DType) -> Any:
        """Its item at a cell is the number that starts there, so wide items overlap."""
        if dtype not in self._views:
            self._views[dtype] = np.ndarray(self.size, dtype, self.bytes, 0, (self.m.cell_bytes,))
        return self._views[dtype]

    def region_at(self, cell: int) -> Region:
        return self.regions[max(bisect_right(self.regions, cell, key=lambda x: x.start) - 1, 0)]

    def cells_of(self, pointer: Pointer) -> Lanes:
        if self.bases is None:
            return pointer.cell
        if pointer.varying is None:
            return self.bases + pointer.offset if pointer.offset else self.bases
        cells = pointer.varying + self.bases
        if pointer.offset:
            cells += pointer.offset
        return cells

    def load(self, pointer: Pointer, site: Site) -> Value:
        m, shape, chosen = self.m, pointer.shape, pointer.usable(site)
        cells = self.cells_of(pointer)
        if self.shadow and pointer.region.is_written:
            self.shadow.note(site, self.real(chosen), cells, shape.cells)
        if chosen is None and cells.ndim and 8 * m.active.count < m.lanes:
            chosen = m.active  # So few are quicker to read by themselves.
        fill: Callable[[Lanes], Lanes] | None = None
        if chosen is not None:
            cells, fill = chosen.each_of(cells), chosen.spread
        found = []
        for at, each in shape.scalars:
            view = self.view(each.dtype)
            value = (view[at:] if at else view)[cells]
            value = fill(value) if fill else value
            if self.causes is not None:
                causes = self.causes_at(cells, at, each.size)
                if causes.any():
                    value = marked(value, m.live_causes(fill(causes) if fill else causes))
            found.append(value)
        return found[0] if shape.is_scalar else shape.assemble(iter(found))

    def store(self, pointer: Pointer, site: Site, value: Value) -> None:
        who, cells = self.real(pointer.usable(site)), self.cells_of(pointer)
        if not who.count:
            return
        if self.is_buffer:
            self.m.defined(value, site.node, lambda lane: f"writes to {pointer.name(lane)}")
        if self.shadow:
            self.shadow.note(site, who, cells, pointer.shape.cells)
        cells = who.of(cells)
        for part, (at, each) in zip(scalars(value), pointer.shape.scalars, strict=True):
            number = plain(part)
            number = number.as_address() if isinstance(number, Pointer) else number
            self.view(each.dtype)[at:][cells] = _for_cells(number, who, cells)
            if part.__class__ is Undefined or self.causes is not None:
                causes = _for_cells(getattr(part, "causes", NO_CAUSE), who, cells)
                self.set_causes(cells, at, each.size, causes)

    def causes_at(self, cells: Lanes, at: int, size: int) -> Lanes:
        causes = self.causes[at:][cells]
        for more in range(at + 1, at + size):
            causes = np.maximum(causes, self.causes[more:][cells])
        return causes

    def set_causes(self, cells: Lanes, at: int, size: int, causes: Lanes) -> None:
        if self.causes is None:
            self.causes = np.zeros(self.size, np.uint32)
        for each in range(at, at + size):
            self.causes[each:][cells] = causes

    def real(self, chosen: Selection | None) -> Selection:
        return self.m.real if chosen is None else chosen.where(self.m.real.mask)


def _for_cells(value: Lanes, who: Selection, cells: Lanes) -> Lanes:
    """Where all write one cell, the last lane wins."""
    return who.of(value) if cells.ndim or not value.ndim else value[who.lanes[-1]]
