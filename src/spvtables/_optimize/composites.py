"""Takes each part of a composite from where it was made, and builds vectors in one step."""

from typing import Any, NamedTuple

from spvtables._binary.tables.known import OP
from spvtables._ir.declarations import fixed_integer
from spvtables._ir.nodes import Node
from spvtables._optimize.context import Context
from spvtables._optimize.effects import is_undecorated
from spvtables._optimize.folding import is_fixed, part_of
from spvtables._optimize.identities import Rule
from spvtables._optimize.pointers import Path
from spvtables._optimize.variables import MOST_PARTS

# How far to look back. It keeps the work linear.
_MOST_STEPS = 2 * MOST_PARTS
# To name every part is longer than to insert one.
_MOST_REBUILT = 16


class _Origin(NamedTuple):
    """Where a part comes from: `path` within `whole`. `value` is the part, if some node is."""

    whole: Node
    path: Path
    value: Node | None

    @property
    def is_undefined(self) -> bool:
        return self.whole.opcode == OP.Undef


def _origin(whole: Node, path: Path, context: Context) -> _Origin:
    value = None
    for _ in range(_MOST_STEPS):
        value = value if path else whole
        is_open = is_undecorated(whole) or is_fixed(whole)
        step = _step_back(whole, path, context) if is_open else None
        if step is None:
            break
        whole, path = step
    return _Origin(whole, path, value if path else whole)


def _step_back(whole: Node, path: Path, context: Context) -> tuple[Node, Path] | None:
    opcode, operands = whole.opcode, whole.operands
    if opcode == OP.CompositeExtract:
        # Only into a vector: a part of anything larger is better shared than taken out again.
        is_of_vector = not path and len(operands) == 2 and operands[0].type.is_vector
        return (operands[0], (operands[1],)) if is_of_vector else None
    if not path or whole.type.is_cooperative_matrix:
        return None
    if opcode == OP.CompositeInsert:
        place = tuple(operands[2:])
        if path[: len(place)] == place:
            return operands[0], path[len(place) :]
        return None if place[: len(path)] == path else (operands[1], path)
    if opcode == OP.VectorShuffle:
        return _among(operands[:2], operands[2 + path[0]])
    if opcode == OP.CompositeConstruct:
        return _among(operands, path[0]) if whole.type.is_vector else (operands[path[0]], path[1:])
    part = part_of(whole, path[0], context) if is_fixed(whole) else None
    return (part, path[1:]) if part else None


def _among(pieces: list[Node], index: int) -> tuple[Node, Path] | None:
    """The component of vectors and scalars that stand in a row."""
    for piece in pieces:
        if not piece.type.count:
            break
        if index < piece.type.count:
            return piece, () if piece.type.is_scalar else (index,)
        index -= piece.type.count
    return None


def _changed_to(node: Node, opcode: int, operands: list[Any]) -> Node | None:
    if node.opcode == opcode and node.operands == operands:
        return None
    node.become(opcode, operands)
    return node


def _extract(node: Node, context: Context) -> Node | None:
    whole, *path = node.operands
    origin = _origin(whole, tuple(path), context)
    if origin.value and origin.value.type is node.type:
        return origin.value
    if origin.is_undefined and context.can_compute_with(node.type):
        return context.program.undefined(node.type)
    whole, path = origin.whole, [*origin.path]
    if whole.opcode == OP.CompositeExtract and len(whole.users) == 1 and is_undecorated(whole):
        whole, *path = *whole.operands, *path
    return _changed_to(node, OP.CompositeExtract, [whole, *path]) if path else None


def _build(node: Node, context: Context) -> Node | None:
    """For what makes a composite: finds the simplest way to get its parts together."""
    type = node.type
    if not type.count or not context.can_compute_with(type):
        return None
    if type.count > _MOST_REBUILT and node.opcode != OP.CompositeConstruct:
        return _past_overwritten(node)
    origins = [_origin(node, (index,), context) for index in range(type.count)]
    values = [each.value for each in origins]
    if all(value and is_fixed(value) for value in values):
        return context.program.declare(OP.ConstantComposite, type, values)
    if type.is_vector:
        return _build_vector(node, origins, context)
    if all(values):
        return _taken_apart(node, values) or _changed_to(node, OP.CompositeConstruct, values)
    return _past_overwritten(node)


def _taken_apart(node: Node, values: list[Any]) -> Node | None:
    """The composite of the same type whose parts these are, in order."""
    whole = values[0].operands[0] if values[0].opcode == OP.CompositeExtract else None
    is_whole = all(
        value.opcode == OP.CompositeExtract and value.operands == [whole, index]
        for index, value in enumerate(values)
    )
    return whole if whole and is_whole and whole.type is node.type else None


def _past_overwritten(node: Node) -> Node | None:
    if node.opcode != OP.CompositeInsert:
        return None
    part, whole, *path = node.operands
    if whole.opcode == OP.CompositeInsert and whole.operands[2 : 2 + len(path)] == path:
        return _changed_to(node, OP.CompositeInsert, [part, whole.operands[1], *path])
    return None


def _build_vector(node: Node, origins: list[_Origin], context: Context) -> Node | None:
    if any(each.whole is node for each in origins):
        return None
    defined = {at: each for at, each in enumerate(origins) if not each.is_undefined}
    if not defined:
        return context.program.undefined(node.type)
    vectors = {each.whole: None for each in defined.values() if _is_component(each)}
    # What differs from each vector of the same type, which may be little.
    for vector in vectors:
        if vector.type is node.type:
            others = [at for at, each in defined.items() if each[:2] != (vector, (at,))]
            if not others:
                return vector
            if len(others) == 1 and not _is_component(other := defined[others[0]]) and other.value:
                return _changed_to(node, OP.CompositeInsert, [other.value, vector, others[0]])
    if len(vectors) <= 2 and all(map(_is_component, defined.values())):
        first, second = (*vectors, *vectors)[:2]
        starts = {second: first.type.count or 0, first: 0}
        indices = [0 if e.is_undefined else starts[e.whole] + e.path[0] for e in origins]
        return _changed_to(node, OP.VectorShuffle, [first, second, *indices])
    pieces = _pieces(origins)
    return _changed_to(node, OP.CompositeConstruct, pieces) if pieces else _past_overwritten(node)


def _is_component(origin: _Origin) -> bool:
    type = origin.whole.type
    return bool(origin.path) and type.is_vector and type.count is not None


def _pieces(origins: list[_Origin]) -> list[Node] | None:
    """Whole vectors and scalars that give the components in a row."""
    pieces, at = [], 0
    while at < len(origins):
        whole, _, value = origins[at]
        count = (whole.type.count or 0) if _is_component(origins[at]) else 0
        run = [each[:2] for each in origins[at : at + count]]
        if count and run == [(whole, (index,)) for index in range(count)]:
            pieces.append(whole)
            at += count
        elif value:
            pieces.append(value)
            at += 1
        else:
            return None
    return pieces if len(pieces) > 1 else None


def _with_fixed_index(node: Node, context: Context) -> Node | None:
    vector, *new, index = node.operands
    at = fixed_integer(index)
    if at is None or not 0 <= at < (vector.type.count or 0):
        return None
    return _changed_to(node, OP.CompositeInsert if new else OP.CompositeExtract, [*new, vector, at])


RULES: dict[str, Rule] = {
    "CompositeExtract": _extract,
    **dict.fromkeys(("CompositeConstruct", "CompositeInsert", "VectorShuffle"), _build),
    **dict.fromkeys(("VectorExtractDynamic", "VectorInsertDynamic"), _with_fixed_index),
}
