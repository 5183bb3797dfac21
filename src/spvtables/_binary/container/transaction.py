"""Undoes the changes of a block of code that fails."""

from __future__ import annotations

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from typing import Any

    from spvtables._binary.container.sequence import InstructionSequence


class Transaction:
    """`with module._transaction():` leaves the module as it was if the block raises. It nests.

    The very same instruction objects come back, so anchors stay good.
    """

    __slots__ = ("_mark", "_outermost", "_sequence", "_state")

    def __init__(self, sequence: InstructionSequence) -> None:
        self._sequence = sequence

    def __enter__(self) -> None:
        sequence = self._sequence
        self._outermost = sequence._journal is None
        if sequence._journal is None:
            sequence._journal = []
        self._mark = len(sequence._journal)
        self._state: Any = sequence._saved_state()

    def __exit__(self, failure: object, *details: object) -> None:
        sequence = self._sequence
        journal, sequence._journal = sequence._journal or [], None
        if failure is not None:
            while len(journal) > self._mark:
                undo, *arguments = journal.pop()
                undo(*arguments)
            sequence._restore_state(self._state)
        if not self._outermost:
            sequence._journal = journal
