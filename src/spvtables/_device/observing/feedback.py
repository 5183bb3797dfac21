"""The streams and buffers of transform feedback."""

from collections import Counter

from spvtables._analysis.interface.entry_points import Entry
from spvtables._analysis.types.block_layout import SCALAR, BlockLayout
from spvtables._binary.tables.known import CAPABILITY, DECORATION, MODE, OP
from spvtables._binary.tables.spellings import name_of
from spvtables._device.observing.observer import Observer, stage_of
from spvtables._validate.interface.transform_feedback import captured, stated

_FEEDBACK_CAPABILITIES = CAPABILITY("TransformFeedback GeometryStreams")
_FEEDBACK = {
    DECORATION.Stream: ("stream-count", 1),
    DECORATION.XfbBuffer: ("buffer-count", 1),
    DECORATION.XfbStride: ("stride", 0),
}


def observe_feedback(o: Observer) -> None:
    if not o.v.has(*_FEEDBACK_CAPABILITIES):
        return
    snapshot = o.snapshot
    for index in snapshot.indices(OP.Decorate, OP.MemberDecorate):
        words = snapshot.words[index]
        decoration, *values = words[2 + (words[0] & 0xFFFF == OP.MemberDecorate) :]
        if decoration in _FEEDBACK:
            measure, extra = _FEEDBACK[decoration]
            o.note(("transform_feedback", measure), index, values[0] + extra)
    streams = set()
    for index in snapshot.indices(OP.EmitStreamVertex, OP.EndStreamPrimitive):
        stream = o.constants.integer(snapshot.words[index][1]) or 0
        o.note(("transform_feedback", "stream-count"), index, stream + 1)
        streams.add(stream)
        for entry in o.entries if len(streams) > 1 else ():
            for mode in entry.modes if stage_of(entry) == "Geometry" else ():
                o.note(("streams", name_of("ExecutionMode", mode)), index)
    for entry in o.entries:
        if MODE.Xfb in entry.modes:
            _data_sizes(o, entry)


def _data_sizes(o: Observer, entry: Entry) -> None:
    """The bytes that one vertex takes in each buffer, and in all buffers of a stream."""
    layout = BlockLayout(o.v.annotations, SCALAR, length_of=o.constants.count)
    ends: dict[tuple[int, int | None], int] = {}
    for output in captured(o.v, entry, set()):
        end = output.offset + layout.size(output.type)
        o.note(("transform_feedback", "data-size"), o.snapshot.position[output.variable], end)
        key = stated(o.v, output, DECORATION.Stream) or 0, stated(o.v, output, DECORATION.XfbBuffer)
        ends[key] = max(end, ends.get(key, 0))
    totals = Counter[int]()
    for (stream, _), end in ends.items():
        totals[stream] += end
        o.note(("transform_feedback", "stream-data-size"), entry.index, totals[stream])
