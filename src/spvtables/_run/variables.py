"""Makes the variables of which each invocation has its own, and finds every global's value."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from spvtables._binary.tables.known import STORAGE
from spvtables._ir.declarations import Variable
from spvtables._ir.nodes import Node
from spvtables._run.constants import constant_value, filled
from spvtables._run.lanes.values import Undefined, Value, scalars
from spvtables._run.logbook import Cause
from spvtables._run.machine import Machine, Owner
from spvtables._run.memory.pointers import Region, joined_name, variable_name
from spvtables._run.memory.private import PrivateMemory


class Starts(dict[Variable, tuple[Region, list[Value]]]):
    """Get it with `m.part(Starts)`. Each variable's region, and the scalars that it starts with."""

    def __init__(self, m: Machine) -> None:
        self._m = m

    def __missing__(self, variable: Variable) -> tuple[Region, list[Value]]:
        m, name = self._m, variable_name(variable)
        shape = m.packed.of(variable.data_type)
        if isinstance(start := variable.initializer, Node) and not isinstance(start, Variable):
            cells = list(scalars(constant_value(m, start)))
        else:
            cells = list(scalars(filled(m, variable.data_type)))
            if m.check:

                def describe(cell: int) -> str:
                    return f"{joined_name(name, shape.path_to(cell))}, which was never set"

                first = m.logbook.number(Cause("uninitialized", variable, describe), len(cells))
                cells = [Undefined(each, np.uint32(at)) for at, each in enumerate(cells, first)]
        return self.setdefault(variable, (Region(name, shape, 0, shape.size), cells))


class Globals(dict[Node, Value]):
    """Get it with `m.part(Globals)`. What is in `bound` serves every batch, as constants do.

    `input_of` gives the value of a stage's input in this batch.
    """

    def __init__(self, m: Machine) -> None:
        self._m = m
        self.bound: dict[Node, Value] = {}
        self.input_of: Callable[[Variable], Value] = lambda variable: None
        self._owner = Owner()

    def begin(self) -> None:
        self.clear()
        self._owner.lanes = self._m.everyone.count

    def __missing__(self, node: Node) -> Value:
        m = self._m
        if node in self.bound:
            return self.bound[node]
        if not isinstance(node, Variable):
            return self.bound.setdefault(node, constant_value(m, node))
        if node.storage_class == STORAGE.Input:
            shape = m.packed.of(node.data_type)
            region, cells = Region(variable_name(node), shape, 0, shape.size), list(
                scalars(self.input_of(node))
            )
        else:
            region, cells = m.part(Starts)[node]
        if isinstance(node.initializer, Variable):
            cells = [self[node.initializer]]
        return self.setdefault(node, PrivateMemory(m, region, self._owner, cells.copy()).pointer())
