"""A variable of which each invocation has its own."""

from __future__ import annotations

from typing import Any

import numpy as np

from spvtables._core.errors import SpirvError
from spvtables._run.lanes.dtypes import UNSIGNED, Lanes, bits_of, cast
from spvtables._run.lanes.values import (
    NO_CAUSE,
    Reference,
    Undefined,
    Value,
    blend,
    marked,
    plain,
    scalars,
)
from spvtables._run.machine import Machine, Owner
from spvtables._run.memory.pointers import Memory, Pointer, Region
from spvtables._run.memory.shapes import Shape
from spvtables._run.memory.sites import Site


class PrivateMemory(Memory):
    """A list of values, one for each scalar, so what all lanes share stays a scalar.

    Once the lanes index it differently it becomes a grid of bits, with a row for each scalar.
    A variable that `is_scratch` is always written whole before it is read.
    """

    def __init__(
        self, m: Machine, region: Region, owner: Owner, cells: list[Value], is_scratch: bool = False
    ) -> None:
        super().__init__(m)
        assert region.shape
        self._region, self._shape, self._owner = region, region.shape, owner
        self._cells, self._is_scratch = cells, is_scratch
        self._grid: Any = None
        self._causes: Any = None
        self.last_site: Site | None = None

    def pointer(self) -> Pointer:
        return Pointer(self, self._region, self._shape)

    def region_at(self, cell: int) -> Region:
        return self._region

    def load(self, pointer: Pointer, site: Site) -> Value:
        shape = pointer.shape
        if (
            shape.is_scalar
            and pointer.varying is None
            and self._grid is None
            and not pointer.faults
        ):
            return self._cells[pointer.offset]
        chosen = pointer.usable(site)
        found = self.read(pointer)
        if chosen is not None:
            found = [
                blend(chosen.mask, x, s.dtype.type(0))
                for x, (_, s) in zip(found, shape.scalars, strict=True)
            ]
        return shape.assemble(iter(found))

    def read(self, pointer: Pointer) -> list[Value]:
        """The scalars that it points to."""
        offset, varying, parts = pointer.offset, pointer.varying, pointer.shape.scalars
        if self._grid is None:
            if varying is None:
                return self._cells[offset : offset + pointer.shape.size]
            if all(isinstance(each, np.generic) for each in self._cells):
                table = np.array([bits_of(each) for each in self._cells], self._bits_dtype())
                return [_typed(table[offset + at :][varying], each) for at, each in parts]
            self._spread()
        found = []
        for at, each in parts:
            where = self._places(offset + at, varying)
            causes = None if self._causes is None else self._causes[where].copy()
            value = _typed(self._grid[where], each)
            found.append(
                marked(value.copy() if varying is None else value, self.m.live_causes(causes))
            )
        return found

    def store(self, pointer: Pointer, site: Site, value: Value) -> None:
        self.last_site = site
        m = self.m
        who = pointer.usable(site) or m.active
        parts = [value] if value.__class__ is not tuple else list(scalars(value))
        is_whole = who.count == self._owner.lanes or (
            self._is_scratch and who is m.active and m.frame is self._owner and not m.is_split
        )
        if is_whole and len(parts) == self._shape.size:
            self._cells, self._grid, self._causes = parts, None, None
        elif self._grid is None and pointer.varying is None:
            for at, part in enumerate(parts, pointer.offset):
                self._cells[at] = part if is_whole else blend(who.mask, part, self._cells[at])
        else:
            if self._grid is None:
                self._spread()
            for at, part in enumerate(parts, pointer.offset):
                where = self._places(at, pointer.varying)
                if not who.is_all:
                    is_row = pointer.varying is None
                    where = at * m.lanes + who.lanes if is_row else where[who.lanes]
                self._put(where, part, who.of)

    def _places(self, row: int, varying: Lanes) -> Any:
        lanes = self.m.lanes
        if varying is None:
            return slice(row * lanes, (row + 1) * lanes)
        return varying * lanes + np.arange(row * lanes, (row + 1) * lanes)

    def _put(self, where: Any, part: Value, narrowed: Any) -> None:
        value = plain(part)
        if isinstance(value, Pointer) and value.address is not None:
            value = value.as_address()
        if isinstance(value, Reference):
            raise SpirvError(
                f"cannot run: lanes index {self._region.name}, an array of pointers, differently"
            )
        self._grid[where] = narrowed(bits_of(value))
        if part.__class__ is Undefined and self._causes is None:
            self._causes = np.zeros(len(self._grid), np.uint32)
        if self._causes is not None:
            self._causes[where] = narrowed(getattr(part, "causes", NO_CAUSE))

    def _spread(self) -> None:
        self._grid = np.empty(self._shape.size * self.m.lanes, self._bits_dtype())
        for row, part in enumerate(self._cells):
            self._put(self._places(row, None), part, lambda each: each)
        self._cells = []

    def _bits_dtype(self) -> Any:
        return UNSIGNED[self._shape.widest]


def _typed(bits: Lanes, shape: Shape) -> Lanes:
    return cast(bits, UNSIGNED[shape.dtype.itemsize]).view(shape.dtype)
