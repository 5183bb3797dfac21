"""Subgroup operations on conditions: elections, votes and ballots."""

from __future__ import annotations

from functools import reduce
from typing import Any

import numpy as np

from spvtables._binary.tables.known import Known
from spvtables._ir.nodes import Node
from spvtables._run.lanes.dtypes import Lanes, dtype_of
from spvtables._run.lanes.subgroups import Subgroups, ballot_of, bits_in
from spvtables._run.lanes.values import NO_CAUSE, Value, causes_of, marked, plain, scalars
from spvtables._run.machine import Machine, Registers, Step
from spvtables._run.steps.registry import runs
from spvtables._run.steps.subgroup_moves import from_lanes, operands_of

GROUP_OPERATION = Known("GroupOperation")


def _voted(m: Machine, result: Value, votes: Value) -> Value:
    """One undefined vote makes the result so for the whole subgroup."""
    causes = m.live_causes(causes_of(votes))
    if causes is None:
        return result
    subgroups: Subgroups = m.batch_part(Subgroups)
    return marked(
        result, subgroups.active_table(causes, m.active.mask, NO_CAUSE).max(axis=1)[subgroups.row]
    )


@runs("GroupNonUniformElect")
def elect(node: Node, m: Machine) -> Step:
    return lambda r: m.batch_part(Subgroups).first(m.active.mask) == np.arange(m.lanes)


@runs("GroupNonUniformAll GroupNonUniformAny SubgroupAllKHR SubgroupAnyKHR GroupAll GroupAny")
@runs("GroupNonUniformQuadAllKHR GroupNonUniformQuadAnyKHR")
def vote(node: Node, m: Machine) -> Step:
    (condition,) = operands_of(node)
    wants_all = "All" in node.name

    def step(r: Registers) -> Value:
        subgroups: Subgroups = m.batch_part(Subgroups)
        deciding = m.active.mask & (plain(r[condition]) ^ wants_all)
        if "Quad" in node.name:
            quads = (subgroups.row * subgroups.size + subgroups.place) // 4
            found = np.bincount(quads, deciding)[quads] > 0
        else:
            found = subgroups.any(deciding)
        return _voted(m, found ^ wants_all, r[condition])

    return step


@runs("GroupNonUniformAllEqual SubgroupAllEqualKHR")
def all_equal(node: Node, m: Machine) -> Step:
    (operand,) = operands_of(node)

    def step(r: Registers) -> Value:
        subgroups, value, mask = m.batch_part(Subgroups), plain(r[operand]), m.active.mask
        first = from_lanes(value, subgroups.first(mask))
        differs = reduce(np.logical_or, map(np.not_equal, scalars(value), scalars(first)))
        return _voted(m, ~subgroups.any(mask & differs), r[operand])

    return step


@runs("GroupNonUniformBallot SubgroupBallotKHR")
def ballot(node: Node, m: Machine) -> Step:
    (condition,) = operands_of(node)

    def step(r: Registers) -> Value:
        subgroups: Subgroups = m.batch_part(Subgroups)
        words = ballot_of(subgroups.table(m.active.mask & plain(r[condition]), False))
        return _voted(m, from_lanes(words, subgroups.row), r[condition])

    return step


@runs("GroupNonUniformPartitionEXT GroupNonUniformPartitionNV")
def partition(node: Node, m: Machine) -> Step:
    (operand,) = operands_of(node)

    def step(r: Registers) -> Value:
        subgroups: Subgroups = m.batch_part(Subgroups)
        same = subgroups.table(m.active.mask, False)[subgroups.row]
        for part in scalars(plain(r[operand])):
            same = same & (subgroups.table(part, 0)[subgroups.row] == part[..., None])
        same[np.arange(m.lanes), subgroups.place] = True
        return _voted(m, ballot_of(same), r[operand])

    return step


@runs("GroupNonUniformInverseBallot GroupNonUniformBallotBitExtract GroupNonUniformBallotBitCount")
@runs("GroupNonUniformBallotFindLSB GroupNonUniformBallotFindMSB")
def read_ballot(node: Node, m: Machine) -> Step:
    first, *rest = operands_of(node)
    operation, source = (first, rest.pop()) if node.name.endswith("Count") else (None, first)
    size, dtype = m.subgroup_size, dtype_of(node.type)
    cause = m.cause(node, f"Op{node.name}, which has no such bit in the subgroup")

    def read(bits: Any, place: Lanes, index: Lanes) -> tuple[Lanes, Lanes]:
        """The result, and where it is undefined."""
        if node.name.endswith("SB"):
            lowest, highest = bits.argmax(axis=1), size - 1 - bits[:, ::-1].argmax(axis=1)
            return lowest if node.name.endswith("LSB") else highest, ~bits.any(axis=1)
        if operation is None:
            return bits[np.arange(m.lanes), np.minimum(index, size - 1)], index >= size
        if operation != GROUP_OPERATION.Reduce:
            bits = bits & (
                np.arange(size) < place[:, None] + (operation == GROUP_OPERATION.InclusiveScan)
            )
        return bits.sum(axis=1), np.False_

    def step(r: Registers) -> Value:
        place, given = m.batch_part(Subgroups).place, [r[each] for each in rest]
        bits = bits_in(plain(r[source]), m.lanes)[:, :size]
        value, is_undefined = read(bits, place, plain(given[0]) if given else place)
        causes = causes_of(r[source][: -(-size // 32)], *given, marked(value, is_undefined * cause))
        return marked(value.astype(dtype), m.live_causes(causes))

    return step
