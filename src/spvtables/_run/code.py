"""A function as stretches of steps, in the order in which waiting lanes get their turn."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property

from spvtables._analysis.source.debug_sets import is_debug_information, is_non_semantic
from spvtables._binary.blocks import MERGES
from spvtables._binary.tables.known import OP
from spvtables._generated.roles import TERMINATORS
from spvtables._ir.functions import Block, Function
from spvtables._ir.nodes import Node
from spvtables._run.machine import Machine, Step
from spvtables._run.steps.registry import preparers

# After one of these, other lanes may have their turn.
ENDS = TERMINATORS | OP("FunctionCall ControlBarrier")
# Lets a trace see each step.
Watch = Callable[[Node, Step], Step]

_ARE_NO_STEPS = MERGES | OP("Phi")


def is_remark(node: Node) -> bool:
    """Whether a run does the same without it."""
    ext_set = node.ext and node.ext.set
    return (
        is_non_semantic(ext_set) or is_debug_information(ext_set)
    ) and node.name not in preparers()


class Stretch:
    """Instructions that the same lanes run one after another, and the one that ends them."""

    def __init__(self, code: Code, block: Block, nodes: list[Node], end: Node) -> None:
        self._code, self.block, self.nodes, self.end = code, block, nodes, end
        self.position = len(code.stretches)
        self.runs = 0

    @cached_property
    def steps(self) -> list[tuple[Node, Step, bool, list[Node]]]:
        """Each with whether other stretches use its result, and the results that it uses last."""
        code, places = self._code, {node: at for at, node in enumerate([*self.nodes, self.end])}
        freed: list[list[Node]] = [[] for _ in places]
        steps = []
        for at, node in enumerate(self.nodes):
            uses = [
                places.get(each, -1) for each in node.users if not each.ext or each in code.kept
            ]
            lasts = -1 in uses or node.opcode == OP.Variable
            if not lasts:
                freed[max([at, *uses])].append(node)
            step = preparers().get(node.name, _nothing)(node, code.m)
            steps.append((node, code.watch(node, step) if code.watch else step, lasts, freed[at]))
        return steps


def _nothing(node: Node, m: Machine) -> Step:
    return lambda r: None


class Code:
    """A merge block comes after all of its construct, and a continue target after its loop's body.

    So lanes that always run the first stretch which any of them waits at meet again where they must.
    """

    def __init__(self, m: Machine, function: Function, watch: Watch | None) -> None:
        self.m, self.function, self.watch = m, function, watch
        self.stretches: list[Stretch] = []
        self.start_of: dict[Block, Stretch] = {}
        self.kept: set[Node] = set()
        for block in function.control.structural_dominators.order:
            nodes: list[Node] = []
            for node in block.instructions:
                if node.opcode in ENDS:
                    self.stretches.append(Stretch(self, block, nodes, node))
                    self.start_of.setdefault(block, self.stretches[-1])
                    nodes = []
                elif node.opcode not in _ARE_NO_STEPS and (watch or not is_remark(node)):
                    nodes.append(node)
                    self.kept.add(node)
        self._phis: dict[tuple[Block, Block], list[tuple[Node, Node]]] = {}
        for block in self.start_of:
            for phi in block.phis:
                for value, source in zip(phi.operands[::2], phi.operands[1::2], strict=True):
                    self._phis.setdefault((source, block), []).append((phi, value))
        self._may_wait: dict[Stretch, bool] = {}

    def phis(self, source: Block, target: Block) -> list[tuple[Node, Node]]:
        """Each phi that an edge sets, with its value."""
        return self._phis.get((source, target), [])

    def may_wait(self, first: Stretch, last: Stretch) -> bool:
        """Whether a loop could be looking out for what another invocation does atomically."""
        if last not in self._may_wait:
            inside = self.stretches[first.position : last.position + 1]
            self._may_wait[last] = any(
                polls(node) for each in inside for node in (*each.nodes, each.end)
            )
        return self._may_wait[last]


def polls(node: Node) -> bool:
    return (node.name.startswith("Atomic") and bool(node.users)) or node.opcode == OP.FunctionCall
