"""What the Builder keeps about an open `if_`, `switch` or loop, and the values carried through."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from spvtables._binary.instruction import Instruction
from spvtables._core.ids import Id
from spvtables._core.pickling import public

if TYPE_CHECKING:
    from spvtables._build.cursor import Cursor
    from spvtables._build.flow import Flow

_NOT_YET = Id(0)


@public
class Carried:
    """A value that can change inside `if_`, `switch` and loops. `Builder.carry` makes one.

    Read and assign `value`. The Builder writes the phis that it takes.
    """

    def __init__(self, builder: Flow, cursor: Cursor, type: Id, value: Id) -> None:
        self._builder = builder
        self._cursor = cursor
        # How many constructs were open when it was made, and whether the innermost has ended.
        self._depth = len(cursor.constructs)
        self._has_ended = False
        self._type = type
        self._current = value

    @property
    def value(self) -> Id:
        """Its id at the Builder's place. Assign an id, or anything that `constant` takes.

        Raises `EditError` for another type, and outside the `with` block that it was made in.
        """
        return self._builder._read(self)

    @value.setter
    def value(self, new: Any) -> None:
        self._builder._write(self, new)

    def __repr__(self) -> str:
        return f"<Carried %{self._current}>"


class Edge(NamedTuple):
    """A branch from the block `source`, with what the carried values were worth there."""

    source: Id
    values: dict[Carried, Id]


@dataclass(eq=False)
class Construct:
    """`merge` is the OpLabel after it, and `exits` holds the branches to that.

    `at_start` holds each outer carried value that it has touched, as it is where a branch or a
    round begins. `born` holds those that were made in the current branch.
    """

    merge: Instruction
    was_at_end: bool
    exits: list[Edge] = field(default_factory=list)
    at_start: dict[Carried, Id] = field(default_factory=dict)
    born: list[Carried] = field(default_factory=list)
    # The OpLabel and the phis that it ended with.
    ending: tuple[Instruction, ...] = ()

    @property
    def advice(self) -> str:
        """What to do about code that stands where no block is open."""
        return "nothing can follow a break_(), a continue_() or a return in its `with` block"

    def values_of(self, carried: Carried, edges: list[Edge]) -> Iterator[tuple[Id, Id]]:
        """(value, block) for each of the edges, as a phi lists them."""
        return ((edge.values.get(carried, self.at_start[carried]), edge.source) for edge in edges)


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
