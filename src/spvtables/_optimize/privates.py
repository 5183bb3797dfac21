"""Makes a private variable local if only an entry point's own function uses it."""

from spvtables._binary.tables.known import OP, STORAGE
from spvtables._ir.declarations import Variable
from spvtables._ir.functions import Function
from spvtables._ir.nodes import NOWHERE, Node
from spvtables._optimize.context import Context
from spvtables._optimize.effects import is_undecorated
from spvtables._optimize.pointers import CHAINS, accesses_of


def localize_privates(context: Context) -> set[Function]:
    """Gives the functions that changed. One that is only ever written loses its stores."""
    program = context.program
    # Any other function may run twice, and find what it left in the variable.
    run_once = {
        entry.function
        for entry in program.entry_points
        if not any(user.opcode == OP.FunctionCall for user in entry.function.users)
    }
    changed: set[Function] = set()
    moved: set[Node] = set()
    for variable in program.variables:
        if variable.storage_class != STORAGE.Private or not is_undecorated(variable):
            continue
        uses = accesses_of(variable, context) if variable.opcode == OP.Variable else None
        functions = {use.block.function for use in uses or () if use.block}
        if uses and all(use.opcode != OP.Load for use in uses):
            for use in uses:
                use.erase()
        elif uses and len(functions) == 1 and functions <= run_once:
            # A debugger looks for a global variable where the debug information says.
            if any(user.ext for user in variable.users):
                continue
            _move(variable, uses, next(iter(functions)), context)
            moved.add(variable)
        else:
            continue
        changed |= functions
    if moved:
        program.globals = [node for node in program.globals if node not in moved]
        for entry in program.entry_points:
            entry.interface = [each for each in entry.interface if each not in moved]
    return changed


def _move(variable: Variable, uses: list[Node], function: Function, context: Context) -> None:
    for pointer in (variable, *[use for use in uses if use.opcode in CHAINS]):
        pointer.type = context.program.pointer(STORAGE.Function, pointer.type.element)
    variable.set_operand(0, STORAGE.Function)
    variable.place = NOWHERE
    entry = function.blocks[0]
    entry.insert(variable, entry.first)
