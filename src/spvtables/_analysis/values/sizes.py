"""The sizes of arrays and workgroups that specialisation constants give."""

from collections.abc import Container, Iterator

from spvtables._analysis.ids.definitions import opcode_of
from spvtables._analysis.ids.mentions import named
from spvtables._analysis.interface.entry_points import entry_points
from spvtables._analysis.snapshot import Snapshot
from spvtables._analysis.values.constants import Constants
from spvtables._binary.module import Module
from spvtables._binary.tables.known import BUILT_IN, DECORATION, MODE, OP
from spvtables._generated import groups


def has_open_sizes(snapshot: Snapshot) -> bool:
    """Whether a specialisation constant may give the size of a type or of a workgroup."""
    if groups.SPEC_CONSTANTS.isdisjoint(snapshot.opcodes):
        return False
    sizes = _workgroup_sizes(snapshot)
    for words in snapshot.find(*groups.TYPES, OP.ExecutionModeId):
        sizes += [words[at] for at in snapshot.anatomy(words).ids]
    return any(opcode_of(snapshot.definitions[id]) in groups.SPEC_CONSTANTS for id in sizes)


def wrong_sizes(
    module: Module, constants: Constants, unsettled: Container[int] = ()
) -> Iterator[str]:
    """A sentence for each size that could not be wrong while it was open, but is with these values.

    The constants in `unsettled` stay open.
    """
    snapshot, lengths = Snapshot.of(module), {}
    for words in snapshot.find(OP.TypeArray):
        array = snapshot.types[words[1]] if len(words) > 3 and words[3] not in unsettled else None
        if array and array.count is None and (length := constants.integer(words[3])) is not None:
            lengths[array.id] = length
            if length < 1:
                yield f"the array {named(module, array.id)} would have {length} elements"
    for words in snapshot.find(OP.ConstantComposite, OP.SpecConstantComposite):
        if (given := len(words) - 3) >= 0 and lengths.get(words[1], given) != given:
            yield (
                f"the constant {named(module, words[2])} lists {given} elements, "
                f"but its array would have {lengths[words[1]]}"
            )
    for size in _workgroup_sizes(snapshot):
        if size not in unsettled and constants.integer(size) == 0:
            yield f"{named(module, size)} would make a workgroup empty; give it a value"


def _workgroup_sizes(snapshot: Snapshot) -> list[int]:
    sizes = [
        id
        for entry in snapshot.derived(entry_points)
        for _, _, _, *ids in entry.modes.get(MODE.LocalSizeId, ())
        for id in ids
    ]
    for words in snapshot.find(OP.SpecConstantComposite):
        built_ins = (snapshot.annotations.value(id, DECORATION.BuiltIn) for id in words[2:3])
        sizes += words[3:] if BUILT_IN.WorkgroupSize in built_ins else ()
    return sizes
