"""Where a value may be used, and what to say about something that is none."""

from spvtables._analysis.control.enclosing_block import function_of
from spvtables._binary.instruction import Instruction
from spvtables._binary.module import Module
from spvtables._binary.tables.known import OP
from spvtables._build.emitting.cursor import Cursor
from spvtables._build.values import TypeId, Value
from spvtables._core.errors import EditError
from spvtables._core.ids import FromId
from spvtables._edit.sections import section_of
from spvtables._generated import roles


def is_global(definition: Instruction) -> bool:
    """An OpUndef stands wherever it was made, so `check_reach` has to look."""
    opcode = definition._number
    if opcode not in roles.GLOBAL_OR_LOCAL:
        return opcode in roles.SECTIONS
    return opcode != OP.Undef and section_of(definition) is not None


def check_present(module: Module, handle: Value | TypeId, id: int) -> None:
    """For one whose instruction has left the module. It follows an edit that replaced that."""
    successor, old = module.definition(id), handle._instruction
    if successor is None:
        raise EditError(
            f"%{int(id)} is no longer in the module: the block that made it was undone, "
            "or an edit removed it; make it again"
        )
    if handle._items is not module._items and successor.words != old.words:
        raise EditError(
            f"an edit has rebuilt the module, and %{int(id)} may mean something else now; "
            "make it again, or ask b.value() for its new id"
        )
    handle._instruction, handle._items = successor, module._items


def check_reach(module: Module, cursor: Cursor, value: Value) -> None:
    """For one that was made in another scope. Code that `before` or `after` place is left to `finish`."""
    scope = value._scope
    if scope.cursor is cursor:
        if scope.has_ended and function_of(module, value._instruction):
            raise EditError(
                f"{value!r} was made in a branch or a loop that has ended, so it does not exist on "
                "every path to here; make a b.carry() before that block, and assign to it"
            )
    elif cursor.is_in_function():
        home = function_of(module, value._instruction)
        if home and home is not cursor.function("a value"):
            raise EditError(f"{value!r} was made in another function; pass it as an argument")


def instead_of(given: object) -> str:
    if isinstance(given, FromId):
        return "that is arithmetic on the number of an id; compute with b.value(id)"
    if isinstance(given, Instruction):
        return "for an instruction, use its .result"
    if isinstance(given, (int, float)):
        return "for a number, use constant()"
    return "use what a call of the Builder returned"
