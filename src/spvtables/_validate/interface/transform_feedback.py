"""The outputs that transform feedback captures. spirv-val ignores them, so these are warnings."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from spvtables._analysis.interface.entry_points import Entry
from spvtables._analysis.types.block_layout import SCALAR, BlockLayout
from spvtables._analysis.types.table import TypeInfo
from spvtables._binary.tables.known import DECORATION, MODE, STORAGE
from spvtables._validate.interface._variables import data_type, listed
from spvtables._validate.interface._wording import standalone, target_name
from spvtables._validate.registry import checks_module
from spvtables._validate.rules import Rule
from spvtables._validate.validation import Validation

TRANSFORM_FEEDBACK = Rule(
    "transform-feedback",
    "With the Xfb mode, an output that has an Offset is written to a buffer. It needs XfbBuffer and "
    "XfbStride, and its offset is aligned like its numbers. The outputs of one buffer have one "
    "stride, and do not overlap.",
    immediate=False,
)


class _Captured(NamedTuple):
    offset: int
    variable: int
    member: int | None
    type: TypeInfo


@checks_module
def _transform_feedback(v: Validation) -> None:
    entries = [entry for entry in v.entries if MODE.Xfb in entry.modes] if v.is_vulkan else []
    if not entries:
        return
    layout, seen_types = BlockLayout(v.annotations, SCALAR), set[int]()
    for entry in entries:
        buffers: dict[int, list[_Captured]] = {}
        for output in captured(v, entry, seen_types):
            buffer = stated(v, output, DECORATION.XfbBuffer)
            if buffer is None or stated(v, output, DECORATION.XfbStride) is None:
                _warn(
                    v, output, "has an Offset, so it needs XfbBuffer and XfbStride", "Offset-04716"
                )
                continue
            buffers.setdefault(buffer, []).append(output)
            if output.offset % (alignment := layout.alignment(output.type)):
                fault = f"is at offset {output.offset}, which is no multiple of {alignment}"
                _warn(v, output, fault, "Offset-04687" if alignment == 8 else "Offset-04691")
        for outputs in buffers.values():
            for first, second in pairwise(sorted(outputs, key=lambda each: each.offset)):
                _check_neighbours(v, layout, first, second)


def captured(v: Validation, entry: Entry, seen_types: set[int]) -> Iterator[_Captured]:
    """A block is looked into once, however many variables have it."""
    for variable, storage in listed(v, entry).items():
        if storage != STORAGE.Output:
            continue
        type = data_type(v, variable)
        if (offset := v.annotations.value(variable, DECORATION.Offset)) is not None:
            yield _Captured(offset, variable, None, type)
        elif type.is_struct and type.id not in seen_types:
            seen_types.add(type.id)
            for member, part in enumerate(type.members):
                if (offset := v.annotations.value(type.id, DECORATION.Offset, member)) is not None:
                    yield _Captured(offset, variable, member, part)


def stated(v: Validation, output: _Captured, decoration: int) -> int | None:
    """A member inherits what its variable states."""
    block = data_type(v, output.variable).id
    own = None if output.member is None else v.annotations.value(block, decoration, output.member)
    return v.annotations.value(output.variable, decoration) if own is None else own


def _check_neighbours(
    v: Validation, layout: BlockLayout, first: _Captured, second: _Captured
) -> None:
    other = target_name(v, first.variable, first.member)
    stride, other_stride = (stated(v, each, DECORATION.XfbStride) for each in (second, first))
    if stride != other_stride:
        fault = f"has an XfbStride of {stride}, but {other} in the same buffer has {other_stride}"
        _warn(v, second, fault, "XfbBuffer-04693")
    if second.offset < (end := first.offset + layout.size(first.type)):
        fault = f"is at offset {second.offset}, but {other} takes the bytes up to {end - 1}"
        _warn(v, second, fault, "XfbBuffer-04696")


def _warn(v: Validation, output: _Captured, fault: str, vuid: str) -> None:
    message = f"{target_name(v, output.variable, output.member)} {fault}"
    v.warn(TRANSFORM_FEEDBACK, message, on=v.definitions[output.variable], vuid=standalone(v, vuid))
