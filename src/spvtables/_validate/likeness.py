"""Which instructions a check cannot tell apart, so that it need see only one of them.

libclc's 25,018 loads are 384 distinct ones by their operands, and its 14,048 stores 899.
"""

from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from operator import itemgetter

from spvtables._analysis.control.bodies import Bodies
from spvtables._analysis.ids.uses import gather
from spvtables._analysis.snapshot import Snapshot
from spvtables._binary.operands.anatomy import Anatomy, Words

# Stands in for an instruction whose second word, if it has one, is no result type.
_UNTYPED: Words = (0, 0)


class Likeness:
    """An operand stands in a key as its type's id; one that counts as itself, as a negative."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot

    def keys(self, by: str, anatomy: Anatomy) -> Iterable[Hashable]:
        """One for each of `snapshot.alike[anatomy]`."""
        uses, indices = self._snapshot.uses, self._snapshot.alike[anatomy]
        columns: list[Iterable[Hashable]] = []
        start = uses.start_of[anatomy]
        for _ in anatomy.operands:
            definers = uses.definers[start : (start := start + len(indices))]
            columns.append(map(self._type_at.__getitem__, definers))
            if by == "operands":
                columns.append(map(self._origin_at.__getitem__, definers))
        if anatomy.has_type:
            columns.append(map(self._type_at.__getitem__, indices))
        if anatomy.literals:
            columns.append(
                map(itemgetter(*anatomy.literals), gather(self._snapshot.words, indices))
            )
        return (
            columns[0] if len(columns) == 1 else zip(*columns or [[0] * len(indices)], strict=True)
        )

    @cached_property
    def _type_at(self) -> Sequence[int]:
        """By the index of a definition, with one more place for what is undefined."""
        snapshot = self._snapshot
        others = [
            index
            for anatomy, indices in snapshot.alike.items()
            if not anatomy.has_type and (anatomy.result or anatomy.understood == 1)
            for index in indices
        ]
        rows = [*snapshot.words, _UNTYPED]
        for index in others:
            rows[index] = _UNTYPED
        found = list(map(itemgetter(1), rows))
        for index in others:
            found[index] = ~index
        return found

    @cached_property
    def _origin_at(self) -> Sequence[int]:
        """A local's first word, which holds its opcode. Globals and functions are themselves."""
        words, bodies = self._snapshot.words, self._snapshot.derived(Bodies).all
        code_start = bodies[0].start if bodies else len(words)
        found = [*range(-1, ~code_start, -1), *map(itemgetter(0), words[code_start:]), 0]
        for body in bodies:
            found[body.start] = ~body.start
        return found
