"""Makes a private variable local if only an entry point's own function uses it.

One that nothing reads, or that only ever holds one constant, is not needed at all.
"""

from spvtables._binary.tables.known import OP, STORAGE
from spvtables._ir.declarations import Constant, Variable
from spvtables._ir.functions import Function
from spvtables._ir.nodes import NOWHERE, Node
from spvtables._optimize.context import Context
from spvtables._optimize.debug import is_debug
from spvtables._optimize.effects import is_undecorated, substitute
from spvtables._optimize.pointers import CHAINS, accesses_of


def localize_privates(context: Context) -> set[Function]:
    """Gives the functions that changed."""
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
        if not uses:
            continue
        functions = {use.block.function for use in uses if use.block}
        constant = _only_value(variable, uses)
        # A debugger looks for a global variable where the debug information says.
        can_move = len(functions) == 1 and not any(map(is_debug, variable.users))
        if constant or all(use.opcode != OP.Load for use in uses):
            for use in uses:
                if constant and use.opcode == OP.Load:
                    substitute(use, constant)
                else:
                    use.erase()
        elif can_move and functions <= run_once:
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


def _only_value(variable: Variable, uses: list[Node]) -> Node | None:
    """The one constant that it ever holds, if it is only used as a whole."""
    if any(use.opcode in CHAINS for use in uses):
        return None
    values = {use.operands[1] for use in uses if use.opcode == OP.Store} | {variable.initializer}
    values.discard(None)
    value = values.pop() if len(values) == 1 else None
    return value if isinstance(value, Constant) else None


def _move(variable: Variable, uses: list[Node], function: Function, context: Context) -> None:
    for pointer in (variable, *[use for use in uses if use.opcode in CHAINS]):
        pointer.type = context.program.pointer(STORAGE.Function, pointer.type.element)
    variable.set_operand(0, STORAGE.Function)
    variable.place = NOWHERE
    entry = function.blocks[0]
    entry.insert(variable, entry.first)
