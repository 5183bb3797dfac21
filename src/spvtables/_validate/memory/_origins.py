"""The variable, parameter or other instruction that a pointer was first made by."""

from __future__ import annotations

from spvtables._analysis.ids.access_chains import CHAINS
from spvtables._analysis.snapshot import Snapshot
from spvtables._binary.tables.known import OP

# opcode -> the word that holds the pointer which it starts from
BASE_AT = {OP.CopyObject: 3} | {opcode: places.base for opcode, places in CHAINS.items()}


class Origins(dict[int, int]):
    """`origins[pointer]` goes back through access chains and copies, and remembers the way.

    Get it with `snapshot.derived(Origins)`.
    """

    def __init__(self, snapshot: Snapshot) -> None:
        self._definitions = snapshot.definitions

    def __missing__(self, pointer: int) -> int:
        passed: dict[int, None] = {}
        while pointer not in self and pointer not in passed:
            passed[pointer] = None
            words = self._definitions[pointer]
            if words[0] & 0xFFFF in BASE_AT:
                pointer = words[BASE_AT[words[0] & 0xFFFF]]
        origin = self.get(pointer, pointer)
        self.update(dict.fromkeys(passed, origin))
        return origin
