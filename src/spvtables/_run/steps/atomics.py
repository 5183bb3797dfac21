"""Atomic operations and memory barriers."""

from __future__ import annotations

from typing import Any

import numpy as np

from spvtables._ir.nodes import Node
from spvtables._run.lanes.dtypes import SIGNED, Lanes, dtype_of
from spvtables._run.lanes.selection import Selection
from spvtables._run.lanes.values import Value, causes_of, marked, plain, scalars
from spvtables._run.machine import Machine, Registers, Step
from spvtables._run.memory.ordering import Orders
from spvtables._run.memory.pointers import Pointer
from spvtables._run.memory.shared import SharedMemory
from spvtables._run.memory.sites import Site, reach_of
from spvtables._run.memory.turns import CompareExchange, Exchange, Update
from spvtables._run.steps.pointers import pointer_in
from spvtables._run.steps.registry import runs

_UFUNCS: dict[str, Any] = {
    "IAdd IIncrement FAddEXT": np.add,
    "ISub IDecrement": np.subtract,
    "SMin UMin FMinEXT": np.fmin,
    "SMax UMax FMaxEXT": np.fmax,
    "And": np.bitwise_and,
    "Or": np.bitwise_or,
    "Xor": np.bitwise_xor,
}
_UPDATES: dict[str, Update] = {
    **{f"Atomic{x}": Update(ufunc) for names, ufunc in _UFUNCS.items() for x in names.split()},
    "AtomicExchange": Exchange(),
    "AtomicStore": Exchange(),
    "AtomicCompareExchange": CompareExchange(),
    "AtomicCompareExchangeWeak": CompareExchange(),
}


@runs("MemoryBarrier")
def fence(node: Node, m: Machine) -> Step:
    reach, semantics = reach_of(m, node.operands[0]), m.integer(node.operands[1])
    orders = m.part(Orders)

    def step(r: Registers) -> None:
        orders.acquire(semantics, reach)
        orders.release(semantics, reach)

    return step


@runs(" ".join([*_UPDATES, "AtomicLoad"]))
class Atomic:
    """It works on a `Pointer` into a `SharedMemory`, be that of buffers, workgroups or texels."""

    def __init__(self, node: Node, m: Machine) -> None:
        pointer, scope, semantics, *self._operands = node.operands
        self._node, self._m, self._update = node, m, _UPDATES.get(node.name)
        if isinstance(self._update, CompareExchange):
            del self._operands[0]
        self._reads = node.name != "AtomicStore"
        type = node.type if self._reads else self._operands[0].type
        self._pointer = pointer_in(m, node, pointer, type)
        self._semantics, self._reach = m.integer(semantics), reach_of(m, scope)
        self._site = Site(m, node, self._update is not None, self._reach)
        self._dtype = dtype_of(type)
        is_signed = node.name in ("AtomicSMin", "AtomicSMax")
        self._read_as = SIGNED[self._dtype.itemsize] if is_signed else self._dtype
        self._is_used = bool(node.users or m.on_store)

    def __call__(self, r: Registers) -> Value:
        m, site, pointer = self._m, self._site, self._pointer(r)
        memory: SharedMemory = pointer.memory
        chosen, cells = pointer.usable(site), memory.cells_of(pointer)
        who = memory.real(chosen)
        operands = [r[each] for each in self._operands] or [self._dtype.type(1)]
        if memory.is_buffer:
            m.defined(tuple(operands), site.node, lambda lane: f"writes to {pointer.name(lane)}")
        m.part(Orders).release(self._semantics, self._reach)
        if memory.shadow and pointer.region.is_written:
            memory.shadow.note(site, who, cells, pointer.shape.cells)
        own, wrote, found = who.each_of(cells), np.full(who.count, site.writes), []
        for (at, shape), *values in zip(
            pointer.shape.scalars, *map(scalars, operands), strict=False
        ):
            given = [who.each_of(plain(each)).view(self._read_as) for each in values]
            old = self._apply(memory.view(self._read_as)[at:], own, given)
            if isinstance(self._update, CompareExchange):
                wrote = old == given[1]
            causes = self._pass_causes(memory, who, own, at, shape.size, values)
            result = who.spread(old.view(self._dtype))
            if (
                m.helpers is not None
            ):  # A helper only looks, which is enough to end a loop that retries.
                helpers = (chosen or m.active).where(m.helpers)
                result = np.where(
                    m.helpers,
                    helpers.spread(memory.view(self._dtype)[at:][helpers.each_of(cells)]),
                    result,
                )
            found.append(marked(result, causes))
        if memory.shadow and m.polls:
            memory.shadow.order.atomic(
                lambda: [(id(memory), x) for x in own.tolist()],
                who.lanes,
                wrote,
                self._reads,
                self._reach,
            )
        m.part(Orders).acquire(self._semantics, self._reach)
        if m.on_store and site.writes:
            self._tell(pointer, who, own)
        return pointer.shape.assemble(iter(found))

    def _apply(self, view: Any, cells: Lanes, operands: list[Lanes]) -> Lanes:
        update = self._update
        if update is None or not len(cells):
            return view[cells]
        if self._is_used or not isinstance(update.apply, np.ufunc):
            return update(view, cells, *operands)
        update.apply.at(view, cells, operands[0])
        return operands[0]

    def _pass_causes(
        self,
        memory: SharedMemory,
        who: Selection,
        cells: Lanes,
        at: int,
        size: int,
        values: list[Value],
    ) -> Lanes | None:
        """Why the result is undefined. An update that rests on such a value stays so."""
        given = causes_of(*values) if self._site.writes else None
        if memory.causes is None and given is None:
            return None
        found = (
            np.zeros(who.count, np.uint32)
            if memory.causes is None
            else memory.causes_at(cells, at, size)
        )
        if isinstance(self._update, Exchange):
            memory.set_causes(cells, at, size, np.uint32(0) if given is None else who.of(given))
        elif given is not None:
            left = np.maximum(found, who.of(given))
            memory.set_causes(cells[left > 0], at, size, left[left > 0])
        return self._m.live_causes(who.spread(found))

    def _tell(self, pointer: Pointer, who: Selection, cells: Lanes) -> None:
        assert self._m.on_store
        view = pointer.memory.view(self._dtype)
        now = (who.spread(view[at:][cells]) for at, _ in pointer.shape.scalars)
        self._m.on_store(pointer, pointer.shape.assemble(now))
