"""Runs a batch: decides which lanes go next, and takes them through branches, calls and barriers."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from spvtables._binary.tables.known import OP
from spvtables._ir.functions import Function
from spvtables._ir.nodes import Node
from spvtables._run.code import Code, Stretch
from spvtables._run.lanes.dtypes import Lanes
from spvtables._run.lanes.selection import Selection
from spvtables._run.lanes.subgroups import Subgroups
from spvtables._run.lanes.values import Undefined, Value, blend
from spvtables._run.machine import Machine, Owner, spelled
from spvtables._run.memory.ordering import Orders
from spvtables._run.memory.sites import WORKGROUP, reach_of
from spvtables._run.rounds import Rounds
from spvtables._run.variables import Globals

# After this many rounds of a loop that no lane has left, other subgroups get a turn.
_PATIENCE_WITH_ATOMICS, _PATIENCE = 2, 1024


class Frame(dict[Node, Value], Owner):
    """The values of one call. `path` has the position of each call that leads to it."""

    def __init__(
        self, outside: Globals, code: Code, path: tuple[int, ...], caller: Frame | None
    ) -> None:
        self._outside, self.code, self.path, self.caller = outside, code, path, caller
        self.callees: dict[int, Frame] = {}

    def __missing__(self, node: Node) -> Value:
        return self.setdefault(node, self._outside[node])

    def put(self, node: Node, value: Value, who: Selection) -> None:
        self[node] = value if who.count == self.lanes else blend(who.mask, value, self.get(node))


# A path and a position -> the lanes that are there.
Queue = dict[tuple[int, ...], tuple[Frame, Stretch, Selection]]


def _enqueue(queue: Queue, frame: Frame, stretch: Stretch, who: Selection) -> None:
    key = (*frame.path, stretch.position)
    queue[key] = frame, stretch, queue[key][2].joined(who) if key in queue else who


class Scheduler:
    """The lanes at the earliest place go first, so lanes that part meet again as soon as they can.

    Subgroups that seem to wait for others are put to sleep until nothing else can run.
    """

    def __init__(
        self,
        m: Machine,
        code_of: Callable[[Function], Code],
        rounds: Rounds,
        counts: bool,
    ) -> None:
        self._m, self._code_of, self._counts = m, code_of, counts
        self._ready: Queue = {}
        self._asleep: Queue = {}
        self._at_barriers: Queue = {}
        self._rounds = rounds
        self._stalls: dict[Stretch, tuple[int, int]] = {}
        # The lanes that a finding stopped, of which nothing more can be expected.
        self.cut_short: Lanes = np.False_

    def run(self) -> None:
        m, ready = self._m, self._ready
        root = Frame(m.part(Globals), self._code_of(m.entry.function), (), None)
        root.lanes = m.everyone.count
        _enqueue(ready, root, root.code.stretches[0], m.everyone)
        while ready or self._wake():
            frame, stretch, who = ready.pop(min(ready))
            m.frame, m.active = frame, who
            if self._counts:
                stretch.runs += m.real.count
            is_alone = who.count == frame.lanes
            for node, step, lasts, freed in stretch.steps:
                value = step(frame)
                frame[node] = (
                    value if is_alone or not lasts else blend(who.mask, value, frame.get(node))
                )
                for each in freed:
                    del frame[each]
            if frame.code.watch:
                frame.code.watch(stretch.end, lambda r: None)(frame)
            _ENDINGS[stretch.end.opcode](self, frame, stretch, who)
        m.active = m.everyone

    def _wake(self) -> bool:
        for place in self._asleep.values():
            _enqueue(self._ready, *place)
        self._asleep.clear()
        if not self._ready and self._at_barriers:
            frame, stretch, who = self._at_barriers.pop(min(self._at_barriers))
            self._pass_barrier(frame, stretch, who, who.mask)
        return bool(self._ready)

    def _branch(self, frame: Frame, stretch: Stretch, who: Selection) -> None:
        self._jump(frame, stretch, stretch.end.operands[0], who)

    def _branch_if(self, frame: Frame, stretch: Stretch, who: Selection) -> None:
        source, if_true, if_false = stretch.end.operands[:3]
        condition = self._decider(frame, stretch, source)
        if not condition.ndim or if_true is if_false:
            return self._jump(frame, stretch, if_true if condition.flat[0] else if_false, who)
        taken = who.where(condition)
        if taken is who or not taken.count:
            return self._jump(frame, stretch, if_true if taken.count else if_false, who)
        self._jump(frame, stretch, if_true, taken)
        self._jump(
            frame, stretch, if_false, Selection(who.mask ^ taken.mask, who.count - taken.count)
        )

    def _switch(self, frame: Frame, stretch: Stretch, who: Selection) -> None:
        source, default, *cases = stretch.end.operands
        selector = self._decider(frame, stretch, source)
        top = 1 << 8 * selector.itemsize
        target_of = {
            value % top: target for value, target in zip(cases[::2], cases[1::2], strict=True)
        }
        values: dict[Node, list[int]] = {}
        for value in np.unique(who.of(selector)).tolist():
            values.setdefault(target_of.get(value, default), []).append(value)
        for target, own in values.items():
            chosen = (
                who
                if len(values) == 1
                else who.where(np.isin(selector, np.array(own, selector.dtype)))
            )
            self._jump(frame, stretch, target, chosen)

    def _decider(self, frame: Frame, stretch: Stretch, source: Node) -> Lanes:
        value = frame[source]
        return (
            self._m.defined(value, stretch.end, "branches on")
            if value.__class__ is Undefined
            else value
        )

    def _jump(self, frame: Frame, source: Stretch, block: Any, who: Selection) -> None:
        code = frame.code
        if phis := code.phis(source.block, block):
            for phi, value in [(phi, frame[value]) for phi, value in phis]:
                frame.put(phi, value, who)
        target = code.start_of[block]
        if target.position <= source.position:
            who = self._count_round(frame, block.merge or source.end, who)
            if who.count:
                _enqueue(self._ready, frame, target, who)
                self._give_way(code, target, source, who)
        elif target.end.opcode == OP.Return and not (
            target.nodes or frame.caller is not None or code.watch
        ):
            # They are done, and need not make the others keep their values.
            target.runs += self._counts and who.where(self._m.real.mask).count
            self._stop(frame, who)
        else:
            _enqueue(self._ready, frame, target, who)

    def _count_round(self, frame: Frame, place: Node, who: Selection) -> Selection:
        """The lanes that may go on."""
        stuck = self._rounds.count(who, place)
        if stuck is None:
            return who
        self._stop(frame, stuck)
        self.cut_short = self.cut_short | stuck.mask
        return who.where(~stuck.mask)

    def _give_way(self, code: Code, first: Stretch, last: Stretch, who: Selection) -> None:
        if len(self._ready) == 1 and not self._asleep:
            return
        count, rounds = self._stalls.get(last, (0, 0))
        rounds = rounds + 1 if count == who.count else 0
        is_polling = self._m.polls and code.may_wait(first, last)
        is_over = rounds >= (_PATIENCE_WITH_ATOMICS if is_polling else _PATIENCE)
        self._stalls[last] = who.count, 0 if is_over else rounds
        if is_over:
            sleepers = self._m.batch_part(Subgroups).any(who.mask)
            places = list(self._ready.values())
            self._ready.clear()
            for frame, stretch, lanes in places:
                for queue, part in (
                    (self._asleep, lanes.where(sleepers)),
                    (self._ready, lanes.where(~sleepers)),
                ):
                    if part.count:
                        _enqueue(queue, frame, stretch, part)
            self._m.is_split |= bool(self._ready)

    def _call(self, frame: Frame, stretch: Stretch, who: Selection) -> None:
        function, *arguments = stretch.end.operands
        if not (who := self._count_round(frame, stretch.end, who)).count:
            return
        callee = frame.callees.get(stretch.position)
        if callee is None:
            path = (*frame.path, stretch.position)
            callee = frame.callees[stretch.position] = Frame(
                self._m.part(Globals), self._code_of(function), path, frame
            )
        callee.lanes += who.count
        for parameter, argument in zip(function.parameters, arguments, strict=True):
            callee.put(parameter, frame[argument], who)
        _enqueue(self._ready, callee, callee.code.stretches[0], who)

    def _return(self, frame: Frame, stretch: Stretch, who: Selection) -> None:
        if (caller := frame.caller) is not None:
            call = caller.code.stretches[frame.path[-1]]
            if stretch.end.operands:
                caller.put(call.end, frame[stretch.end.operands[0]], who)
            _enqueue(self._ready, caller, caller.code.stretches[call.position + 1], who)
        self._leave(frame, who)

    def _leave(self, frame: Frame, who: Selection) -> None:
        frame.lanes -= who.count
        if not frame.lanes:
            frame.clear()
            if frame.caller is not None:
                del frame.caller.callees[frame.path[-1]]

    def _stop(self, frame: Frame | None, who: Selection) -> None:
        while frame is not None:
            self._leave(frame, who)
            frame = frame.caller

    def _kill(self, frame: Frame, stretch: Stretch, who: Selection) -> None:
        self._m.discarded = self._m.discarded | who.mask
        self._stop(frame, who)

    def _unreachable(self, frame: Frame, stretch: Stretch, who: Selection) -> None:
        if self._m.check:
            self._m.report(
                "unreachable", stretch.end, who.mask, lambda lane: f"reaches Op{stretch.end.name}"
            )
        self._stop(frame, who)
        self.cut_short = self.cut_short | who.mask

    def _barrier(self, frame: Frame, stretch: Stretch, who: Selection) -> None:
        m, lacking = self._m, None
        key = (*frame.path, stretch.position)
        if key in self._at_barriers:
            who = who.joined(self._at_barriers.pop(key)[2])
        if not who.is_all and reach_of(m, stretch.end.operands[0]) >= WORKGROUP:
            is_whole = np.logical_and.reduceat(who.mask, np.arange(0, m.lanes, m.group_size))
            lacking = who.mask & ~is_whole.repeat(m.group_size)[: m.lanes]
            if m.is_split and lacking.any():
                self._at_barriers[key] = frame, stretch, Selection(lacking)
                who, lacking = who.where(~lacking), None
        if who.count:
            self._pass_barrier(frame, stretch, who, lacking)

    def _pass_barrier(self, frame: Frame, stretch: Stretch, who: Selection, lacking: Lanes) -> None:
        m, (execution, memory, semantics) = self._m, stretch.end.operands
        m.active = who

        def describe(lane: int) -> str:
            start = lane - lane % m.group_size
            absent = np.flatnonzero(~who.mask[start : start + m.group_size])
            first = spelled(m.invocation(m.first + start + int(absent[0])))
            others = (
                f" and {len(absent) - 1:,} more of its workgroup do" if len(absent) > 1 else " does"
            )
            return f"waits at a barrier that {first}{others} not reach"

        if m.check:
            if lacking is not None and not self.cut_short.any():
                m.report("divergent-barrier", stretch.end, lacking, describe)
            m.part(Orders).barrier(
                m.integer(semantics), reach_of(m, memory), reach_of(m, execution)
            )
        _enqueue(self._ready, frame, frame.code.stretches[stretch.position + 1], who)


_ENDINGS: dict[int, Callable[[Scheduler, Frame, Stretch, Selection], None]] = {
    OP.Branch: Scheduler._branch,
    OP.BranchConditional: Scheduler._branch_if,
    OP.Switch: Scheduler._switch,
    OP.FunctionCall: Scheduler._call,
    OP.Return: Scheduler._return,
    OP.ReturnValue: Scheduler._return,
    OP.Kill: Scheduler._kill,
    OP.TerminateInvocation: Scheduler._kill,
    OP.Unreachable: Scheduler._unreachable,
    OP.AbortKHR: Scheduler._unreachable,
    OP.ControlBarrier: Scheduler._barrier,
}
