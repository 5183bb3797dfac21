"""Which words of a module are ids, and which others may be."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import repeat
from operator import itemgetter
from typing import NamedTuple, TypeVar

from spvtables._analysis.snapshot import Snapshot
from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import OP
from spvtables._generated.roles import EXTENDED

_Value = TypeVar("_Value")

_FIRST_EXTENDED_OPERAND = 5
# Whatever a newer grammar may add to these, it is no id.
_ENDING_IN_LITERALS = OP(
    "Capability MemoryModel ExecutionMode Decorate MemberDecorate DecorateString "
    "MemberDecorateString Constant SpecConstant"
)


class Group(NamedTuple):
    """Instructions that have their ids in the same places.

    `result` is the place of the result id, or 0. `used` has the places of the other ids, and
    `doubtful` those of words that the grammar does not explain.
    """

    indices: list[int]
    rows: tuple[Words, ...]
    result: int
    used: tuple[int, ...]
    doubtful: range

    def columns(self, places: Sequence[int]) -> Iterator[Words]:
        """For each instruction, its words at these places."""
        if not places:
            return repeat((), len(self.rows))
        found = map(itemgetter(*places), self.rows)
        return found if len(places) > 1 else zip(found)

    def store(self, values: Iterable[_Value], target: list[_Value]) -> None:
        """Puts a value for each instruction at its index in `target`."""
        for index, value in zip(self.indices, values, strict=True):
            target[index] = value


def groups_of(snapshot: Snapshot) -> list[Group]:
    """Every instruction is in one group. Get them with `snapshot.derived(groups_of)`."""
    groups = []
    for anatomy, indices in snapshot.alike.items():
        rows = tuple(map(snapshot.words.__getitem__, indices))
        used, doubtful = anatomy.ids, range(anatomy.understood, len(rows[0]))
        if anatomy.opcode in _ENDING_IN_LITERALS:
            doubtful = range(0)
        elif anatomy.opcode in EXTENDED and anatomy.understood == _FIRST_EXTENDED_OPERAND - 1:
            # The set is unknown, but the core grammar says that its instructions take ids.
            operands = doubtful[1:]
            if all(words[place] in snapshot.position for words in rows for place in operands):
                used, doubtful = (*used, *operands), range(0)
        groups.append(Group(indices, rows, anatomy.result, used, doubtful))
    return groups
