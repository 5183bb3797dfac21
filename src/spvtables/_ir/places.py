"""Turns the marks that give source lines and scopes into places, and places back into marks."""

from collections.abc import Iterable

from spvtables._binary.blocks import MERGES
from spvtables._binary.tables.known import OP
from spvtables._generated.roles import BODY_ENDS, TERMINATORS, VARIABLES
from spvtables._ir.declarations import NO_TYPE
from spvtables._ir.nodes import NOWHERE, Node, Place
from spvtables._ir.program import make_extended

# A mark's name -> the attribute of a place that it sets, and whether it sets it to itself.
MARKS = {
    "Line": ("line", True),
    "NoLine": ("line", False),
    "Debug.DebugLine": ("debug_line", True),
    "Debug.DebugNoLine": ("debug_line", False),
    "Debug.DebugScope": ("scope", True),
    "Debug.DebugNoScope": ("scope", False),
}
_ENDS = TERMINATORS | BODY_ENDS
# Only an OpLine can stand before these.
_OUTSIDE_CODE = OP("Phi Label Function FunctionParameter FunctionEnd") | VARIABLES


def without_marks(nodes: Iterable[Node]) -> list[Node]:
    """Gives each node its place, and leaves out the marks."""
    kept = []
    place = NOWHERE
    for node in nodes:
        if node.name in MARKS:
            if place.first or place is NOWHERE:
                previous, place = place, Place(place.line, place.debug_line, place.scope)
                place.previous = previous
            attribute, is_set = MARKS[node.name]
            setattr(place, attribute, node if is_set else None)
            place.marks.append(node)
            continue
        if place is not NOWHERE:
            node.place, place.first = place, place.first or node
            if node.opcode in _ENDS:
                place = NOWHERE
        kept.append(node)
    return kept


def with_marks(nodes: Iterable[Node]) -> list[Node]:
    """Puts in the marks that give each node its place."""
    written: list[Node] = []
    current = NOWHERE
    for node in nodes:
        place = node.place
        if place is not current:
            last = written[-1] if written else node
            is_as_read = place.first is node and place.previous is current
            if last.opcode in MERGES:
                is_as_read &= node.index == last.index + len(place.marks) + 1
            if is_as_read:
                written += place.marks
                current = place
            elif last.opcode not in MERGES:
                if node.opcode in _OUTSIDE_CODE:
                    place = Place(place.line, current.debug_line, current.scope)
                written += _marks_between(current, place)
                current = place
        written.append(node)
        if current is not NOWHERE and node.opcode in _ENDS:
            current = NOWHERE
    return written


def _marks_between(old: Place, new: Place) -> list[Node]:
    marks = []
    for before, after, ending in (
        (old.scope, new.scope, "DebugNoScope"),
        (old.debug_line, new.debug_line, "DebugNoLine"),
        (old.line, new.line, ""),
    ):
        if after and not (before and before.operands == after.operands):
            # A mark may be written many times, and each needs an id of its own.
            marks.append(mark := after.blank_copy())
            mark.operands = after.operands
        elif before and not after:
            marks.append(_ending_of(before, ending))
    return marks


def _ending_of(mark: Node, name: str) -> Node:
    if mark.ext is None:
        return Node(OP.NoLine, NO_TYPE)
    return make_extended(mark.ext.sibling(name), mark.type, ())
