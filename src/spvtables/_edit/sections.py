"""Puts a declaration at the end of the section that the specification gives it."""

from collections.abc import Iterable, Sequence

from spvtables._analysis.control.enclosing_block import LINES, is_local_debug, is_no_code
from spvtables._binary.container.analysis import Analysis
from spvtables._binary.container.sequence import checked_instruction
from spvtables._binary.instruction import Instruction, detached
from spvtables._binary.module import Module
from spvtables._binary.operands.context import anchor_of
from spvtables._binary.tables.known import OP, STORAGE
from spvtables._core.errors import EditError
from spvtables._edit.safety import whole_edit
from spvtables._generated import roles
from spvtables._generated.instructions import INSTRUCTIONS

GLOBALS = roles.SECTION_NAMES.index("globals")


class _SectionEnds(Analysis):
    """Where the search for each section's end may resume, so that additions take linear time."""

    def __init__(self, module: Module) -> None:
        # A section -> its last instruction when last seen, and the one that followed.
        self.seen: dict[int, tuple[Instruction, Instruction | None]] = {}

    def follow(self, added: Sequence[Instruction], removed: Sequence[Instruction]) -> bool:
        return True

    def resume(self, module: Module, section: int) -> Instruction | None:
        if section not in self.seen:
            return None
        last, following = self.seen[section]
        if module._items.holds(last):
            found: Instruction | None = last
        elif following is None:
            found = module[-1] if module else None
        else:
            found = module.previous(following) if module._items.holds(following) else None
        return found if found and section_of(found) == section else None


def is_local_variable(instruction: Instruction) -> bool:
    is_variable = instruction._number in roles.VARIABLES
    return is_variable and instruction.words[3:4] == (STORAGE.Function,)


def section_of(instruction: Instruction) -> int | None:
    """Where it stands when it is outside a function; None if it cannot."""
    opcode = instruction._number
    if opcode not in roles.GLOBAL_OR_LOCAL:
        return roles.SECTIONS.get(opcode)
    if opcode in roles.EXTENDED and instruction._context is not None:
        return GLOBALS if is_no_code(instruction) and not is_local_debug(instruction) else None
    return None if is_local_variable(instruction) else GLOBALS


@whole_edit
def add_instruction(module: Module, instruction: Instruction) -> Instruction:
    """Adds it at the end of its section, and checks no validity."""
    instruction = addable(module, instruction)
    return add_to_section(module, instruction, section_of(instruction) or 0)


def addable(module: Module, instruction: Instruction) -> Instruction:
    """The instruction as the module reads it. Raises if it is code, or its result is taken."""
    words = checked_instruction(instruction).words
    anchor = anchor_of(words)
    context = None if anchor is None else module._find_context(instruction._number, anchor)
    if context and context != instruction._context:
        instruction = detached(words, context)
    if section_of(instruction) is None:
        name = instruction.ext.name if instruction.ext else instruction.name
        raise EditError(f"{name} has no section of its own; use insert_after(), or a Builder")
    if (result := instruction.result_id) is not None and module.definition(result):
        raise EditError(f"%{result} is already defined; module.new_id() gives a fresh id")
    return instruction


def add_to_section(module: Module, instruction: Instruction, section: int) -> Instruction:
    last = _last_up_to(module, section)
    if last is None:
        module.insert(0, instruction)
    added = module[0] if last is None else module.insert_after(last, instruction)
    _SectionEnds.of(module).seen[section] = added, module.next(added)
    return added


def later_declarations(module: Module, ids: Iterable[int], user: Instruction) -> list[Instruction]:
    """The globals that must move, in this order, before `user` for it to be able to use `ids`."""
    position, waiting = module.index(user), list(ids)
    found: dict[int, Instruction] = {}
    while waiting:
        id = waiting.pop()
        announcement = forward_pointer_of(module, id)
        if announcement and module.index(announcement) < position and user._number in roles.TYPES:
            continue
        for declaration in filter(None, (announcement, module.definition(id))):
            if section_of(declaration) == GLOBALS:
                place = module.index(declaration)
                if place >= position and place not in found:
                    found[place] = declaration
                    waiting += declaration.ids
    return [found[place] for place in sorted(found)]


def move_before(module: Module, anchor: Instruction, moved: Iterable[Instruction]) -> None:
    for instruction in moved:
        module.remove(instruction)
        module.insert_before(anchor, instruction)


def forward_pointer_of(module: Module, pointer: int) -> Instruction | None:
    """The OpTypeForwardPointer that lets types use a pointer type before its definition."""
    return module._index(_by_announced_pointer).first(pointer)


def _by_announced_pointer(instruction: Instruction) -> Sequence[int]:
    return instruction.ids if instruction._number == OP.TypeForwardPointer else ()


def _last_up_to(module: Module, section: int) -> Instruction | None:
    last = _SectionEnds.of(module).resume(module, section)
    for instruction in module._items.following(last):
        opcode = instruction._number
        if opcode not in INSTRUCTIONS:
            # It may be a type, which what we add may use, but which no earlier section may follow.
            last = instruction if section == GLOBALS else last
            continue
        found = GLOBALS if opcode in roles.EXTENDED else section_of(instruction)
        if found is None or found > section:
            break
        if opcode not in LINES:  # A last OpLine belongs to the first function.
            last = instruction
    return last
