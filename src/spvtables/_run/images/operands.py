"""An image instruction's operands by name, and its result from each image's part."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from spvtables._binary.operands.walker import set_bits
from spvtables._binary.tables.known import KnownBits
from spvtables._ir.declarations import Type
from spvtables._ir.nodes import Node
from spvtables._run.lanes.dtypes import Lanes, cast, dtype_of
from spvtables._run.lanes.selection import Selection
from spvtables._run.lanes.values import Value, marked

OPERAND = KnownBits("ImageOperands")

_WITH_ONE = OPERAND(
    "Bias Lod ConstOffset Offset ConstOffsets Offsets Sample MinLod MakeTexelAvailable "
    "MakeTexelVisible"
)


def optional_operands(node: Node) -> dict[int, list[Node]]:
    """Each flag that is set, with the operands that it brings."""
    flags, *rest = node["image_operands"] or (0,)
    found: dict[int, list[Node]] = {}
    for bit in set_bits(flags):
        count = 2 if bit == OPERAND.Grad else int(bit in _WITH_ONE)
        found[bit], rest = rest[:count], rest[count:]
    return found


def image_type_of(node: Node) -> Type:
    type: Type = node.operands[0].type
    while not type.is_image:
        type = type.element
    return type


def components(value: Value) -> tuple[Any, ...]:
    return value if value.__class__ is tuple else (value,)


class Result:
    """The value of an instruction that reads or asks. A sparse one finds every texel resident."""

    def __init__(self, node: Node) -> None:
        self._is_sparse = node.type.is_struct
        type = node.type.part(1) if self._is_sparse else node.type
        self._dtype, self._count = dtype_of(type), type.count or 1

    def of(self, parts: Iterable[tuple[Selection, Sequence[Any]]], causes: Lanes = None) -> Value:
        """Each part has the components for some lanes. The other lanes get zero."""
        found: list[Lanes] | None = None
        for who, values in parts:
            own = [cast(np.asarray(each), self._dtype)[()] for each in values[: self._count]]
            if found is None:
                found = (
                    own
                    if who.is_all
                    else [who.spread(who.each_of(x) if not x.ndim else x) for x in own]
                )
                continue
            for whole, each in zip(found, own, strict=True):
                whole[who.lanes] = each
        found = found or [self._dtype.type(0)] * self._count
        value = marked(tuple(found) if self._count > 1 else found[0], causes)
        return (np.uint32(0), value) if self._is_sparse else value
