"""The comments at the ends of lines: offsets, the ids of names, and decorations."""

from __future__ import annotations

from itertools import repeat
from struct import pack

from spvtables._disassembler.ink import GREY, RESET
from spvtables._generated import opcodes

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from spvtables._disassembler.disassembler import Style
    from spvtables._disassembler.printer import Printer

# Comments start in a column that is a multiple of four, and at least two after the line's end.
_FIRST_COLUMN = 52
# A long line pushes the comments of the next lines to the right, but no further than this.
_FURTHEST_CARRIED_COLUMN = 256
_ANNOTATIONS = (opcodes.OpName, opcodes.OpDecorate)
_NOTHING: list[str] = []
_ESCAPE = "\x1b"
# What stands between a line and its comment, by its number of spaces.
_GAPS = [" " * spaces + "; " for spaces in range(_FURTHEST_CARRIED_COLUMN + 1)]


class Commenter:
    """It must see all lines, in the order in which they are printed."""

    def __init__(self, printer: Printer, style: Style) -> None:
        self._printer, self._style = printer, style
        self._carried_column = _FIRST_COLUMN
        # By start: the annotations, raw lines, and each definition whose decorations have been printed.
        self._noted: dict[int, list[str]] = {}
        if style.comment:
            words, naming = printer.outline.words, printer.outline.naming
            self._noted = {at: _NOTHING for at in naming if words[at] & 0xFFFF in _ANNOTATIONS}

    def add_to(self, lines: list[str], starts: Sequence[int]) -> list[str]:
        noted, raw, carried = self._noted, self._printer.raw, self._carried_column
        text = "".join(lines)
        lengths = map(len if text.isascii() and _ESCAPE not in text else _visible_length, lines)
        offsets = _offsets(starts, self._printer.pen.color) if self._style.offsets else repeat("")
        if raw:
            noted.update({at: [] for at in starts if at in raw})
        finished = []
        for line, at, length, comment in zip(lines, starts, lengths, offsets, strict=False):
            if at in noted:
                comment = self._full_comment(line, at, comment)
            if not comment:
                carried = _FIRST_COLUMN
                finished.append(line)
                continue
            spaces = carried - length
            if spaces < 2:
                column = (length + 2 + 3) // 4 * 4
                spaces, carried = column - length, min(column, _FURTHEST_CARRIED_COLUMN)
            finished.append(f"{line}{_GAPS[spaces]}{comment}")
        self._carried_column = carried
        return finished

    def _full_comment(self, line: str, at: int, offset: str) -> str:
        """Adds the id of an OpName, or the decorations that were printed before a definition."""
        if at in self._printer.raw:
            return ""
        outline, remarks = self._printer.outline, self._noted[at]
        opcode = outline.words[at] & 0xFFFF
        if opcode == opcodes.OpName:
            remarks = [f"id %{outline.words[at + 1]}"]
        elif opcode == opcodes.OpDecorate:
            _opcode, _target, decoration = line.split(None, 2)
            definition = outline.definition_of(outline.words[at + 1])
            self._noted.setdefault(definition, []).append(self._printer.comment_text(decoration))
        return ", ".join([offset, *remarks] if offset else remarks)


def _offsets(starts: Sequence[int], color: bool) -> list[str]:
    """`bytes.hex` formats them all more quickly than an f-string for each."""
    before, after = (f"{GREY}0x", RESET) if color else ("0x", "")
    # One shift turns all the word positions into byte positions.
    in_bytes = int.from_bytes(pack(f">{len(starts)}I", *starts), "big") << 2
    digits = in_bytes.to_bytes(4 * len(starts), "big").hex(" ", 4)
    return (before + digits.replace(" ", f"{after} {before}") + after).split(" ")


def _visible_length(line: str) -> int:
    """The reference counts bytes, and skips from each escape character to the next "m"."""
    if '"' not in line and line.isascii():
        # Without a string, the only codes are resets, and colours that are one character longer.
        return len(line) - (len(RESET) + 1) * line.count(_ESCAPE) + line.count(RESET)
    first, *parts = line.split(_ESCAPE)
    visible = [first, *[part.partition("m")[2] for part in parts]]
    return len("".join(visible).encode("utf-8", "surrogateescape"))
