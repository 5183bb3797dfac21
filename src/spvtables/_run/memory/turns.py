"""Applies an atomic operation as if the lanes took turns, from the first to the last."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from spvtables._run.lanes.dtypes import Lanes

# With fewer cells left than this, each is finished by itself.
_FEWEST_TOGETHER = 16


class Update:
    """`apply` gives new values from old ones and operands, where no two lanes share a cell."""

    def __init__(self, apply: Callable[..., Lanes]) -> None:
        self.apply = apply

    def history(self, start: Lanes, values: Lanes, *rest: Lanes) -> Lanes:
        """What one cell holds before each turn, and after the last."""
        listed = np.concatenate(([start], values))
        return self.apply.accumulate(listed, dtype=values.dtype)  # type: ignore[attr-defined]

    def __call__(self, memory: Any, cells: Lanes, *operands: Lanes) -> Lanes:
        """Changes `memory`, and gives what each lane found there."""
        order = np.argsort(cells, kind="stable")
        cells, sorted_operands = cells[order], [each[order] for each in operands]
        starts = np.flatnonzero(np.diff(cells, prepend=-1))
        ends = np.append(starts[1:], len(cells))
        found = np.empty(len(cells), memory.dtype)
        while len(starts) >= _FEWEST_TOGETHER:
            found[starts] = old = memory[cells[starts]]
            memory[cells[starts]] = self.apply(old, *[each[starts] for each in sorted_operands])
            is_left = starts + 1 < ends
            starts, ends = starts[is_left] + 1, ends[is_left]
        for start, end in zip(starts.tolist(), ends.tolist(), strict=True):
            history = self.history(memory[cells[start]], *[x[start:end] for x in sorted_operands])
            found[start:end], memory[cells[start]] = history[:-1], history[-1]
        in_order = np.empty_like(found)
        in_order[order] = found
        return in_order


class Exchange(Update):
    def __init__(self) -> None:
        super().__init__(lambda old, value: value)

    def history(self, start: Lanes, values: Lanes, *rest: Lanes) -> Lanes:
        return np.concatenate(([start], values))


class CompareExchange(Update):
    def __init__(self) -> None:
        super().__init__(lambda old, value, expected: np.where(old == expected, value, old))

    def history(self, start: Lanes, values: Lanes, *rest: Lanes) -> Lanes:
        history, turn = np.full(len(values) + 1, start), 0
        while turn < len(values) and (wins := rest[0][turn:] == history[turn]).any():
            turn += int(wins.argmax()) + 1
            history[turn:] = values[turn - 1]
        return history
