"""The Builder's `if_`, `else_` and `switch`."""

from collections.abc import Iterator

from spvtables import ops
from spvtables._analysis.control.enclosing_block import merge_of, terminator_of
from spvtables._binary.instruction import Instruction
from spvtables._binary.tables.known import OP
from spvtables._build.calls import append, assign, put, whole_block
from spvtables._build.constructs import Edge, Selection, Switch
from spvtables._build.flow import Flow
from spvtables._core.errors import EditError, brief
from spvtables._core.ids import Id
from spvtables._edit.safety import make
from spvtables.enums import SelectionControl


class Branches(Flow):
    @whole_block
    def if_(
        self, condition: Id | bool, *, control: SelectionControl = SelectionControl.None_
    ) -> Iterator[None]:
        """The code of the `with` block runs only where a condition is true.

        Args:
            condition: The id of a bool.
            control: A hint for the driver.

        Raises:
            EditError: `condition` is not a bool, or no block is open.
        """
        condition = self._condition(condition, "if_")
        selection = self._open(Selection, "if_")
        merge, then = selection.merge.result, self._module.new_id()
        self._add_edge(selection, selection.exits)
        self.OpSelectionMerge(merge, control)
        self.OpBranchConditional(condition, then, merge)
        self.OpLabel(result_id=then)
        yield
        self._end_branch(selection, selection.exits, merge)
        self._close(selection)

    @whole_block
    def else_(self) -> Iterator[None]:
        """The code of the `with` block runs where the condition of the `if_` before it is false.

        Raises:
            EditError: It does not directly follow the block of an `if_`.
        """
        module, selection = self._module, self._cursor.closed
        if not (
            isinstance(selection, Selection)
            and not selection.has_else
            and self._cursor.previous() is selection.ending[-1]
        ):
            raise EditError(
                "else_ must directly follow the `with` block of an if_, with no code between; "
                "for a second condition, put another if_ inside the else_"
            )
        branch, otherwise = self._branch_of(selection.exits[0].source), module.new_id()
        self._replace(branch, ops.BranchConditional(branch).replace(false_label=otherwise))
        assign(module, selection, "has_else", True)
        assign(module, selection, "exits", selection.exits[1:])
        self._enter(selection)
        for phi in selection.ending[1:]:
            module.remove(phi)
        self._rewind(selection)
        self.OpLabel(result_id=otherwise)
        yield
        self._end_branch(selection, selection.exits, selection.merge.result)
        self._close(selection)

    @whole_block
    def switch(
        self, selector: Id, *, control: SelectionControl = SelectionControl.None_
    ) -> Iterator[None]:
        """The `with` block holds `case` and `default` blocks. None falls through to the next.

        Args:
            selector: The id of the integer that chooses among them.
            control: A hint for the driver.

        Raises:
            EditError: `selector` is not an integer, or no block is open.
        """
        type = self._type_of(selector, "switch", "the selector")
        if not type.is_int:
            advice = "load() it first" if type.is_pointer else "use if_ for other types"
            raise EditError(f"switch needs an integer, not a {self._type_name(type)}; {advice}")
        switch = self._open(Switch, "switch")
        switch.selector, merge, header = selector, switch.merge.result, self.current_block
        self.OpSelectionMerge(merge, control)
        self.OpSwitch(selector, merge)
        yield
        if switch.default is None:
            append(self._module, switch.exits, Edge(header, {}))
        cases = (each for pair in switch.cases.items() for each in pair)
        branch = self._branch_of(header)
        operands = (ops.Switch(branch).selector, switch.default or merge, *cases)
        self._replace(branch, make(self._module, OP.Switch, operands))
        self._close(switch)

    @whole_block
    def case(self, *values: int) -> Iterator[None]:
        """Directly inside a `switch`: the code for these `values`, which are plain ints.

        Raises:
            EditError: A value has a case already, or does not fit the selector.
        """
        switch, label = self._open_switch("case"), self._module.new_id()
        if not values:
            raise EditError("case needs at least one value; for all others, use default()")
        for value in values:
            if isinstance(value, Id):
                raise EditError(f"case takes plain ints, not the id {self._describe(value)}")
            make(self._module, OP.Switch, (switch.selector, label, value, label))
            if value in switch.cases:
                raise EditError(f"the switch already has a case for {brief(value)}; leave one out")
            put(self._module, switch.cases, int(value), label)
        yield from self._case_body(switch, label)

    @whole_block
    def default(self) -> Iterator[None]:
        """Directly inside a `switch`: the code for every value that has no `case`.

        Raises:
            EditError: The switch has a default already.
        """
        switch, label = self._open_switch("default"), self._module.new_id()
        if switch.default is not None:
            raise EditError("the switch already has a default; leave one out")
        assign(self._module, switch, "default", label)
        yield from self._case_body(switch, label)

    def _branch_of(self, header: Id) -> Instruction:
        """It is looked up anew, since an edit may have replaced the one that was made."""
        label = self._module.definition(header)
        branch = terminator_of(self._module, label) if label else None
        if branch is None or merge_of(self._module, branch) is None:
            raise EditError(f"an edit has taken the block {self._describe(header)} apart")
        return branch

    def _open_switch(self, name: str) -> Switch:
        for switch in self._cursor.constructs[-1:]:
            if isinstance(switch, Switch) and not switch.is_in_case:
                return switch
        raise EditError(f"{name} must stand directly inside `with b.switch(...)`")

    def _case_body(self, switch: Switch, label: Id) -> Iterator[None]:
        assign(self._module, switch, "is_in_case", True)
        self.OpLabel(result_id=label)
        yield
        self._end_branch(switch, switch.exits, switch.merge.result)
        assign(self._module, switch, "is_in_case", False)
