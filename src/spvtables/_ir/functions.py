"""Functions and their blocks."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import islice
from typing import Any

from spvtables._binary.blocks import MERGES
from spvtables._binary.tables.known import OP
from spvtables._generated.roles import TERMINATORS
from spvtables._ir.control import Control
from spvtables._ir.declarations import NO_TYPE, Type
from spvtables._ir.nodes import CONTROL, Node, Note


class Block(Node):
    """An OpLabel with its instructions, which are linked from `first` to `last`.

    Its users are the branches, merge instructions and phis that name it.
    """

    __slots__ = ("first", "function", "last")
    function: Function

    def __init__(self, opcode: int = OP.Label, type: Type = NO_TYPE) -> None:
        super().__init__(opcode, type)
        self.first: Node | None = None
        self.last: Node | None = None

    @property
    def instructions(self) -> list[Node]:
        """All of them, in a new list: the phis, the body, the merge and the terminator."""
        found = []
        node = self.first
        while node is not None:
            found.append(node)
            node = node.next
        return found

    @property
    def phis(self) -> list[Node]:
        """A phi's operands are values and blocks by turns."""
        found = []
        node = self.first
        # Debug information may stand among them.
        while node is not None and (node.opcode == OP.Phi or node.ext):
            if not node.ext:
                found.append(node)
            node = node.next
        return found

    @property
    def body(self) -> list[Node]:
        """The instructions but the phis, the merge and the terminator."""
        return [n for n in self.instructions if n.opcode != OP.Phi and n.opcode not in CONTROL]

    @property
    def terminator(self) -> Node:
        assert self.last is not None
        return self.last

    @property
    def merge(self) -> Node | None:
        """Its OpSelectionMerge or OpLoopMerge."""
        found = self.last and self.last.previous
        return found if found and found.opcode in MERGES else None

    @property
    def merge_targets(self) -> tuple[Block, ...]:
        """A selection's merge block, or a loop's merge block and continue target."""
        merge = self.merge
        return tuple(merge.operands[: 1 + (merge.opcode == OP.LoopMerge)]) if merge else ()

    @property
    def successors(self) -> list[Block]:
        """In the terminator's order, once each."""
        return list({each: None for each in self.terminator.operands if isinstance(each, Block)})

    @property
    def predecessors(self) -> list[Block]:
        return [user.block for user in self.users if user.opcode in TERMINATORS and user.block]

    @property
    def only_predecessor(self) -> Block | None:
        """None if there are several. It is quick however many there are."""
        found = list(islice((user for user in self.users if user.opcode in TERMINATORS), 2))
        return found[0].block if len(found) == 1 else None

    def insert(self, node: Node, before: Node | None = None) -> Node:
        """Puts `node` before an instruction, or last, and returns it. It leaves where it was."""
        if node.block:
            node.block.detach(node)
        previous = before.previous if before else self.last
        node.block, node.previous, node.next = self, previous, before
        if previous:
            previous.next = node
        else:
            self.first = node
        if before:
            before.previous = node
        else:
            self.last = node
        if node.opcode in CONTROL:
            self.function.control_changed()
        return node

    def detach(self, node: Node) -> None:
        """Takes `node` out, and leaves its operands as they are."""
        previous, following = node.previous, node.next
        if previous:
            previous.next = following
        else:
            self.first = following
        if following:
            following.previous = previous
        else:
            self.last = previous
        node.block = node.previous = node.next = None
        if node.opcode in CONTROL:
            self.function.control_changed()


class Function(Node):
    """An OpFunction, or an OpGraphARM. Its `type` is its return type.

    A declaration has no blocks. `preamble` holds whatever else stands before the first block,
    which for a graph is all of it, and `trailing` what stands between it and the next function.
    `modes` are the execution modes of the entry points that start here.
    """

    __slots__ = ("_blocks", "_control", "end", "modes", "parameters", "preamble", "trailing")

    def __init__(self, opcode: int, type: Type, operands: Iterable[Any] = ()) -> None:
        super().__init__(opcode, type, operands)
        self.parameters: list[Node] = []
        self.preamble: list[Node] = []
        self.trailing: list[Node] = []
        self.modes: list[Note] = []
        self.end = Node(OP.FunctionEnd, NO_TYPE)
        self._blocks: list[Block] = []
        self._control: Control | None = None

    @property
    def blocks(self) -> list[Block]:
        """The entry first, and each after its dominators. To change them, assign a new list."""
        return self._blocks

    @blocks.setter
    def blocks(self, blocks: list[Block]) -> None:
        self._blocks, self._control = blocks, None
        for block in blocks:
            block.function = self

    @property
    def instructions(self) -> list[Node]:
        """Those of all its blocks, in a new list."""
        return [node for block in self._blocks for node in block.instructions]

    @property
    def control(self) -> Control:
        """Dominators and constructs. Only a change to this function's branches drops them."""
        if self._control is None:
            self._control = Control(self._blocks)
        return self._control

    def control_changed(self) -> None:
        self._control = None

    def new_block(self) -> Block:
        """A block that the caller fills, and puts among `blocks`."""
        block = Block()
        block.function = self
        return block
