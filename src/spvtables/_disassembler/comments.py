"""The comments at the ends of lines: offsets, the ids of names, and decorations."""

from __future__ import annotations

from struct import pack

from spvtables._binary.context import lead_of
from spvtables._disassembler.ink import GREY, RESET
from spvtables._generated import opcodes

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from spvtables._disassembler.disassembler import Style
    from spvtables._disassembler.printer import Printer

# Comments start in a column that is a multiple of four, and at least two after the line's end.
_FIRST_COLUMN = 52
# A long line pushes the comments of the next lines to the right, but no further than this.
_FURTHEST_CARRIED_COLUMN = 256
_ESCAPE = "\x1b"


def add_comments(
    printer: Printer, style: Style, lines: list[str], heads: list[int], order: Sequence[int]
) -> None:
    """Extends `lines`, which go by index like `heads`. They are printed in `order`."""
    starts, raw = printer.outline.starts, printer.raw
    remarks = _remarks(printer, lines, heads, order) if style.comment else {}
    if style.offsets:
        comments = _offsets(starts, printer.pen.color)
        for index, remark in remarks.items():
            comments[index] += f", {remark}"
        if raw:
            comments = ["" if at in raw else comments[index] for index, at in enumerate(starts)]
    else:
        comments = [""] * len(lines)
        for index, remark in remarks.items():
            comments[index] = remark
    _align(lines, comments, order)


def _offsets(starts: list[int], color: bool) -> list[str]:
    """`bytes.hex` formats them all in a third of the time that an f-string for each takes."""
    before, after = (f"{GREY}0x", RESET) if color else ("0x", "")
    digits = pack(f">{len(starts)}I", *[4 * at for at in starts]).hex(" ", 4)
    return (before + digits.replace(" ", f"{after} {before}") + after).split() if starts else []


def _remarks(
    printer: Printer, lines: list[str], heads: list[int], order: Sequence[int]
) -> dict[int, str]:
    """By index: the id of each OpName, and beside a definition the decorations printed before."""
    words, starts, raw = printer.outline.words, printer.outline.starts, printer.raw
    leads = {head: lead_of(head) for head in printer.outline.heads}
    remarks: dict[int, str] = {}
    decorations: dict[int, list[str]] = {}
    for index in order:
        head, at = heads[index], starts[index]
        if lead := leads[head]:
            if words[at + lead] in decorations and at not in raw:
                remarks[index] = ", ".join(decorations.pop(words[at + lead]))
        elif head & 0xFFFF == opcodes.OpDecorate and at not in raw:
            _opcode, _target, decoration = lines[index].split(None, 2)
            decorations.setdefault(words[at + 1], []).append(printer.comment_text(decoration))
        elif head & 0xFFFF == opcodes.OpName and at not in raw:
            remarks[index] = f"id %{words[at + 1]}"
    return remarks


def _align(lines: list[str], comments: list[str], order: Iterable[int]) -> None:
    carried = _FIRST_COLUMN
    for index in order:
        comment = comments[index]
        if not comment:
            carried = _FIRST_COLUMN
            continue
        line = lines[index]
        length = len(line) if line.isascii() and _ESCAPE not in line else _visible_length(line)
        column = carried
        if length + 2 > column:
            column = (length + 2 + 3) // 4 * 4
            carried = min(column, _FURTHEST_CARRIED_COLUMN)
        lines[index] = f"{line}{' ' * (column - length)}; {comment}"


def _visible_length(line: str) -> int:
    """The reference counts bytes, and skips from each escape character to the next "m"."""
    if '"' not in line and line.isascii():
        # Without a string, the only codes are resets, and colours that are one character longer.
        return len(line) - (len(RESET) + 1) * line.count(_ESCAPE) + line.count(RESET)
    first, *parts = line.split(_ESCAPE)
    visible = [first, *[part.partition("m")[2] for part in parts]]
    return len("".join(visible).encode("utf-8", "surrogateescape"))
