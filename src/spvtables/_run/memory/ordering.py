"""Which accesses happen before which, through barriers and through atomics that release."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from spvtables._core.limits import MAX_RELEASES
from spvtables._run.lanes.dtypes import Lanes
from spvtables._run.machine import Machine
from spvtables._run.memory.knowledge import EVERYTHING, Knowledge, Release, Searches, merged
from spvtables._run.memory.sites import DEVICE, SEMANTICS, SUBGROUP, WORKGROUP

_BOTH = SEMANTICS.AcquireRelease | SEMANTICS.SequentiallyConsistent
_RELEASES, _ACQUIRES = SEMANTICS.Release | _BOTH, SEMANTICS.Acquire | _BOTH
# The key of what was released to the whole device. Every other key is a workgroup.
_EVERYONE = -1


class Order:
    """The order of one class of memory, which is a bit of the memory semantics.

    Time is the machine's tick. Each lane's accesses are ordered up to a tick, for each reach.
    """

    def __init__(self, m: Machine, storage: int) -> None:
        self._m, self.storage = m, storage
        # An atomic's place -> for whom -> what has been released there.
        self._released: dict[object, dict[int, Knowledge]] = {}
        self._releases = 0
        self._searches = Searches(m.group_size)
        # Called when every access so far has come before all that will follow in this batch.
        self.on_settled: Callable[[], None] | None = None
        self.begin()

    def begin(self) -> None:
        never = np.zeros(self._m.lanes, np.int64)
        self._fenced = dict.fromkeys((SUBGROUP, WORKGROUP, DEVICE), never)
        self._published = dict.fromkeys((SUBGROUP, WORKGROUP), never)
        self.last_published = 0
        self._met = self._never = never
        self._known: dict[int, Knowledge] = {}
        # What a lane's atomics have read, which it learns at its next acquire.
        self._read: dict[int, dict[Knowledge, bool]] = {}
        self._settled_fence: Lanes = None
        if self.storage == SEMANTICS.WorkgroupMemory:
            self._released.clear()

    def release(self, reach: int) -> None:
        m = self._m
        now = np.broadcast_to(np.int64(m.tick), m.lanes)
        for each, old in self._fenced.items():
            if each <= reach:
                self._fenced[each] = now if m.active.is_all else np.where(m.active.mask, now, old)
        self._settled_fence = now

    def acquire(self, reach: int) -> None:
        mask = self._m.active.mask
        for lane in [lane for lane in self._read if mask[lane]]:
            read = self._read[lane]
            taken = [each for each, is_far in read.items() if reach == DEVICE or not is_far]
            if learnt := merged(self._known.get(lane), *taken):
                self._known[lane] = learnt
            for each in taken:
                del read[each]
            if not read:
                del self._read[lane]

    def meet(self, reach: int) -> None:
        """The active lanes have waited for each other, and see what each has released."""
        m, active = self._m, self._m.active
        if reach == WORKGROUP and self._fenced[reach] is not self._published[reach]:
            self.last_published = m.tick
        for each, old in self._published.items():
            if each <= reach and (fenced := self._fenced[each]) is not old:
                self._published[each] = (
                    fenced if active.is_all else np.where(active.mask, fenced, old)
                )
        if self._published[SUBGROUP] is not self._published[WORKGROUP]:
            self._met = np.where(active.mask, m.tick, self._met)
        if self._known:
            self._share_knowledge(reach)
        if self.on_settled and self._published[WORKGROUP] is self._settled_fence:
            self.on_settled()

    def accessed(self) -> None:
        self._settled_fence = None

    def atomic(
        self, places: Callable[[], list[Any]], lanes: Lanes, wrote: Lanes, reads: bool, reach: int
    ) -> None:
        """Passes releases on through an atomic, whose `lanes` take their turns in order."""
        m, is_far = self._m, reach == DEVICE and self.storage != SEMANTICS.WorkgroupMemory
        near, far = self._fenced[SUBGROUP], self._fenced[DEVICE] if is_far else self._never
        has_news = wrote & ((near[lanes] > self._published[WORKGROUP][lanes]) | (far[lanes] > 0))
        if not (self._released or has_news.any()):
            return
        for place, lane, writes, is_news in zip(
            places(), lanes.tolist(), wrote.tolist(), has_news.tolist(), strict=True
        ):
            group = (m.first + lane) // m.group_size
            if chains := self._released.get(place):
                for whom in (group, _EVERYONE)[: 1 + is_far] if reads else ():
                    if whom in chains:
                        self._read.setdefault(lane, {}).setdefault(chains[whom], whom == _EVERYONE)
                if writes and not reads:
                    del self._released[place]
            if is_news:
                chains = self._released.setdefault(place, {})
                for whom, fenced in ((group, near), (_EVERYONE, far)):
                    if fenced[lane]:
                        chains[whom] = self._release(lane, int(fenced[lane]), chains.get(whom))

    def is_before(self, numbers: Lanes, ticks: Lanes, lanes: Lanes) -> Lanes:
        """Whether barriers put other invocations' earlier accesses before those of `lanes`."""
        m = self._m
        others = np.maximum(numbers - m.first, 0)
        in_group = (numbers >= m.first) & (others // m.group_size == lanes // m.group_size)
        is_before = ticks < self._published[WORKGROUP][others]
        if self._met is not self._never:
            together = self._subgroup_of(others) == self._subgroup_of(lanes)
            met = np.minimum(self._published[SUBGROUP][others], self._met[lanes])
            is_before |= together & (ticks < met)
        return in_group & is_before

    def has_learnt(self, lane: int, number: int, tick: int) -> bool:
        """The same for one access, by what the lane has acquired."""
        return lane in self._known and self._searches.knows(self._known[lane], number, tick)

    @property
    def has_knowledge(self) -> bool:
        return bool(self._known)

    def _subgroup_of(self, lanes: Lanes) -> Lanes:
        """Named by its first lane."""
        return lanes - lanes % self._m.group_size % self._m.subgroup_size

    def _release(self, lane: int, tick: int, earlier: Knowledge | None) -> Knowledge:
        m = self._m
        self._releases += 1
        if self._releases > MAX_RELEASES:
            return EVERYTHING
        start = lane - lane % m.group_size
        shown = self._published[WORKGROUP][start : start + m.group_size]
        if self._met is not self._never:
            mates = np.arange(start, start + len(shown))
            together = self._subgroup_of(mates) == self._subgroup_of(lane)
            shown = np.where(together, self._published[SUBGROUP][mates], shown)
        release = Release(m.first + lane, tick, (m.first + lane) // m.group_size, shown)
        return Knowledge(release, self._known.get(lane), earlier)

    def _share_knowledge(self, reach: int) -> None:
        m, teams = self._m, dict[int, list[Knowledge]]()
        lanes = m.active.lanes
        team_of = self._subgroup_of(lanes) if reach == SUBGROUP else lanes // m.group_size
        members = list(zip(lanes.tolist(), team_of.tolist(), strict=True))
        for lane, team in members:
            if lane in self._known:
                teams.setdefault(team, []).append(self._known[lane])
        shared = {team: merged(*known) for team, known in teams.items()}
        self._known.update({lane: each for lane, team in members if (each := shared.get(team))})


class Orders(dict[int, Order]):
    """Get it with `m.part(Orders)`. A class of memory that nothing watches has no order."""

    def __init__(self, m: Machine) -> None:
        self._m = m
        self.last_barrier = 0

    def begin(self) -> None:
        self.last_barrier = 0
        for order in self.values():
            order.begin()

    def __missing__(self, storage: int) -> Order:
        return self.setdefault(storage, Order(self._m, storage))

    def release(self, semantics: int, reach: int) -> None:
        if semantics & _RELEASES:
            self._m.tick += 1
            for storage, order in self.items():
                if semantics & storage:
                    order.release(reach)

    def acquire(self, semantics: int, reach: int) -> None:
        if semantics & _ACQUIRES:
            for storage, order in self.items():
                if semantics & storage:
                    order.acquire(reach)

    def barrier(self, semantics: int, reach: int, execution: int) -> None:
        self.acquire(semantics, reach)
        self.release(semantics, reach)
        self.last_barrier = self._m.tick = self._m.tick + 1
        for order in self.values():
            order.meet(min(execution, WORKGROUP))
