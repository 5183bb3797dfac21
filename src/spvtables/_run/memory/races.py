"""Finds data races, by remembering who last touched each cell of a memory."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property

import numpy as np

from spvtables._core.errors import SpirvError
from spvtables._run.lanes.dtypes import Lanes
from spvtables._run.lanes.selection import Selection
from spvtables._run.logbook import Other
from spvtables._run.machine import Machine, spelled
from spvtables._run.memory.ordering import Orders
from spvtables._run.memory.sites import DEVICE, SEMANTICS, WORKGROUP, Site, Sites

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


class _Record:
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
            self._enter(access.places, access.stamps)
        self._waiting, self._waiting_size = [], 0
        return self.tables

    def _enter(self, places: Lanes, stamps: Lanes) -> None:
        """Keeps the latest, and the one that is least likely to be ordered with it."""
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
        second, group_size = self.table(1), self._m.group_size
        best, number = second[places], last & layout.invocation

        def distance(other: Lanes) -> Lanes:
            its = other & layout.invocation
            near = other >> layout.tick_at << 12 | np.minimum(
                its % group_size ^ number % group_size, 4095
            )
            far = np.where(its // group_size != number // group_size, 1 << 62, near)
            return np.where((other == 0) | (its == number), -1, far)

        for other in candidates:
            best = np.where(distance(other) > distance(best), other, best) if best.any() else other
        second[places] = best


class Shadow:
    """Watches a memory of `size` cells. `describe` names what lies in one."""

    def __init__(self, m: Machine, size: int, storage: int, describe: Callable[[int], str]) -> None:
        self._m, self._size, self._describe = m, size, describe
        self.order = m.part(Orders)[storage]
        self._widest = WORKGROUP if storage == SEMANTICS.WorkgroupMemory else DEVICE
        # By whether they write, and whether they are atomic.
        self._records: dict[tuple[bool, bool], _Record] = {}
        self._has_narrow_atomics = self._has_private_sites = False

    def forget_ordered(self) -> None:
        """For when a barrier has ordered all that can be ordered."""
        if not self._has_private_sites:
            self._records = {}

    def note(self, site: Site, who: Selection, starts: Lanes, cells: Lanes) -> None:
        """Reports the races of an access, and remembers it. `starts` has a cell for every lane."""
        if not (who.count and len(cells)):
            return
        self.order.accessed()
        access, is_atomic = Access(self._m, site, who, starts, cells), site.reach is not None
        self._has_narrow_atomics |= site.reach is not None and site.reach < self._widest
        self._has_private_sites |= site.is_private
        kind = site.writes, is_atomic
        if kind not in self._records:
            self._records[kind] = _Record(self._m, self._size)
        is_plain_write = site.writes and not is_atomic
        for (wrote, was_atomic), record in self._records.items():
            if (wrote or site.writes) and (
                self._has_narrow_atomics or not (is_atomic and was_atomic)
            ):
                for table in record.settle():
                    if (earlier := table[access.places]).any():
                        self._judge(access, earlier)
                        if is_plain_write and not (wrote and not was_atomic):
                            table[access.places] = 0  # What follows the write follows these too.
        own = self._records[kind]
        if is_plain_write:
            own.table(0)[access.places] = access.stamps
            self._judge_own(access, own.tables[0])
        else:
            own.add(access)
            if site.writes and self._has_narrow_atomics:
                self._judge_own(access, own.settle()[0])

    def _judge_own(self, access: Access, table: Lanes) -> None:
        """Where several lanes write one cell, it holds the last."""
        if ((kept := table[access.places]) != access.stamps).any():
            self._judge(access, kept)

    def _judge(self, access: Access, earlier: Lanes) -> None:
        m, layout, sites = self._m, self._m.part(Stamps), self._m.part(Sites)
        at = np.logical_and((earlier ^ access.stamps) & layout.invocation, earlier).nonzero()[0]
        if not len(at):
            return
        earlier, lanes = earlier[at], access.lanes[at]
        numbers, ticks = earlier & layout.invocation, earlier >> layout.tick_at
        site_numbers = layout.site(earlier)
        is_safe = self.order.is_before(numbers, ticks, lanes)
        if is_safe.all() and not self._has_private_sites:
            return
        for number in np.unique(site_numbers).tolist():
            other = sites[number]
            is_private = other.is_private or access.site.is_private
            racing = (site_numbers == number) & (is_private | ~is_safe)
            if other.reach is not None and access.site.reach is not None:
                racing &= self._are_apart(
                    numbers, m.first + lanes, min(other.reach, access.site.reach)
                )
            if self.order.has_knowledge and not is_private:
                # The atomic that passes a release on counts as released too.
                slack = other.reach is not None
                for each in racing.nonzero()[0].tolist():
                    known = int(lanes[each]), int(numbers[each]), int(ticks[each]) - slack
                    racing[each] = not self.order.has_learnt(*known)
            if racing.any():
                self._report(access, other, at[racing], earlier[racing])

    def _are_apart(self, first: Lanes, second: Lanes, reach: int) -> Lanes:
        """Whether two invocations are outside each other's scope."""
        size, subgroup = self._m.group_size, self._m.subgroup_size
        in_other_group = first // size != second // size
        in_other_subgroup = in_other_group | (first % size // subgroup != second % size // subgroup)
        return (first != second, in_other_subgroup, in_other_group, False)[reach]

    def _report(self, access: Access, other: Site, at: Lanes, earlier: Lanes) -> None:
        m, site, layout = self._m, access.site, self._m.part(Stamps)
        lanes, places = access.lanes[at], access.places[at]
        numbers, ticks = earlier & layout.invocation, earlier >> layout.tick_at
        culprits = np.zeros(m.lanes, bool)
        culprits[lanes] = True

        def rival(lane: int) -> int:
            return int(numbers[(lanes == lane).argmax()])

        def describe(lane: int) -> str:
            name = self._describe(int(places[(lanes == lane).argmax()]))
            did = "atomically " * (other.reach is not None) + ("wrote" if other.writes else "read")
            if other.reach is not None and site.reach is not None:
                reason = "from outside the atomic's scope"
            elif site.is_private or other.is_private:
                reason = (
                    "too; under Vulkan's memory model both must be non-private, and made visible"
                )
            elif rival(lane) // m.group_size != (m.first + lane) // m.group_size:
                reason = "with nothing to order them"
            elif ticks[(lanes == lane).argmax()] < m.part(Orders).last_barrier:
                reason = "with no barrier between them that orders this memory for both"
            else:
                reason = "with no barrier between them"
            return f"{site.verb} {name}, which {spelled(m.invocation(rival(lane)))} {did} {reason}"

        def second(lane: int) -> Other:
            role = "the write" if other.writes else "the read"
            return Other(other.node, role, m.invocation(rival(lane)))

        key = frozenset((site.node, other.node))
        m.report("data-race", site.node, culprits, describe, second, key)
