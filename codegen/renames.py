"""Which field of a view became which, between two grammars and through the whole history."""

from difflib import SequenceMatcher
from functools import cache

from codegen.fields import Field
from codegen.model import Entry, Grammar, Table


def successors(old: list[Field], new: list[Field]) -> dict[str, str | None]:
    """The new name of each old field, or None where its operand is gone."""
    old_names, new_names = ([field.name for field in each] for each in (old, new))
    if [field.shape for field in old] == [field.shape for field in new]:
        return dict(zip(old_names, new_names, strict=True))
    found = {name: name if name in new_names else None for name in old_names}
    # The list itself changed. Between the names that stayed, pair off the fields of like shape.
    matcher = SequenceMatcher(None, old_names, new_names, autojunk=False)
    for _, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        lost = [each for each in old[old_start:old_end] if each.name not in new_names]
        gained = [each for each in new[new_start:new_end] if each.name not in old_names]
        found.update(_paired(tuple(lost), tuple(gained))[1])
    return found


@cache
def _paired(old: tuple[Field, ...], new: tuple[Field, ...]) -> tuple[float, dict[str, str]]:
    """As many pairs as can be, in order; of several ways, the one with the likest names."""
    if not (old and new):
        return 0, {}
    ways = [_paired(old[1:], new), _paired(old, new[1:])]
    if old[0].shape == new[0].shape:
        score, pairs = _paired(old[1:], new[1:])
        likeness = SequenceMatcher(None, old[0].name, new[0].name).ratio()
        ways.insert(0, (score + 1 + likeness, {old[0].name: new[0].name, **pairs}))
    return max(ways, key=lambda way: way[0])


def former_names(grammar: Grammar, table: Table, entry: Entry) -> dict[str, str]:
    """Each name that a field had under an earlier pin, with the last name that it was given."""
    former: dict[str, str] = {}
    for release in grammar.history:
        by_instruction = release.renamed_fields.get(table.key, {})
        renamed = {
            old: new for name in entry.names for old, new in by_instruction.get(name, {}).items()
        }
        former = {old: renamed.get(new, new) for old, new in former.items()} | renamed
    return former
