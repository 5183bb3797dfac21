"""A dispatch of workgroups."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from spvtables._binary.tables.known import BUILT_IN, DECORATION, MODE
from spvtables._run.lanes.values import Value
from spvtables._run.logbook import Invocation
from spvtables._run.machine import Machine
from spvtables._run.stages.stage import Stage

Size = tuple[int, int, int]


def _coordinates(index: Any, size: Size) -> tuple[Any, ...]:
    rest, x = divmod(index, size[0])
    return (x, *divmod(rest, size[1])[::-1])


def _index(coordinates: Any, size: Size) -> Any:
    x, y, z = coordinates
    return x + size[0] * (y + size[1] * z)


class Dispatch(Stage):
    """Workgroups run in the order of their ids, with x changing fastest."""

    def __init__(self, m: Machine, groups: Size, local_size: Size) -> None:
        super().__init__(m)
        self._groups, self._size = groups, local_size
        m.group_size = math.prod(local_size)
        m.total = m.group_size * math.prod(groups)
        m.invocation = self._invocation
        self._has_quads = bool(m.entry.mode(MODE.DerivativeGroupQuadsKHR))

    def _local_index(self, place: Any) -> Any:
        """Where derivatives are taken over squares, each square's lanes lie side by side."""
        if not self._has_quads:
            return place
        row, column = divmod(place // 4, self._size[0] // 2)
        return (2 * row + place // 2 % 2) * self._size[0] + 2 * column + place % 2

    def _invocation(self, number: int) -> Invocation:
        group, place = divmod(number, self.m.group_size)
        parts = (
            _coordinates(group, self._groups),
            self._size,
            _coordinates(self._local_index(place), self._size),
        )
        return tuple([int(at * size + local) for at, size, local in zip(*parts, strict=True)])

    def number_of(self, invocation: Invocation) -> int | None:
        group, local = zip(*map(divmod, (*invocation, 0, 0)[:3], self._size), strict=True)
        if len(invocation) > 3 or not all(
            0 <= x < n for x, n in zip(group, self._groups, strict=True)
        ):
            return None
        place = (
            self._local_index(np.arange(self.m.group_size)) == _index(local, self._size)
        ).argmax()
        return int(_index(group, self._groups) * self.m.group_size + place)

    def input_of(self, variable: Any) -> Value:
        which = variable.decoration_value(DECORATION.BuiltIn)
        return self.typed_built_in(which, self.m.packed.of(variable.data_type))

    def built_in(self, which: int) -> Any:
        m = self.m
        count, first = m.lanes // m.group_size, m.first // m.group_size
        index = self._local_index(np.arange(m.group_size, dtype=np.uint32))
        group = [
            x.astype(np.uint32)[:, None]
            for x in _coordinates(np.arange(first, first + count), self._groups)
        ]
        local = _coordinates(index, self._size)

        def lanes(table: Any) -> Any:
            """From a row for each workgroup. What all share stays one number."""
            return (
                np.broadcast_to(table, (count, m.group_size)).ravel()
                if (table != table.flat[0]).any()
                else table.flat[0]
            )

        if which == BUILT_IN.GlobalInvocationId:
            parts = zip(group, self._size, local, self._groups, strict=True)
            return tuple(
                [lanes(at * size + its) if size * n > 1 else 0 for at, size, its, n in parts]
            )
        if which in (BUILT_IN.WorkgroupId, BUILT_IN.LocalInvocationId):
            return tuple(map(lanes, group if which == BUILT_IN.WorkgroupId else local))
        if which == BUILT_IN.LocalInvocationIndex:
            return lanes(index)
        if which in (BUILT_IN.NumWorkgroups, BUILT_IN.WorkgroupSize):
            return self._groups if which == BUILT_IN.NumWorkgroups else self._size
        return super().built_in(which)
