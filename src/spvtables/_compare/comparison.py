"""Compares two modules: guesses a renaming, tries to prove it, and lists what it leaves."""

from collections.abc import Mapping
from itertools import chain
from typing import NamedTuple

from spvtables._analysis.snapshot import Snapshot
from spvtables._compare.canonical import exact_renaming
from spvtables._compare.matching import match
from spvtables._compare.renaming import Renaming
from spvtables._compare.script import Section, sections
from spvtables._compare.side import Side
from spvtables._compare.units import part


class Comparison(NamedTuple):
    """`ids` maps old ids to new ones. `sections` is empty if no instruction differs."""

    same: bool
    ids: Mapping[int, int]
    sections: list[Section]


def compare(old: Snapshot, new: Snapshot) -> Comparison:
    old_side, new_side = Side(old), Side(new)
    if proved := _try(old, new, _in_lockstep(old_side, new_side)):
        return proved
    pairing = match(old_side, new_side)
    renaming = Renaming(old, new, pairing.forward)
    return (
        _proved(renaming)
        or _try(old, new, exact_renaming(old_side, new_side))
        or Comparison(False, renaming.ids, sections(renaming, pairing))
    )


def _in_lockstep(old: Side, new: Side) -> dict[int, int] | None:
    """The only renaming that can be right if nothing has been reordered."""
    if old.shapes != new.shapes:
        return None
    results = zip(old.results, new.results, strict=True)
    defined = {a: b for a, b in results if a is not None and b is not None}
    if _contradicts_code(defined, old, new):
        return None
    uses = zip(chain.from_iterable(old.uses), chain.from_iterable(new.uses), strict=False)
    return dict(uses) | defined


def _contradicts_code(ids: Mapping[int, int], old: Side, new: Side) -> bool:
    """Stops at the first operand that has changed. A proof that fails costs libclc 7% more."""
    for body in old.units.bodies:
        old_ids, new_ids = (list(chain.from_iterable(part(side.uses, body))) for side in (old, new))
        if list(map(ids.get, old_ids, new_ids)) != new_ids:
            return True
    return False


def _try(old: Snapshot, new: Snapshot, ids: Mapping[int, int] | None) -> Comparison | None:
    return None if ids is None else _proved(Renaming(old, new, ids))


def _proved(renaming: Renaming) -> Comparison | None:
    if not renaming.fits_all_instructions():
        return None
    return Comparison(renaming.have_same_header(), renaming.ids, [])
