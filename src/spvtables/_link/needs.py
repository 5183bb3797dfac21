"""Which declarations and functions each of them needs, across the modules."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise

from spvtables._ir.declarations import Variable
from spvtables._ir.functions import Function
from spvtables._ir.nodes import Node
from spvtables._link.merging import CONTINUATIONS
from spvtables._link.parts import Part
from spvtables._optimize.debug import is_debug


def nodes_within(declaration: Node) -> list[Node]:
    """It, a function's code, and their decorations and marks: all that can name a declaration."""
    nodes = [declaration]
    if isinstance(function := declaration, Function):
        nodes += (*function.parameters, *function.preamble, *function.modes, *function.blocks)
        nodes += (*function.instructions, function.end, *function.trailing)
    notes = [note for node in nodes for note in node.decorations]
    for place in dict.fromkeys(node.place for node in nodes):
        nodes += filter(None, (place.line, place.debug_line, place.scope, *place.marks))
    return nodes + notes


class Needs:
    """`part_of` gives the module of each declaration and function, in the order of the result."""

    def __init__(self, parts: Sequence[Part], replacements: Mapping[Node, Node]) -> None:
        self._replacements = replacements
        self.part_of = {node: part for part in parts for node in part.declarations}
        self._direct: dict[Node, list[Node]] = {}
        # A continuation comes with what it continues, and a function with what follows it.
        self._comes_with: dict[Node, Node] = {}
        for part in parts:
            for node, following in pairwise(part.program.globals):
                if following.opcode in CONTINUATIONS:
                    self._comes_with[node] = following
            for function in part.program.functions:
                self._comes_with.update(dict.fromkeys(function.trailing, function))

    def reached(self, roots: Iterable[Node]) -> dict[Node, None]:
        """An import leads to what replaces it. Debug information keeps no code or variable alive."""
        found = dict.fromkeys(waiting := list(roots))
        for node in waiting:
            for each in self._needed_by(node):
                if each not in found:
                    found[each] = None
                    waiting.append(each)
        return found

    def _needed_by(self, declaration: Node) -> list[Node]:
        if declaration in self._replacements:
            return [self._replacements[declaration]]
        if declaration not in self._direct:
            named = dict.fromkeys(self._named_in(declaration))
            named.update({self._comes_with[n]: None for n in named if n in self._comes_with})
            self._direct[declaration] = [each for each in named if each in self.part_of]
        return self._direct[declaration]

    def _named_in(self, declaration: Node) -> Iterator[Node]:
        yield declaration
        for node in nodes_within(declaration):
            yield node.type
            if node.ext:
                yield node.ext.imported
            if is_debug(node):
                yield from (n for n in node.inputs if not isinstance(n, (Function, Variable)))
            else:
                yield from node.inputs
