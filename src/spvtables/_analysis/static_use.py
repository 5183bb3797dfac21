"""Which entry points' code uses which global variables."""

from collections.abc import Iterable

from spvtables._binary.module import Module
from spvtables._binary.sets import NON_SEMANTIC_PREFIX
from spvtables._reflect.interface import EntryPoint


def users_of(
    module: Module, variables: Iterable[int], entry_points: list[EntryPoint]
) -> dict[int, list[str]]:
    """For each variable, the names of the entry points that reach it through their calls."""
    users: dict[int, list[str]] = {id: [] for id in variables}
    if not (users and entry_points):
        return users
    # From a function to the variables and functions that it mentions.
    functions = module.functions()
    mentions: dict[int, set[int]] = {id: set() for id in (*users, *(each.id for each in functions))}
    for function in functions:
        for instruction in function.instructions:
            # Debug information may mention a variable that the code does not use.
            if not str(instruction._context).startswith(NON_SEMANTIC_PREFIX):
                for id in instruction.ids:
                    if id in mentions:
                        mentions[function.id].add(id)
    reached: dict[int, list[int]] = {}
    for entry in entry_points:
        if entry.id not in reached:
            seen, waiting = {int(entry.id)}, [int(entry.id)]
            while waiting:
                new = mentions.get(waiting.pop(), set()) - seen
                seen |= new
                waiting += new
            reached[entry.id] = [id for id in seen if id in users]
        for variable in reached[entry.id]:
            users[variable].append(entry.name)
    return users
