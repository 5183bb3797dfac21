"""Lays printed lines out on the page: headings, block structure, and what a caller adds."""

from __future__ import annotations

from itertools import chain, compress, count

from spvtables._binary.context import lead_of
from spvtables._core.limits import INDENT_LEVEL_WHEN_TOO_DEEP, MAX_INDENT_LEVEL
from spvtables._disassembler.blocks import arrange
from spvtables._disassembler.comments import add_comments
from spvtables._generated import opcodes, roles

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from collections.abc import Container, Mapping, Sequence

    from spvtables._disassembler.disassembler import Style
    from spvtables._disassembler.printer import Printer

_HEADINGS = {
    **dict.fromkeys(roles.DECORATIONS, "Annotations"),
    **dict.fromkeys(roles.DEBUG, "Debug Information"),
    **dict.fromkeys(roles.REFERENCE_TYPES, "Types, variables and constants"),
}
_BLOCK_LIMITS = (opcodes.OpLabel, opcodes.OpFunctionEnd)


class Page:
    """A module's lines, which go by the index of their instruction.

    Each step visits only the lines that it changes. With comments and offsets, libclc took three
    times as long when every line passed through all the steps.
    """

    def __init__(self, printer: Printer, style: Style) -> None:
        self._printer, self._style = printer, style
        self._outline = outline = printer.outline
        self._heads = list(map(outline.words.__getitem__, outline.starts))
        self._leads = {head: lead_of(head) for head in outline.heads}
        self._lines = list(chain.from_iterable(printer.batches()))
        # The lines, such as headings, that stand before an instruction's own.
        self._above: dict[int, list[str]] = {}

    def lines(self, notes: Mapping[int, Sequence[str]], only: Container[int] | None) -> list[str]:
        """The finished lines. `listing` explains the arguments."""
        style, lines = self._style, self._lines
        bodies = self._bodies() if style.nested_indent or style.reorder_blocks else []
        if style.comment:
            self._add_headings(bodies)
        order: Sequence[int] = self._arranged(bodies) if bodies else range(len(lines))
        if style.comment or style.offsets:
            add_comments(self._printer, style, lines, self._heads, order)
        for index, texts in notes.items():
            margin = self._printer.pen.margin
            self._above.setdefault(index, []).extend(f"{margin}; {text}" for text in texts)
        for index, above in self._above.items():
            lines[index] = "\n".join([*above, lines[index]])
        if only is not None:
            order = [index for index in order if index in only]
        return lines if order == range(len(lines)) else list(map(lines.__getitem__, order))

    def _find(self, wanted: Container[int]) -> list[int]:
        """The indexes of the instructions that have one of these opcodes."""
        heads = {head for head in self._leads if head & 0xFFFF in wanted}
        return list(compress(count(), map(heads.__contains__, self._heads)))

    def _bodies(self) -> list[list[range]]:
        """The blocks of each function. The last one runs up to OpFunctionEnd, or to the end."""
        bodies = []
        labels: list[int] = []
        for index in self._find(_BLOCK_LIMITS):
            head = self._heads[index]
            if head & 0xFFFF == opcodes.OpFunctionEnd:
                bodies.append(list(map(range, labels, [*labels[1:], index])))
                labels = []
            elif self._leads[head]:
                labels.append(index)
        bodies.append(list(map(range, labels, [*labels[1:], len(self._heads)])))
        return [blocks for blocks in bodies if blocks]

    def _add_headings(self, bodies: list[list[range]]) -> None:
        margin, seen = self._printer.pen.margin, set()
        later_bodies = [range(blocks[0].start, blocks[-1].stop) for blocks in reversed(bodies)]
        for index in self._find({*_HEADINGS, opcodes.OpFunction}):
            head = self._heads[index]
            if head & 0xFFFF == opcodes.OpFunction and self._leads[head]:
                id = self._outline.words[self._outline.starts[index] + self._leads[head]]
                heading = f"Function {self._printer.names.get(id) or id}"
                above = [""] * (1 + self._style.nested_indent)
            elif (heading := _HEADINGS.get(head & 0xFFFF, "")) and heading not in seen:
                seen.add(heading)
                above = [""]
            else:
                continue
            # The reference holds blocks back, so a heading from among them comes before them all.
            while later_bodies and later_bodies[-1].stop <= index:
                later_bodies.pop()
            place = min(index, later_bodies[-1].start) if later_bodies else index
            self._above.setdefault(place, []).extend([*above, f"{margin}; {heading}"])

    def _arranged(self, bodies: list[list[range]]) -> list[int]:
        """Indents the blocks, and gives all indexes in the order in which they are printed."""
        order = list(range(len(self._lines)))
        for blocks in bodies:
            numbers, depths = arrange(self._outline, blocks)
            if self._style.reorder_blocks and len(blocks) > 1:
                in_order = chain.from_iterable(map(blocks.__getitem__, numbers))
                order[blocks[0].start : blocks[-1].stop] = in_order
            if self._style.nested_indent:
                if max(depths) > MAX_INDENT_LEVEL:
                    depths = [min(depth, INDENT_LEVEL_WHEN_TOO_DEEP) for depth in depths]
                for block, depth in zip(blocks, depths, strict=True):
                    self._indent(block, "  " * depth)
        return order

    def _indent(self, block: range, spaces: str) -> None:
        lines, heads, leads = self._lines, self._heads, self._leads
        raw, starts = self._printer.raw, self._outline.starts
        label = block.start
        if starts[label] not in raw:
            self._above.setdefault(label, []).append("")
            lines[label] = lines[label].replace(" = ", f" = {spaces}", 1)
        spaces += "  "
        after_result = f" = {spaces}"
        for index in block[1:]:
            if raw and starts[index] in raw:
                continue
            if leads[heads[index]]:
                lines[index] = lines[index].replace(" = ", after_result, 1)
            else:
                lines[index] = spaces + lines[index]
