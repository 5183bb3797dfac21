"""Finds data races: accesses to one cell by two invocations, which nothing orders."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from spvtables._run.lanes.dtypes import Lanes
from spvtables._run.lanes.selection import Selection
from spvtables._run.logbook import Other
from spvtables._run.machine import Machine, spelled
from spvtables._run.memory.history import Access, Record, Stamps
from spvtables._run.memory.ordering import Orders
from spvtables._run.memory.sites import DEVICE, SEMANTICS, WORKGROUP, Site, Sites, are_apart


class Shadow:
    """Watches a memory of `size` cells. `describe` names what lies in one."""

    def __init__(self, m: Machine, size: int, storage: int, describe: Callable[[int], str]) -> None:
        self._m, self._size, self._describe = m, size, describe
        self.order = m.part(Orders)[storage]
        self._widest = WORKGROUP if storage == SEMANTICS.WorkgroupMemory else DEVICE
        # By whether they write, and whether they are atomic.
        self._records: dict[tuple[bool, bool], Record] = {}
        self._has_narrow_atomics = self._has_limited_sites = False

    def forget_ordered(self) -> None:
        """For when a barrier has ordered all that can be ordered."""
        if not self._has_limited_sites:
            self._records = {}

    def note(self, site: Site, who: Selection, starts: Lanes, cells: Lanes) -> None:
        """Reports the races of an access, and remembers it. `starts` has a cell for every lane."""
        if not (who.count and len(cells)):
            return
        self.order.accessed()
        access, is_atomic = Access(self._m, site, who, starts, cells), site.reach is not None
        self._has_narrow_atomics |= site.reach is not None and site.reach < self._widest
        self._has_limited_sites |= site.is_private or site.carries < self._widest
        access.ordered_until = self.order.last_published
        kind = site.writes, is_atomic
        if kind not in self._records:
            self._records[kind] = Record(self._m, self._size)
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
        if is_safe.all() and not self._has_limited_sites:
            return
        for number in np.unique(site_numbers).tolist():
            other, site = sites[number], access.site
            is_own = site_numbers == number
            if other.reach is not None and site.reach is not None:
                is_own &= are_apart(m, numbers, m.first + lanes, min(other.reach, site.reach))
            racing = is_own & ~is_safe
            if self.order.has_knowledge:
                # The atomic that passes a release on counts as released too.
                slack = other.reach is not None
                for each in racing.nonzero()[0].tolist():
                    known = int(lanes[each]), int(numbers[each]), int(ticks[each]) - slack
                    racing[each] = not self.order.has_learnt(*known)
            racing |= is_own & are_apart(m, numbers, m.first + lanes, site.can_follow_within(other))
            if racing.any():
                self._report(access, other, at[racing], earlier[racing])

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
            elif are_apart(m, rival(lane), m.first + lane, site.can_follow_within(other)):
                reason = "too; under Vulkan's memory model both must be coherent for the other"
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
