"""The selections, switches, cases and loops that a function's merge instructions declare."""

from __future__ import annotations

from spvtables._analysis.control.flow import Flow
from spvtables._analysis.snapshot import Snapshot
from spvtables._binary.tables.known import OP

FUNCTION, SELECTION, SWITCH, CASE, LOOP, CONTINUE = (
    "function selection switch case loop continue".split()
)


class Construct:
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
        self, kind: str, header: int, parent: Construct | None, owner: Construct | None = None
    ) -> None:
        self.kind = kind
        self.header = header
        self.parent = parent
        self.owner = owner or self
        self.merge: int = owner.merge if owner else 0
        self.continue_target = 0
        self.depth: int = parent.depth + (kind != CASE) if parent else 0
        self.loop: Construct | None = self if kind in (LOOP, CONTINUE) else parent and parent.loop
        self.breakable: Construct | None = (
            self if kind in (LOOP, CONTINUE, SWITCH) else parent and parent.breakable
        )


class Constructs:
    """Of the blocks that the structural graph reaches. It is right only for valid merges.

    `innermost` gives each block's innermost construct, and `around` the innermost one that it is
    not the header of. `headed` gives a header's selection, switch or loop, and `begun` the case or
    continue construct that a block begins.
    """

    def __init__(self, snapshot: Snapshot, flow: Flow) -> None:
        self.root = Construct(FUNCTION, flow.entry, None)
        self.innermost: dict[int, Construct] = {}
        self.around: dict[int, Construct] = {}
        self.headed: dict[int, Construct] = {}
        self.begun: dict[int, Construct] = {}
        cases: dict[int, set[int]] = {}
        tree = flow.structural_dominators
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
            if label in flow.merge:
                targets = flow.merge_targets(label)
                is_switch = snapshot.words[flow.terminator[label]][0] & 0xFFFF == OP.Switch
                kind = LOOP if len(targets) > 1 else SWITCH if is_switch else SELECTION
                inner = self.headed[label] = Construct(kind, label, inner)
                inner.merge, inner.continue_target = (*targets, 0, 0)[:2]
                if kind == SWITCH:
                    cases[label] = set(flow.successors[label])
            self.innermost[label], self.around[label] = inner, outer
