"""An instruction that touches memory, with what the memory model asks about it."""

from __future__ import annotations

from typing import Any

from spvtables._binary.operands.walker import set_bits
from spvtables._binary.tables.known import MEMORY_MODEL, OP, SCOPE, KnownBits
from spvtables._ir.nodes import Node
from spvtables._run.machine import Machine

ACCESS = KnownBits("MemoryAccess")
SEMANTICS = KnownBits("MemorySemantics")
WITH_PARAMETER = ACCESS.Aligned | ACCESS.MakePointerAvailable | ACCESS.MakePointerVisible

# How far a scope reaches.
INVOCATION, SUBGROUP, WORKGROUP, DEVICE = range(4)
_REACH = {SCOPE.Invocation: INVOCATION, SCOPE.Subgroup: SUBGROUP, SCOPE.Workgroup: WORKGROUP}
_BARRIERS = OP("ControlBarrier MemoryBarrier")


def reach_of(m: Machine, scope: Node) -> int:
    return _REACH.get(m.integer(scope), DEVICE)


class Site:
    """`reach` is an atomic's scope, and None for a plain access.

    Nothing orders a site that `is_private` with the accesses of other invocations. `carries` says
    how far a write is made available, or from how far a read sees.
    """

    def __init__(self, m: Machine, node: Node, writes: bool, reach: int | None = None) -> None:
        self.node, self.writes, self.reach = node, writes, reach
        self.is_private, self.carries = False, DEVICE
        sites: Sites = m.part(Sites)
        self.number = len(sites)
        sites.append(self)

    @classmethod
    def plain(cls, m: Machine, node: Node, writes: bool, is_shared: bool, scope: Any) -> Site:
        """Under Vulkan's memory model an access must say that others may see it (`is_shared`).

        It must also be made available or visible, to a `scope` of its own or by some barrier.
        """
        site = cls(m, node, writes)
        if m.program.memory_model == MEMORY_MODEL.Vulkan:
            own = reach_of(m, scope) if scope else INVOCATION
            site.is_private, site.carries = not is_shared, max(own, m.part(_carried)[writes])
        return site

    @classmethod
    def through_pointer(cls, m: Machine, node: Node, writes: bool, mask: list[Any]) -> Site:
        """`mask` is the memory operands: the flags, and then what they bring."""
        flags, *rest = mask or [0]
        brought = dict(zip(set_bits(flags & WITH_PARAMETER), rest, strict=False))
        scope = brought.get(ACCESS.MakePointerAvailable if writes else ACCESS.MakePointerVisible)
        return cls.plain(m, node, writes, bool(flags & ACCESS.NonPrivatePointer), scope)

    @property
    def verb(self) -> str:
        return "atomically " * (self.reach is not None) + ("writes" if self.writes else "reads")

    def can_follow_within(self, earlier: Site) -> int:
        """How far apart two invocations may be, for anything to order this after `earlier`."""
        if self.is_private or earlier.is_private:
            return INVOCATION
        return (
            min(earlier.carries, DEVICE if self.writes else self.carries)
            if earlier.writes
            else DEVICE
        )


class Sites(list[Site]):
    """All of a run's, by number."""

    def __init__(self, m: Machine) -> None:
        super().__init__()


def _carried(m: Machine) -> dict[bool, int]:
    """How far any barrier or atomic makes writes available (True), and reads visible (False)."""
    found = dict.fromkeys((False, True), INVOCATION)
    for function in m.program.functions:
        for node in function.instructions:
            if node.opcode in _BARRIERS or node.name.startswith("Atomic"):
                scope, semantics = (
                    node.operands[-2:] if node.opcode in _BARRIERS else node.operands[1:3]
                )
                for writes, bit in (
                    (True, SEMANTICS.MakeAvailable),
                    (False, SEMANTICS.MakeVisible),
                ):
                    if m.integer(semantics) & bit:
                        found[writes] = max(found[writes], reach_of(m, scope))
    return found


def are_apart(m: Machine, first: Any, second: Any, reach: int) -> Any:
    """Whether two invocations, by their numbers, are outside each other's scope."""
    if reach in (INVOCATION, DEVICE):
        return (first != second) & (reach == INVOCATION)
    size, subgroup = m.group_size, m.subgroup_size
    apart = first // size != second // size
    return (
        apart
        if reach == WORKGROUP
        else apart | (first % size // subgroup != second % size // subgroup)
    )
