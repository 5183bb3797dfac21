"""The Builder's loops, and the ways out of a loop or a function."""

from collections.abc import Callable, Iterator
from typing import Any

from spvtables._analysis.control.bodies import Bodies
from spvtables._analysis.control.enclosing_block import phis_of
from spvtables._analysis.control.flow import Flows
from spvtables._analysis.snapshot import Snapshot
from spvtables._analysis.types.table import TypeInfo
from spvtables._binary.tables.known import OP
from spvtables._build.calls import whole_block, whole_call
from spvtables._build.checking import check_return
from spvtables._build.constructs import Loop, Switch
from spvtables._build.flow import Flow
from spvtables._core.errors import EditError
from spvtables._core.ids import Id
from spvtables._generated import groups
from spvtables.enums import LoopControl

Bound = Id | int

_LEAVE_THE_FUNCTION = groups.TERMINATORS - groups.BRANCHES - {OP.Unreachable}


class Loops(Flow):
    @whole_block
    def for_range(
        self,
        start: Bound,
        stop: Bound | None = None,
        step: Bound = 1,
        *,
        type: Id | None = None,
        control: LoopControl = LoopControl.None_,
    ) -> Iterator[Id]:
        """A loop over the integers that `range` gives. `as` takes the id of the counter.

        Args:
            start: The first value. It is an id or a plain int, like the next two.
            stop: The value to end before. Without it, the loop runs from 0 to `start`.
            step: What is added each round. The loop counts down if it is a negative constant.
            type: The counter's type. Otherwise it is that of the first id, or else has 32 bits,
                with a sign only if a bound is negative.
            control: A hint for the driver.

        Raises:
            EditError: A bound is not an integer of the counter's width, or `step` is 0.
        """
        bounds = (0, start, step) if stop is None else (start, stop, step)
        counter_type = self._counter_type(bounds, type)
        amount = self._types.fixed_integer(step) if isinstance(step, Id) else step
        if amount == 0:
            raise EditError("the step of for_range must not be 0; for other loops, use while_")
        counts_down = amount is not None and amount < 0
        first, limit, stride = (self._bound(each, counter_type, counts_down) for each in bounds)
        # Going down is compared with a sign, so that an unsigned counter can pass below 0.
        is_before = self.OpSLessThan if counter_type.signed else self.OpULessThan
        compare = self.OpSGreaterThan if counts_down else is_before
        type = Id(counter_type.id)
        if self._types.of_value(first).id != type:
            first = self.OpBitcast(type, first)
        counter = self.carry(first)
        loop = self._start_loop("for_range", control)
        self._leave_unless(loop, compare(self.OpTypeBool(), counter.value, limit))
        yield counter.value
        self._start_next_round(loop)
        counter.value = self.OpIAdd(type, counter.value, stride)
        self._end_loop(loop)

    @whole_block
    def while_(
        self,
        condition: Callable[[], Id] | Id | bool = True,
        *,
        control: LoopControl = LoopControl.None_,
    ) -> Iterator[None]:
        """A loop that runs while a condition holds; without one, until `break_` or a return.

        Args:
            condition: A function that builds the test and returns its id, so that the test is made
                before each round. A pointer to a bool serves too.
            control: A hint for the driver.

        Raises:
            EditError: The condition is not a bool, or the loop could never end.
        """
        is_pointer = isinstance(condition, Id) and self._types.of_value(condition).is_pointer
        loop = self._start_loop("while_", control)
        if condition is not True:
            test = condition() if callable(condition) else condition
            test = self.load(Id(test)) if is_pointer else test
            self._leave_unless(loop, self._condition(test, "while_"))
        tested = len(loop.exits)
        yield
        self._start_next_round(loop)
        can_change = callable(condition) or is_pointer or condition is False
        if not (can_change or len(loop.exits) > tested or self._has_other_exit(loop)):
            raise EditError(
                "this loop could never end, since its condition is worked out only once; "
                "pass a function, as in while_(lambda: ...), or leave it with break_()"
            )
        self._end_loop(loop)

    @whole_call
    def break_(self) -> None:
        """Leave the innermost loop or `switch`.

        Raises:
            EditError: There is none, or it is a decoded loop whose merge block has phis.
        """
        self._cursor.enter_block("break_")
        for construct in reversed(self._cursor.constructs):
            if isinstance(construct, (Loop, Switch)):
                self._jump(construct, construct.exits, construct.merge.result)
                return
        self.OpBranch(self._target_in_outer_loop("break_"))

    @whole_call
    def continue_(self) -> None:
        """Go on with the next round of the innermost loop.

        Raises:
            EditError: There is none, or it is a decoded loop whose continue block has phis.
        """
        self._cursor.enter_block("continue_")
        for construct in reversed(self._cursor.constructs):
            if isinstance(construct, Loop):
                self._jump(construct, construct.rounds, construct.next_round)
                return
        self.OpBranch(self._target_in_outer_loop("continue_"))

    @whole_call
    def return_(self, value: Any = None) -> None:
        """Leave the function. `value` is its result: an id, or anything that `constant` takes.

        Raises:
            EditError: `value` does not fit the function's type.
        """
        self._cursor.enter_block("return_")
        function = self._cursor.function("return_")
        check_return(self._module, function, has_value=value is not None)
        if value is None:
            self.OpReturn()
        else:
            self.OpReturnValue(self._value(self._types[function.type], value, "return_"))

    def _counter_type(self, bounds: tuple[Bound, ...], given: Id | None) -> TypeInfo:
        types = [] if given is None else [self._type(given, "for_range")]
        for each in bounds:
            if isinstance(each, Id) or not hasattr(each, "__index__"):
                if isinstance(each, float):
                    raise EditError(f"for_range counts in integers, not {each}; use while_")
                types.append(self._type_of(each, "for_range", "a bound"))
        for type in types:
            if not type.is_int or type.width != types[0].width:
                advice = "load() it first" if type.is_pointer else "convert it first"
                raise EditError(
                    f"for_range needs integers of one width, not a {self._type_name(type)}; {advice}"
                )
        if types:
            return types[0]
        signed = self.OpTypeInt(32, int(min(bounds) < 0))
        return self._types[signed]

    def _bound(self, bound: Bound, type: TypeInfo, counts_down: bool) -> Id:
        if isinstance(bound, Id):
            return bound
        wraps = counts_down and not type.signed and bound < 0
        return self.constant(Id(type.id), int(bound) + (wraps << type.width))

    def _start_loop(self, name: str, control: LoopControl) -> Loop:
        loop = self._open(Loop, name)
        loop.header, loop.next_round, body = (self._module.new_id() for _ in range(3))
        loop.entered_from = self.current_block
        self.OpBranch(loop.header)
        self.OpLabel(result_id=loop.header)
        self.OpLoopMerge(loop.merge.result, loop.next_round, control)
        self.OpBranch(body)
        self.OpLabel(result_id=body)
        return loop

    def _leave_unless(self, loop: Loop, condition: Id) -> None:
        body = self._module.new_id()
        self._add_edge(loop, loop.exits)
        self.OpBranchConditional(condition, body, loop.merge.result)
        self.OpLabel(result_id=body)

    def _start_next_round(self, loop: Loop) -> None:
        self._end_branch(loop, loop.rounds, loop.next_round)
        self.OpLabel(result_id=loop.next_round)
        self._join(loop, loop.rounds)

    def _end_loop(self, loop: Loop) -> None:
        self.OpBranch(loop.header)
        for carried, phi in loop.at_start.items():
            self.extend_phi(phi, carried._current, loop.next_round)
        self._close(loop)

    def _has_other_exit(self, loop: Loop) -> bool:
        """Whether a block of the loop leaves the function."""
        header = self._module.definition(loop.header)
        for each in self._module._items.following(header):
            if each is loop.merge:
                break
            if each._number in _LEAVE_THE_FUNCTION:
                return True
        return False

    def _target_in_outer_loop(self, name: str) -> Id:
        """Where `break_` or `continue_` leads in a loop that was not built with a `with` block."""
        snapshot, block = Snapshot.of(self._module), self.current_block
        body = snapshot.derived(Bodies).by_id[self._cursor.function(name).result]
        flow = snapshot.derived(Flows).of(body)
        header = flow.loop_around(block)
        if header is None:
            raise EditError(f"{name} needs a loop around it; to leave a function, use return_()")
        merge, next_round = flow.merge_targets(header)
        if flow.structural_dominators.dominates(next_round, block):
            raise EditError(f"{name} cannot stand in the continue block of a loop; use its body")
        target = Id(merge if name == "break_" else next_round)
        if phis_of(self._module, target):
            raise EditError(
                f"{name} leads to {self._describe(target)}, whose phis would need a value from "
                "here; write the OpBranch yourself, and give them one with extend_phi()"
            )
        return target
