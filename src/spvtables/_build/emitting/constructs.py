"""What the Builder keeps about an open `if_`, `switch` or loop, and the values carried through."""

from dataclasses import dataclass, field
from typing import NamedTuple

from spvtables._binary.instruction import Instruction
from spvtables._build.values import Scope
from spvtables._core.ids import Id

_NOT_YET = Id(0)


@dataclass(eq=False)
class Cell:
    """Holds the id that a carried value has now. `depth` constructs were open when it was made."""

    type: Id
    current: Id
    scope: Scope
    depth: int


class Edge(NamedTuple):
    """A branch from the block `source`, with what the cells held there."""

    source: Id
    values: dict[Cell, Id]


@dataclass(eq=False)
class Construct:
    """`merge` is the OpLabel after it, and `exits` holds the branches to that.

    `at_start` holds each outer cell that it has touched, as it is where a branch or a round begins.
    """

    merge: Instruction
    was_at_end: bool
    outer: Scope
    exits: list[Edge] = field(default_factory=list)
    at_start: dict[Cell, Id] = field(default_factory=dict)
    # The OpLabel and the phis that it ended with.
    ending: tuple[Instruction, ...] = ()

    @property
    def advice(self) -> str:
        """What to do about code that stands where no block is open."""
        return "nothing can follow a break_(), a continue_() or a return in its `with` block"


@dataclass(eq=False)
class Selection(Construct):
    """Without an `else_`, the first of its exits is the one from its header."""

    has_else: bool = False


@dataclass(eq=False)
class Switch(Construct):
    selector: Id = _NOT_YET
    cases: dict[int, Id] = field(default_factory=dict)
    default: Id | None = None
    is_in_case: bool = False

    @property
    def advice(self) -> str:
        if self.is_in_case:
            return super().advice
        return "in a switch, put code under `with b.case(...)` or `with b.default()`"


@dataclass(eq=False)
class Loop(Construct):
    """`entered_from` is the block before the header, and `rounds` holds the edges to `next_round`."""

    entered_from: Id = _NOT_YET
    header: Id = _NOT_YET
    next_round: Id = _NOT_YET
    rounds: list[Edge] = field(default_factory=list)
