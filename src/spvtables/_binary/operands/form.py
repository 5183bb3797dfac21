"""What all instructions with one first word in one source have in common.

An `Instruction` is only a form and a position. With no tuple of words of its own it takes 88
bytes, and libclc decodes in a third of the time.
"""

from __future__ import annotations

from spvtables._binary.operands.context import Detached, Source, lead_of
from spvtables._binary.operands.typed_operands import enum_of
from spvtables._generated.instructions import INSTRUCTIONS

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from spvtables._generated.readers import Enums, Reader
    from spvtables.enums import Op


class Form:
    """`opcode`, `reader` and `members` need enums, and so are filled in on first use."""

    __slots__ = ("count", "lead", "members", "number", "opcode", "reader", "source", "words")

    def __init__(self, words: Sequence[int], head: int, source: Source | Detached) -> None:
        self.words = words
        self.source = source
        self.count = head >> 16
        self.number = head & 0xFFFF
        self.lead = lead_of(head)
        self.opcode: Op | int | None = None
        self.reader: Reader | None = None
        self.members: Enums = ()

    def find_opcode(self) -> Op | int:
        self.opcode = enum_of("Op")(self.number) if self.number in INSTRUCTIONS else self.number
        return self.opcode

    def find_reader(self) -> Reader:
        """The specialised reader. It raises KeyError where the general path must take over."""
        # Imported here to save start-up time: many programs never read an operand.
        from spvtables._binary.operands.fast_readers import reader_for

        # `members` first: another thread may call the reader as soon as it is there.
        self.members, self.reader = reader_for(self.count << 16 | self.number, self.source)
        return self.reader
