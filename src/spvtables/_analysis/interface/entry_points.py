"""A snapshot's entry points, with their interfaces and execution modes."""

from spvtables._analysis.snapshot import Snapshot
from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import OP, STAGE
from spvtables._binary.words.strings import read_string, string_end

WITH_WORKGROUP_SIZE = STAGE("GLCompute Kernel TaskNV TaskEXT MeshNV MeshEXT")
# The word that holds the function; the name follows it, and the stage, if any, precedes it.
_FUNCTION_AT = {OP.EntryPoint: 2, OP.ConditionalEntryPointINTEL: 3, OP.GraphEntryPointARM: 1}


class Entry:
    """An entry point. `stage` is its execution model, or None for a graph.

    `index` is that of its instruction, whose `interface` begins at the word `interface_at`. `modes`
    gives the instructions that state each execution mode; a mode's parameters are `words[3:]`.
    `bit` stands for this entry point in the masks of `Calls`.
    """

    def __init__(self, number: int, index: int, words: Words, modes: dict[int, list[Words]]):
        at = _FUNCTION_AT[words[0] & 0xFFFF]
        self.number = number
        self.index = index
        self.words = words
        self.function = words[at]
        self.stage = words[at - 1] if at > 1 else None
        self.name = read_string(words[at + 1 :])
        self.interface_at = string_end(words, at + 1) or len(words)
        self.interface = words[self.interface_at :]
        self.modes = modes

    @property
    def bit(self) -> int:
        return 1 << self.number


def entry_points(snapshot: Snapshot) -> list[Entry]:
    """Get them with `snapshot.derived(entry_points)`."""
    modes: dict[int, dict[int, list[Words]]] = {}
    for words in snapshot.find(OP.ExecutionMode, OP.ExecutionModeId):
        if len(words) > 2:
            modes.setdefault(words[1], {}).setdefault(words[2], []).append(words)
    found: list[Entry] = []
    for index in snapshot.indices(*_FUNCTION_AT):
        words = snapshot.words[index]
        if len(words) > (at := _FUNCTION_AT[words[0] & 0xFFFF]):
            found.append(Entry(len(found), index, words, modes.get(words[at], {})))
    return found
