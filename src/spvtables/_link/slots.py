"""Variables and constants of different modules that one entry point finds in the same place.

A shader and its library may both declare a built-in, or a buffer from a header that they share.
Those become one. Two different things in one place are an error.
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
    for part in (each for each in parts if each.symbols):
        # One of these may give the workgroup size, which no entry point names.
        constants = [each for each in part.program.globals if each.decoration(DECORATION.SpecId)]
        for entry in part.program.entry_points:
            holders: dict[str, list[Node]] = {}
            for node in sorted(needs.reached([entry, *constants]), key=order.__getitem__):
                if node in replacements or not (slot := _slot_of(node)):
                    continue
                earlier = holders.setdefault(slot, [])
                rivals = [n for n in earlier if needs.part_of[n] is not needs.part_of[node]]
                twin = next((each for each in rivals if _is_same(each, node, merger)), None)
                if twin and isinstance(node, Variable):
                    replacements[node] = twin
                    _combine_decorations(twin, node)
                elif twin:
                    merger.unite(twin, node)
                elif rivals and not _is_built_in(node):
                    first, second = (_described(each, needs) for each in (rivals[0], node))
                    raise LinkError(
                        f"the entry point {brief(entry.title)} would use both {first} and "
                        f"{second} as {slot}. Move one of them, or declare both alike"
                    )
                else:
                    earlier.append(node)


def _slot_of(node: Node) -> str | None:
    if isinstance(node, Variable):
        return _place_of(node)
    spec_id = node.decoration_value(DECORATION.SpecId)
    return None if spec_id is None else f"specialisation id {spec_id}"


def _place_of(variable: Variable) -> str | None:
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


def _with_its_block(node: Node) -> list[Node]:
    return [node, node.data_type.without_arrays] if isinstance(node, Variable) else [node]


def _is_built_in(node: Node) -> bool:
    notes = (note for each in _with_its_block(node) for note in each.decorations)
    return any(note.kind == DECORATION.BuiltIn for note in notes)


def _name_of(node: Node) -> str | None:
    return next(filter(None, (each.debug_name for each in _with_its_block(node))), None)


def _is_same(first: Node, second: Node, merger: Merger) -> bool:
    names = {_name_of(first), _name_of(second)} - {None}
    return merger.alike(first, second) and (len(names) < 2 or _is_built_in(first))


def _combine_decorations(kept: Node, gone: Node) -> None:
    notes = [n for n in kept.decorations if n.kind not in _PROMISES or gone.decoration(n.kind)]
    notes += [n for n in gone.decorations if n.kind in _CAUTIONS and not kept.decoration(n.kind)]
    kept.decorations = tuple(notes)


def _described(node: Node, needs: Needs) -> str:
    name = _name_of(node)
    return f"{brief(name) if name else f'%{node.id}'} of {needs.part_of[node].name}"
