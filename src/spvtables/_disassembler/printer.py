"""Prints every instruction: by a specialised printer where one fits, else by the general path."""

from __future__ import annotations

from itertools import islice, repeat

from spvtables._binary.context import lead_of
from spvtables._binary.framing import HEADER_WORDS, fault_at, opname_of
from spvtables._binary.layouts import is_worth_remembering, layout_of
from spvtables._disassembler.fast_printers import FAST_PRINTERS, PREFERRED_PRINTERS
from spvtables._disassembler.ink import PENS, Ink
from spvtables._generated import printers as generated
from spvtables._generated.layouts import LAYOUTS

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Mapping

    from spvtables._binary.walker import Span
    from spvtables._disassembler.fast_printers import FastPrinter
    from spvtables._disassembler.ink import Pen
    from spvtables._disassembler.outline import Outline
    from spvtables._generated.printers import Enums, Lines, Words

    # The generated printer, if there is one, and its `count`, `op` and `enums`.
    Plan = tuple[generated.Printer | None, int, str, Enums]

_BATCH_SIZE = 1024
_UNKNOWN_NOTE = "  ; note: ID bound may be incorrect after reassembly"
_PLANS: dict[Pen, dict[int, Plan]] = {pen: {} for pen in PENS.values()}


class Printer:
    """`raw` collects the starts of the instructions that were printed as OpUnknown."""

    fast_printers: Mapping[int, FastPrinter] = FAST_PRINTERS

    def __init__(
        self, outline: Outline, names: Mapping[int, str], pen: Pen, *, handle_unknown: bool
    ) -> None:
        self.outline = outline
        self.names = names
        self.pen = pen
        self.raw: set[int] = set()
        self._handle_unknown = handle_unknown
        self._plans = _PLANS[pen]
        # The ids that must always reach the general path.
        self.withheld = [0]

    def batches(self) -> Iterator[list[str]]:
        """The lines, a few at a time, so that a caller that joins them never holds them all."""
        outline, general = self.outline, self.general_line
        definitions = outline.definitions
        defined = len(definitions) if isinstance(definitions, list) else definitions
        ink = Ink(self.pen, defined, self.names, self.withheld)
        words = iter(outline.words[HEADER_WORDS : outline.end])
        printers = self._start(outline.heads, words, ink)
        for first in range(0, len(outline.starts), _BATCH_SIZE):
            starts = outline.starts[first : first + _BATCH_SIZE]
            lines: list[str] = []
            # Each first word picks a printer, which takes the words up to the next first word.
            printed = map(next, map(printers.__getitem__, islice(words, len(starts))))
            while len(lines) < len(starts):
                try:
                    lines.extend(printed)
                except LookupError:
                    # The printer has taken its words, but a generator that has raised is spent.
                    at = starts[len(lines)]
                    printers.update(self._start([outline.words[at]], words, ink))
                    lines.append("")
            if not all(lines):
                lines = [line or general(at) for at, line in zip(starts, lines, strict=True)]
            yield lines
        # A generator that has run out is dropped more cheaply: it saves 2% on a small shader.
        for printer in printers.values():
            next(printer, None)

    def _start(self, heads: Iterable[int], words: Words, ink: Ink) -> dict[int, Lines]:
        """A printer for each first word."""
        printers, plans = {}, self._plans
        for head in heads:
            printer, count, op, enums = plans[head] if head in plans else self._plan(head)
            if printer and (count or not (self._handle_unknown and _is_bare(head))):
                printers[head] = printer(words, count, op, enums, ink)
                continue
            fast_printer = PREFERRED_PRINTERS.get(head) or self.fast_printers.get(head & 0xFFFF)
            if count and fast_printer:
                printers[head] = fast_printer(words, count, op, self.outline, ink)
            else:
                printers[head] = _left_to_the_general_path(words, count)
        return printers

    def _plan(self, head: int) -> Plan:
        opname, count = opname_of(head), (head >> 16) - 1
        op = self.pen.opcode(opname, bool(lead_of(head)))
        plan: Plan = (None, count, op, ())
        if head not in PREFERRED_PRINTERS and (layout := layout_of(opname, head >> 16)):
            shape, choices = layout
            plan = getattr(generated, shape), count, op, tuple(map(self.pen.enumerants, choices))
        if is_worth_remembering(head):
            self._plans[head] = plan
        return plan

    def general_line(self, at: int) -> str:
        # Imported here to save start-up time: most shaders have no line for the general path,
        # whose tables would add half to their first disassembly.
        from spvtables._binary.walker import OVERLOOKED, walk
        from spvtables._disassembler.general_printer import join_line, operand_texts

        words, context = self.outline.words_at(at), self.outline.context(at)
        spans, problem = walk(words, context)
        if 0 in words and 0 in self.ids_in(words, spans):
            message = f"{opname_of(words[0])} has the id 0, which is invalid"
            raise fault_at(self.outline.words, at, message)
        if self._handle_unknown and _is_bare(words[0]):
            return self.raw_line(at) + _UNKNOWN_NOTE
        if problem in (None, OVERLOOKED):
            texts = operand_texts(words, spans, context, self.names, self.pen)
            return join_line(words, texts, self.names, self.pen)
        if not self._handle_unknown:
            raise fault_at(
                self.outline.words,
                at,
                f"{opname_of(words[0])}: {problem}; --handle-unknown-opcodes "
                "(handle_unknown_opcodes=True) prints it as OpUnknown",
            )
        return self.raw_line(at) + _UNKNOWN_NOTE

    def raw_line(self, at: int) -> str:
        from spvtables._disassembler.general_printer import raw_line  # For start-up time, as above.

        self.raw.add(at)
        return self.pen.margin + raw_line(self.outline.words_at(at))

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


def _left_to_the_general_path(words: Words, count: int) -> Lines:
    return ("" for _ in zip(repeat(None), *[words] * count, strict=False))


def _is_bare(head: int) -> bool:
    """Whether it leaves out all its operands, which the reference's handle_unknown rejects."""
    layouts = LAYOUTS.get(opname_of(head), ())
    return head >> 16 == 1 and len(layouts) > 1 and layouts[0][0] == 1
