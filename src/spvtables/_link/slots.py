"""Variables of different modules that one entry point finds in the same place.

A shader and its library may both declare a built-in, or a buffer from a header that they share.
Those become one variable. Two different things in one place are an error.
"""

from collections.abc import Sequence

from spvtables._binary.tables.known import DECORATION, STORAGE
from spvtables._binary.tables.spellings import name_of
from spvtables._core.errors import brief
from spvtables._ir.declarations import Variable
from spvtables._ir.nodes import Node
from spvtables._link.errors import LinkError
from spvtables._link.merging import Merger
from spvtables._link.needs import Needs
from spvtables._link.parts import Part

# The shared variable keeps a promise only if both made it, and takes a caution from either.
_PROMISES = DECORATION("NonWritable NonReadable Restrict")
_CAUTIONS = DECORATION("Coherent Volatile")


def share_slots(
    parts: Sequence[Part], needs: Needs, merger: Merger, replacements: dict[Node, Node]
) -> None:
    """Adds to `replacements`, which `needs` follows."""
    order = {node: at for at, node in enumerate(needs.part_of)}
    for entry in (each for part in parts if part.symbols for each in part.program.entry_points):
        used = [n for n in needs.reached([entry]) if isinstance(n, Variable)]
        holders: dict[str, list[Variable]] = {}
        for variable in sorted(used, key=order.__getitem__):
            if variable in replacements or not (slot := _slot_of(variable)):
                continue
            earlier, part = holders.setdefault(slot, []), needs.part_of[variable]
            rivals = [each for each in earlier if needs.part_of[each] is not part]
            twin = next((each for each in rivals if _is_same(each, variable, merger)), None)
            if twin:
                replacements[variable] = twin
                _combine_decorations(twin, variable)
            elif rivals and not _is_built_in(variable):
                first, second = (_described(each, needs) for each in (rivals[0], variable))
                raise LinkError(
                    f"the entry point {brief(entry.title)} would use both {first} and {second} "
                    f"as {slot}. Move one of them, or declare both with the same name and type"
                )
            else:
                earlier.append(variable)


def _slot_of(variable: Variable) -> str | None:
    value, storage = variable.decoration_value, name_of("StorageClass", variable.storage_class)
    if _is_built_in(variable):
        return f"{storage} built-in {value(DECORATION.BuiltIn)}"
    if (binding := value(DECORATION.Binding)) is not None:
        return f"set {value(DECORATION.DescriptorSet) or 0}, binding {binding}"
    if (location := value(DECORATION.Location)) is not None:
        details = {"component": value(DECORATION.Component), "index": value(DECORATION.Index)}
        rest = "".join(f", {name} {number}" for name, number in details.items() if number)
        return f"{storage} location {location}{rest}"
    return "its push constants" if variable.storage_class == STORAGE.PushConstant else None


def _is_built_in(variable: Variable) -> bool:
    notes = (*variable.decorations, *variable.data_type.without_arrays.decorations)
    return any(note.kind == DECORATION.BuiltIn for note in notes)


def _name_of(variable: Variable) -> str | None:
    return variable.debug_name or variable.data_type.without_arrays.debug_name


def _is_same(first: Variable, second: Variable, merger: Merger) -> bool:
    names = {_name_of(first), _name_of(second)} - {None, ""}
    return merger.alike(first, second) and (len(names) < 2 or _is_built_in(first))


def _combine_decorations(kept: Variable, gone: Variable) -> None:
    notes = [n for n in kept.decorations if n.kind not in _PROMISES or gone.decoration(n.kind)]
    notes += [n for n in gone.decorations if n.kind in _CAUTIONS and not kept.decoration(n.kind)]
    kept.decorations = tuple(notes)


def _described(variable: Variable, needs: Needs) -> str:
    name = _name_of(variable)
    return f"{brief(name) if name else f'%{variable.id}'} of {needs.part_of[variable].name}"
