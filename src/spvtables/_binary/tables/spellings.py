"""What each name means: today, or in exact text from an earlier pin."""

from functools import cache

from spvtables._binary.tables.sets import SETS_BY_MODULE
from spvtables._core.slot import Meanings, Slots
from spvtables._generated.enumerants import ENUMERANTS
from spvtables._generated.instructions import INSTRUCTIONS
from spvtables._generated.masks import MASKS
from spvtables._generated.release import TAG
from spvtables._generated.spellings import ALIASES, HISTORY

KNOWN_TAGS = (*(tag for tag, _ in HISTORY), TAG)


@cache
def meanings(table: str, tag: str = TAG) -> Meanings:
    """Primary names, aliases, and dropped names, which stored text may hold.

    `tag` must be one of `KNOWN_TAGS`.
    """
    found: Meanings = {}
    for _, changes in HISTORY:
        found.update(changes.get(table, {}))
    current = _by_number(table)
    found.update({name: (number, lead, slots) for number, (name, lead, slots) in current.items()})
    for alias, number in ALIASES.get(table, {}).items():
        found[alias] = found[current[number][0]]
    # Undo the upgrades one by one, back to the last time that `tag` was the pin.
    if tag != TAG:
        for earlier, changes in reversed(HISTORY):
            found.update(changes.get(table, {}))
            if earlier == tag:
                break
    return found


@cache
def current_numbers(table: str) -> dict[str, int]:
    """Primary names and aliases. A dropped name is left out, since its number may be reused."""
    primary = {row[0]: number for number, row in _by_number(table).items()}
    return {**ALIASES.get(table, {}), **primary}


def name_of(table: str, number: int) -> str:
    """The primary name of an opcode, an enumerant or a mask bit; else the number as text."""
    row = _by_number(table).get(number)
    return row[0] if row else str(number)


@cache
def _by_number(table: str) -> dict[int, tuple[str, int, Slots]]:
    if table == "Op":
        return INSTRUCTIONS
    ext_set = SETS_BY_MODULE.get(table.removesuffix(".Op"))
    rows = ext_set.rows if ext_set else ENUMERANTS.get(table) or MASKS.get(table, {})
    return {number: (name, 0, slots) for number, (name, slots) in rows.items()}
