"""The state of a run, as the steps of instructions see it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from spvtables._analysis.values.constants import Constants
from spvtables._analysis.values.float_controls import FloatControls
from spvtables._binary.module import Module
from spvtables._core.errors import SpirvError
from spvtables._ir.declarations import Type
from spvtables._ir.nodes import Node
from spvtables._ir.program import EntryPoint, Program
from spvtables._run.lanes.dtypes import Lanes
from spvtables._run.lanes.selection import Selection
from spvtables._run.lanes.values import Undefined, Value, causes_of, plain
from spvtables._run.logbook import Cause, Invocation, Logbook, Other
from spvtables._run.memory.shapes import Shapes
from spvtables._run.request import Request

Registers = dict[Node, Value]
Step = Callable[[Registers], Value]


class Owner:
    """Of values. While all its `lanes` are active, a new value need not keep any of the old."""

    lanes = 0


class Machine:
    """It runs one batch of invocations at a time, of which `active` are at the instruction.

    An invocation's number is `first` plus its lane. `group_size` lanes in a row are a workgroup.
    """

    def __init__(
        self,
        module: Module,
        program: Program,
        entry: EntryPoint,
        constants: Constants,
        controls: FloatControls,
        request: Request,
    ) -> None:
        self.module, self.program, self.entry = module, program, entry
        self.constants, self.controls = constants, controls
        self.check, self.trap_nan = request.check, request.trap_nan
        self.subgroup_size, self.max_steps = request.subgroup_size, request.max_steps
        self.stage: Any = None
        # Whether the code uses what any atomic reads. If not, no release can be acquired.
        self.polls = False
        self.logbook = Logbook(module)
        numbers = (each for each in program.globals if isinstance(each, Type) and each.is_scalar)
        self.cell_bytes = min([4, *(max(each.width // 8, 1) for each in numbers if each.width)])
        self.laid_out = Shapes(self.length_of, self.cell_bytes)
        self.packed = Shapes(self.length_of)
        self.group_size = self.total = 1
        self.invocation: Callable[[int], Invocation] = lambda number: (number,)
        # The steps and the memories keep here what lasts for the run, by their own class.
        self._parts: dict[object, Any] = {}
        self.on_store: Callable[[Any, Value], None] | None = None
        self.printed: list[tuple[int, str]] = []
        self.begin(0, 1)

    def begin(self, first: int, lanes: int) -> None:
        self.first, self.lanes = first, lanes
        self.everyone = self.active = Selection(np.ones(lanes, bool), lanes)
        self.helpers: Lanes | None = None
        self.discarded = np.zeros(self.lanes, bool)
        self.frame = Owner()
        # Whether subgroups have been let run apart, so that one may be anywhere.
        self.is_split = False
        self.tick = 1
        self._batch_parts: dict[object, Any] = {}

    def part(self, make: Callable[[Machine], Any]) -> Any:
        """`make(self)`, made once for the run."""
        if make not in self._parts:
            self._parts[make] = make(self)
        return self._parts[make]

    def batch_part(self, make: Callable[[Machine], Any]) -> Any:
        """`make(self)`, made once for each batch."""
        if make not in self._batch_parts:
            self._batch_parts[make] = make(self)
        return self._batch_parts[make]

    def release(self) -> None:
        """The parts refer back to the machine, and their arrays should not wait for the collector."""
        for part in (*self._parts.values(), self.stage, self):
            if isinstance(part, dict | list):
                part.clear()
            getattr(part, "__dict__", {}).clear()

    @property
    def real(self) -> Selection:
        """The active lanes but a fragment shader's helpers, which have no effects."""
        return self.active if self.helpers is None else self.active.where(~self.helpers)

    def integer(self, node: Node) -> int:
        """The value of a constant, such as a scope."""
        value = self.constants.integer(node.id)
        if value is None:
            raise SpirvError(f"cannot run instruction {node.index}: its value must be a constant")
        return value

    def length_of(self, type: Type) -> int:
        count = type.count or self.integer(type.operands[1])
        if count < 1:
            raise SpirvError(f"the array of instruction {type.index} would have {count} elements")
        return count

    def report(
        self,
        kind: str,
        node: Node,
        culprits: Lanes,
        describe: Callable[[int], str],
        other: Callable[[int], Other | None] | None = None,
        key: object = None,
    ) -> None:
        """A finding, if any real lane is among the `culprits`.

        `describe` gives what one lane does, as the rest of a sentence that begins with the lane.
        """
        culprits = self.real.mask & culprits
        if not culprits.any():
            return

        def make() -> Any:
            lane = int(culprits.argmax())
            who = self.invocation(self.first + lane)
            message = f"invocation {spelled(who)} {describe(lane)}"
            return self.logbook.finding(kind, message, node, who, other and other(lane))

        self.logbook.add((kind, key or node), culprits, make)

    def cause(self, node: Node, text: str) -> Lanes:
        """The number that says that `node` gave an undefined result. `text` is a noun phrase."""
        return np.uint32(self.logbook.number(Cause("undefined-result", node, lambda _: text)))

    def live_causes(self, causes: Lanes | None) -> Lanes | None:
        """None if no active lane has one."""
        if causes is None or not self.check:
            return None
        return causes if np.logical_and(causes, self.active.mask).any() else None

    def defined(self, value: Value, node: Node, use: Callable[[int], str] | str) -> Value:
        """The plain value, and a finding where it is undefined. `use` is such as "branches on"."""
        if value.__class__ is not Undefined and value.__class__ is not tuple:
            return value
        causes = self.live_causes(causes_of(value))
        if causes is not None:
            causes = np.broadcast_to(causes, self.lanes)
            numbers = np.unique(self.active.of(causes))
            by_kind: dict[str, list[int]] = {}
            for number in numbers[numbers > 0].tolist():
                by_kind.setdefault(self.logbook.kind_of(number), []).append(number)
            for kind, each in by_kind.items():
                self._report_use(kind, node, np.isin(causes, each), causes, use)
        return plain(value)

    def _report_use(self, kind: str, node: Node, culprits: Lanes, causes: Lanes, use: Any) -> None:
        def describe(lane: int) -> str:
            action = use if isinstance(use, str) else use(lane)
            return f"{action} a value that comes from {self.logbook.cause(int(causes[lane]))[1]}"

        def origin(lane: int) -> Other | None:
            made = self.logbook.cause(int(causes[lane]))[0].node
            who = self.invocation(self.first + lane)
            return Other(made, "where it is made", who) if kind == "undefined-result" else None

        self.report(kind, node, culprits, describe, origin)


def spelled(invocation: Invocation) -> str:
    return str(invocation if len(invocation) > 1 else invocation[0])


def in_lane(value: Any, lane: int) -> Any:
    """One lane of an array, or what all lanes share, as a Python number."""
    return np.asarray(value[lane] if np.ndim(value) else value).item()
