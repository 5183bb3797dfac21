"""Subgroup operations that give a lane another lane's value."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from spvtables._analysis.values.library import componentwise
from spvtables._ir.nodes import Node
from spvtables._run.lanes.dtypes import Lanes
from spvtables._run.lanes.subgroups import Subgroups
from spvtables._run.lanes.values import Undefined, Value, causes_of, plain
from spvtables._run.machine import Machine, Registers, Step
from spvtables._run.steps.composites import also_undefined
from spvtables._run.steps.registry import runs

# The place that a lane reads, from its own place, the operand, and the size of a cluster.
_SOURCES: dict[str, Callable[[Lanes, Lanes, int], Lanes]] = {
    "GroupNonUniformBroadcast": lambda place, id, size: id,
    "GroupNonUniformShuffle": lambda place, id, size: id,
    "SubgroupReadInvocationKHR": lambda place, id, size: id,
    "GroupNonUniformShuffleXor": lambda place, mask, size: place ^ mask,
    "GroupNonUniformShuffleUp": lambda place, delta, size: place - delta,
    "GroupNonUniformShuffleDown": lambda place, delta, size: place + delta,
    "GroupNonUniformQuadBroadcast": lambda place, at, size: np.where(at < 4, place & ~3 | at, -1),
    "GroupNonUniformQuadSwap": lambda place, direction, size: place ^ direction + 1,
    "GroupNonUniformRotateKHR": lambda place, by, size: place - place % size + (place + by) % size,
}

_FROM_ONE_LANE = ("GroupNonUniformBroadcast", "SubgroupReadInvocationKHR")


def operands_of(node: Node) -> list[Any]:
    """Without the scope, which in Vulkan is always the subgroup."""
    has_scope = node.name.startswith("Group") and not node.name.endswith(_WITHOUT_SCOPE)
    return node.operands[has_scope:]


_WITHOUT_SCOPE = ("QuadAllKHR", "QuadAnyKHR", "PartitionEXT", "PartitionNV")


def from_lanes(value: Value, lanes: Lanes) -> Value:
    def take(part: Value) -> Value:
        if part.__class__ is Undefined:
            return Undefined(take(part.value), take(part.causes))
        return part[lanes] if part.ndim else part

    return componentwise(take, value)


@runs("GroupNonUniformBroadcastFirst SubgroupFirstInvocationKHR")
def broadcast_first(node: Node, m: Machine) -> Step:
    (value,) = operands_of(node)
    return lambda r: from_lanes(r[value], m.batch_part(Subgroups).first(m.active.mask))


@runs(" ".join(_SOURCES))
def shuffle(node: Node, m: Machine) -> Step:
    value, operand, *cluster = operands_of(node)
    size = m.integer(cluster[0]) if cluster else m.subgroup_size
    source_of = _SOURCES[node.name]
    cause = m.cause(node, f"Op{node.name}, which read an invocation that is not active")
    if is_broadcast := node.name in _FROM_ONE_LANE:
        discord = m.cause(node, f"Op{node.name}, whose invocations name different sources")

    def step(r: Registers) -> Value:
        subgroups: Subgroups = m.batch_part(Subgroups)
        place = source_of(subgroups.place, plain(r[operand]).astype(np.intp), size)
        is_inside = (place >= 0) & (place < subgroups.size)
        lanes = subgroups.lane_at[subgroups.row, place * is_inside]
        is_active = is_inside & (lanes >= 0) & m.active.mask[lanes]
        found = from_lanes(r[value], np.where(is_active, lanes, np.arange(m.lanes)))
        found = also_undefined(found, m.live_causes(~is_active * cause))
        if is_broadcast and np.ndim(place):
            strays = place != place[subgroups.first(m.active.mask)]
            found = also_undefined(found, m.live_causes(strays * discord))
        return also_undefined(found, causes_of(r[operand]))

    return step
