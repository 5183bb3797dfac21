"""Which functions call which, and the removal of those that nothing can call."""

from spvtables._analysis.control.graphs import components, depth_first, is_cycle
from spvtables._binary.tables.known import OP
from spvtables._ir.functions import Function
from spvtables._ir.nodes import Node
from spvtables._ir.surgery import erase_function
from spvtables._optimize import debug
from spvtables._optimize.context import Context, is_exported
from spvtables._optimize.debug import is_debug


def calls_of(function: Function) -> list[Node]:
    return [user for user in function.users if user.opcode == OP.FunctionCall]


def size_of(function: Function) -> int:
    return len(function.blocks) + sum(not is_debug(node) for node in function.instructions)


def is_only_called(function: Function) -> bool:
    """Whether its calls are all that needs it, so that it may change, or go with the last."""
    if is_exported(function) or function.trailing:
        return False
    return all(user.opcode == OP.FunctionCall or is_debug(user) for user in function.users)


class CallGraph:
    """`callees_first` has the functions with code that are needed. It leaves out the `unused`."""

    def __init__(self, context: Context) -> None:
        functions = context.program.functions
        callees: dict[Function, list[Function]] = {function: [] for function in functions}
        roots = []
        for function in functions:
            for call in calls_of(function):
                assert call.block is not None
                callees[call.block.function].append(function)
            if function.opcode != OP.Function or not is_only_called(function):
                roots.append(function)
        reached, order = depth_first(callees, roots)
        self.callees_first = [function for function in order if function.blocks]
        self.unused = [function for function in functions if function not in reached]
        cycles = [group for group in components(callees) if is_cycle(callees, group)]
        self.recursive = {function for group in cycles for function in group}


def remove_functions(functions: list[Function], context: Context) -> None:
    gone = set(functions)
    for function in functions:
        erase_function(function)
    debug.forget(functions, context.program)
    context.program.functions = [each for each in context.program.functions if each not in gone]
