"""Keeps each entry point's workgroup size its own.

A constant with the built-in WorkgroupSize overrides the size of every entry point in its module,
and compilers write one into most compute shaders.
"""

from collections.abc import Mapping, Sequence

from spvtables._analysis.interface.entry_points import WITH_WORKGROUP_SIZE
from spvtables._binary.tables.known import BUILT_IN, DECORATION, MODE, OP
from spvtables._ir.declarations import NO_TYPE, Constant, fixed_integer
from spvtables._ir.functions import Function
from spvtables._ir.nodes import Node, Note
from spvtables._link.errors import LinkError
from spvtables._link.parts import Part

_SIZES = MODE("LocalSize LocalSizeId")
# Vulkan takes LocalSizeId from the release that takes this version.
_SIZES_BY_ID_FROM = (1, 6)


def keep_sizes_apart(parts: Sequence[Part], merged: Mapping[Node, Node]) -> None:
    """`merged` says which constants have become one."""
    sizes = {
        part: merged.get(node, node)
        for part in parts
        for node in part.program.globals
        if isinstance(node, Constant)
        and node.decoration_value(DECORATION.BuiltIn) == BUILT_IN.WorkgroupSize
    }
    starts = {part: found for part in parts if (found := _starts_in(part))}
    wanted = {sizes.get(part) for part in starts}
    shared = wanted if len(wanted) == 1 else set()
    for size in set(sizes.values()) - shared:
        size.decorations = tuple(n for n in size.decorations if n.kind != DECORATION.BuiltIn)
    for part, functions in starts.items():
        if not shared and part in sizes:
            other = next(each for each in starts if sizes.get(each) is not sizes[part])
            mode = _mode_for(sizes[part], part, other)
            for function in functions:
                function.modes = [mode, *(m for m in function.modes if m.kind not in _SIZES)]


def _starts_in(part: Part) -> list[Function]:
    return [e.function for e in part.program.entry_points if e.stage in WITH_WORKGROUP_SIZE]


def _mode_for(size: Node, part: Part, other: Part) -> Note:
    lengths = size.parts if isinstance(size, Constant) else None
    if lengths and None not in (fixed := list(map(fixed_integer, lengths))):
        return Note(OP.ExecutionMode, NO_TYPE, fixed, MODE.LocalSize)
    if lengths and part.program.header.version >= _SIZES_BY_ID_FROM:
        return Note(OP.ExecutionModeId, NO_TYPE, lengths, MODE.LocalSizeId)
    raise LinkError(
        f"{part.name} has a workgroup size that can be specialised, which would also hold for the "
        f"entry points of {other.name}. Freeze its constants, or move it to SPIR-V 1.6"
    )
