"""Where the Builder puts an instruction."""

from bisect import bisect_right

from spvtables._binary.instruction import Instruction
from spvtables._binary.module import Module
from spvtables._core.errors import EditError
from spvtables._generated import opcodes, roles
from spvtables._generated.instructions import INSTRUCTIONS
from spvtables._program.sections import (
    GLOBALS,
    LINE_OPCODES,
    add_instruction,
    is_local_variable,
    section_of,
)

# These must stand at the start of their block, before any other code.
_LEADING = {*roles.VARIABLES, opcodes.OpPhi}


class Cursor:
    """A place in a module: after or before `anchor`, or else at the end."""

    def __init__(
        self, module: Module, anchor: Instruction | None = None, *, after: bool = False
    ) -> None:
        if anchor is not None:
            module._place_of(anchor)
        self._module = module
        self._anchor = anchor
        self._after = after
        self._is_inside: tuple[Instruction | None, bool] = (None, False)
        self._last_variables: dict[int, Instruction] = {}
        # Variables of a function that has no block yet.
        self.waiting: list[Instruction] = []

    def place(self, instruction: Instruction) -> None:
        opcode, section = instruction._form.number, section_of(instruction)
        inside = self._inside_function()
        if opcode in roles.GLOBAL_OR_LOCAL and opcode not in roles.VARIABLES:
            section = None if inside or opcode in LINE_OPCODES else section
        if section is not None:
            if section == GLOBALS and self._among_globals():
                self._insert(instruction)
            else:
                add_instruction(self._module, instruction)
        elif opcode in roles.BODY_STARTS and inside:
            raise EditError(f"{instruction.name} cannot start inside a function; end that first")
        elif not (inside or opcode in roles.BODY_STARTS or opcode in roles.BETWEEN_BODIES):
            raise EditError(f"{instruction.name} belongs in a function, and none is open here")
        elif is_local_variable(instruction):
            self._place_variable(instruction)
        else:
            self._insert_code(instruction)

    def make_visible(self, definition: Instruction) -> None:
        """Move a reused declaration up, if it would come after what is added here."""
        previous, module = self._previous(), self._module
        if not (self._among_globals() and section_of(definition) == GLOBALS):
            return
        if definition is self._anchor:
            self._after = True
        elif previous is None or module.index(definition) > module.index(previous):
            module.remove(definition)
            self._insert(definition)

    def _previous(self) -> Instruction | None:
        if self._anchor is None:
            return self._module[-1] if self._module else None
        return self._anchor if self._after else self._module.previous(self._anchor)

    def _among_globals(self) -> bool:
        anchor = self._anchor
        return anchor is not None and section_of(anchor) == GLOBALS and not self._inside_function()

    def _inside_function(self) -> bool:
        """Looks back to the first instruction that can stand in only one kind of place."""
        start = current = self._previous()
        known, inside = self._is_inside
        while current is not None and current is not known:
            opcode = current._form.number
            if opcode in INSTRUCTIONS and opcode not in roles.GLOBAL_OR_LOCAL:
                outside = (roles.SECTIONS, roles.BODY_ENDS, roles.BETWEEN_BODIES)
                inside = not any(opcode in group for group in outside)
                break
            current = self._module.previous(current)
        self._is_inside = (start, inside and current is not None)
        return self._is_inside[1]

    def _insert(self, instruction: Instruction) -> None:
        if self._anchor is None:
            self._module.append(instruction)
        elif self._after:
            self._anchor = self._module.insert_after(self._anchor, instruction)
        else:
            self._module.insert_before(self._anchor, instruction)

    def _insert_code(self, instruction: Instruction) -> None:
        opcode = instruction._form.number
        may_lead = opcode in _LEADING or opcode in LINE_OPCODES
        if self._anchor and self._after and not may_lead and self._inside_function():
            self._anchor = self._last_leading(self._anchor)
        self._insert(instruction)
        if opcode == opcodes.OpLabel:
            waiting, self.waiting = self.waiting, []
            for variable in waiting:
                self._insert(variable)

    def _last_leading(self, start: Instruction) -> Instruction:
        """The last of the variables or phis that follow `start`, or `start` itself."""
        for each in self._module._items.following(start):
            if each._form.number in _LEADING:
                start = each
            elif each._form.number not in LINE_OPCODES and not each._context:
                break
        return start

    def _place_variable(self, variable: Instruction) -> None:
        module, previous = self._module, self._previous()
        assert previous is not None
        starts = module.find(*roles.BODY_STARTS)
        number = bisect_right(starts, module.index(previous), key=module.index)
        if not number:
            raise EditError(f"{variable.name} belongs in a function, and none is open here")
        function = starts[number - 1]
        last = self._last_variables.get(id(function))
        if last is None or not module._items.holds(last):
            last = self._first_label(function)
        if last is None:
            self.waiting.append(variable)
            return
        last = self._last_leading(last)
        self._last_variables[id(function)] = module.insert_after(last, variable)

    def _first_label(self, function: Instruction) -> Instruction | None:
        for each in self._module._items.following(function):
            if each._form.number == opcodes.OpLabel:
                return each
            if each._form.number in roles.BODY_ENDS or each._form.number in roles.BODY_STARTS:
                break
        return None
