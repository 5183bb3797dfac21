"""One of the two modules, taken apart into what its ids do not affect and the ids themselves."""

from functools import cached_property
from itertools import chain, filterfalse, repeat
from operator import itemgetter

from spvtables._analysis.snapshot import Snapshot
from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import OP
from spvtables._compare.id_places import groups_of
from spvtables._compare.units import Unit, Units, part
from spvtables._generated.roles import BODY_STARTS, DEBUG

_LISTS = OP("EntryPoint GroupDecorate GroupMemberDecorate")


class Side:
    """Three tuples describe the instruction at each index.

    `results` has the id that it defines, or None, and `uses` its other ids. `shapes` has a hash
    of all its words that are no ids.

    A *note* is a declaration that only says something about an id, such as a name, a decoration
    or an entry point. `notes` gives their indices for each id.
    """

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.words = snapshot.words
        self.position = snapshot.position
        self.units = snapshot.derived(Units)
        results: list[int | None] = [None] * len(self.words)
        for id, index in self.position.items():
            results[index] = id
        uses: list[Words] = [()] * len(self.words)
        # Most instructions hold nothing but ids, and their first word is their shape.
        shapes: list[int] = list(map(itemgetter(0), self.words))
        for group in snapshot.derived(groups_of):
            ids = {group.result, *group.used}
            literals = [place for place in range(1, len(group.rows[0])) if place not in ids]
            if group.used:
                group.store(group.columns(group.used), uses)
            if literals:
                group.store(map(hash, group.columns([0, *literals])), shapes)
        for index in snapshot.redefinitions:
            words = self.words[index]
            uses[index] += (words[snapshot.anatomy(words).result],)
        # Tuples, here and below, because the garbage collector soon stops visiting those.
        self.results, self.uses, self.shapes = tuple(results), tuple(uses), tuple(shapes)

    def opcode_of(self, id: int) -> int:
        """The opcode that defines an id, or that of OpNop."""
        return self.words[self.position[id]][0] & 0xFFFF if id in self.position else OP.Nop

    def shape_of(self, id: int) -> int:
        return self.shapes[self.position[id]] if id in self.position else 0

    def operands_of(self, id: int) -> Words:
        return self.uses[self.position[id]] if id in self.position else ()

    @cached_property
    def bodies(self) -> list["Code"]:
        return [Code(self, unit) for unit in self.units.bodies]

    @cached_property
    def functions(self) -> dict[int, "Code"]:
        return {body.id: body for body in self.bodies if body.id is not None}

    @cached_property
    def homes(self) -> dict[int, "Code"]:
        """The body of each local id."""
        homes: dict[int, Code] = {}
        for body in self.bodies:
            homes.update(zip(body.inner, repeat(body)))
        return homes

    @cached_property
    def declared(self) -> list[int]:
        """The ids that no body defines, in order. Those that nothing defines come first."""
        outside = chain.from_iterable(map(self.uses.__getitem__, self._outside_bodies))
        foreign = set(chain(outside, *(body.outer for body in self.bodies)))
        # Only their order needs a pass over every use, and most modules have none.
        missing = set(filterfalse(self.position.__contains__, foreign))
        uses = chain.from_iterable(self.uses if missing else ())
        undefined = dict.fromkeys(filter(missing.__contains__, uses))
        defined = (self.results[index] for index in self._outside_bodies)
        return [*undefined, *(id for id in defined if id is not None)]

    @cached_property
    def notes(self) -> dict[int, tuple[int, ...]]:
        results, uses = self.results, self.uses
        found: dict[int, list[int]] = {}
        for index in self._outside_bodies:
            if results[index] is None and uses[index]:
                found.setdefault(uses[index][0], []).append(index)
        return {id: tuple(found[id]) for id in sorted(found)}

    def gist(self, note: int) -> int:
        """A note's shape, but for the length of any list of ids at its end."""
        words = self.words[note]
        if words[0] & 0xFFFF not in _LISTS:
            return self.shapes[note]
        anatomy = self.snapshot.anatomy(words)
        return hash((anatomy.opcode, anatomy.enumerants, *(words[at] for at in anatomy.literals)))

    @cached_property
    def decorations(self) -> dict[int, int]:
        """For each id that has any, a hash of its notes that are not debug information."""
        return self._hash_notes(debug=False)

    @cached_property
    def names(self) -> dict[int, int]:
        """For each id that has any, a hash of its other notes."""
        return self._hash_notes(debug=True)

    @cached_property
    def all_notes(self) -> dict[int, int]:
        """For each id that has any, a hash of both kinds."""
        return {id: hash((self.names.get(id), self.decorations.get(id))) for id in self.notes}

    def _hash_notes(self, *, debug: bool) -> dict[int, int]:
        found: dict[int, int] = {}
        for id, notes in self.notes.items():
            for note in notes:
                if (self.words[note][0] & 0xFFFF in DEBUG) == debug:
                    found[id] = found.get(id, 0) + self.gist(note)
        return found

    @cached_property
    def _outside_bodies(self) -> list[int]:
        return sorted(chain(chain.from_iterable(self.units.declarations), self.units.loose))


class Code:
    """A unit, seen from outside.

    `id` is that of its function, if it is one. `inner` has the other ids that it defines, and
    `outer` each use of an id that is not among those. Two units have the same `wiring` if they
    differ in nothing but the numbers of their inner ids and in which outer ids they use.
    """

    __slots__ = ("id", "indices", "inner", "outer", "wiring")

    def __init__(self, side: Side, indices: Unit) -> None:
        self.indices = indices
        defined = [id for id in part(side.results, indices) if id is not None]
        is_function = defined and side.opcode_of(defined[0]) in BODY_STARTS
        self.id = defined.pop(0) if is_function else None
        self.inner = tuple(defined)
        numbers = dict(zip(self.inner, range(1, len(self.inner) + 1), strict=True))
        used = list(chain.from_iterable(part(side.uses, indices)))
        self.outer = tuple(filterfalse(numbers.__contains__, used))
        shapes = part(side.shapes, indices)
        self.wiring = hash((shapes, tuple(map(numbers.get, used, repeat(0))), len(self.inner)))

    @property
    def defined(self) -> tuple[int, ...]:
        return self.inner if self.id is None else (self.id, *self.inner)
