"""Some of the lanes of a batch."""

from __future__ import annotations

from typing import Any

import numpy as np

from spvtables._run.lanes.dtypes import Lanes


class Selection:
    """It never changes, so what is worked out from its `mask` is kept."""

    __slots__ = ("_lanes", "count", "is_all", "mask")

    def __init__(self, mask: Lanes, count: int | None = None) -> None:
        self.mask = mask
        self.count = int(np.count_nonzero(mask)) if count is None else count
        self.is_all = self.count == len(mask)
        self._lanes: Any = None

    @property
    def lanes(self) -> Any:
        """Their numbers, in order."""
        if self._lanes is None:
            self._lanes = np.arange(self.count) if self.is_all else self.mask.nonzero()[0]
        return self._lanes

    def of(self, value: Lanes) -> Lanes:
        """A value in just these lanes. One that all share stays a scalar."""
        return value if self.is_all or not value.ndim else value[self.lanes]

    def each_of(self, value: Lanes) -> Lanes:
        """The same, but always as an array."""
        return self.of(value) if value.ndim else np.full(self.count, value)

    def spread(self, values: Lanes) -> Lanes:
        """The reverse of `of`, with zero in the other lanes."""
        if self.is_all:
            return values
        whole = np.zeros(len(self.mask), values.dtype)
        whole[self.lanes] = values
        return whole

    def where(self, condition: Lanes) -> Selection:
        mask = self.mask & condition
        count = int(np.count_nonzero(mask))
        return self if count == self.count else Selection(mask, count)

    def joined(self, other: Selection) -> Selection:
        """With lanes that it does not have."""
        return Selection(self.mask | other.mask, self.count + other.count)
