"""For a function that stays: passes values where pointers were only read, and drops the idle."""

from spvtables._binary.tables.known import OP, STORAGE
from spvtables._ir.declarations import NO_TYPE, Constant, Variable
from spvtables._ir.functions import Function
from spvtables._ir.nodes import Node
from spvtables._optimize import debug
from spvtables._optimize.calls import calls_of, is_only_called
from spvtables._optimize.context import Context
from spvtables._optimize.effects import is_undecorated
from spvtables._optimize.pointers import root_of
from spvtables._optimize.variables import fixed_paths


def simplify_parameters(function: Function, context: Context) -> bool:
    if not function.parameters or not is_only_called(function):
        return False
    calls = calls_of(function)
    changed = False
    for at, parameter in reversed(list(enumerate(function.parameters, 1))):
        arguments = {call.operands[at] for call in calls}
        argument = arguments.pop() if len(arguments) == 1 else None
        if isinstance(argument, Constant) and not parameter.type.is_pointer:
            declarations = [user for user in parameter.users if user.name == debug.DECLARE]
            parameter.replace_uses(argument)
            for declaration in declarations:
                debug.redeclare(declaration)
        if not parameter.users:
            del function.parameters[at - 1]
            for call in calls:
                call.set_operands(call.operands[:at] + call.operands[at + 1 :])
        elif _is_only_read(parameter, context) and all(_is_apart(call, at) for call in calls):
            _pass_value(function, parameter)
            for call in calls:
                load = Node(OP.Load, parameter.type, [call.operands[at]])
                call.set_operand(at, call.insert_before(load))
        else:
            continue
        changed = True
    if changed:
        types = [parameter.type for parameter in function.parameters]
        function.set_operand(1, context.program.type(OP.TypeFunction, function.type, *types))
    return changed


def _is_only_read(parameter: Node, context: Context) -> bool:
    type = parameter.type
    # Where pointers can be stored, there may be another way to the same variable.
    if context.is_physical or context.has_variable_pointers or not is_undecorated(parameter):
        return False
    if type.storage_class != STORAGE.Function or not context.can_compute_with(type.element):
        return False
    paths = fixed_paths(parameter, context)
    return bool(paths) and not any(
        user.opcode == OP.Store for pointer in paths or () for user in pointer.users
    )


def _is_apart(call: Node, at: int) -> bool:
    """Whether no other argument can point into the same variable."""
    root = root_of(call.operands[at])
    others = [
        root_of(each)
        for place, each in enumerate(call.operands)
        if place not in (0, at) and each.type.storage_class == STORAGE.Function
    ]
    return root not in others and (
        isinstance(root, Variable) or all(isinstance(each, Variable) for each in others)
    )


def _pass_value(function: Function, parameter: Node) -> None:
    """The function keeps the value in a variable of its own, which a later pass takes away."""
    entry = function.blocks[0]
    variable = entry.insert(Variable(OP.Variable, parameter.type, [STORAGE.Function]), entry.first)
    parameter.replace_uses(variable)
    parameter.type = parameter.type.element
    nodes = entry.instructions
    last = max(at for at, node in enumerate(nodes) if isinstance(node, Variable))
    uses = [node for node in nodes[:last] if variable in node.operands]
    nodes[last + 1].insert_before(Node(OP.Store, NO_TYPE, [variable, parameter]))
    for use in uses:  # Debug information, which may stand among the variables.
        entry.insert(use, nodes[last + 1])
