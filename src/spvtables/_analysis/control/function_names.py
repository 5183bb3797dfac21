"""Finds a function by any of the names that a person might type for it."""

from spvtables._analysis.control.bodies import Bodies, Body
from spvtables._analysis.interface.entry_points import entry_points
from spvtables._analysis.snapshot import Snapshot
from spvtables._binary.module import Module
from spvtables._core.errors import SpirvError, brief, printable, suggestion
from spvtables._core.ids import HasId, as_id
from spvtables._core.limits import MAX_QUOTED
from spvtables._disassembler.module_names import friendly_name

_MOST_LISTED = 8


def title_of(snapshot: Snapshot, function: int) -> str:
    """A function's own name, else that of an entry point which starts there, else "%" and its id."""
    name = snapshot.annotations.names(function).get(None)
    return name or snapshot.derived(entry_names).get(function, [""])[0] or f"%{function}"


def entry_names(snapshot: Snapshot) -> dict[int, list[str]]:
    """The names of the entry points that start at each function."""
    found: dict[int, list[str]] = {}
    for entry in snapshot.derived(entry_points):
        found.setdefault(entry.function, []).append(entry.name)
    return found


def find_function(module: Module, wanted: int | HasId | str) -> Body:
    """The function of that id or name. Raises SpirvError unless there is just one."""
    bodies = Snapshot.of(module).derived(Bodies).by_id
    if isinstance(wanted, str):
        return bodies[_named(module, wanted)]
    wanted = as_id(wanted)
    if not hasattr(wanted, "__index__"):
        raise TypeError(f"expected a function's id or name, not {type(wanted).__name__}")
    if wanted not in bodies:
        raise SpirvError(f"%{wanted} is not a function")
    return bodies[wanted]


def _named(module: Module, wanted: str) -> int:
    snapshot = Snapshot.of(module)
    functions = sorted(snapshot.derived(Bodies).by_id)
    entries = snapshot.derived(entry_names)
    titles = {id: title_of(snapshot, id) for id in functions}
    listed = {id: friendly_name(module, id) for id in functions}
    # From the most exact spelling to the loosest. glslang names `light` "light(vf3;f1;".
    spellings = (
        {id: [f"%{listed[id]}", f"%{id}"] for id in functions},
        {id: entries.get(id, []) for id in functions},
        {id: [titles[id]] for id in functions},
        {id: [listed[id], str(id)] for id in functions},
        {id: [titles[id].partition("(")[0]] for id in functions},
    )
    for names in spellings:
        found = [id for id in functions if wanted in names[id]]
        if len(found) == 1:
            return found[0]
        if found:
            choices = _some([f"%{listed[id]}" for id in found])
            raise SpirvError(f"{len(found)} functions are named {brief(wanted)}; choose {choices}")
    short_titles = dict.fromkeys(title.partition("(")[0] for title in titles.values())
    known = [printable(title, MAX_QUOTED) for title in short_titles]
    hint = suggestion(wanted, known) or (f"; choose {_some(known)}" if known else "")
    raise SpirvError(f"no function is named {brief(wanted)}{hint}")


def _some(names: list[str]) -> str:
    more = len(names) - _MOST_LISTED
    return " or ".join(names[:_MOST_LISTED]) + (f" or one of {more} more" if more > 0 else "")
