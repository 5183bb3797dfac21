"""A function's control flow: which block leads to which, and which dominates which."""

from functools import cached_property

from spvtables._analysis.control.bodies import Body
from spvtables._analysis.control.constructs import Constructs
from spvtables._analysis.control.graphs import DominatorTree, Edges, depth_first, reverse
from spvtables._analysis.snapshot import Snapshot
from spvtables._binary.blocks import labels_named, terminator_and_merge
from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import OP

# The node that follows every way out of a function. No id is negative.
EXIT = -1


class Flow:
    """Blocks are known by their labels. A target that is no block of the function is left out.

    `start` gives the index of each block's OpLabel, in order, and `terminator` and `merge` those
    of its last instruction and of its merge instruction, where it has them. The structural graph
    adds an edge from each header to its merge block and its continue target.
    """

    def __init__(self, snapshot: Snapshot, body: Body) -> None:
        words = self._words = snapshot.words
        self.body = body
        self.start: dict[int, int] = {}
        self.terminator: dict[int, int] = {}
        self.merge: dict[int, int] = {}
        for block in body.blocks:
            label = words[block.start][1]
            if self.start.setdefault(label, block.start) == block.start:
                terminator, merge = terminator_and_merge(block, self._opcode_at)
                if terminator is not None:
                    self.terminator[label] = terminator
                if merge is not None:
                    self.merge[label] = merge
        self._merge_targets = {label: labels_named(words[at]) for label, at in self.merge.items()}
        self.entry = next(iter(self.start), 0)
        # Tuples of ints are soon ignored by the collector, which spares libclc a full pass.
        self.successors: dict[int, Words] = dict.fromkeys(self.start, ())
        for label, index in self.terminator.items():
            self.successors[label] = self._blocks_among(branch_targets(snapshot, words[index]))

    @cached_property
    def predecessors(self) -> dict[int, Words]:
        return {label: tuple(sources) for label, sources in reverse(self.successors).items()}

    @cached_property
    def dominators(self) -> DominatorTree[int]:
        """Its `immediate` has just the blocks that can be reached."""
        return DominatorTree(self.successors, self.entry)

    @cached_property
    def structural_successors(self) -> dict[int, Words]:
        found = dict(self.successors)
        for label in self.merge:
            found[label] = self._blocks_among((*self.merge_targets(label), *found[label]))
        return found

    @cached_property
    def structural_dominators(self) -> DominatorTree[int]:
        if not self.merge:
            return self.dominators
        return DominatorTree(self.structural_successors, self.entry)

    @cached_property
    def structural_post_dominators(self) -> DominatorTree[int]:
        return post_dominator_tree(self.structural_successors, leave_endless_loops=True)

    @cached_property
    def constructs(self) -> Constructs[int]:
        switches = {at for at in self.merge if self._opcode_at(self.terminator[at]) == OP.Switch}
        tree = self.structural_dominators
        return Constructs(tree, self.successors, self._merge_targets, switches)

    def merge_targets(self, header: int) -> Words:
        """A selection's merge block, or a loop's merge block and continue target."""
        return self._merge_targets[header]

    def loop_around(self, label: int) -> int | None:
        """The header of the innermost loop that holds a block."""
        tree = self.structural_dominators
        header: int | None = label
        while header is not None:
            targets = self.merge_targets(header) if header in self.merge else ()
            if len(targets) == 2 and not tree.dominates(targets[0], label):
                return header
            header = tree.immediate.get(header)
        return None

    def _opcode_at(self, index: int) -> int:
        return self._words[index][0] & 0xFFFF

    def _blocks_among(self, ids: Words) -> Words:
        return tuple(filter(self.start.__contains__, dict.fromkeys(ids)))


class Flows(dict[int, Flow]):
    """`snapshot.derived(Flows).of(body)` works out a function's flow once."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot

    def of(self, body: Body) -> Flow:
        if body.start not in self:
            self[body.start] = Flow(self._snapshot, body)
        return self[body.start]


def branch_targets(snapshot: Snapshot, terminator: Words) -> Words:
    """The labels that a terminator names, in order and with repeats."""
    return labels_named(terminator, snapshot.context(terminator))


def post_dominator_tree(
    successors: Edges[int], *, leave_endless_loops: bool = False
) -> DominatorTree[int]:
    """Its root is `EXIT`, and it lacks the blocks that lead to no way out.

    With `leave_endless_loops`, a loop that never ends counts as leaving from its last block.
    """
    backwards = reverse(successors)
    exits = [label for label, targets in successors.items() if not targets]
    if leave_endless_loops:
        roots = depth_first(backwards, [*exits, *reversed(backwards)])[0]
        exits = [label for label, parent in roots.items() if parent is None]
    backwards[EXIT] = exits
    return DominatorTree(backwards, EXIT)
