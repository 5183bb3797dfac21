"""Guesses which id of the new module each id of the old one has become.

The steps go from strong evidence to weak. A wrong guess makes a diff longer, and never wrong.
"""

from collections.abc import Sequence

from spvtables._compare import likeness
from spvtables._compare.functions import Functions
from spvtables._compare.leftovers import Leftovers
from spvtables._compare.likeness import Item, Key, keys_of
from spvtables._compare.pairing import Pairing
from spvtables._compare.sequences import unique_pairs
from spvtables._compare.side import Side
from spvtables._compare.tokens import Tokens


def match(old: Side, new: Side) -> Pairing:
    pairing = Pairing(old, new)
    functions = Functions(pairing)
    for ids in _unique(pairing, old.declared, new.declared, likeness.beyond_doubt):
        pairing.pair(*ids)
    for key in (likeness.whole_body, Tokens.of_body):
        for bodies in _unique(pairing, functions.free(old), functions.free(new), key):
            functions.pair(*bodies)

    hints = _sharing_a_unique_note(old, new)
    for old_id, new_id in hints:
        if old_id in old.functions and new_id in new.functions:
            functions.pair(old.functions[old_id], new.functions[new_id])
    for bodies in _unique(pairing, functions.free(old), functions.free(new), likeness.wiring):
        functions.pair(*bodies)
    hints += _unique(pairing, *pairing.free_declarations(), Tokens.__getitem__)
    for old_id, new_id in hints:
        pairing.vote(old_id, new_id, 0)
    functions.settle()

    leftovers = Leftovers(pairing, functions)
    leftovers.pair_bodies()
    leftovers.pair_declarations()
    functions.pair_values()
    return pairing


def _unique(
    pairing: Pairing, old: Sequence[Item], new: Sequence[Item], key: Key[Item]
) -> list[tuple[Item, Item]]:
    """The pairs whose key occurs once on each side."""
    old_keys, new_keys = keys_of(key, pairing.old_tokens, old), keys_of(
        key, pairing.new_tokens, new
    )
    return [(old[i], new[j]) for i, j in unique_pairs(old_keys, new_keys)]


def _sharing_a_unique_note(old: Side, new: Side) -> list[tuple[int, int]]:
    """The ids with a name, an entry point or a decoration that each module has just once."""
    (old_ids, old_gists), (new_ids, new_gists) = _global_notes(old), _global_notes(new)
    return [(old_ids[i], new_ids[j]) for i, j in unique_pairs(old_gists, new_gists)]


def _global_notes(side: Side) -> tuple[list[int], list[int]]:
    notes = [(id, note) for id in side.notes if id not in side.homes for note in side.notes[id]]
    return [id for id, _ in notes], [side.gist(note) for _, note in notes]
