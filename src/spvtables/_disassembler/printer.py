"""Prints every instruction: by a generated printer where one fits, else by the general path."""

from __future__ import annotations

from spvtables._binary.context import lead_of
from spvtables._binary.framing import HEADER_WORDS, fault_at
from spvtables._binary.walker import OVERLOOKED, Span, walk
from spvtables._disassembler.fast_printers import shortcuts
from spvtables._disassembler.general_printer import (
    INDENT,
    join_line,
    operand_texts,
    painted,
    raw_line,
)
from spvtables._generated.instructions import INSTRUCTIONS
from spvtables._generated.printers import PRINTERS

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from spvtables._disassembler.outline import Outline
    from spvtables._generated.printers import Names
    from spvtables._generated.printers import Printer as Specialised

_BATCH_WORDS = 4096
_UNKNOWN_NOTE = "  ; note: ID bound may be incorrect after reassembly"

# With handle_unknown, the reference takes these for unknown when they leave out all operands.
_BARE_HEADS = {
    1 << 16 | opcode
    for opcode, (_, lead, slots) in INSTRUCTIONS.items()
    if not lead and slots and slots[0].quantifier
}


class _Withheld(str):
    """A name that stops any specialised printer that tries to use it."""

    def __format__(self, _: str) -> str:
        raise LookupError

    def rjust(self, *_: object) -> str:
        raise LookupError


_WITHHELD = _Withheld()


class Printer:
    """`raw` collects the starts of the instructions that were printed as OpUnknown."""

    def __init__(
        self,
        outline: Outline,
        names: dict[int, str],
        *,
        indent: bool,
        color: bool,
        handle_unknown: bool,
    ) -> None:
        self.outline = outline
        self.names = names
        self.indent = indent
        self.color = color
        self.raw: set[int] = set()
        self._handle_unknown = handle_unknown
        # The ids that must always reach the general path.
        self.withheld = [0]

    def batches(self) -> Iterator[list[str]]:
        """The lines, a few at a time, so that a caller that joins them never holds them all."""
        outline, general = self.outline, self.general_line
        if self.color:
            yield [general(at) for at in outline.starts()]
            return
        words, names = outline.words, self._name_table()
        printers = {head: PRINTERS[head] for head in outline.heads & PRINTERS.keys()}
        for head in _BARE_HEADS if self._handle_unknown else ():
            printers.pop(head, None)
        by_opcode = self.shortcuts()
        for head in outline.heads - printers.keys():
            printer = by_opcode.get(head & 0xFFFF, self._general_printer)
            printers[head] = (printer, "", {}, head >> 16)
        at = HEADER_WORDS
        while at < outline.end:
            lines, end = [], min(at + _BATCH_WORDS, outline.end)
            while at < end:
                printer, op, choices, count = printers[words[at]]
                try:
                    lines.append(printer(words, at, names, op, choices))
                except LookupError:
                    lines.append(general(at))
                at += count
            yield lines if self.indent else [line.lstrip(" ") for line in lines]

    def _name_table(self) -> Names:
        """A list saves 20 ms on libclc."""
        definitions = self.outline.definitions
        table: Names
        if isinstance(definitions, list):
            table = [f"%{id}" for id in range(len(definitions))]
        else:
            table = {id: f"%{id}" for id in definitions}
        for id, name in {**self.names, **dict.fromkeys(self.withheld, _WITHHELD)}.items():
            if id < len(table) or isinstance(table, dict):
                table[id] = name
        return table

    def shortcuts(self) -> dict[int, Specialised]:
        return shortcuts(self.outline)

    def _general_printer(self, _: Sequence[int], at: int, *unused: object) -> str:
        return self.general_line(at)

    def general_line(self, at: int) -> str:
        words, context = self.outline.words_at(at), self.outline.context(at)
        spans, problem = walk(words, context)
        if 0 in words and 0 in self.ids_in(words, spans):
            raise fault_at(
                self.outline.words, at, f"{_opname(words)} has the id 0, which is invalid"
            )
        if self._handle_unknown and words[0] in _BARE_HEADS:
            return self.raw_line(at) + _UNKNOWN_NOTE
        if problem in (None, OVERLOOKED):
            texts = operand_texts(words, spans, context, self.names)
            return self.join(words, spans, texts)
        if not self._handle_unknown:
            raise fault_at(
                self.outline.words,
                at,
                f"{_opname(words)}: {problem}; --handle-unknown-opcodes "
                "(handle_unknown_opcodes=True) prints it as OpUnknown",
            )
        return self.raw_line(at) + _UNKNOWN_NOTE

    def join(self, words: list[int], spans: list[Span], texts: list[str]) -> str:
        texts = painted(spans, texts) if self.color else texts
        return join_line(words, texts, self.names, indent=self.indent, color=self.color)

    def raw_line(self, at: int) -> str:
        self.raw.add(at)
        return INDENT * self.indent + raw_line(self.outline.words_at(at))

    def header_comments(self, byte_order: str) -> list[str]:
        """What follows the usual header. It is asked for after all lines are printed."""
        return []

    def comment_text(self, text: str) -> str:
        """How operands are repeated in a comment."""
        return text

    @staticmethod
    def ids_in(words: list[int], spans: list[Span]) -> list[int]:
        operands = [words[at] for slot, at, _ in spans if slot.role == "id"]
        return [*words[1 : 1 + lead_of(words[0])], *operands]


def _opname(words: list[int]) -> str:
    row = INSTRUCTIONS.get(words[0] & 0xFFFF)
    return row[0] if row else "OpUnknown"
