"""The operations that look at numbers, all of which the table of semantics describes."""

from __future__ import annotations

from spvtables._generated.semantics import LINES
from spvtables._ir.nodes import Node
from spvtables._run.computation import Computation
from spvtables._run.lanes.values import Undefined, Value
from spvtables._run.machine import Machine, Registers, Step
from spvtables._run.steps.registry import runs

_ON_NUMBERS = [
    name for name, (parameters, *_) in LINES.items() if all(how != "any" for how, _ in parameters)
]


@runs(" ".join(name for name in _ON_NUMBERS if name != "Bitcast"))
def compute(node: Node, m: Machine) -> Step:
    # All but the ids is the format of packed integers, of which there is one.
    operands = node.inputs
    computation = Computation(node, m, node.name, node.type, operands)
    if computation.is_scalar and len(operands) == 2:
        (first, second), on_defined = operands, computation.on_defined

        def binary(r: Registers) -> Value:
            a, b = r[first], r[second]
            if a.__class__ is Undefined or b.__class__ is Undefined:
                return computation.on_any(a, b)
            return on_defined(a, b)

        return binary
    return lambda r: computation(*[r[each] for each in operands])
