"""Counts each invocation's rounds of loops and calls, to find those that never end."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from spvtables._ir.nodes import Node
from spvtables._run.findings import Finding
from spvtables._run.lanes.dtypes import Lanes
from spvtables._run.lanes.selection import Selection
from spvtables._run.machine import Machine

# Runs the workgroup that starts at an invocation by itself, and says if that does not end.
Trial = Callable[[int], Finding | None]

# A round of a large batch costs many times that of one workgroup. So after this many rounds, and
# each time that they double, one workgroup that is still going gets a trial.
_FIRST_TRIAL = 4096
_FEWEST_LANES_FOR_A_TRIAL = 2048


class Rounds:
    """Of one batch. `trial` is None where a workgroup may depend on others."""

    def __init__(self, m: Machine, trial: Trial | None) -> None:
        self._m = m
        self._trial = trial if m.lanes >= max(_FEWEST_LANES_FOR_A_TRIAL, 2 * m.group_size) else None
        self._next_trial = _FIRST_TRIAL
        self._in_all = self._of_everyone = 0
        self._of_each: Lanes = np.zeros(m.lanes, np.uint32 if m.max_steps < 1 << 31 else np.int64)
        self._is_given_up = False
        self.has_ended = True

    def count(self, who: Selection, place: Node) -> Selection | None:
        """Takes one more round, and gives the lanes that must stop, if any."""
        m = self._m
        self._in_all += 1
        if who is m.everyone:
            self._of_everyone += 1
        else:
            self._of_each += who.mask
        if self._trial and self._in_all == self._next_trial:
            self._next_trial *= 2
            if finding := self._trial(m.first + int(who.lanes[0]) // m.group_size * m.group_size):
                m.logbook.adopt(finding)
                self._is_given_up, self.has_ended, self._trial = True, False, None
        if self._is_given_up:
            return who
        if self._in_all <= m.max_steps:
            return None
        stuck = who.where(self._of_each > m.max_steps - self._of_everyone)
        if not stuck.count:
            return None
        message = (
            f"has not ended after {m.max_steps:,} rounds of loops and calls; max_steps raises that"
        )
        m.active, helpers, m.helpers = stuck, m.helpers, None
        m.report("no-end", place, stuck.mask, lambda lane: message)
        m.helpers, self.has_ended = helpers, False
        return stuck
