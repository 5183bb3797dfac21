"""What two bodies, or two declared ids, may have in common. Each function here gives a key."""

from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

from spvtables._compare.side import Code
from spvtables._compare.tokens import Tokens
from spvtables._generated.roles import VARIABLES

Item = TypeVar("Item", int, Code)
# An item for which it gives None is like no other.
Key = Callable[[Tokens, Item], Hashable]


def keys_of(key: Key[Item], tokens: Tokens, items: Sequence[Item]) -> list[Hashable]:
    keys = (key(tokens, item) for item in items)
    return [object() if each is None else each for each in keys]


def whole_body(tokens: Tokens, body: Code) -> Hashable:
    return hash((tokens.of_body(body), *map(tokens.side.all_notes.get, body.defined)))


def wiring(_: Tokens, body: Code) -> Hashable:
    return body.wiring


def whole_declaration(tokens: Tokens, id: int) -> Hashable:
    return tokens[id], tokens.side.names.get(id)


def beyond_doubt(tokens: Tokens, id: int) -> Hashable:
    """Two variables may have swapped their names or their bindings, so their uses must decide."""
    side = tokens.side
    if id not in side.position or side.opcode_of(id) in VARIABLES:
        return None
    return whole_declaration(tokens, id)


def notes(tokens: Tokens, id: int) -> Hashable:
    side = tokens.side
    return (side.names.get(id), side.decorations.get(id)) if id in side.notes else None


def shape_and_notes(tokens: Tokens, id: int) -> Hashable:
    return tokens.side.shape_of(id), notes(tokens, id)


def shape(tokens: Tokens, id: int) -> Hashable:
    return tokens.side.shape_of(id)


def opcode_and_operands(tokens: Tokens, id: int) -> Hashable:
    return tokens.side.opcode_of(id), tokens.of(tokens.side.operands_of(id))
