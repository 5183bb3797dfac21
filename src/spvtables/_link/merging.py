"""Finds the types and constants that are equal, also where pointers make them recursive."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import pairwise

from spvtables._analysis.partition import Partition
from spvtables._binary.tables.known import DECORATION, OP
from spvtables._ir.declarations import Constant, Type
from spvtables._ir.nodes import Node, Note

# SPIR-V allows any other type only once, however it is decorated.
_REPEATABLE = OP(
    "TypeStruct TypeArray TypeRuntimeArray TypeNodePayloadArrayAMDX TypePointer TypeUntypedPointerKHR"
)
CONTINUATIONS = OP(
    "TypeStructContinuedINTEL ConstantCompositeContinuedINTEL SpecConstantCompositeContinuedINTEL"
)


class Merger:
    """Two declarations are `alike` if they have the same operands and decorations, all the way down.

    Reflection shows the names of structs and of specialisation constants, so those that are alike
    are merged only if they have the same names, or if `unite` says that they must be.
    """

    def __init__(self, declarations: Sequence[Node]) -> None:
        long = {a for a, b in pairwise(declarations) if b.opcode in CONTINUATIONS}
        self._nodes = [node for node in declarations if _can_merge(node) and node not in long]
        self._shape_of = _classes(self._nodes, _own_look)
        self._united: dict[Hashable, Hashable] = {}
        self._compared: set[tuple[Node, Node]] = set()

    def alike(self, first: Node, second: Node) -> bool:
        """Whether two constants are alike, or the types of two functions or variables."""
        shapes = ([self._shape_of.get(t, t) for t in _types_of(each)] for each in (first, second))
        return next(shapes) == next(shapes)

    def unite(self, first: Node, second: Node) -> None:
        """Sees to it that two which are `alike` end up with the very same type."""
        waiting = list(zip(_types_of(first), _types_of(second), strict=True))
        while waiting:
            pair = waiting.pop()
            if pair not in self._compared and pair[0] in self._shape_of:
                self._compared.add(pair)
                one, other = map(self._identity, pair)
                if one != other:
                    self._united[other] = one
                waiting += zip(*map(_made_of, pair), strict=False)

    def replacements(self, kept: Iterable[Node]) -> dict[Node, Node]:
        """For each of `kept` that is merged into an earlier one, that one."""
        class_of = _classes(self._nodes, self._identity)
        firsts: dict[int, Node] = {}
        found = {n: firsts.setdefault(class_of[n], n) for n in kept if n in class_of}
        return {node: first for node, first in found.items() if first is not node}

    def _identity(self, node: Node) -> Hashable:
        is_shown = node.opcode == OP.TypeStruct or node.decoration(DECORATION.SpecId)
        names = frozenset((name.member, name.text) for name in node.names if is_shown)
        identity: Hashable = self._shape_of[node], names
        passed = []
        while identity in self._united:
            passed.append(identity)
            identity = self._united[identity]
        self._united.update(dict.fromkeys(passed, identity))
        return identity


def _can_merge(node: Node) -> bool:
    return bool(node.id) and (isinstance(node, (Type, Constant)) or node.opcode == OP.Undef)


def _types_of(node: Node) -> list[Node]:
    """With a function's type, or what an untyped variable holds. A constant stands for itself."""
    if isinstance(node, Constant):
        return [node]
    return [node.type, *(each for each in node.inputs if isinstance(each, Type))]


def _counted_notes(node: Node) -> list[Note]:
    if isinstance(node, Type) and node.opcode not in _REPEATABLE:
        return []
    notes = {note.meaning: note for note in node.decorations}
    return sorted(notes.values(), key=lambda note: (note.kind, str(note.member), _literals(note)))


def _literals(node: Node) -> tuple[str, ...]:
    return tuple("" if isinstance(each, Node) else repr(each) for each in node.operands)


def _own_look(node: Node) -> Hashable:
    notes = ((note.kind, note.member, _literals(note)) for note in _counted_notes(node))
    return node.opcode, _literals(node), *notes


def _made_of(node: Node) -> list[Node]:
    return [node.type, *node.inputs, *(n for note in _counted_notes(node) for n in note.inputs)]


def _classes(nodes: list[Node], look_of: Callable[[Node], Hashable]) -> dict[Node, int]:
    """Nodes share a number if they look the same, and are made of nodes that share numbers."""
    number_of = {node: number for number, node in enumerate(nodes)}
    marks: list[list[tuple[int, int]]] = [[] for _ in nodes]
    palette: dict[Hashable, int] = {}
    colours = []
    for user, node in enumerate(nodes):
        strangers = []
        for place, each in enumerate(_made_of(node)):
            if each in number_of:
                marks[number_of[each]].append((user, place))
            else:
                strangers.append((place, each))
        colours.append(palette.setdefault((look_of(node), *strangers), len(palette)))
    return dict(zip(nodes, Partition(colours, marks).cell_of, strict=True))
