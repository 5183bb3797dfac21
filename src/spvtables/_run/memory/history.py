"""Remembers who last touched each cell of a memory."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from spvtables._core.errors import SpirvError
from spvtables._run.lanes.dtypes import Lanes
from spvtables._run.lanes.selection import Selection
from spvtables._run.machine import Machine
from spvtables._run.memory.sites import SUBGROUP, WORKGROUP, Site, are_apart

# Accesses wait in a list until another might race with them, or until they hold this many cells.
_MOST_WAITING = 1 << 20


class Stamps:
    """Packs an access into one number: its tick, its site and its invocation. 0 is no access."""

    def __init__(self, m: Machine) -> None:
        self._site_at = m.total.bit_length()
        self.tick_at = self._site_at + (2 * len(m.module)).bit_length()
        self.invocation = (1 << self._site_at) - 1

    def prefix(self, tick: int, site: Site) -> int:
        if tick >> 63 - self.tick_at:
            raise SpirvError("too many barriers for the checks of so large a run; pass check=False")
        return tick << self.tick_at | site.number << self._site_at

    def site(self, stamps: Lanes) -> Lanes:
        return (stamps & (1 << self.tick_at) - 1) >> self._site_at


class Access:
    """What `who` did in one step. Each touched the `cells` that lie from its own start on."""

    def __init__(self, m: Machine, site: Site, who: Selection, starts: Lanes, cells: Lanes) -> None:
        self.site, self.who, self._starts, self._cells = site, who, starts, cells
        self.size = who.count * len(cells)
        # Accesses before this tick have been ordered for the whole workgroup.
        self.ordered_until = 0
        self._base = m.part(Stamps).prefix(m.tick, site) + m.first

    @cached_property
    def places(self) -> Lanes:
        starts = self.who.each_of(self._starts)
        if len(self._cells) > 1:
            return (self._cells[:, None] + starts).ravel()
        return starts + self._cells[0] if self._cells[0] else starts

    @cached_property
    def lanes(self) -> Lanes:
        return np.tile(self.who.lanes, len(self._cells)) if len(self._cells) > 1 else self.who.lanes

    @cached_property
    def stamps(self) -> Lanes:
        return self.lanes + self._base


class Record:
    """The accesses of one kind. Any number may be unordered, and two stand for all at each cell."""

    def __init__(self, m: Machine, size: int) -> None:
        self._m, self._size = m, size
        self._waiting: list[Access] = []
        self._waiting_size = 0
        self.tables: list[Lanes] = []

    def add(self, access: Access) -> None:
        self._waiting.append(access)
        # An access holds on to an array of all lanes, and has a cost of its own.
        self._waiting_size += max(access.size, self._m.lanes, 256)
        if self._waiting_size > _MOST_WAITING:
            self.settle()

    def table(self, at: int) -> Lanes:
        while len(self.tables) <= at:
            self.tables.append(np.zeros(self._size, np.int64))
        return self.tables[at]

    def settle(self) -> list[Lanes]:
        for access in self._waiting:
            self._enter(access)
        self._waiting, self._waiting_size = [], 0
        return self.tables

    def _enter(self, access: Access) -> None:
        """Keeps the latest, and the one that is least likely to be ordered with it."""
        places, stamps = access.places, access.stamps
        latest, layout = self.table(0), self._m.part(Stamps)
        old = latest[places]
        latest[places] = stamps
        last = latest[places]
        candidates = [old] if old.any() else []
        if (last != stamps).any():
            latest[places[::-1].copy()] = stamps[::-1].copy()
            candidates.append(latest[places])
            latest[places] = last
        if not candidates:
            return
        second, m = self.table(1), self._m
        best, number = second[places], last & layout.invocation

        def distance(other: Lanes) -> Lanes:
            its, tick = other & layout.invocation, other >> layout.tick_at
            is_beside = are_apart(m, its, number, SUBGROUP) & (tick >= access.ordered_until)
            rank = np.where(
                are_apart(m, its, number, WORKGROUP), 3 << 60, is_beside * (1 << 60) + tick
            )
            return np.where((other == 0) | (its == number), -1, rank)

        for other in candidates:
            best = np.where(distance(other) > distance(best), other, best) if best.any() else other
        second[places] = best
