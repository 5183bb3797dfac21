"""Which field of a view became which, between two grammars and through the whole history."""

from difflib import SequenceMatcher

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
        for before, after in zip(lost, gained, strict=False):
            if before.shape != after.shape:
                break
            found[before.name] = after.name
    return found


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
