"""Which function calls which, and so which entry points reach a function or use a variable."""

from collections.abc import Iterable
from functools import cache, cached_property
from itertools import filterfalse

from spvtables._analysis.control.bodies import Bodies
from spvtables._analysis.control.graphs import components, is_cycle
from spvtables._analysis.interface.entry_points import Entry, entry_points
from spvtables._analysis.snapshot import Snapshot
from spvtables._binary.operands.context import lead_of
from spvtables._binary.tables.sets import NON_SEMANTIC_PREFIX
from spvtables._generated.roles import EXTENDED, VARIABLES


class Calls:
    """Get it with `snapshot.derived(Calls)`.

    A set of entry points is an int with a bit for each, so that many entry points over a long chain
    of calls cost little. `entries_in` lists such a mask. `callees` gives, for each function, those
    that its code calls or hands to an instruction that will.
    """

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._bodies = snapshot.derived(Bodies)
        self.entries = snapshot.derived(entry_points)
        self.callees: dict[int, list[int]] = {body.id: [] for body in self._bodies.all}
        for function, callee in self._mentions(self._bodies.by_id.keys()):
            self.callees[function].append(callee)
        self.recursive: set[int] = set()
        self.reached_by = dict.fromkeys(self.callees, 0)
        for entry in self.entries:
            if entry.function in self.reached_by:
                self.reached_by[entry.function] |= entry.bit
        for group in components(self.callees):
            self._pass_on(group)

    def entries_in(self, mask: int) -> list[Entry]:
        digits = f"{mask:b}"[::-1]
        found, at = [], digits.find("1")
        while at >= 0:
            found.append(self.entries[at])
            at = digits.find("1", at + 1)
        return found

    @cached_property
    def used_by(self) -> dict[int, int]:
        """For each global variable, the entry points whose code mentions it: its static use."""
        snapshot, function_at = self._snapshot, self._bodies.function_at
        found = {
            words[2]: 0
            for index in snapshot.indices(*VARIABLES)
            if not function_at[index] and lead_of((words := snapshot.words[index])[0])
        }
        for function, variable in self._mentions(found):
            found[variable] |= self.reached_by[function]
        return found

    @cached_property
    def variables_of(self) -> list[list[int]]:
        """For each entry point by number, the global variables that its code uses, in order.

        Entry points that use the same variables share one list, so it must not be changed.
        """
        by_mask: dict[int, list[int]] = {}
        for variable, mask in self.used_by.items():
            by_mask.setdefault(mask, []).append(variable)
        groups = list(by_mask.values())
        groups_of: list[list[int]] = [[] for _ in self.entries]
        for number, mask in enumerate(by_mask):
            for entry in self.entries_in(mask):
                groups_of[entry.number].append(number)

        @cache
        def merged(numbers: tuple[int, ...]) -> list[int]:
            variables = (variable for number in numbers for variable in groups[number])
            return sorted(variables, key=self._snapshot.position.__getitem__)

        return [merged(tuple(numbers)) for numbers in groups_of]

    def _mentions(self, ids: Iterable[int]) -> list[tuple[int, int]]:
        """(function, id) for each of `ids` that a function's code mentions, once and in order."""
        snapshot, wanted = self._snapshot, set(ids)
        found: dict[tuple[int, int], None] = {}
        for body in self._bodies.all:
            # Few instructions hold such a word at all, and only those need their anatomy.
            for words in filterfalse(wanted.isdisjoint, snapshot.words[body.start + 1 : body.stop]):
                # Debug information may mention what the code does not use.
                if not (
                    words[0] & 0xFFFF in EXTENDED
                    and str(snapshot.context(words)).startswith(NON_SEMANTIC_PREFIX)
                ):
                    used = map(words.__getitem__, snapshot.anatomy(words).ids)
                    for id in sorted(wanted.intersection(used)):
                        found[body.id, id] = None
        return list(found)

    def _pass_on(self, group: list[int]) -> None:
        if is_cycle(self.callees, group):
            self.recursive.update(group)
        mask = 0
        for function in group:
            mask |= self.reached_by[function]
        if mask:
            for function in group:
                for callee in self.callees[function]:
                    self.reached_by[callee] |= mask
