"""An instruction that touches memory, with what the memory model asks about it."""

from __future__ import annotations

from spvtables._binary.tables.known import MEMORY_MODEL, OP, SCOPE, KnownBits
from spvtables._ir.nodes import Node
from spvtables._run.machine import Machine

ACCESS = KnownBits("MemoryAccess")
SEMANTICS = KnownBits("MemorySemantics")

# How far a scope reaches.
INVOCATION, SUBGROUP, WORKGROUP, DEVICE = range(4)
_REACH = {SCOPE.Invocation: INVOCATION, SCOPE.Subgroup: SUBGROUP, SCOPE.Workgroup: WORKGROUP}
_BARRIERS = OP("ControlBarrier MemoryBarrier")


def reach_of(m: Machine, scope: Node) -> int:
    return _REACH.get(m.integer(scope), DEVICE)


class Site:
    """`reach` is an atomic's scope, and None for a plain access.

    Nothing orders a site that `is_private` with the accesses of other invocations.
    """

    def __init__(
        self,
        m: Machine,
        node: Node,
        writes: bool,
        reach: int | None = None,
        is_private: bool = False,
    ) -> None:
        self.node, self.writes, self.reach, self.is_private = node, writes, reach, is_private
        self.sites: Sites = m.part(Sites)
        self.number = len(self.sites)
        self.sites.append(self)

    @classmethod
    def plain(cls, m: Machine, node: Node, writes: bool, is_shared: bool, is_sent: bool) -> Site:
        """Under Vulkan's memory model an access must say that others may see it (`is_shared`).

        It must also be made available or visible, by itself (`is_sent`) or by some barrier.
        """
        if m.program.memory_model != MEMORY_MODEL.Vulkan:
            return cls(m, node, writes)
        wanted = SEMANTICS.MakeAvailable if writes else SEMANTICS.MakeVisible
        is_sent = is_sent or bool(m.part(_all_semantics) & wanted)
        return cls(m, node, writes, is_private=not (is_shared and is_sent))

    @classmethod
    def through_pointer(cls, m: Machine, node: Node, writes: bool, flags: int) -> Site:
        sent = ACCESS.MakePointerAvailable if writes else ACCESS.MakePointerVisible
        return cls.plain(
            m, node, writes, bool(flags & ACCESS.NonPrivatePointer), bool(flags & sent)
        )

    @property
    def verb(self) -> str:
        return "atomically " * (self.reach is not None) + ("writes" if self.writes else "reads")


class Sites(list[Site]):
    """All of a run's, by number."""

    def __init__(self, m: Machine) -> None:
        super().__init__()


def _all_semantics(m: Machine) -> int:
    found = 0
    for function in m.program.functions:
        for node in function.instructions:
            if node.opcode in _BARRIERS:
                found |= m.integer(node.operands[-1])
            elif node.name.startswith("Atomic"):
                found |= m.integer(node.operands[2])
    return found
