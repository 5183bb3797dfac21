"""Keeps an instruction good as an anchor when splitting a block has had to rewrite it.

A pass usually lists its places first. Its work at one must not spoil the others.
"""

from collections.abc import Sequence

from spvtables._binary.container.analysis import Analysis
from spvtables._binary.instruction import Instruction
from spvtables._binary.module import Module


class _Successors(Analysis):
    def __init__(self, module: Module) -> None:
        # By `id()` of the old one, which is kept so that no other object gets that number.
        self.pairs: dict[int, tuple[Instruction, Instruction]] = {}
        # A phi is known by its result. It may be long and rewritten often, so no old one is kept.
        self.phis: set[int] = set()

    def follow(self, added: Sequence[Instruction], removed: Sequence[Instruction]) -> bool:
        return True


def rewrite(module: Module, old: Instruction, new: Instruction) -> Instruction:
    """`module.replace`, after which `current` leads from `old` to `new`."""
    if new is not old:
        new = module.replace(old, new)
        _Successors.of(module).pairs[id(old)] = old, new
    return new


def retarget_phi(module: Module, phi: Instruction, old: int, new: int) -> None:
    """As `rewrite`, for a phi whose block `old` is now called `new`."""
    _Successors.of(module).phis.add(module._swap_id(phi, old, new).result_id or 0)


def current(module: Module, anchor: Instruction) -> Instruction:
    """What stands in the module for `anchor`. Raises `EditError` if nothing does."""
    pairs, found = _Successors.of(module).pairs, anchor
    while not module._items.holds(found) and id(found) in pairs:
        found = pairs[id(found)][1]
    if not module._items.holds(found) and found.result_id in _Successors.of(module).phis:
        found = module.definition(found.result) or found
    if not module._items.holds(found):
        module.index(anchor)  # It raises, and says why.
    return found
