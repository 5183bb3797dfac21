"""Lays printed lines out on the page: headings, comments, offsets and block structure."""

from __future__ import annotations

import re
from itertools import chain
from typing import TYPE_CHECKING

from spvtables._binary.context import lead_of
from spvtables._binary.walker import walk
from spvtables._core.limits import INDENT_LEVEL_WHEN_TOO_DEEP, MAX_INDENT_LEVEL
from spvtables._disassembler.blocks import arrange
from spvtables._disassembler.general_printer import GREY, INDENT, RESET, operand_texts, painted
from spvtables._generated import opcodes, roles

if TYPE_CHECKING:
    from spvtables._disassembler.printer import Printer

_HEADINGS = {
    **dict.fromkeys(roles.DECORATIONS, "Annotations"),
    **dict.fromkeys(roles.DEBUG, "Debug Information"),
    **dict.fromkeys(roles.REFERENCE_TYPES, "Types, variables and constants"),
}
_COMMENT_COLUMN = 50
# A long line pushes the comments of the next lines to the right, but no further than this.
_FURTHEST_CARRIED_COLUMN = 256
_COLOR_CODE = re.compile("\x1b[^m]*m?")


class Layout:
    def __init__(
        self,
        printer: Printer,
        *,
        comment: bool,
        offsets: bool,
        nested: bool,
        reorder: bool,
    ) -> None:
        self._printer = printer
        self._outline = printer.outline
        lines = chain.from_iterable(printer.batches())
        self._lines = dict(zip(self._outline.starts(), lines, strict=True))
        self._comment, self._offsets = comment, offsets
        self._nested, self._reorder = nested, reorder
        self._margin = INDENT * printer.indent
        self._page: list[str] = []
        self._headings: set[str] = set()
        self._decorations: dict[int, list[str]] = {}
        self._column = 0

    def page(self) -> list[str]:
        words = self._outline.words
        blocks: list[list[int]] = []
        for at in self._outline.starts():
            opcode = words[at] & 0xFFFF
            if self._comment:
                self._add_heading(opcode, at)
            if opcode == opcodes.OpLabel and (self._nested or self._reorder) and lead_of(words[at]):
                blocks.append([])
            elif opcode == opcodes.OpFunctionEnd:
                self._add_blocks(blocks)
                blocks = []
            if blocks:
                blocks[-1].append(at)
            else:
                self._add_line(at, None)
        self._add_blocks(blocks)
        return self._page

    def _add_heading(self, opcode: int, at: int) -> None:
        words = self._outline.words
        if opcode == opcodes.OpFunction and lead_of(words[at]):
            name = self._printer.names.get(words[at + 2], f"%{words[at + 2]}")[1:]
            self._page += [""] * (1 + self._nested) + [f"{self._margin}; Function {name}"]
        elif (heading := _HEADINGS.get(opcode)) and heading not in self._headings:
            self._headings.add(heading)
            self._page += ["", f"{self._margin}; {heading}"]

    def _add_blocks(self, blocks: list[list[int]]) -> None:
        if blocks:
            order, depths = arrange(self._outline, blocks)
            if max(depths) > MAX_INDENT_LEVEL:
                depths = [min(depth, INDENT_LEVEL_WHEN_TOO_DEEP) for depth in depths]
            for number in order if self._reorder else range(len(blocks)):
                for at in blocks[number]:
                    self._add_line(at, depths[number] if self._nested else None)

    def _add_line(self, at: int, depth: int | None) -> None:
        line = self._lines[at]
        if at in self._printer.raw:
            self._page.append(line)
            self._column = 0
            return
        head = self._outline.words[at]
        lead = lead_of(head)
        if depth is not None:
            is_label = head & 0xFFFF == opcodes.OpLabel
            if is_label:
                self._page.append("")
            spaces = "  " * (depth + (not is_label))
            line = line.replace(" = ", f" = {spaces}", 1) if lead else spaces + line
        if comments := self._comments(at, head & 0xFFFF, lead):
            length = _length(line)
            column = (max(length + 2, self._column, _COMMENT_COLUMN) + 3) // 4 * 4
            self._column = min(column, _FURTHEST_CARRIED_COLUMN)
            line = f"{line}{' ' * (column - length)}; {', '.join(comments)}"
        else:
            self._column = 0
        self._page.append(line)

    def _comments(self, at: int, opcode: int, lead: int) -> list[str]:
        words = self._outline.words
        comments = []
        if self._offsets:
            offset = f"{4 * at:#010x}"
            comments.append(f"{GREY}{offset}{RESET}" if self._printer.color else offset)
        if not self._comment:
            return comments
        if opcode == opcodes.OpName:
            comments.append(f"id %{words[at + 1]}")
        elif opcode == opcodes.OpDecorate:
            self._decorations.setdefault(words[at + 1], []).append(self._decoration_text(at))
        elif lead:
            comments += self._decorations.pop(words[at + lead], ())
        return comments

    def _decoration_text(self, at: int) -> str:
        words = self._outline.words_at(at)
        spans = walk(words, None)[0][1:]
        texts = operand_texts(words, spans, None, self._printer.names)
        return self._printer.comment_text(
            " ".join(painted(spans, texts) if self._printer.color else texts)
        )


def _length(line: str) -> int:
    """The reference counts bytes."""
    if "\x1b" in line:
        line = _COLOR_CODE.sub("", line)
    return len(line) if line.isascii() else len(line.encode("utf-8", "surrogateescape"))
