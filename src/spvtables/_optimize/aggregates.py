"""Splits a local struct or array into one variable for each part, so that each can be a value."""

from spvtables._binary.tables.known import OP, STORAGE
from spvtables._ir.declarations import Constant, Variable, fixed_integer
from spvtables._ir.functions import Function
from spvtables._ir.nodes import Name, Node
from spvtables._optimize.context import Context
from spvtables._optimize.effects import is_undecorated
from spvtables._optimize.pointers import CHAINS, accesses_of, is_plain_access
from spvtables._optimize.variables import MOST_PARTS, fixed_paths, local_variables


def split_aggregates(function: Function, context: Context) -> bool:
    waiting = local_variables(function)
    count = len(waiting)
    for variable in waiting:
        type = variable.data_type
        if (type.is_struct or type.is_array) and _is_worth_splitting(variable, context):
            waiting += _split(variable, context)
    return len(waiting) > count


def _is_worth_splitting(variable: Variable, context: Context) -> bool:
    type, initializer = variable.data_type, variable.initializer
    if not (type.count and is_undecorated(variable) and context.is_data(type)):
        return False
    if initializer and not (isinstance(initializer, Constant) and _can_be_parted(initializer)):
        return False
    for user in variable.users:
        if user.opcode in CHAINS and len(user.operands) > 1:
            index = fixed_integer(user.operands[1])
            if index is None or not 0 <= index < type.count:
                return False
        elif (
            user.opcode not in (OP.Load, OP.Store)
            or variable in user.operands[1:]
            or type.count > MOST_PARTS
            or not is_plain_access(user, context)
        ):
            return False
    chains = [user for user in variable.users if user.opcode in CHAINS]
    # Arithmetic on a pointer to one part may reach the next.
    if not chains or (context.is_physical and accesses_of(variable, context) is None):
        return False
    # What is only ever stored as a whole does better as one value.
    paths = fixed_paths(variable, context)
    return paths is None or any(
        user.opcode == OP.Store for pointer in paths if paths[pointer] for user in pointer.users
    )


def _can_be_parted(constant: Constant) -> bool:
    return constant.opcode == OP.ConstantNull or constant.parts is not None


def _split(variable: Variable, context: Context) -> list[Variable]:
    type = variable.data_type
    parts: dict[int, Variable] = {}

    def part(index: int) -> Variable:
        if index not in parts:
            parts[index] = _new_part(variable, index, context)
        return parts[index]

    everything = range(type.count or 0)
    for user in list(variable.users):
        if user.opcode == OP.Load:
            loads = [Node(OP.Load, type.part(index), [part(index)]) for index in everything]
            user.become(OP.CompositeConstruct, map(user.insert_before, loads))
        elif user.opcode == OP.Store:
            for index in everything:
                value = Node(OP.CompositeExtract, type.part(index), [user.operands[1], index])
                user.insert_before(value)
                user.insert_before(Node(OP.Store, user.type, [part(index), value]))
            user.erase()
        else:
            _, first, *rest = user.operands
            user.set_operands([new := part(fixed_integer(first) or 0), *rest])
            if not rest and user.type is new.type:
                user.replace(new)
    variable.erase()
    return list(parts.values())


def _new_part(variable: Variable, index: int, context: Context) -> Variable:
    program, whole = context.program, variable.data_type
    type, initializer = whole.part(index), variable.initializer
    operands: list[object] = [STORAGE.Function]
    if isinstance(initializer, Constant):
        given = initializer.parts
        operands.append(given[index] if given else program.declare(OP.ConstantNull, type))
    new = Variable(OP.Variable, program.pointer(STORAGE.Function, type), operands)
    new.decorations = variable.decorations
    if name := variable.debug_name:
        member = whole.member_name(index)
        new.names = (Name(f"{name}.{member}" if member else f"{name}[{index}]"),)
    variable.insert_before(new)
    return new
