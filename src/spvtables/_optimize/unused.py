"""Removes the types, constants, global variables and resources that nothing needs any more."""

from spvtables._binary.tables.known import DECORATION, OP, STORAGE
from spvtables._ir.declarations import Variable
from spvtables._ir.nodes import Node, Place
from spvtables._optimize import debug
from spvtables._optimize.calls import CallGraph, remove_functions
from spvtables._optimize.context import Context, is_exported
from spvtables._optimize.debug import is_debug

_RESOURCES = STORAGE("Uniform UniformConstant StorageBuffer PushConstant AtomicCounter")
# Inputs and outputs stay. So does what passes between stages otherwise, such as a ray's payload.
_INTERNAL = STORAGE("Private Workgroup CrossWorkgroup")
_SEEN_FROM_OUTSIDE = DECORATION("SpecId BuiltIn")
# These say nothing unless something names them.
_AUXILIARY = {"Debug.DebugInlinedAt", "Debug.DebugInfoNone", "Debug.DebugExpression"}


def remove_unused_globals(context: Context) -> None:
    program = context.program
    remove_functions(CallGraph(context).unused, context)
    code: list[Node] = [*program.preamble]
    for function in program.functions:
        code += (function, *function.parameters, *function.preamble, *function.modes)
        code += (*function.blocks, *function.instructions, function.end, *function.trailing)
    for entry in program.entry_points:
        code += [each for each in entry.interface if not _can_go(each, context)]
    code += [node for node in program.globals if _is_wanted(node, context)]

    unused = set(program.globals).difference(code)
    places: set[Place] = set()
    for node in code:
        needs = [node.type, *node.operands]
        if node.ext and is_debug(node):
            needs = [each for each in needs if not isinstance(each, Variable)]
        if node.place not in places:
            places.add(place := node.place)
            code += filter(None, (place.line, place.debug_line, place.scope))
        if node.place.first is node:
            code += node.place.marks
        code += [note for note in node.decorations if note.kind != DECORATION.CounterBuffer]
        for each in needs:
            if each in unused:
                unused.remove(each)
                code.append(each)

    variables = [each for each in program.variables if each in unused]
    for node in program.globals:
        # A buffer does not need its counter, and then no longer says that it has one.
        node.decorations = tuple([n for n in node.decorations if unused.isdisjoint(n.operands)])
    program.globals = [
        node
        for node in program.globals
        if (node.operands[0] if node.opcode == OP.TypeForwardPointer else node) not in unused
    ]
    program.forget_declarations()
    # Every decoration of a group also hangs on its target.
    program.groups = []
    for entry in program.entry_points:
        entry.interface = [each for each in entry.interface if each not in unused]
    debug.forget(variables, program)


def _can_go(variable: Variable, context: Context) -> bool:
    storage = variable.storage_class
    return storage in _INTERNAL or (storage in _RESOURCES and not context.keep_resources)


def _is_wanted(node: Node, context: Context) -> bool:
    if node.ext:
        return node.name not in _AUXILIARY
    if node.opcode == OP.GraphEntryPointARM or (node.decorations and is_exported(node)):
        return True
    if isinstance(node, Variable):
        return not _can_go(node, context)
    return any(note.kind in _SEEN_FROM_OUTSIDE and note.member is None for note in node.decorations)
