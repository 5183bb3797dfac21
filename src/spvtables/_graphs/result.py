"""What the two kinds of graph share. They are plain data, which no later edit changes."""

from __future__ import annotations

from dataclasses import fields
from functools import cached_property

from spvtables._analysis.control.graphs import reverse
from spvtables._core.errors import SpirvError, brief
from spvtables._core.ids import HasId, as_id


class GraphResult:
    """Nodes and the nodes that each leads to. What follows from them is worked out on first use."""

    _onward: dict[int, list[int]]
    _node_kind: str

    @cached_property
    def _backward(self) -> dict[int, list[int]]:
        return reverse(self._onward)

    def _checked(self, given: int | HasId) -> int:
        node = as_id(given)
        if node not in self._onward:
            shown = f"%{node}" if isinstance(node, int) else brief(node)
            raise SpirvError(f"{shown} is not {self._node_kind}")
        return node

    def __getstate__(self) -> dict[str, object]:
        """A pickle holds the fields alone, and so names no private class."""
        return {each.name: getattr(self, each.name) for each in fields(self)}  # type: ignore[arg-type]
