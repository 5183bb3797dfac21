"""Where the Builder puts an instruction."""

from __future__ import annotations

from operator import attrgetter
from typing import Any

from spvtables._analysis.control.enclosing_block import (
    BEFORE_BRANCH,
    LEADING,
    LINES,
    backwards,
    debug_name,
    first_unmarked,
    function_of,
    is_mark,
    is_no_code,
    label_of,
    leading_after,
)
from spvtables._binary.instruction import Instruction
from spvtables._binary.module import Module
from spvtables._binary.tables.known import OP
from spvtables._build.emitting.constructs import Construct
from spvtables._build.emitting.leading import BEFORE_A_LABEL, hoist_phi, place_variable
from spvtables._build.values import Scope
from spvtables._core.errors import EditError
from spvtables._edit.sections import (
    GLOBALS,
    add_to_section,
    is_local_variable,
    later_declarations,
    move_before,
    section_of,
)
from spvtables._generated import roles
from spvtables._generated.instructions import INSTRUCTIONS

_OUTSIDE_BLOCKS = roles.BODY_ENDS | OP("Label FunctionParameter")
_OUTSIDE_FUNCTIONS = {*roles.SECTIONS, *roles.BODY_ENDS, *roles.BETWEEN_BODIES}
# Code that can stand only inside a block, anywhere in it, and leaves it open.
ORDINARY = frozenset(INSTRUCTIONS).difference(
    _OUTSIDE_BLOCKS,
    _OUTSIDE_FUNCTIONS,
    BEFORE_A_LABEL,
    BEFORE_BRANCH,
    LEADING,
    LINES,
    roles.BODY_STARTS,
    roles.EXTENDED,
    roles.GLOBAL_OR_LOCAL,
    roles.VARIABLES,
    (OP.Phi,),
)
GLSL_FUNCTIONS = "GLSL.std.450"
# What a failed call must put back. None of these is changed in place.
_STATE = (
    "_anchor",
    "_after",
    "_opposite",
    "_last_added",
    "_passed_merge",
    "_is_inside",
    "variables",
    "_lines",
)
_state_of = attrgetter(*_STATE)


class Cursor:
    """A place in a module: the end, until `move` puts it after or before an anchor.

    `constructs` holds the `with` blocks of control flow that are open here, outermost first, and
    `closed` the one that ended last. New values belong to `scope`. A `strict` cursor refuses code
    where no block is open.
    """

    def __init__(self, module: Module, *, strict: bool = False) -> None:
        self._module = module
        self._strict = strict
        self._anchor: Instruction | None = None
        self._after = False
        # The neighbour on the other side, which takes over if an edit replaces the anchor.
        self._opposite: Instruction | None = None
        self._last_added: Instruction | None = None
        self._passed_merge: Instruction | None = None
        self._is_inside: tuple[Instruction | None, bool] = (None, False)
        # Variables of a function that has no block yet; lines that wait for what they describe.
        self.variables: tuple[Instruction, ...] = ()
        self._lines: tuple[Instruction, ...] = ()
        self.constructs: tuple[Construct, ...] = ()
        self.closed: Construct | None = None
        self.scope = self.outermost = Scope(self)

    @property
    def is_at_end(self) -> bool:
        return self._anchor is None

    def move(self, anchor: Instruction | None, *, after: bool) -> Cursor:
        self._remember()
        if anchor is not None:
            self._opposite = self._module.next(anchor) if after else self._module.previous(anchor)
        self._anchor, self._after = anchor, after
        return self

    def previous(self) -> Instruction | None:
        module = self._module
        if self._anchor is None:
            return module[-1] if module else None
        if not module._items.holds(self._anchor) and self._opposite is not None:
            self.move(self._opposite, after=not self._after)
        return self._anchor if self._after else module.previous(self._anchor)

    def place(self, instruction: Instruction) -> bool:
        """Put it where it belongs, and say whether that is in a function."""
        opcode = instruction._number
        self._remember()
        if _is_ordinary(instruction) and (last := self._own_ordinary_previous()):
            # All the questions below have known answers then. Asking them took a tenth of a call.
            self._is_inside = (last, True)
            self._insert(instruction)
            return True
        section = section_of(instruction)
        if section is not None and section != GLOBALS:
            add_to_section(self._module, instruction, section)
            return False
        inside = self.is_in_function()
        can_be_local = opcode in roles.GLOBAL_OR_LOCAL and opcode not in roles.VARIABLES
        if inside and can_be_local and not debug_name(instruction):
            section = None
        if opcode in LINES and not inside:
            self._lines += (instruction,)
        elif section is not None:
            self._place_global(instruction)
            return False
        elif opcode in roles.BODY_STARTS:
            self._start_function(instruction, inside)
            return True
        elif not inside and (opcode not in roles.BETWEEN_BODIES or opcode in roles.EXTENDED):
            raise _no_function(instruction.ext.name if instruction.ext else instruction.name)
        elif not is_local_variable(instruction):
            self._place_code(instruction)
        elif not place_variable(self._module, self.function(instruction.name), instruction):
            self.variables += (instruction,)
        return inside

    def flush_lines(self) -> None:
        self._remember()
        lines, self._lines = self._lines, ()
        for line in lines:
            self._place_global(line)

    def enter_block(self, action: str) -> Instruction:
        """Move to where ordinary code would go, and give the instruction before that place."""
        if not self.is_in_function():
            raise _no_function(action)
        self._refuse_closed_block(action)
        previous = self.previous()
        if previous is None or label_of(self._module, previous) is None:
            raise EditError(f"{action} stands in no block; start one with OpLabel")
        return self._make_room(previous, OP.Nop)

    def is_block_open(self) -> bool:
        previous = self.previous()
        if previous and is_mark(previous):
            previous = first_unmarked(backwards(self._module, previous))
        return previous is not None and previous._number not in BEFORE_A_LABEL

    def is_in_function(self) -> bool:
        """Looks back to the first instruction that can stand in only one kind of place."""
        start = current = self.previous()
        known, inside = self._is_inside
        while current is not None and current is not known:
            opcode = current._number
            if opcode in roles.EXTENDED and not is_no_code(current):
                inside = True
                break
            if opcode in INSTRUCTIONS and opcode not in roles.GLOBAL_OR_LOCAL:
                inside = opcode not in _OUTSIDE_FUNCTIONS
                break
            current = self._module.previous(current)
        self._is_inside = (start, inside and current is not None)
        return self._is_inside[1]

    def function(self, action: str) -> Instruction:
        """The start of the function around the cursor."""
        previous = self.previous()
        found = previous and self.is_in_function() and function_of(self._module, previous)
        if not found:
            raise _no_function(action)
        return found

    def _own_ordinary_previous(self) -> Instruction | None:
        """What this cursor added last, if that is ordinary code and stands just before it."""
        last = self._last_added
        return last if last and _is_ordinary(last) and self.previous() is last else None

    def _remember(self) -> None:
        self._module._on_undo(Cursor._restore, self, _state_of(self))

    def _restore(self, state: tuple[Any, ...]) -> None:
        vars(self).update(zip(_STATE, state, strict=True))

    def _insert(self, instruction: Instruction) -> None:
        self._last_added = instruction
        if self._anchor is None:
            self._module.append(instruction)
        elif self._after:
            self._anchor = self._module.insert_after(self._anchor, instruction)
        else:
            self._opposite = self._module.insert_before(self._anchor, instruction)

    def _add_lines_before(self, instruction: Instruction) -> None:
        lines, self._lines = self._lines, ()
        for line in lines:
            self._module.insert_before(instruction, line)

    def _start_function(self, start: Instruction, is_nested: bool) -> None:
        if is_nested:
            raise EditError(
                f"{start.name} cannot start inside a function; end that first, "
                "or build the new one in `with b.function(...)`"
            )
        self._insert(start)
        self._add_lines_before(start)

    def _place_global(self, instruction: Instruction) -> None:
        module, anchor = self._module, self._anchor
        if self._rests_on_a_function(instruction):
            module.append(instruction)
        elif anchor is None or section_of(anchor) != GLOBALS or self.is_in_function():
            add_to_section(module, instruction, GLOBALS)
        else:
            self._insert(instruction)
            # What it uses may have been declared further down.
            later = later_declarations(module, instruction.ids, instruction)
            later = [each for each in later if each is not instruction]
            if any(each is self._anchor for each in later):
                self.move(instruction, after=True)
            move_before(module, instruction, later)
        self._add_lines_before(instruction)

    def _rests_on_a_function(self, instruction: Instruction) -> bool:
        """A non-semantic instruction that describes a function must follow it."""
        if instruction._number != OP.ExtInst or debug_name(instruction):
            return False
        used = filter(None, map(self._module.definition, instruction.ids))
        candidates = (each for each in used if each._number in (OP.Function, OP.ExtInst))
        return any(function_of(self._module, each) for each in candidates)

    def _place_code(self, instruction: Instruction) -> None:
        module, opcode, previous = self._module, instruction._number, self.previous()
        is_checked = self._strict or self.constructs
        if is_checked and opcode not in _OUTSIDE_BLOCKS and not is_mark(instruction):
            self._refuse_closed_block(instruction.name)
        if opcode == OP.Phi and previous and hoist_phi(module, previous, instruction):
            return
        if previous is not None:
            self._make_room(previous, opcode)
        self._insert(instruction)
        if opcode == OP.Label:
            waiting, self.variables = self.variables, ()
            for variable in waiting:
                self._insert(variable)
            self._return_merge(instruction)

    def _return_merge(self, label: Instruction) -> None:
        """A block was split between a merge instruction and its branch, so join them again."""
        module, merge, self._passed_merge = self._module, self._passed_merge, None
        branch = merge and first_unmarked(module._items.following(label))
        if merge and module._items.holds(merge) and branch and branch._number in roles.TERMINATORS:
            move_before(module, branch, [merge])
            self.move(label, after=True)

    def _refuse_closed_block(self, action: str) -> None:
        if self.is_block_open():
            return
        advice = "start the next one with OpLabel"
        if self.constructs:
            advice = self.constructs[-1].advice
        raise EditError(f"{action} stands where no block is open; {advice}")

    def _make_room(self, previous: Instruction, opcode: int) -> Instruction:
        """Step over the variables and phis that follow, or back over a merge instruction."""
        module, is_own = self._module, previous is self._last_added
        if self._anchor is None:
            return previous
        code = previous if is_own else first_unmarked(backwards(module, previous))
        if code and code._number in BEFORE_BRANCH and not is_own:
            if opcode not in roles.TERMINATORS:
                return self.move(code, after=False).previous() or previous
            # The new branch may be meant to take the old one's place. A label will show otherwise.
            is_needed_later = opcode == OP.Branch or code._number == OP.LoopMerge
            self._passed_merge = code if is_needed_later else None
        elif opcode not in LEADING and opcode not in LINES:
            is_at_start = previous._number in LEADING or previous._number == OP.Label
            if (is_at_start or is_no_code(previous)) and (ahead := leading_after(module, previous)):
                self.move(ahead[-1], after=True)
                return ahead[-1]
        return previous


def _is_ordinary(instruction: Instruction) -> bool:
    opcode = instruction._number
    return opcode in ORDINARY or (opcode == OP.ExtInst and instruction._context == GLSL_FUNCTIONS)


def _no_function(action: str) -> EditError:
    return EditError(
        f"{action} belongs in a function, and none is open here; start one with "
        "`with b.entry_point(...)` or `with b.function(...)`, or go into one with b.before()"
    )
