"""Which global variables the interface of each entry point must list."""

from spvtables._analysis.control.bodies import Bodies
from spvtables._analysis.control.calls import Calls
from spvtables._analysis.interface.entry_points import entry_points
from spvtables._analysis.snapshot import Snapshot
from spvtables._binary.operands.context import lead_of
from spvtables._binary.tables.known import STORAGE
from spvtables._generated.roles import VARIABLES

# From this version on, an interface lists variables of every storage class.
LISTS_ALL_FROM = (1, 4)
STAGE_STORAGE = STORAGE("Input Output")


class Mentions:
    """Which entry points mention each global id. Get it with `snapshot.derived(Mentions)`.

    This is wider than static use. Debug information counts, and so does a mention by way of another
    global, such as a variable's initializer. `entries` maps an id to a mask, as in `Calls`.
    """

    def __init__(self, snapshot: Snapshot) -> None:
        bodies, reached_by = snapshot.derived(Bodies), snapshot.derived(Calls).reached_by
        words, function_at = snapshot.words, bodies.function_at
        self.entries = {id: 0 for id, index in snapshot.position.items() if not function_at[index]}
        self.variables = [
            words[index][2]
            for index in snapshot.indices(*VARIABLES)
            if not function_at[index] and lead_of(words[index][0])
        ]
        by_globals: list[tuple[int, int]] = []
        for id, index in snapshot.uses_of(self.entries) if any(reached_by.values()) else ():
            if function := function_at[index]:
                self.entries[id] |= reached_by[function]
            elif lead_of(words[index][0]):
                by_globals.append((index, id))
        # A global follows what it uses, so going backwards passes every mention on.
        for index, id in sorted(by_globals, reverse=True):
            self.entries[id] |= self.entries.get(words[index][lead_of(words[index][0])], 0)


def variables_to_list(snapshot: Snapshot) -> list[list[int]]:
    """For each entry point by number, the variables that it must list, in the module's order."""
    found: list[list[int]] = [[] for _ in snapshot.derived(entry_points)]
    if found:
        calls = snapshot.derived(Calls)
        mentions = snapshot.derived(Mentions)
        lists_all = snapshot.header.version >= LISTS_ALL_FROM
        for variable in mentions.variables:
            if lists_all or snapshot.types.of_value(variable).storage_class in STAGE_STORAGE:
                for entry in calls.entries_in(mentions.entries.get(variable, 0)):
                    found[entry.number].append(variable)
    return found
