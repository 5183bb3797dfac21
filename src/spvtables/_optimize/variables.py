"""Turns local variables into values, with phis where different stores meet."""

from functools import partial

from spvtables._binary.tables.known import DECORATION, OP
from spvtables._ir.declarations import Variable, fixed_integer
from spvtables._ir.functions import Block, Function
from spvtables._ir.nodes import Node
from spvtables._ir.phis import Phis
from spvtables._ir.surgery import set_incoming
from spvtables._optimize import debug
from spvtables._optimize.context import Context
from spvtables._optimize.effects import substitute
from spvtables._optimize.pointers import CHAINS, Path, is_plain_access

# To store a part is to make a new whole, which is too dear for a long array.
MOST_PARTS = 64


def promote_variables(function: Function, context: Context) -> bool:
    variables: list[Variable] = []
    pointers: list[Node] = []
    for variable in local_variables(function):
        if context.is_data(variable.data_type) and (paths := fixed_paths(variable, context)):
            variables.append(variable)
            pointers += paths
            _access_as_a_whole(variable, paths)
    if not variables:
        return False
    _Promotion(function, variables, context).run()
    for pointer in pointers:
        for user in list(pointer.users):
            user.erase()
        pointer.erase()
    return True


def local_variables(function: Function) -> list[Variable]:
    first = function.blocks[0].instructions
    return [node for node in first if isinstance(node, Variable) and node.opcode == OP.Variable]


def fixed_paths(root: Node, context: Context) -> dict[Node, Path] | None:
    """Each pointer into a variable, with its indices; None unless all are only loaded and stored."""
    paths: dict[Node, Path] = {root: ()}
    waiting = [(root, True)]
    for pointer, is_small in waiting:
        for user in pointer.users:
            if user.opcode in CHAINS:
                type, path, fits = pointer.type.element, paths[pointer], is_small
                for index in map(fixed_integer, user.operands[1:]):
                    if index is None or not 0 <= index < (type.count or 0):
                        return None
                    fits &= (type.count or 0) <= MOST_PARTS
                    type, path = type.part(index), (*path, index)
                paths[user] = path
                waiting.append((user, fits))
            elif user.opcode == OP.Store:
                if user.operands[1] is pointer or not (is_small and is_plain_access(user, context)):
                    return None
            elif user.opcode == OP.Load:
                if not is_plain_access(user, context):
                    return None
            elif user.name not in (debug.DECLARE, debug.VALUE):
                return None
    return paths


def _access_as_a_whole(variable: Variable, paths: dict[Node, Path]) -> None:
    type = variable.data_type
    for pointer, path in paths.items():
        for user in [] if pointer is variable else list(pointer.users):
            if user.opcode != OP.Load and user.opcode != OP.Store:
                continue
            if not path:
                user.set_operand(0, variable)
                continue
            whole = user.insert_before(Node(OP.Load, type, [variable]))
            if user.opcode == OP.Load:
                user.become(OP.CompositeExtract, [whole, *path])
            else:
                new = Node(OP.CompositeInsert, type, [user.operands[1], whole, *path])
                user.set_operands([variable, user.insert_before(new)])


class _Promotion:
    """Until the end, a store stands for the value that it stores, which may yet be replaced."""

    def __init__(self, function: Function, variables: list[Variable], context: Context) -> None:
        self._function = function
        self._context = context
        self._variables = variables
        self._written: dict[Node, dict[Block, Node]] = {each: {} for each in variables}
        self._declarations: dict[Node, list[Node]] = {}
        self._phis: dict[Node, Phis[Block, Node]] = {}

    def run(self) -> None:
        # Each read, with the store that it reads if that is in its own block.
        reads: list[tuple[Node, Node, Node | None]] = []
        for block in self._function.blocks:
            for node in block.instructions:
                if node.opcode == OP.Load or node.name == debug.DECLARE:
                    variable = node.operands[node.opcode != OP.Load]
                    if variable in self._written:
                        reads.append((node, variable, self._written[variable].get(block)))
                        if node.ext:
                            self._declarations.setdefault(variable, []).append(node)
                elif node.opcode == OP.Store and node.operands[0] in self._written:
                    self._written[node.operands[0]][block] = node
                    self._describe(node.operands[0], node.operands[1], node)
        for node, variable, store in reads:
            assert node.block is not None and isinstance(variable, Variable)
            value = _value(store or self._at_start(variable, node.block))
            if not node.ext:
                substitute(node, value)
            elif value.opcode != OP.Undef:
                debug.describe_value(node, value, node)
        for variable, phis in self._phis.items():
            for phi, pairs in phis.finish():
                set_incoming(phi, [(_value(value), block) for value, block in pairs])
                if variable in self._declarations:
                    assert phi.block is not None
                    after = phi.block.phis[-1].next
                    assert after is not None
                    self._describe(variable, phi, after)

    def _at_start(self, variable: Variable, block: Block) -> Node:
        written, entry = self._written[variable], self._function.blocks[0]
        # Most variables are written once, and need no look at the frontiers.
        if block is entry or not written:
            return self._initial(variable)
        if len(written) == 1 and entry in written:
            return written[entry]
        if variable not in self._phis:
            self._phis[variable] = Phis(
                self._function.control.dominance,
                written,
                partial(self._initial, variable),
                partial(_new_phi, variable),
            )
        return self._phis[variable].at_start(block)

    def _initial(self, variable: Variable) -> Node:
        return variable.initializer or self._context.program.undefined(variable.data_type)

    def _describe(self, variable: Node, value: Node, before: Node) -> None:
        for declaration in self._declarations.get(variable, ()):
            debug.describe_value(declaration, value, before)


def _value(found: Node) -> Node:
    value: Node = found.operands[1] if found.opcode == OP.Store else found
    return value


def _new_phi(variable: Variable, block: Block) -> Node:
    phi = block.insert(Node(OP.Phi, variable.data_type), block.first)
    relaxed = variable.decoration(DECORATION.RelaxedPrecision)
    phi.decorations = (relaxed,) if relaxed else ()
    return phi
