"""What all of the Builder's structured control flow shares: blocks, edges and phis."""

from typing import Any, TypeVar

from spvtables._analysis.control.enclosing_block import (
    BOUNDARIES,
    first_unmarked,
    label_of,
    merge_of,
)
from spvtables._binary.instruction import Instruction
from spvtables._binary.module import Module
from spvtables._binary.tables.known import OP
from spvtables._build.calls import append, assign, put, whole_call
from spvtables._build.constructs import Carried, Construct, Edge, Loop
from spvtables._build.remembered import Remembered
from spvtables._build.values import Values
from spvtables._core.errors import EditError
from spvtables._core.ids import Id
from spvtables._edit.blocks import split_before
from spvtables._edit.safety import make

Kind = TypeVar("Kind", bound=Construct)


class Flow(Values):
    def __init__(self, module: Module, *, check: bool) -> None:
        super().__init__(module, check=check)
        # The merge blocks that control never reaches.
        self._unreached: Remembered[None] = Remembered(module)

    @property
    def current_block(self) -> Id:
        """The label of the block that code goes into. Raises `EditError` if there is none."""
        previous = self._cursor.previous()
        label = label_of(self._module, previous) if previous else None
        if label is None:
            raise EditError("no block is open here; start one with OpLabel")
        return label.result

    @whole_call
    def carry(self, initial: Any, *, type: Id | None = None) -> Carried:
        """A value to carry round loops and out of branches, through its `.value`.

        Args:
            initial: An id or, with `type`, anything that `constant` takes.
            type: Its type, if `initial` does not tell.

        Raises:
            EditError: `initial` does not fit `type`.
        """
        if type is not None:
            initial = self._value(self._type(type, "carry"), initial, "carry")
        elif isinstance(initial, (int, float)) and not isinstance(initial, Id):
            raise EditError(f"carry cannot tell the type of {initial}; give type=")
        type = Id(self._type_of(initial, "carry", "the initial value").id)
        carried = Carried(self, self._cursor, type, initial)
        for innermost in self._cursor.constructs[-1:]:
            append(self._module, innermost.born, carried)
        return carried

    @whole_call
    def extend_phi(self, phi: Id, value: Any, block: Id) -> None:
        """Let `phi` take `value`, an id or a constant's value, when control comes from `block`.

        Raises:
            EditError: `phi` is none, or it already names that block.
        """
        old = self._module.definition(self._id(phi, "extend_phi", "the phi"))
        if old is None or old._number != OP.Phi or old.problem:
            raise EditError(f"extend_phi: {self._describe(phi)} is not the result of an OpPhi")
        if self._id(block, "extend_phi", "the block") in old.operands[1::2]:
            raise EditError(
                f"{self._describe(phi)} already has a value from {self._describe(block)}"
            )
        if not isinstance(value, Id) or self._module.definition(value):
            value = self._value(self._types[old.type], value, "extend_phi")
        self._replace(old, make(self._module, OP.Phi, (*old.operands, value, block), old.type, phi))

    @whole_call
    def _read(self, carried: Carried) -> Id:
        cursor = self._cursor
        if carried._has_ended or carried._cursor is not cursor:
            raise EditError(
                "a carried value serves only in the `with` block that it was made in; "
                "make it before that block, or use a variable()"
            )
        for construct in cursor.constructs[carried._depth :]:
            if carried not in construct.at_start:
                if isinstance(construct, Loop):
                    assign(self._module, carried, "_current", self._header_phi(construct, carried))
                put(self._module, construct.at_start, carried, carried._current)
        return carried._current

    @whole_call
    def _write(self, carried: Carried, new: Any) -> None:
        self._read(carried)
        value = self._value(self._types[carried._type], new, "a carried value")
        assign(self._module, carried, "_current", value)

    def _header_phi(self, loop: Loop, carried: Carried) -> Id:
        header = self._module.definition(loop.header)
        assert header is not None
        with self.after(header):
            return self.OpPhi(carried._type, carried._current, loop.entered_from)

    def _condition(self, value: Any, name: str) -> Id:
        if isinstance(value, bool):
            return self.constant(self.OpTypeBool(), value)
        type = self._type_of(value, name, "the condition")
        if not type.is_bool:
            advice = "compare it with something, as OpINotEqual does"
            if type.is_pointer or type.scalar.is_bool:
                advice = "load() it first" if type.is_pointer else "reduce it with OpAny or OpAll"
            raise EditError(f"{name} needs a bool, not a {self._type_name(type)}; {advice}")
        return Id(value)

    def _open(self, kind: type[Kind], name: str) -> Kind:
        """End the current block here, without a branch yet. What followed is in the merge block."""
        module, cursor = self._module, self._cursor
        self._splits.mend()
        last, was_at_end = cursor.enter_block(name), cursor.is_at_end
        following = first_unmarked(module._items.following(last))
        if following is None or following._number in BOUNDARIES:
            merge = module.insert_after(last, self._label())
        else:
            merge = self._split_after(last)
        construct = kind(self._note(merge), was_at_end)
        self._enter(construct)
        return construct

    def _split_after(self, last: Instruction) -> Instruction:
        module = self._module
        first = module.next(last)
        assert first is not None
        merge = split_before(module, first)
        branch = module.previous(merge)
        assert branch is not None
        if merge_of(module, branch):
            # A loop's header cannot head anything else, nor can its continue target be a merge.
            own = module.insert_before(merge, self._label())
            module.replace(branch, branch.replace(operands=(own.result,)))
            module.insert_before(merge, branch)
            merge = module.insert_before(branch, self._label())
        else:
            module.remove(branch)
        return merge

    def _enter(self, construct: Construct) -> None:
        cursor = self._cursor
        cursor.move(self._module.previous(construct.merge), after=True)
        assign(self._module, cursor, "constructs", (*cursor.constructs, construct))

    def _add_edge(self, construct: Construct, edges: list[Edge]) -> None:
        values = {each: each._current for each in construct.at_start}
        append(self._module, edges, Edge(self.current_block, values))

    def _jump(self, construct: Construct, edges: list[Edge], target: Id) -> None:
        # Even from a block that nothing reaches: wgpu mistakes a case that ends in OpUnreachable.
        self._add_edge(construct, edges)
        self.OpBranch(target)

    def _end_branch(self, construct: Construct, edges: list[Edge], target: Id) -> None:
        """The `with` block of a branch, a case or a loop's body is over."""
        if self._cursor.is_block_open():
            self._jump(construct, edges, target)
        for carried in construct.born:
            assign(self._module, carried, "_has_ended", True)
        assign(self._module, construct, "born", [])
        self._rewind(construct)

    def _rewind(self, construct: Construct) -> None:
        for carried, value in construct.at_start.items():
            assign(self._module, carried, "_current", value)

    def _join(self, construct: Construct, edges: list[Edge]) -> None:
        """At the start of the block that `edges` lead to, give each carried value its one id."""
        for carried in construct.at_start if edges else ():
            incoming = list(construct.values_of(carried, edges))
            joined = incoming[0][0]
            if any(value != joined for value, _ in incoming):
                joined = self.OpPhi(carried._type, *(id for pair in incoming for id in pair))
            assign(self._module, carried, "_current", joined)

    def _close(self, construct: Construct) -> None:
        module, cursor = self._module, self._cursor
        assign(module, cursor, "constructs", cursor.constructs[:-1])
        cursor.move(construct.merge, after=True)
        known = len(self._added)
        self._join(construct, construct.exits)
        phis = [each.instruction for each in self._added[known:]]
        assign(module, construct, "ending", (construct.merge, *phis))
        assign(module, cursor, "closed", construct)
        if all(edge.source in self._unreached for edge in construct.exits):
            self._unreached.add(construct.merge.result, None)
        if construct.was_at_end and module[-1] is construct.ending[-1]:
            cursor.move(None, after=True)

    def _label(self) -> Instruction:
        return make(self._module, OP.Label, result_id=self._module.new_id())

    def _replace(self, old: Instruction, new: Instruction) -> None:
        self._note(self._module.replace(old, new))
