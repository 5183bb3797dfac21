"""The Builder's `if_`, `else_` and `switch`."""

from collections.abc import Iterator
from typing import SupportsIndex

from spvtables import ops
from spvtables._analysis.control.enclosing_block import merge_of, terminator_of
from spvtables._binary.instruction import Instruction
from spvtables._binary.tables.known import OP
from spvtables._build.emitting import flow
from spvtables._build.emitting.constructs import Edge, Selection, Switch
from spvtables._build.emitting.emitter import Emitter
from spvtables._build.emitting.undoing import append, assign, put, whole_block
from spvtables._build.expressions import coercion
from spvtables._build.expressions.constants import is_value
from spvtables._build.values import Reference
from spvtables._core.errors import EditError, brief
from spvtables._core.ids import FromId, Id
from spvtables._edit.safety import make
from spvtables.enums import SelectionControl


class Branches:
    _emitter: Emitter

    @whole_block
    def if_(
        self, condition: Reference, *, control: SelectionControl = SelectionControl.None_
    ) -> Iterator[None]:
        """The code of the `with` block runs only where a condition is true.

        Args:
            condition: A bool of the shader.
            control: A hint for the driver.

        Raises:
            EditError: `condition` is anything else, such as a Python bool; or no block is open.
        """
        e = self._emitter
        test = coercion.condition(e, condition, "if_")
        selection = flow.open_construct(e, Selection, "if_")
        merge, then = selection.merge.result, e.module.new_id()
        flow.add_edge(e, selection, selection.exits)
        e.OpSelectionMerge(merge, control)
        e.OpBranchConditional(test, then, merge)
        flow.start_branch(e, selection, then)
        yield
        flow.end_branch(e, selection, selection.exits, merge)
        flow.close(e, selection)

    @whole_block
    def else_(self) -> Iterator[None]:
        """The code of the `with` block runs where the condition of the `if_` before it is false.

        Raises:
            EditError: It does not directly follow the block of an `if_`.
        """
        e = self._emitter
        module, selection = e.module, e.cursor.closed
        if not (
            isinstance(selection, Selection)
            and not selection.has_else
            and e.cursor.previous() is selection.ending[-1]
        ):
            raise EditError(
                "else_ must directly follow the `with` block of an if_, with no code between; "
                "for a second condition, put another if_ inside the else_"
            )
        branch, otherwise = _branch_of(e, selection.exits[0].source), module.new_id()
        e.replace(branch, ops.BranchConditional(branch).replace(false_label=otherwise))
        assign(module, selection, "has_else", True)
        assign(module, selection, "exits", selection.exits[1:])
        flow.enter(e, selection)
        for phi in selection.ending[1:]:
            module.remove(phi)
        flow.rewind(e, selection)
        flow.start_branch(e, selection, otherwise)
        yield
        flow.end_branch(e, selection, selection.exits, selection.merge.result)
        flow.close(e, selection)

    @whole_block
    def switch(
        self, selector: Reference, *, control: SelectionControl = SelectionControl.None_
    ) -> Iterator[None]:
        """The `with` block holds `case` and `default` blocks. None falls through to the next.

        Args:
            selector: The integer that chooses among them.
            control: A hint for the driver.

        Raises:
            EditError: `selector` is not an integer, or no block is open.
        """
        e = self._emitter
        chooser = coercion.integer(e, selector, "switch", "the selector")
        switch = flow.open_construct(e, Switch, "switch")
        switch.selector, merge, header = chooser.id, switch.merge.result, flow.current_block(e)
        e.OpSelectionMerge(merge, control)
        e.OpSwitch(chooser, merge)
        yield
        if switch.default is None:
            append(e.module, switch.exits, Edge(header, {}))
        cases = (each for pair in switch.cases.items() for each in pair)
        branch = _branch_of(e, header)
        operands = (ops.Switch(branch).selector, switch.default or merge, *cases)
        e.replace(branch, make(e.module, OP.Switch, operands))
        flow.close(e, switch)

    @whole_block
    def case(self, *values: SupportsIndex) -> Iterator[None]:
        """Directly inside a `switch`: the code for these `values`, which are plain ints.

        Raises:
            EditError: A value has a case already, or does not fit the selector.
        """
        e = self._emitter
        switch, label = _open_switch(e, "case"), e.module.new_id()
        if not values:
            raise EditError("case needs at least one value; for all others, use default()")
        for value in values:
            if is_value(value) or isinstance(value, FromId):
                raise EditError(f"case takes plain ints, not an id or a value: {brief(value)}")
            make(e.module, OP.Switch, (switch.selector, label, value, label))
            if int(value) in switch.cases:
                raise EditError(f"the switch already has a case for {brief(value)}; leave one out")
            put(e.module, switch.cases, int(value), label)
        yield from _case_body(e, switch, label)

    @whole_block
    def default(self) -> Iterator[None]:
        """Directly inside a `switch`: the code for every value that has no `case`.

        Raises:
            EditError: The switch has a default already.
        """
        e = self._emitter
        switch, label = _open_switch(e, "default"), e.module.new_id()
        if switch.default is not None:
            raise EditError("the switch already has a default; leave one out")
        assign(e.module, switch, "default", label)
        yield from _case_body(e, switch, label)


def _branch_of(e: Emitter, header: Id) -> Instruction:
    """It is looked up anew, since an edit may have replaced the one that was made."""
    label = e.module.definition(header)
    branch = terminator_of(e.module, label) if label else None
    if branch is None or merge_of(e.module, branch) is None:
        raise EditError(f"an edit has taken the block {e.describe(header)} apart")
    return branch


def _open_switch(e: Emitter, name: str) -> Switch:
    for switch in e.cursor.constructs[-1:]:
        if isinstance(switch, Switch) and not switch.is_in_case:
            return switch
    raise EditError(f"{name} must stand directly inside `with b.switch(...)`")


def _case_body(e: Emitter, switch: Switch, label: Id) -> Iterator[None]:
    assign(e.module, switch, "is_in_case", True)
    flow.start_branch(e, switch, label)
    yield
    flow.end_branch(e, switch, switch.exits, switch.merge.result)
    assign(e.module, switch, "is_in_case", False)
