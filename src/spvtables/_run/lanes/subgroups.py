"""The lanes of a batch as a table, with a row for each subgroup."""

from __future__ import annotations

from typing import Any

import numpy as np

from spvtables._run.lanes.dtypes import Lanes
from spvtables._run.machine import Machine

BALLOT_BITS = 128


class Subgroups:
    """Get it with `m.batch_part(Subgroups)`. A workgroup's last subgroup may not be full.

    `row` and `place` say where each lane is, and `lane_at` is the reverse, with -1 for no lane.
    """

    def __init__(self, m: Machine) -> None:
        self.size = size = m.subgroup_size
        self.in_group = -(-m.group_size // size)
        group, local = np.divmod(np.arange(m.lanes), m.group_size)
        self.place = local % size
        self.row = group * self.in_group + local // size
        self._slots = self.row * size + self.place
        self._is_full = m.group_size % size == 0 == m.lanes % size
        self.lane_at = self.table(np.arange(m.lanes), -1)

    def table(self, value: Lanes, absent: Any) -> Any:
        if self._is_full:
            return np.broadcast_to(value, len(self.row)).reshape(-1, self.size)
        table = np.full((self.row[-1] + 1) * self.size, absent, value.dtype)
        table[self._slots] = value
        return table.reshape(-1, self.size)

    def active_table(self, value: Lanes, mask: Lanes, absent: Any) -> Any:
        return self.table(np.where(mask, value, absent), absent)

    def lanes(self, table: Any) -> Lanes:
        return table.ravel() if self._is_full else table.ravel()[self._slots]

    def any(self, condition: Lanes) -> Lanes:
        """Whether it holds for any lane of each lane's subgroup."""
        return self.table(condition, False).any(axis=1)[self.row]

    def first(self, mask: Lanes) -> Lanes:
        """The first lane of each lane's subgroup that the mask has."""
        return self.lane_at[self.row, self.table(mask, False).argmax(axis=1)[self.row]]


def ballot_of(bits: Any) -> tuple[Lanes, ...]:
    """Four words from each row of booleans."""
    padded = np.zeros((len(bits), BALLOT_BITS), bool)
    padded[:, : bits.shape[1]] = bits
    return tuple(np.packbits(padded, axis=1, bitorder="little").view("<u4").T.copy())


def bits_in(ballot: tuple[Lanes, ...], lanes: int) -> Any:
    """The reverse, with a row for each lane."""
    words = np.stack([np.broadcast_to(each, lanes) for each in ballot], axis=1).astype("<u4")
    return np.unpackbits(words.view(np.uint8), axis=1, bitorder="little").view(bool)
