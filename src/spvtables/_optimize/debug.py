"""Keeps the debug-information sets true while variables become values and functions are inlined."""

from collections.abc import Iterable

from spvtables._analysis.source.debug_sets import is_non_semantic
from spvtables._binary.tables.known import OP
from spvtables._ir.nodes import Node, Place
from spvtables._ir.program import Program, make_extended

DECLARE, VALUE = "Debug.DebugDeclare", "Debug.DebugValue"
DEFINITION = "Debug.DebugFunctionDefinition"
_DECLARABLE = OP("Variable FunctionParameter")


def is_debug(node: Node) -> bool:
    return node.ext is not None and node.name.startswith("Debug.")


def describe_value(declaration: Node, value: Node, before: Node) -> None:
    """Says that the source variable of a DebugDeclare has `value` from here on."""
    assert declaration.ext is not None
    ext = declaration.ext.sibling("DebugValue")
    variable, _, *rest = declaration.operands
    # The oldest set has no way to say which variable it is about.
    if ext.set.pattern != "DebugInfo":
        new = before.insert_before(make_extended(ext, declaration.type, [variable, value, *rest]))
        new.place = Place(before.place.line, before.place.debug_line, declaration.place.scope)


def redeclare(declaration: Node) -> None:
    """Mends a DebugDeclare whose parameter has given way to an argument, which may be anything."""
    argument = declaration.operands[1]
    if argument.opcode not in _DECLARABLE:
        if not argument.type.is_pointer:
            describe_value(declaration, argument, declaration)
        declaration.erase()


def forget(gone: Iterable[Node], program: Program) -> None:
    """Makes the debug information that names a function or a global variable say that it is gone."""
    nothing: dict[Node, Node] = {}
    for node in gone:
        for user in list(node.users):
            if user.block:
                user.erase()
            elif user.ext:
                imported = user.ext.imported
                if imported not in nothing:
                    ext = user.ext.sibling("DebugInfoNone")
                    nothing[imported] = make_extended(ext, user.type, ())
                    program.globals.append(nothing[imported])
                user.replace_operand(node, nothing[imported])


class InlinedPlaces(dict[Place, Place]):
    """For each place in a function, the place of its copy that stands for one call."""

    def __init__(self, call: Node, program: Program) -> None:
        self._call = call.place
        self._program = program
        # A DebugInlinedAt of the function, or None -> the one that goes on to this call.
        self._chains: dict[Node | None, Node] = {}

    def __missing__(self, place: Place) -> Place:
        scope = place.scope
        if scope and self._call.scope:
            described, inlined_at = (*scope.operands, None)[:2]
            scope = scope.blank_copy()
            scope.set_operands([described, self._chain(inlined_at)])
        self[place] = Place(place.line, place.debug_line, scope or self._call.scope)
        return self[place]

    def _chain(self, link: Node | None) -> Node:
        links = []
        while link is not None and link not in self._chains:
            links.append(link)
            link = (*link.operands, None)[2]
        if link not in self._chains:
            self._chains[None] = self._of_call()
        found = self._chains[link]
        for link in reversed(links):
            found = self._chains[link] = self._add([*link.operands[:2], found])
        return found

    def _of_call(self) -> Node:
        call, program = self._call, self._program
        assert call.scope and call.scope.ext
        mark = call.debug_line or call.line
        line = mark.operands[1] if mark else 0
        if is_non_semantic(call.scope.ext.set):
            if isinstance(line, int):
                line = program.scalar(program.type(OP.TypeInt, 32, 0), line)
        elif not isinstance(line, int):
            line = line.bits
        return self._add([line, *call.scope.operands])

    def _add(self, operands: list[object]) -> Node:
        scope = self._call.scope
        assert scope and scope.ext
        new = make_extended(scope.ext.sibling("DebugInlinedAt"), scope.type, operands)
        self._program.globals.append(new)
        return new
