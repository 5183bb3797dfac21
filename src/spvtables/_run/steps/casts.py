"""Bitcasts, and conversions between buffer references and numbers."""

from __future__ import annotations

from spvtables._analysis.values.library import ANY, Operation
from spvtables._ir.nodes import Node
from spvtables._run.lanes.dtypes import UNSIGNED, cast, dtype_of
from spvtables._run.lanes.operations import lane_operation
from spvtables._run.lanes.values import Value, causes_of, marked, plain
from spvtables._run.machine import Machine, Registers, Step
from spvtables._run.memory.pointers import Pointer
from spvtables._run.steps.registry import runs

_ADDRESS = ("uint", 64, None)


def _number(value: Value) -> Value:
    """A buffer reference is a plain address until something follows it."""
    return value.as_address() if isinstance(value, Pointer) else value


@runs("Bitcast")
def bitcast(node: Node, m: Machine) -> Step:
    source = node.operands[0]
    stated = Operation.of(node.name, node.type, [source.type], m.controls)
    old, new = (
        _ADDRESS if each[0] == ANY else each[0] for each in (stated.operands, stated.results)
    )
    count = node.type.count if node.type.is_vector else None
    regroup = lane_operation(stated._replace(operands=(old,), results=(new,), parts=count)).value

    def step(r: Registers) -> Value:
        value = r[source]
        result = regroup(_number(plain(value)))
        if causes_of(value) is None:
            return result
        if value.__class__ is not tuple or count is None:
            return marked(result, causes_of(value))
        # Each part of the result is as defined as the parts that it is made of.
        starts = [at * len(value) // count for at in range(count)]
        size = max(len(value) // count, 1)
        return tuple(
            [
                marked(x, causes_of(value[at : at + size]))
                for x, at in zip(result, starts, strict=True)
            ]
        )

    return step


@runs("ConvertPtrToU ConvertUToPtr")
def convert(node: Node, m: Machine) -> Step:
    source = node.operands[0]
    dtype = UNSIGNED[dtype_of(node.type).itemsize]
    return lambda r: marked(cast(_number(plain(r[source])), dtype), causes_of(r[source]))
