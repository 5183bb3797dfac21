"""The Builder's loops, and the ways out of a loop."""

from collections.abc import Callable, Iterator

from spvtables._analysis.control.bodies import Bodies
from spvtables._analysis.control.enclosing_block import phis_of
from spvtables._analysis.control.flow import Flows
from spvtables._analysis.snapshot import Snapshot
from spvtables._binary.tables.known import OP
from spvtables._build.emitting import flow
from spvtables._build.emitting.constructs import Loop, Switch
from spvtables._build.emitting.emitter import Emitter, only_computes
from spvtables._build.emitting.undoing import whole_block, whole_call
from spvtables._build.expressions import coercion, memory
from spvtables._build.expressions.carried import Carried
from spvtables._build.expressions.constants import is_value
from spvtables._build.expressions.counting import Counting
from spvtables._build.expressions.slips import Names, check_is_tested_anew
from spvtables._build.values import Integer, Reference, Value
from spvtables._core.errors import EditError
from spvtables._core.ids import Id
from spvtables._generated import groups
from spvtables.enums import LoopControl

_LEAVE_THE_FUNCTION = groups.TERMINATORS - groups.BRANCHES - {OP.Unreachable}


class Loops:
    _emitter: Emitter

    @whole_block
    def for_range(
        self,
        start: Integer,
        stop: Integer | None = None,
        step: Integer = 1,
        *,
        type: Id | None = None,
        control: LoopControl = LoopControl.None_,
    ) -> Iterator[Value]:
        """A loop over the integers that `range` gives. `as` takes the counter.

        Args:
            start: The first number. It is a value or an int, like the next two.
            stop: The number to end before. Without it, the loop runs from 0 to `start`.
            step: What is added each round. One that turns out to be 0 gives no round.
            type: The counter's type. Otherwise it is that of the values, or else has 32 bits,
                with a sign only if a bound is negative.
            control: A hint for the driver.

        Raises:
            EditError: The bounds are not integers of one type, or do not fit it; or `step` is 0.
        """
        e = self._emitter
        bounds = (0, start, step) if stop is None else (start, stop, step)
        counting = Counting(e, bounds, None if type is None else e.type(type, "for_range"))
        counter = Carried(e, counting.first)
        goes_on = None if counting.has_rounds is None else Carried(e, counting.has_rounds)
        loop = _start_loop(e, "for_range", control)
        test = counting.is_before_stop(counter.value) if goes_on is None else goes_on.value
        _leave_unless(e, loop, test)
        names = Names(e)
        yield counter.value
        names.check(loop)
        _start_next_round(e, loop)
        if goes_on is not None:
            goes_on.value = counting.has_more(counter.value)
        counter.value = counter.value + counting.step
        _end_loop(e, loop)

    @whole_block
    def while_(
        self,
        condition: Callable[[], Reference] | Reference | None = None,
        *,
        control: LoopControl = LoopControl.None_,
    ) -> Iterator[None]:
        """A loop that runs while a condition holds; without one, until `break_` or a return.

        Args:
            condition: A function that builds the test and returns it, so that the test is made
                before each round. A carried bool, or a pointer to a bool, serves too.
            control: A hint for the driver.

        Raises:
            EditError: The condition is not a bool of the shader, or nothing changes it.
        """
        e = self._emitter
        check_is_tested_anew(e, condition)
        loop = _start_loop(e, "while_", control)
        start = len(e.code)
        reads_memory = False
        if condition is not None:
            test = condition() if callable(condition) else condition
            if is_value(test) and e.value(test)._info.is_pointer:
                test = memory.load(e, e.value(test))
            test = coercion.condition(e, test, "while_")
            reads_memory = any(_may_vary(each._number) for each, _ in e.code[start:])
            _leave_unless(e, loop, test)
        tested, cells = len(loop.exits), dict(loop.at_start)
        names = Names(e)
        yield
        _start_next_round(e, loop)
        can_change = reads_memory or any(cell.current != phi for cell, phi in cells.items())
        if not (can_change or len(loop.exits) > tested or _has_other_exit(e, loop)):
            raise EditError(
                "this loop could never end, since nothing changes its condition; write "
                "while_(lambda: ...) on a b.carry() that you change with += or .value, "
                "or leave it with break_()"
            )
        names.check(loop)
        _end_loop(e, loop)

    @whole_call
    def break_(self) -> None:
        """Leave the innermost loop or `switch`.

        Raises:
            EditError: There is none, or it is a decoded loop whose merge block has phis.
        """
        e = self._emitter
        e.cursor.enter_block("break_")
        for construct in reversed(e.cursor.constructs):
            if isinstance(construct, (Loop, Switch)):
                flow.jump(e, construct, construct.exits, construct.merge.result)
                return
        e.OpBranch(_target_in_outer_loop(e, "break_"))

    @whole_call
    def continue_(self) -> None:
        """Go on with the next round of the innermost loop.

        Raises:
            EditError: There is none, or it is a decoded loop whose continue block has phis.
        """
        e = self._emitter
        e.cursor.enter_block("continue_")
        for construct in reversed(e.cursor.constructs):
            if isinstance(construct, Loop):
                flow.jump(e, construct, construct.rounds, construct.next_round)
                return
        e.OpBranch(_target_in_outer_loop(e, "continue_"))


def _start_loop(e: Emitter, name: str, control: LoopControl) -> Loop:
    loop = flow.open_construct(e, Loop, name)
    loop.header, loop.next_round, body = (e.module.new_id() for _ in range(3))
    loop.entered_from = flow.current_block(e)
    e.OpBranch(loop.header)
    e.OpLabel(result_id=loop.header)
    e.OpLoopMerge(loop.merge.result, loop.next_round, control)
    e.OpBranch(body)
    flow.start_branch(e, loop, body)
    return loop


def _leave_unless(e: Emitter, loop: Loop, condition: Value) -> None:
    body = e.module.new_id()
    flow.add_edge(e, loop, loop.exits)
    e.OpBranchConditional(condition, body, loop.merge.result)
    e.OpLabel(result_id=body)


def _start_next_round(e: Emitter, loop: Loop) -> None:
    flow.end_branch(e, loop, loop.rounds, loop.next_round)
    flow.start_branch(e, loop, loop.next_round)
    flow.join(e, loop, loop.rounds)


def _end_loop(e: Emitter, loop: Loop) -> None:
    e.OpBranch(loop.header)
    for cell, id in loop.at_start.items():
        phi = e.module.definition(id)
        assert phi is not None
        flow.extend_phi(e, phi, cell.current, loop.next_round)
    flow.close(e, loop)


def _may_vary(opcode: int) -> bool:
    """Whether it may give something else in each round, on the same operands."""
    return opcode == OP.Load or not (only_computes(opcode) or opcode in (OP.Phi, OP.ExtInst))


def _has_other_exit(e: Emitter, loop: Loop) -> bool:
    """Whether a block of the loop leaves the function."""
    for each in e.module._items.following(e.module.definition(loop.header)):
        if each is loop.merge:
            break
        if each._number in _LEAVE_THE_FUNCTION:
            return True
    return False


def _target_in_outer_loop(e: Emitter, name: str) -> Id:
    """Where `break_` or `continue_` leads in a loop that was not built with a `with` block."""
    snapshot, block = Snapshot.of(e.module), flow.current_block(e)
    body = snapshot.derived(Bodies).by_id[e.cursor.function(name).result]
    graph = snapshot.derived(Flows).of(body)
    header = graph.loop_around(block)
    if header is None:
        raise EditError(f"{name} needs a loop around it; to leave a function, use return_()")
    merge, next_round = graph.merge_targets(header)
    if graph.structural_dominators.dominates(next_round, block):
        raise EditError(f"{name} cannot stand in the continue block of a loop; use its body")
    target = Id(merge if name == "break_" else next_round)
    if phis_of(e.module, target):
        raise EditError(
            f"{name} leads to {e.describe(target)}, whose phis would need a value from "
            "here; write the OpBranch yourself, and give them one with extend_phi()"
        )
    return target
