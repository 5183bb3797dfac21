"""Subgroup operations that combine the values of lanes: reductions and scans."""

from __future__ import annotations

from typing import Any

import numpy as np

from spvtables._analysis.values.library import componentwise
from spvtables._ir.nodes import Node
from spvtables._run.lanes.dtypes import SIGNED, DType, Lanes, dtype_of
from spvtables._run.lanes.subgroups import Subgroups, bits_in
from spvtables._run.lanes.values import NO_CAUSE, Undefined, Value, marked, plain
from spvtables._run.machine import Machine, Registers, Step
from spvtables._run.steps.registry import runs
from spvtables._run.steps.subgroup_votes import GROUP_OPERATION as OPERATION

_UFUNCS: dict[str, Any] = {
    "IAdd FAdd": np.add,
    "IMul FMul": np.multiply,
    "SMin UMin FMin": np.fmin,
    "SMax UMax FMax": np.fmax,
    "BitwiseAnd LogicalAnd": np.bitwise_and,
    "BitwiseOr LogicalOr": np.bitwise_or,
    "BitwiseXor LogicalXor": np.bitwise_xor,
}
_SPELLINGS = ("GroupNonUniform{}", "Group{}NonUniformAMD", "Group{}")
_COMBINERS = {
    spelling.format(name): (ufunc, name.startswith("S"))
    for names, ufunc in _UFUNCS.items()
    for name in names.split()
    for spelling in _SPELLINGS
}
_INCLUSIVE = OPERATION("InclusiveScan PartitionedInclusiveScanNV")
_EXCLUSIVE = OPERATION("ExclusiveScan PartitionedExclusiveScanNV")


def _identity(ufunc: Any, dtype: DType) -> Any:
    if ufunc.identity is not None:
        return np.array(ufunc.identity).astype(dtype)[()]
    low, high = (
        (-np.inf, np.inf) if dtype.kind == "f" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
    )
    return dtype.type(high if ufunc is np.fmin else low)


@runs(" ".join(_COMBINERS))
def combine(node: Node, m: Machine) -> Step:
    _, operation, operand, *extra = node.operands
    ufunc, is_signed = _COMBINERS[node.name]
    dtype = dtype_of(node.type)
    read_as = SIGNED[dtype.itemsize] if is_signed else dtype
    is_clustered = operation == OPERATION.ClusteredReduce
    cluster = m.integer(extra.pop()) if is_clustered else m.subgroup_size
    too_large = m.cause(node, f"Op{node.name}, whose clusters do not divide the subgroup")
    is_too_large = m.subgroup_size % cluster != 0
    cluster = m.subgroup_size if is_too_large else cluster

    def scanned(value: Lanes, ufunc: Any, identity: Any, partitions: Any) -> Lanes:
        subgroups: Subgroups = m.batch_part(Subgroups)
        table = subgroups.active_table(value, m.active.mask, identity)
        # In a partition each lane has a row of its own, with just the lanes that it names.
        rows = (
            table.reshape(-1, cluster)
            if partitions is None
            else np.where(partitions, table[subgroups.row], identity)
        )
        running = ufunc.accumulate(rows, axis=1, dtype=rows.dtype)
        if operation in _EXCLUSIVE:
            running[:, 1:], running[:, 0] = running[:, :-1].copy(), identity
        elif operation not in _INCLUSIVE:
            running = running[:, -1:].repeat(cluster, axis=1)
        return (
            subgroups.lanes(running)
            if partitions is None
            else running[np.arange(m.lanes), subgroups.place]
        )

    def step(r: Registers) -> Value:
        partitions = bits_in(plain(r[extra[0]]), m.lanes)[:, :cluster] if extra else None

        def one(part: Value) -> Value:
            result = scanned(
                plain(part).view(read_as), ufunc, _identity(ufunc, read_as), partitions
            )
            causes = too_large if is_too_large else None
            if part.__class__ is Undefined:
                causes = scanned(part.causes, np.maximum, NO_CAUSE, partitions)
            return marked(result.view(dtype), m.live_causes(causes))

        return componentwise(one, r[operand])

    return step
