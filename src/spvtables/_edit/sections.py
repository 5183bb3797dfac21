"""Puts a declaration at the end of the section that the specification gives it."""

from collections.abc import Iterable, Sequence

from spvtables._binary.analysis import Analysis
from spvtables._binary.instruction import Instruction
from spvtables._binary.module import Module, checked_module
from spvtables._core.errors import EditError
from spvtables._generated import opcodes, roles
from spvtables._generated.instructions import INSTRUCTIONS
from spvtables.enums import StorageClass

GLOBALS = roles.SECTION_NAMES.index("globals")
LINE_OPCODES = (opcodes.OpLine, opcodes.OpNoLine)


class _SectionEnds(Analysis):
    """Where each section ended when last seen. It is only a hint, so no edit makes it wrong."""

    def __init__(self, module: Module) -> None:
        self.last: dict[int, Instruction] = {}

    def follow(self, added: Sequence[Instruction], removed: Sequence[Instruction]) -> bool:
        return True


def is_local_variable(instruction: Instruction) -> bool:
    is_variable = instruction._form.number in roles.VARIABLES
    return is_variable and instruction.operands[:1] == (StorageClass.Function,)


def section_of(instruction: Instruction) -> int | None:
    """Where it stands when it is outside a function; None if it cannot."""
    opcode = instruction._form.number
    if opcode in roles.GLOBAL_OR_LOCAL and not is_local_variable(instruction):
        return GLOBALS
    return roles.SECTIONS.get(opcode)


def add_instruction(module: Module, instruction: Instruction) -> Instruction:
    """Add a declaration at the end of its section, and return the object that the module holds.

    That serves capabilities, extensions, imports, entry points, execution modes, names,
    decorations, types, constants and global variables. For code, see `Builder`.
    """
    checked_module(module)
    if not isinstance(instruction, Instruction):
        raise TypeError(f"expected an Instruction, not {type(instruction).__name__}")
    section = section_of(instruction)
    if section is None:
        raise EditError(
            f"{instruction.name} has no section of its own; use insert_after(), or a Builder"
        )
    if (result := instruction.result_id) is not None and module.definition(result):
        raise EditError(f"%{result} is already defined; module.new_id() gives a fresh id")
    last = _last_up_to(module, section)
    if last is None:
        module.insert(0, instruction)
    added = module[0] if last is None else module.insert_after(last, instruction)
    _SectionEnds.of(module).last[section] = added
    return added


def later_declarations(module: Module, ids: Iterable[int], user: Instruction) -> list[Instruction]:
    """The globals that must move, in this order, before `user` for it to be able to use `ids`."""
    position, waiting = module.index(user), list(ids)
    found: dict[int, Instruction] = {}
    while waiting:
        definition = module.definition(waiting.pop())
        if definition and section_of(definition) == GLOBALS:
            place = module.index(definition)
            if place >= position and place not in found:
                found[place] = definition
                waiting += definition.ids
    return [found[place] for place in sorted(found)]


def _last_up_to(module: Module, section: int) -> Instruction | None:
    """The search resumes where it last ended, so that many additions take linear time."""
    last = _SectionEnds.of(module).last.get(section)
    if last is None or not module._items.holds(last) or section_of(last) != section:
        last = None
    for instruction in module._items.following(last):
        opcode = instruction._form.number
        if opcode not in INSTRUCTIONS:
            # It may be a type, which what we add may use, but which no earlier section may follow.
            last = instruction if section == GLOBALS else last
            continue
        found = section_of(instruction)
        if found is None or found > section:
            break
        if opcode not in LINE_OPCODES:  # A last OpLine belongs to the first function.
            last = instruction
    return last
