"""Lists what is left of the difference once the ids have been renamed."""

from collections import deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from spvtables._binary.blocks import LINES
from spvtables._binary.container.index import ANNOTATIONS
from spvtables._binary.operands.anatomy import Words
from spvtables._binary.operands.context import lead_of
from spvtables._compare.block_order import blocks_of, in_new_order
from spvtables._compare.pairing import Pairing
from spvtables._compare.renaming import Renaming
from spvtables._compare.sequences import common_by_levels, gaps, uncrossed, unique_pairs
from spvtables._compare.side import Code
from spvtables._compare.units import Unit, Units, part


class Step(NamedTuple):
    """An instruction, by its index in each module. It is None in a module that lacks it.

    A block that `has_moved` counts as a change of its label alone.
    """

    old: int | None
    new: int | None
    is_change: bool
    has_moved: bool = False


class Section(NamedTuple):
    """The steps of a function that differs, or of the declarations if both bodies are None."""

    old: Code | None
    new: Code | None
    steps: list[Step]


def sections(renaming: Renaming, pairing: Pairing) -> list[Section]:
    """Every instruction that is in no step that `is_change` has an equal in the other module."""
    script = _Script(renaming)
    found = [Section(None, None, script.declarations())]
    old_bodies, new_bodies = pairing.old.bodies, pairing.new.bodies
    places = {body: at for at, body in enumerate(new_bodies)}
    partners = {
        at: places[pairing.bodies[body]]
        for at, body in enumerate(old_bodies)
        if body in pairing.bodies
    }
    for i, j in _merged(len(old_bodies), len(new_bodies), partners):
        old = None if i is None else old_bodies[i]
        new = None if j is None else new_bodies[j]
        old_unit, new_unit = old.indices if old else (), new.indices if new else ()
        if not script.are_equal(old_unit, new_unit):
            found.append(Section(old, new, script.steps(old_unit, new_unit)))
    return found


def _merged(
    old_count: int, new_count: int, partners: dict[int, int]
) -> Iterator[tuple[int | None, int | None]]:
    """Places in the new order. An old one without a partner follows the old one before it."""
    removed_after: dict[int, list[int]] = {}
    last = -1
    for i in range(old_count):
        if i in partners:
            last = partners[i]
        else:
            removed_after.setdefault(last, []).append(i)
    sources = {j: i for i, j in partners.items()}
    for j in range(-1, new_count):
        if j >= 0:
            yield sources.get(j), j
        for i in removed_after.get(j, ()):
            yield i, None


def _result(words: Words) -> Hashable:
    lead = lead_of(words[0])
    return words[lead] if lead else None


def _start(length: int) -> Callable[[Words], Hashable]:
    return lambda words: None if _result(words) else (words[0] & 0xFFFF, words[1:length])


def _setting(words: Words) -> Hashable:
    """The opcode of what concerns the whole module, such as its memory model."""
    return None if _opcode(words) in ANNOTATIONS else _start(1)(words)


# Two declarations with one of these in common are shown as one that has changed.
_RELATED = (_result, _start(4), _start(3), _start(2), _setting)


class _Script:
    def __init__(self, renaming: Renaming) -> None:
        self._renaming = renaming
        self._old, self._new = renaming.rows, renaming.new.words

    def are_equal(self, old: Unit, new: Unit) -> bool:
        return part(self._old, old) == part(self._new, new)

    def declarations(self) -> list[Step]:
        old_units, new_units = self._renaming.old.derived(Units), self._renaming.new.derived(Units)
        old, new = old_units.declarations, new_units.declarations
        loose = self.steps(old_units.loose, new_units.loose)
        if self.are_equal([*chain(*old)], [*chain(*new)]) and [*map(len, old)] == [*map(len, new)]:
            return loose
        partners: dict[int, int] = {}
        _pair_by(partners, old, new, self._old, self._new, part)
        unchanged = set(partners)
        for key in _RELATED:
            _pair_by(partners, old, new, self._old, self._new, _of_main_row(key))
        steps: list[Step] = []
        for i, j in _merged(len(old), len(new), partners):
            old_unit, new_unit = () if i is None else old[i], () if j is None else new[j]
            if i in unchanged:
                steps += [Step(*pair, False) for pair in zip(old_unit, new_unit, strict=True)]
            else:
                steps += self.steps(old_unit, new_unit)
        return steps + loose

    def steps(self, old: Unit, new: Unit) -> list[Step]:
        old, moved = self._with_blocks_in_new_order(old, new)
        old_rows, new_rows = part(self._old, old), part(self._new, new)
        levels = [
            (old_rows, new_rows),
            *(
                (list(map(key, old_rows)), list(map(key, new_rows)))
                for key in (_result_or_opcode, _opcode)
            ),
        ]
        pairs = common_by_levels(levels)
        steps: list[Step] = []
        for at, (left, right) in enumerate(gaps(pairs, len(old), len(new))):
            steps += [Step(old[i], None, True) for i in left]
            steps += [Step(None, new[j], True) for j in right]
            for i, j in pairs[at : at + 1]:
                has_moved = old[i] in moved and old_rows[i] == new_rows[j]
                steps.append(
                    Step(old[i], new[j], has_moved or old_rows[i] != new_rows[j], has_moved)
                )
        return steps

    def _with_blocks_in_new_order(self, old: Unit, new: Unit) -> tuple[Unit, set[int]]:
        """The old indices, and among them those of the labels that have moved."""
        old_rows, new_rows = part(self._old, old), part(self._new, new)
        old_places, new_places = (
            [block.start for block in blocks_of(rows)] for rows in (old_rows, new_rows)
        )
        found = unique_pairs(part(old_rows, old_places), part(new_rows, new_places))
        labels = [(old_places[i], new_places[j]) for i, j in found]
        moved = {old[i] for i, _ in set(labels).difference(uncrossed(labels))}
        return [old[at] for at in in_new_order(old_rows, labels)], moved


def _opcode(words: Words) -> Hashable:
    return words[0] & 0xFFFF


def _result_or_opcode(words: Words) -> Hashable:
    return _result(words), _result(words) is None and _opcode(words)


_UnitKey = Callable[[Sequence[Words], Unit], Hashable]


def _of_main_row(key: Callable[[Words], Hashable]) -> _UnitKey:
    return lambda rows, unit: key(next(rows[at] for at in unit if _opcode(rows[at]) not in LINES))


def _pair_by(
    partners: dict[int, int],
    old: Sequence[Unit],
    new: Sequence[Unit],
    old_rows: Sequence[Words],
    new_rows: Sequence[Words],
    key: _UnitKey,
) -> None:
    """Adds to `partners` the units that are still free and have the same key, unless it is None."""
    waiting: dict[Hashable, deque[int]] = {}
    for j in sorted(set(range(len(new))).difference(partners.values())):
        waiting.setdefault(key(new_rows, new[j]), deque()).append(j)
    waiting.pop(None, None)
    for i in sorted(set(range(len(old))).difference(partners)):
        if alike := waiting.get(key(old_rows, old[i])):
            partners[i] = alike.popleft()
