"""An entry point's stage, its execution modes, and the size of its workgroups."""

from math import prod

from spvtables._analysis.interface.entry_points import Entry
from spvtables._binary.tables.known import MODE, STAGE
from spvtables._binary.tables.spellings import name_of
from spvtables._device.observing.observer import Observer, stage_of

_WITH_WORKGROUPS = STAGE("GLCompute TaskNV TaskEXT MeshNV MeshEXT")
_FLOAT_MODES = {
    "denormal": MODE("DenormPreserve DenormFlushToZero"),
    "rounding": MODE("RoundingModeRTE RoundingModeRTZ"),
}
_BY_WIDTH = frozenset({MODE.SignedZeroInfNanPreserve}).union(*_FLOAT_MODES.values())
_COUNTING = MODE("OutputVertices OutputPrimitivesEXT Invocations")


def observe_modes(o: Observer, entry: Entry) -> None:
    stage = stage_of(entry)
    o.note(("stage", stage), entry.index)
    for mode, statements in entry.modes.items():
        name = name_of("ExecutionMode", mode)
        for words in statements:
            index = o.position_of_mode(words)
            if mode in _BY_WIDTH:
                o.note(("float_mode", name, str(words[3])), index)
            elif mode in _COUNTING:
                o.note(("counting_mode", stage, name), index, words[3])
            else:
                for key in (("mode", name), ("portability", name), ("stage_mode", stage, name)):
                    o.note(key, index)
    if not _BY_WIDTH.isdisjoint(entry.modes):
        _independence(o, entry)
    if entry.stage in _WITH_WORKGROUPS and (size := o.modes.workgroup(entry)[0]):
        stated = entry.modes.get(MODE.LocalSize) or entry.modes.get(MODE.LocalSizeId)
        index = o.position_of_mode(stated[0]) if stated else entry.index
        for axis, amount in zip(("x", "y", "z", "total"), (*size, prod(size)), strict=True):
            o.note(("workgroup_size", stage, axis), index, amount)


def _independence(o: Observer, entry: Entry) -> None:
    """Some devices have one setting for all widths, or one for 32 bits and one for the others."""
    for kind, modes in _FLOAT_MODES.items():
        stated = {words[3]: words for mode in modes for words in entry.modes.get(mode, ())}
        for width, others in ((32, (16, 64)), (64, (16,))):
            if width in stated and any(
                stated[other][2] != stated[width][2] for other in others if other in stated
            ):
                o.note(("float_independence", kind, str(width)), o.position_of_mode(stated[width]))
