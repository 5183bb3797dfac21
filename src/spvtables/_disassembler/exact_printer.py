"""Prints so that the assembler gives back every word. What has no faithful text is left raw."""

from __future__ import annotations

from spvtables._binary.operands.context import Context, anchor_of, lead_of, number_type
from spvtables._binary.operands.walker import walk
from spvtables._binary.words.framing import HEADER_WORDS, RESERVED_VERSION_BYTES
from spvtables._binary.words.numbers import FLOAT_FORMATS, join_words, read_number, split_words
from spvtables._binary.words.strings import read_string, string_words
from spvtables._core.errors import printable
from spvtables._core.slot import Slot
from spvtables._core.text import EXACT_FORMAT
from spvtables._disassembler.general_printer import join_line, operand_texts
from spvtables._disassembler.number_text import immediates, reads_back
from spvtables._disassembler.outline import Outline
from spvtables._disassembler.printer import Printer
from spvtables._generated import opcodes
from spvtables._generated.masks import MASKS
from spvtables._generated.release import TAG
from spvtables._generated.roles import FLOAT_ENCODINGS

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from spvtables._disassembler.ink import Pen


class ExactPrinter(Printer):
    # Strings, constants and sets are just what needs a closer look here.
    has_fast_printers = False

    def __init__(self, outline: Outline, pen: Pen) -> None:
        super().__init__(outline, {}, pen, handle_unknown=True)
        # Any other id that is not below the bound passes through general_line.
        self._highest_id = max(
            outline.definitions if isinstance(outline.definitions, dict) else (), default=-1
        )
        # The assembler refuses these definitions.
        self._refused = dict.fromkeys(outline.redefinitions, "its result is already defined")
        for at in outline.naming:
            declared = number_type(outline.words_at(at))
            if declared and declared[2] is not None:
                known = FLOAT_ENCODINGS.get(declared[2])
                if not known or known[1] != declared[1]:
                    self._refused[at] = "its encoding is unknown, or has another width"
        for at in self._refused:
            self.withheld.append(outline.words[at + lead_of(outline.words[at])])

    def general_line(self, at: int) -> str:
        words, context = self.outline.words_at(at), self.outline.context(at)
        spans, problem = walk(words, context)
        if reason := problem or self._refused.get(at) or self._doubt(words):
            return f"{self.raw_line(at)}  ; {printable(reason)}"
        self._highest_id = max([self._highest_id, *self.ids_in(words, spans)])
        texts = operand_texts(words, spans, context, self.names, self.pen)
        for number, (slot, start, end) in enumerate(spans):
            if not _is_faithful(slot, words[start:end], context):
                if words[0] & 0xFFFF == opcodes.OpExtInstImport:
                    return self.raw_line(at)
                # After one immediate, the assembler reads no more names.
                before, after = self.pen.brushes["number"]
                texts[number:] = [f"{before}{immediates(words[start:])}{after}"]
                break
        return join_line(words, texts, self.names, self.pen)

    def header_comments(self, byte_order: str) -> list[str]:
        header = self.outline.words[:HEADER_WORDS]
        return [_exact_comment(header, byte_order, self.outline.padding, self._highest_id)]

    def comment_text(self, text: str) -> str:
        return text if self.pen.color else printable(text)

    def _doubt(self, words: list[int]) -> str | None:
        """Why the assembler might give the instruction another type or set than we do."""
        if words[0] & 0xFFFF == opcodes.OpSwitch and not words[3:]:
            return None  # With no cases, its selector's type does not matter.
        anchor = anchor_of(words)
        if anchor is not None and (
            self.outline.redefinitions or self.outline.definition_of(anchor) in self.raw
        ):
            return f"it depends on %{anchor}"
        return None


def _exact_comment(header: Sequence[int], byte_order: str, padding: int, highest_id: int) -> str:
    _, version, generator, bound, _ = header
    fields = [f"format={EXACT_FORMAT}", f"grammar={TAG}", f"generator={generator:#010x}"]
    if reserved := version & RESERVED_VERSION_BYTES:
        fields.append(f"reserved={reserved:#010x}")
    if byte_order != "little":
        fields.append(f"byte-order={byte_order}")
    if highest_id >= bound:
        fields.append(f"highest-id={highest_id}")
    if padding:
        fields.append(f"padding={'0' * padding}")
    return f"; Exact: {' '.join(fields)}"


def _is_faithful(slot: Slot, words: list[int], context: Context) -> bool:
    if slot.role == "string":
        string = read_string(words)
        # Stray bytes and carriage returns would not survive being stored as text.
        is_text = "\r" not in string and string.encode("utf-8", "ignore").decode() == string
        return is_text and list(string_words(string)) == words
    if slot.role == "mask":
        return bool(words[0]) or 0 in MASKS[slot.kind]  # Not every mask has a name for zero.
    if slot.role != "number" or not isinstance(context, tuple):
        return True
    kind, width, _ = context
    if kind == "float":
        return context in FLOAT_FORMATS and reads_back(join_words(words), FLOAT_FORMATS[context])
    return width <= 64 and split_words(int(read_number(words, context)), len(words)) == words
