"""A value of any type: lanes for a scalar, a tuple for a composite, or a `Reference`."""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce
from typing import Any

import numpy as np

from spvtables._analysis.values.library import componentwise
from spvtables._ir.nodes import Node
from spvtables._run.lanes.dtypes import Lanes

Value = Any
NO_CAUSE = np.uint32(0)


class Undefined:
    """A scalar that some lanes may not rely on. `causes` is 0 in the others, and is the logbook's.

    `bits` has the bits of an integer that are undefined there, and is None for all of them.
    """

    __slots__ = ("bits", "causes", "value")

    def __init__(self, value: Lanes, causes: Lanes, bits: Lanes | None = None) -> None:
        self.value = value
        self.causes = causes
        self.bits = bits


def undefined_bits(integer: Value) -> Lanes:
    none = plain(integer).dtype.type(0)
    if integer.__class__ is not Undefined:
        return none
    return (~none if integer.bits is None else integer.bits) * (integer.causes != 0)


class Reference:
    """A pointer, or an image or a sampler. Each kind offers what its instructions need."""

    __slots__ = ()

    def blended(self, mask: Lanes, old: Any) -> Value:
        """This in the lanes of `mask`, and `old` in the others."""
        raise NotImplementedError

    def child(self, index: Lanes, index_node: Node, node: Node) -> Reference:
        """One step of the access chain `node`."""
        raise NotImplementedError

    def load(self, site: Any) -> Value:
        raise NotImplementedError


def plain(value: Value) -> Value:
    """Without its marks."""
    if value.__class__ is tuple:
        return tuple(map(plain, value))
    return value.value if value.__class__ is Undefined else value


def scalars(value: Value) -> Iterator[Value]:
    if value.__class__ is tuple:
        for part in value:
            yield from scalars(part)
    else:
        yield value


def causes_of(*values: Value) -> Lanes | None:
    """For each lane, why any part of these is undefined; None if none has a mark."""
    found = [each.causes for each in scalars(values) if each.__class__ is Undefined]
    return reduce(np.maximum, found) if found else None


def marked(value: Value, causes: Lanes | None) -> Value:
    """A plain value, with every part undefined in the lanes that have a cause."""
    return value if causes is None else componentwise(lambda x: Undefined(x, causes), value)


def blend(mask: Lanes, new: Value, old: Value) -> Value:
    """`new` in the lanes of `mask`, and `old` in the others."""
    if new is old or old is None:
        return new
    if new.__class__ is tuple:
        return tuple([blend(mask, a, b) for a, b in zip(new, old, strict=True)])
    if new.__class__ is Undefined or old.__class__ is Undefined:
        causes = np.where(mask, *(getattr(each, "causes", NO_CAUSE) for each in (new, old)))
        value = blend(mask, plain(new), plain(old))
        if all(getattr(each, "bits", None) is None for each in (new, old)):
            return Undefined(value, causes) if causes.any() else value
        return Undefined(value, causes, np.where(mask, undefined_bits(new), undefined_bits(old)))
    if isinstance(new, Reference):
        return new.blended(mask, old)
    if isinstance(old, Reference):
        return old.blended(~mask, new)
    return np.where(mask, new, old)
