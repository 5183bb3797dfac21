"""One function's control flow, as a result that can be kept."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from spvtables._analysis.control.flow import EXIT, post_dominator_tree
from spvtables._analysis.control.graphs import DominatorTree
from spvtables._core.errors import printable
from spvtables._core.ids import HasId, Id
from spvtables._core.limits import MAX_DRAWN_LINES
from spvtables._core.pickling import public
from spvtables._graphs import dot, mermaid, notebook
from spvtables._graphs.drawing import draw_flows
from spvtables._graphs.result import GraphResult


@public
@dataclass(frozen=True)
class FlowEdge:
    """One way from a block to another. Two cases of a switch with one target are two edges.

    Attributes:
        source: The label of the block that branches.
        target: The label of the block that it branches to.
        kind: "branch" if there is no choice; "true" or "false"; "case" or "default".
        value: A case's value, or None.
    """

    source: Id
    target: Id
    kind: Literal["branch", "true", "false", "case", "default"] = "branch"
    value: int | None = None


@public
@dataclass(frozen=True)
class Construct:
    """A selection, a switch or a loop, as a merge instruction declares it.

    Attributes:
        kind: "selection", "switch" or "loop".
        header: The block that holds the merge instruction. It is the only way in.
        merge: The block at which its paths meet again. That block lies outside it.
        continue_target: The block that starts a loop's step to its next round; else None.
        parent: The header of the construct around this one, or None.
    """

    kind: Literal["selection", "switch", "loop"]
    header: Id
    merge: Id
    continue_target: Id | None = None
    parent: Id | None = None


@public
@dataclass(frozen=True, repr=False)
class ControlFlow(GraphResult):
    """The blocks of one function and the ways between them. A block is known by its label.

    A method raises `SpirvError` for a label that is not one of `blocks`.

    Attributes:
        function: The function's id.
        name: The function's name, or "%" and its id.
        blocks: The labels in the module's order. A function that is only declared has none.
        edges: Every branch whose target is a block of this function.
        constructs: The selections, switches and loops, each after the one around it.
    """

    function: Id
    name: str
    blocks: tuple[Id, ...]
    edges: tuple[FlowEdge, ...]
    constructs: tuple[Construct, ...]
    # By label: the header of the innermost construct, and the block's name followed by its lines.
    _headers: dict[int, int] = field(hash=False)
    _texts: dict[int, tuple[str, ...]] = field(hash=False)

    _node_kind = "a block of this function"

    @property
    def entry(self) -> Id | None:
        """The block that runs first, or None if there are no blocks."""
        return self.blocks[0] if self.blocks else None

    @property
    def exits(self) -> list[Id]:
        """The blocks that have no successor, such as those that return."""
        return [label for label in self.blocks if not self._onward[label]]

    @property
    def order(self) -> list[Id]:
        """The blocks that can be reached, in reverse postorder: each after its dominators."""
        return list(map(Id, self._dominators.order)) if self.blocks else []

    @property
    def loops(self) -> list[Construct]:
        """The constructs that are loops."""
        return [each for each in self.constructs if each.kind == "loop"]

    @property
    def selections(self) -> list[Construct]:
        """The other constructs: selections and switches."""
        return [each for each in self.constructs if each.kind != "loop"]

    def successors(self, label: int | HasId) -> list[Id]:
        """The blocks that `label` can branch to, once each, in the order of its operands."""
        return list(map(Id, self._onward[self._checked(label)]))

    def predecessors(self, label: int | HasId) -> list[Id]:
        """The blocks that can branch to `label`, once each, in the module's order."""
        return list(map(Id, self._backward[self._checked(label)]))

    def is_reachable(self, label: int | HasId) -> bool:
        """Whether some path leads from the entry to `label`."""
        return self._checked(label) in self._dominators.immediate

    def dominates(self, a: int | HasId, b: int | HasId) -> bool:
        """Whether every path from the entry to `b` passes through `a`.

        A block dominates itself. One that cannot be reached has no other dominator.
        """
        a, b = self._checked(a), self._checked(b)
        return self._dominators.dominates(a, b)

    def post_dominates(self, a: int | HasId, b: int | HasId) -> bool:
        """Whether every path from `b` to one of the `exits` passes through `a`.

        A block post-dominates itself. One that leads to no exit has no other post-dominator.
        """
        return self._post_dominators.dominates(self._checked(a), self._checked(b))

    def immediate_dominator(self, label: int | HasId) -> Id | None:
        """The nearest other block that dominates `label`, or None."""
        label = self._checked(label)
        found = self._dominators.immediate.get(label)
        return None if found is None else Id(found)

    def immediate_post_dominator(self, label: int | HasId) -> Id | None:
        """The nearest other block that post-dominates `label`, or None."""
        found = self._post_dominators.immediate.get(self._checked(label))
        return None if found is None or found == EXIT else Id(found)

    def construct_of(self, label: int | HasId) -> Construct | None:
        """The innermost construct that holds `label`, or None. A header lies in its own."""
        header = self._headers.get(self._checked(label))
        return None if header is None else self._by_header[header]

    def blocks_in(self, construct: Construct) -> list[Id]:
        """The blocks of `construct`, with those of the constructs in it, in the module's order."""
        headers = {self._checked(construct.header)}
        for each in self.constructs:
            if each.parent in headers:
                headers.add(each.header)
        return [label for label in self.blocks if self._headers.get(label) in headers]

    def to_dot(self, *, max_lines: int = MAX_DRAWN_LINES) -> str:
        """The graph in Graphviz's language. A block shows at most `max_lines` of its lines."""
        return dot.write(draw_flows([self], max_lines))

    def to_mermaid(self, *, max_lines: int = MAX_DRAWN_LINES) -> str:
        """The graph as a Mermaid flowchart. A block shows at most `max_lines` of its lines."""
        return mermaid.write(draw_flows([self], max_lines))

    @cached_property
    def _onward(self) -> dict[int, list[int]]:  # type: ignore[override]
        found: dict[int, list[int]] = {label: [] for label in self.blocks}
        for source, target in dict.fromkeys((edge.source, edge.target) for edge in self.edges):
            found[source].append(target)
        return found

    @cached_property
    def _dominators(self) -> DominatorTree[int]:
        return DominatorTree(self._onward, self.blocks[0])

    @cached_property
    def _post_dominators(self) -> DominatorTree[int]:
        return post_dominator_tree(self._onward)

    @cached_property
    def _by_header(self) -> dict[int, Construct]:
        return {each.header: each for each in self.constructs}

    def __repr__(self) -> str:
        return f"<ControlFlow of {printable(self.name)}: {len(self.blocks)} blocks>"

    def _repr_html_(self) -> str:
        return notebook.picture_html(draw_flows([self], notebook.LINES_IN_A_BLOCK), repr(self))
