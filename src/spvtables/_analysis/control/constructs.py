"""The selections, switches, cases and loops that a function's merge instructions declare."""

from __future__ import annotations

from collections.abc import Container, Mapping, Sequence
from typing import Generic

from spvtables._analysis.control.graphs import DominatorTree, Edges, Node

FUNCTION, SELECTION, SWITCH, CASE, LOOP, CONTINUE = (
    "function selection switch case loop continue".split()
)


class Construct(Generic[Node]):
    """Part of a function that is entered only at `header`. The outermost is the function itself.

    A case's `merge` is its switch's. A continue construct stands beside its loop and not in it, and
    `owner` is that loop, or a case's switch. `loop` is the innermost loop or continue construct,
    and `breakable` the innermost of those or switch; either may be this one, or None.
    """

    __slots__ = (
        "breakable",
        "continue_target",
        "depth",
        "header",
        "kind",
        "loop",
        "merge",
        "owner",
        "parent",
    )

    def __init__(
        self,
        kind: str,
        header: Node,
        parent: Construct[Node] | None,
        owner: Construct[Node] | None = None,
    ) -> None:
        self.kind = kind
        self.header: Node = header
        self.parent = parent
        self.owner: Construct[Node] = owner or self
        self.merge: Node | None = owner.merge if owner else None
        self.continue_target: Node | None = None
        self.depth: int = parent.depth + (kind != CASE) if parent else 0
        self.loop: Construct[Node] | None = (
            self if kind in (LOOP, CONTINUE) else parent and parent.loop
        )
        self.breakable: Construct[Node] | None = (
            self if kind in (LOOP, CONTINUE, SWITCH) else parent and parent.breakable
        )


class Constructs(Generic[Node]):
    """Of the blocks that the structural graph reaches. It is right only for valid merges.

    `innermost` gives each block's innermost construct, and `around` the innermost one that it is
    not the header of. `headed` gives a header's selection, switch or loop, and `begun` the case or
    continue construct that a block begins.

    It is made from the dominators of the structural graph, the plain successors, each header's
    merge block and any continue target, and the headers that end in a switch.
    """

    def __init__(
        self,
        tree: DominatorTree[Node],
        successors: Edges[Node],
        merges: Mapping[Node, Sequence[Node]],
        switches: Container[Node],
    ) -> None:
        self.root = Construct(FUNCTION, tree.order[0], None)
        self.innermost: dict[Node, Construct[Node]] = {}
        self.around: dict[Node, Construct[Node]] = {}
        self.headed: dict[Node, Construct[Node]] = {}
        self.begun: dict[Node, Construct[Node]] = {}
        cases: dict[Node, set[Node]] = {}
        for label in tree.order:
            above = tree.immediate[label]
            inner = outer = self.root if above is None else self.innermost[above]
            if above in self.headed:
                if label == inner.merge:
                    inner = outer = inner.parent or self.root
                elif label == inner.continue_target:
                    outer = inner.parent or self.root
                    inner = self.begun[label] = Construct(CONTINUE, label, outer, inner)
                elif label in cases.get(inner.header, ()):
                    inner = self.begun[label] = Construct(CASE, label, inner, inner)
            if label in merges:
                targets = merges[label]
                kind = LOOP if len(targets) > 1 else SWITCH if label in switches else SELECTION
                inner = self.headed[label] = Construct(kind, label, inner)
                inner.merge, inner.continue_target = (*targets, None, None)[:2]
                if kind == SWITCH:
                    cases[label] = set(successors[label])
            self.innermost[label], self.around[label] = inner, outer
