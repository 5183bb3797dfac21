"""Instructions that move values. Each part takes its marks along, which the table knows nothing of."""

from __future__ import annotations

import numpy as np

from spvtables._analysis.values.library import Library, Operation, componentwise
from spvtables._generated.semantics_on_lanes import VALUES
from spvtables._ir.nodes import Node
from spvtables._run.constants import filled, undefined_value
from spvtables._run.lanes.dtypes import Lanes, signed
from spvtables._run.lanes.values import Undefined, Value, blend, causes_of, marked, plain
from spvtables._run.machine import Machine, Registers, Step, in_lane
from spvtables._run.steps.registry import runs


@runs("CopyObject CopyLogical ExpectKHR")
def copy(node: Node, m: Machine) -> Step:
    source = node.operands[0]
    return lambda r: r[source]


@runs("Undef PoisonKHR")
def undefined(node: Node, m: Machine) -> Step:
    value = undefined_value(m, node)
    return lambda r: value


@runs("FreezeKHR")
def freeze(node: Node, m: Machine) -> Step:
    return lambda r: plain(r[node.operands[0]])


@runs("CompositeExtract")
def extract(node: Node, m: Machine) -> Step:
    whole, *indices = node.operands
    return lambda r: Library.extract(r[whole], indices)


@runs("CompositeConstruct CompositeConstructReplicateEXT CompositeInsert VectorShuffle Transpose")
def rearrange(node: Node, m: Machine) -> Step:
    inputs, line = node.inputs, VALUES[node.name]
    literals = node.operands[len(inputs) :]
    operation = Operation.of(node.name, node.type, [None] * len(node.operands), m.controls)
    library = Library(
        operation._replace(parts=m.length_of(node.type)) if node.type.is_array else operation
    )
    if node.name == "VectorShuffle" and max(literals) >= sum(x.type.count or 0 for x in inputs):
        absent = undefined_value(m, node)[0]
        return lambda r: tuple(
            [
                absent if x is None else x
                for x in line(library, *[r[each] for each in inputs], *literals)
            ]
        )
    return lambda r: tuple(line(library, *[r[each] for each in inputs], *literals))


def _chosen(condition: Value, a: Value, b: Value) -> Value:
    """Only what is chosen need be defined."""
    known = plain(condition)
    value = blend(known, a, b) if known.ndim else a if known else b
    return also_undefined(value, causes_of(condition)) if known is not condition else value


def also_undefined(value: Value, causes: Lanes | None) -> Value:
    def mark(part: Value) -> Value:
        return marked(plain(part), causes_of(part, Undefined(None, causes)))

    return value if causes is None else componentwise(mark, value)


@runs("Select")
def select(node: Node, m: Machine) -> Step:
    condition, a, b = node.operands
    if condition.type.is_vector:
        return lambda r: tuple(map(_chosen, r[condition], r[a], r[b]))
    return lambda r: _chosen(r[condition], r[a], r[b])


@runs("VectorExtractDynamic VectorInsertDynamic")
def index_vector(node: Node, m: Machine) -> Step:
    vector, index = node.operands[0], node.operands[-1]
    new = node.operands[1] if node.type.is_vector else None
    zero = filled(m, vector.type.element)

    def step(r: Registers) -> Value:
        parts, at = r[vector], m.defined(r[index], node, "indexes a vector with")
        if m.check and np.any(at >= len(parts)):
            shown = signed(at) if index.type.signed else at
            words = (
                f"{'writes' if new else 'reads'} component {{}} of a vector that has {len(parts)}"
            )
            m.report(
                "out-of-bounds",
                node,
                at >= len(parts),
                lambda lane: words.format(in_lane(shown, lane)),
            )
        if new:
            return tuple([_chosen(at == place, r[new], old) for place, old in enumerate(parts)])
        found = zero
        for place, part in enumerate(parts):
            found = _chosen(at == place, part, found)
        return found

    return step
