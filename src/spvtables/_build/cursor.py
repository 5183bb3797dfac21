"""Where the Builder puts an instruction."""

from bisect import bisect_right

from spvtables._binary.instruction import Instruction
from spvtables._binary.module import Module
from spvtables._binary.sets import NON_SEMANTIC_PREFIX, find_set
from spvtables._core.errors import EditError
from spvtables._edit.sections import (
    GLOBALS,
    LINE_OPCODES,
    add_instruction,
    is_local_variable,
    later_declarations,
    section_of,
)
from spvtables._generated import opcodes, roles
from spvtables._generated.instructions import INSTRUCTIONS

# These must stand at the start of their block, before any other code.
_LEADING = {*roles.VARIABLES, opcodes.OpPhi}
# These must stand directly before their block's branch.
MERGES = (opcodes.OpSelectionMerge, opcodes.OpLoopMerge)


def is_no_code(instruction: Instruction) -> bool:
    """Lines and non-semantic or debug instructions may stand between any others."""
    context = instruction._context
    if not isinstance(context, str):
        return instruction._form.number in LINE_OPCODES
    ext_set = find_set(context)
    is_debug = ext_set is not None and ext_set.pattern in roles.SETS_DEBUG_INFORMATION
    return is_debug or context.startswith(NON_SEMANTIC_PREFIX)


class Cursor:
    """A place in a module: the end, until `move` puts it after or before an anchor."""

    def __init__(self, module: Module) -> None:
        self._module = module
        self._anchor: Instruction | None = None
        self._after = False
        # The neighbour on the other side, which takes over if an edit replaces the anchor.
        self._opposite: Instruction | None = None
        self._last_added: Instruction | None = None
        self._is_inside: tuple[Instruction | None, bool] = (None, False)
        # The function around the cursor and its last variable, once they are known.
        self._function: Instruction | None = None
        self._last_variable: Instruction | None = None
        # Variables of a function that has no block yet; lines that wait for what they describe.
        self.variables: list[Instruction] = []
        self._lines: list[Instruction] = []

    def move(self, anchor: Instruction, *, after: bool) -> "Cursor":
        self._opposite = self._module.next(anchor) if after else self._module.previous(anchor)
        self._anchor, self._after = anchor, after
        return self

    def place(self, instruction: Instruction) -> None:
        opcode, section = instruction._form.number, section_of(instruction)
        if section is not None and section != GLOBALS:
            add_instruction(self._module, instruction)
            return
        inside = self._inside_function()
        if opcode in roles.GLOBAL_OR_LOCAL and opcode not in roles.VARIABLES:
            is_code = opcode in roles.EXTENDED and not is_no_code(instruction)
            section = None if inside or is_code else section
        if opcode in LINE_OPCODES and not inside:
            self._lines.append(instruction)
        elif section is not None:
            self._place_global(instruction)
        elif opcode in roles.BODY_STARTS:
            if inside:
                raise EditError(
                    f"{instruction.name} cannot start inside a function; end that first"
                )
            self._insert(instruction)
            self._add_lines_before(instruction)
            self._function, self._last_variable = instruction, None
        elif not inside and (opcode not in roles.BETWEEN_BODIES or opcode in roles.EXTENDED):
            raise _no_function(instruction)
        elif is_local_variable(instruction):
            self._place_variable(instruction)
        else:
            self._place_code(instruction)

    def flush_lines(self) -> None:
        for line in self._lines:
            self._place_global(line, with_lines=False)
        self._lines = []

    def _previous(self) -> Instruction | None:
        module = self._module
        if self._anchor is None:
            return module[-1] if module else None
        if not module._items.holds(self._anchor) and self._opposite is not None:
            self.move(self._opposite, after=not self._after)
        return self._anchor if self._after else module.previous(self._anchor)

    def _inside_function(self) -> bool:
        """Looks back to the first instruction that can stand in only one kind of place."""
        start = current = self._previous()
        known, inside = self._is_inside
        while current is not None and current is not known:
            opcode = current._form.number
            if opcode in roles.EXTENDED and not is_no_code(current):
                inside = True
                break
            if opcode in INSTRUCTIONS and opcode not in roles.GLOBAL_OR_LOCAL:
                outside = (roles.SECTIONS, roles.BODY_ENDS, roles.BETWEEN_BODIES)
                inside = not any(opcode in group for group in outside)
                break
            current = self._module.previous(current)
        self._is_inside = (start, inside and current is not None)
        return self._is_inside[1]

    def _insert(self, instruction: Instruction) -> None:
        self._last_added = instruction
        if self._anchor is None:
            self._module.append(instruction)
        elif self._after:
            self._anchor = self._module.insert_after(self._anchor, instruction)
        else:
            self._opposite = self._module.insert_before(self._anchor, instruction)

    def _add_lines_before(self, instruction: Instruction) -> None:
        lines, self._lines = self._lines, []
        for line in lines:
            self._module.insert_before(instruction, line)

    def _place_global(self, instruction: Instruction, *, with_lines: bool = True) -> None:
        module, anchor = self._module, self._anchor
        if anchor is None or section_of(anchor) != GLOBALS or self._inside_function():
            add_instruction(module, instruction)
        else:
            self._insert(instruction)
            # What it uses may have been declared further down.
            later = later_declarations(module, instruction.ids, instruction)
            later = [each for each in later if each is not instruction]
            if any(each is self._anchor for each in later):
                self.move(instruction, after=True)
            for declaration in later:
                module.remove(declaration)
                module.insert_before(instruction, declaration)
        if with_lines:
            self._add_lines_before(instruction)

    def _place_code(self, instruction: Instruction) -> None:
        opcode, previous = instruction._form.number, self._previous()
        if self._anchor is not None and previous is not None:
            follows_merge = previous._form.number in MERGES and previous is not self._last_added
            if follows_merge and opcode not in roles.TERMINATORS:
                self.move(previous, after=False)
            elif opcode not in _LEADING and opcode not in LINE_OPCODES:
                last = self._last_leading(previous)
                if last is not previous:
                    self.move(last, after=True)
        self._insert(instruction)
        if opcode == opcodes.OpLabel:
            waiting, self.variables = self.variables, []
            for variable in waiting:
                self._insert(variable)

    def _last_leading(self, start: Instruction) -> Instruction:
        """The last of the variables or phis that follow `start`, or `start` itself."""
        for each in self._module._items.following(start):
            if each._form.number in _LEADING:
                start = each
            elif not is_no_code(each):
                break
        return start

    def _place_variable(self, variable: Instruction) -> None:
        module, last = self._module, self._last_variable
        if last is None or not module._items.holds(last):
            last = self._first_label(self._enclosing_function(variable))
        if last is None:
            self.variables.append(variable)
        else:
            self._last_variable = module.insert_after(self._last_leading(last), variable)

    def _enclosing_function(self, variable: Instruction) -> Instruction:
        module, previous = self._module, self._previous()
        if self._function is None or not module._items.holds(self._function):
            starts = module.find(*roles.BODY_STARTS)
            number = previous and bisect_right(starts, module.index(previous), key=module.index)
            if not number:
                raise _no_function(variable)
            self._function = starts[number - 1]
        return self._function

    def _first_label(self, function: Instruction) -> Instruction | None:
        for each in self._module._items.following(function):
            if each._form.number == opcodes.OpLabel:
                return each
            if each._form.number in roles.BODY_ENDS or each._form.number in roles.BODY_STARTS:
                break
        return None


def _no_function(instruction: Instruction) -> EditError:
    return EditError(f"{instruction.name} belongs in a function, and none is open here")
