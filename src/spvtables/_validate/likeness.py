"""Which instructions a check cannot tell apart, so that it need see only one of them.

libclc's 126,653 instructions are about 5,000 distinct ones by their types.
"""

from collections.abc import Hashable, Iterable
from functools import cached_property
from operator import itemgetter

from spvtables._analysis.bodies import Bodies
from spvtables._analysis.snapshot import Snapshot
from spvtables._binary.anatomy import Anatomy, Words


class Likeness:
    """A value stands in a key as a negative number, and every other id as itself."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot

    def keys(self, by: str, anatomy: Anatomy, rows: list[Words]) -> list[Hashable]:
        stand_in = (self._by_type if by == "types" else self._by_origin).get
        columns: list[Iterable[int]] = []
        for place in anatomy.ids:
            ids = list(map(itemgetter(place), rows))
            columns.append(ids if anatomy.has_type and place == 1 else map(stand_in, ids, ids))
        if anatomy.literals:
            columns.append(map(itemgetter(*anatomy.literals), rows))
        if len(columns) == 1:
            return list(columns[0])
        return list(zip(*columns, strict=True)) if columns else [0] * len(rows)

    @cached_property
    def _by_type(self) -> dict[int, int]:
        found: dict[int, int] = {}
        for _, rows in self._values:
            found.update({words[2]: ~words[1] for words in rows})
        return found

    @cached_property
    def _by_origin(self) -> dict[int, int]:
        bodies = self._snapshot.derived(Bodies).all
        first_local = bodies[0].start if bodies else len(self._snapshot.words)
        found: dict[int, int] = {}
        for opcode, rows in self._values:
            found.update({words[2]: ~(words[1] << 16 | opcode) for words in rows})
        for words in self._snapshot.words[:first_local]:
            if len(words) > 2 and self._snapshot.definitions.get(words[2]) is words:
                found.pop(words[2], None)
        for body in bodies:
            found.pop(body.id, None)
        return found

    @cached_property
    def _values(self) -> list[tuple[int, list[Words]]]:
        row = self._snapshot.words.__getitem__
        return [
            (anatomy.opcode, list(map(row, indices)))
            for anatomy, indices in self._snapshot.alike.items()
            if anatomy.has_type
        ]
