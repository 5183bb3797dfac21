"""Prints every instruction: by a specialised printer where one fits, else by the general path."""

from __future__ import annotations

from itertools import islice, repeat

from spvtables._binary.operands.context import lead_of
from spvtables._binary.operands.layouts import is_worth_remembering, layout_of
from spvtables._binary.words.framing import HEADER_WORDS, fault_at, opname_of
from spvtables._disassembler.fast_printers import FAST_PRINTERS, PREFERRED_PRINTERS
from spvtables._disassembler.ink import Ink
from spvtables._generated import printers as generated
from spvtables._generated.layouts import LAYOUTS

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Mapping

    from spvtables._binary.operands.walker import Span
    from spvtables._disassembler.ink import Pen
    from spvtables._disassembler.outline import Outline
    from spvtables._generated.printers import Lines, Words

    # The pen, whether unknown opcodes are handled, and whether `FAST_PRINTERS` serve.
    Setting = tuple[Pen, bool, bool]

# A press with more printers than this is dropped, which bounds the memory that idle ones hold.
_MOST_PRINTERS = 1024
_IDLE: dict[Setting, list[_Press]] = {}
_BATCH_SIZE = 1024
_UNKNOWN_NOTE = "  ; note: ID bound may be incorrect after reassembly"


class Printer:
    """`raw` collects the starts of the instructions that were printed as OpUnknown."""

    has_fast_printers = True

    def __init__(
        self, outline: Outline, names: Mapping[int, str], pen: Pen, *, handle_unknown: bool
    ) -> None:
        self.outline = outline
        self.names = names
        self.pen = pen
        self.raw: set[int] = set()
        self._handle_unknown = handle_unknown
        # The ids that must always reach the general path.
        self.withheld = [0]

    def batches(self) -> Iterator[list[str]]:
        """The lines, a few at a time, so that a caller that joins them never holds them all."""
        outline, general = self.outline, self.general_line
        setting = self.pen, bool(self._handle_unknown), self.has_fast_printers
        press = _Press.borrow(setting, outline, self.names, self.withheld)
        for first in range(0, len(outline.starts), _BATCH_SIZE):
            starts = outline.starts[first : first + _BATCH_SIZE]
            lines: list[str] = []
            # Each first word picks a printer, which takes the words up to the next first word.
            printed = map(next, map(press.__getitem__, islice(press.words, len(starts))))
            while len(lines) < len(starts):
                try:
                    lines.extend(printed)
                except LookupError:
                    # The printer has taken its words, but a generator that has raised is spent.
                    del press[outline.words[starts[len(lines)]]]
                    lines.append("")
            if starts[-1] == outline.starts[-1]:
                press.give_back()  # Now, since a caller need not ask beyond the last batch.
            if not all(lines):
                lines = [line or general(at) for at, line in zip(starts, lines, strict=True)]
            yield lines

    def general_line(self, at: int) -> str:
        # Imported here to save start-up time: most shaders have no line for the general path,
        # whose tables would add half to their first disassembly.
        from spvtables._binary.operands.walker import OVERLOOKED, walk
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


class _Press(dict[int, "Lines"]):
    """The printer for each first word. Each step of one takes an instruction's rest from `words`.

    A printer that has raised is spent, and must be deleted. It is then set up again on demand.

    A small shader has only two or three instructions of each kind, so setting printers up anew
    would take a seventh of its time. A press for small modules is therefore emptied after use and
    lent to the next one. Only one module has it at a time, so threads never share it.
    """

    __slots__ = ("_ink", "_loaded", "_rare", "_setting", "words")

    def __init__(self, setting: Setting, words: Words, *, dense: bool) -> None:
        self._setting = setting
        self._ink = Ink(setting[0], dense=dense)
        self._rare: list[int] = []
        # What `words` runs over, if the press can be used again.
        self._loaded: list[int] | None = None
        self.words = words

    @classmethod
    def borrow(
        cls, setting: Setting, outline: Outline, names: Mapping[int, str], withheld: Iterable[int]
    ) -> _Press:
        """A press whose `words` stand at the module's first instruction."""
        dense = not isinstance(outline.definitions, dict)
        if dense and isinstance(outline.words, list):
            press = cls._reusable(setting)
            assert press._loaded is not None
            press._loaded += outline.words
            # The printers hold this iterator, so it is rewound. It never runs out, which is final.
            press.words.__setstate__(HEADER_WORDS)  # type: ignore[attr-defined]
        else:
            press = cls(setting, iter(outline.words[HEADER_WORDS:]), dense=dense)
        press._ink.fill(outline, names, withheld)
        return press

    @classmethod
    def _reusable(cls, setting: Setting) -> _Press:
        try:
            return _IDLE[setting].pop()
        except LookupError:
            loaded: list[int] = []
            press = cls(setting, iter(loaded), dense=True)
            press._loaded = loaded
            return press

    def give_back(self) -> None:
        """The borrower must not touch it again. A press that is never given back is just freed."""
        if self._loaded is None or len(self) > _MOST_PRINTERS:
            return
        self._loaded.clear()
        self._ink.empty()
        while self._rare:
            self.pop(self._rare.pop(), None)
        _IDLE.setdefault(self._setting, []).append(self)

    def __missing__(self, head: int) -> Lines:
        if not is_worth_remembering(head):
            self._rare.append(head)
        printer = self[head] = self._set_up(head)
        return printer

    def _set_up(self, head: int) -> Lines:
        pen, handle_unknown, has_fast_printers = self._setting
        opname, count = opname_of(head), (head >> 16) - 1
        op = pen.opcode(opname, bool(lead_of(head)))
        if head in PREFERRED_PRINTERS:
            return PREFERRED_PRINTERS[head](self.words, count, op, self._ink)
        if has_fast_printers and head & 0xFFFF in FAST_PRINTERS:
            fast_printer, fewest = FAST_PRINTERS[head & 0xFFFF]
            if count >= fewest:
                return fast_printer(self.words, count, op, self._ink)
        if (layout := layout_of(opname, head >> 16)) and not (handle_unknown and _is_bare(head)):
            shape, choices = layout
            printer: generated.Printer = getattr(generated, shape)
            return printer(self.words, count, op, tuple(map(pen.enumerants, choices)), self._ink)
        return _left_to_the_general_path(self.words, count)


def _left_to_the_general_path(words: Words, count: int) -> Lines:
    return ("" for _ in zip(repeat(None), *[words] * count, strict=False))


def _is_bare(head: int) -> bool:
    """Whether it leaves out all its operands, which the reference's handle_unknown rejects."""
    layouts = LAYOUTS.get(opname_of(head), ())
    return head >> 16 == 1 and len(layouts) > 1 and layouts[0][0] == 1
