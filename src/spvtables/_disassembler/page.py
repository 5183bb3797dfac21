"""Lays printed lines out on the page: headings, block structure, and what a caller adds."""

from __future__ import annotations

from itertools import compress, count, pairwise, repeat

from spvtables._binary.blocks import block_ranges
from spvtables._binary.operands.context import lead_of
from spvtables._core.limits import INDENT_LEVEL_WHEN_TOO_DEEP, MAX_INDENT_LEVEL
from spvtables._disassembler.comments import Commenter
from spvtables._disassembler.ink import LEVEL, NESTING
from spvtables._disassembler.nesting import arrange
from spvtables._generated import opcodes, roles

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from collections.abc import Container, Iterator, Mapping, Sequence

    from spvtables._disassembler.disassembler import Style
    from spvtables._disassembler.printer import Printer

    # The indexes of neighbouring instructions, and their depth if they are a block.
    Run = tuple[range, int | None]

_HEADINGS = {
    **dict.fromkeys(roles.DECORATIONS, "Annotations"),
    **dict.fromkeys(roles.DEBUG, "Debug Information"),
    **dict.fromkeys(roles.REFERENCE_TYPES, "Types, variables and constants"),
}
_BLOCK_LIMITS = (opcodes.OpLabel, opcodes.OpFunctionEnd)
_LONGEST_RUN = 1024


class Page:
    """Cuts a module into runs of instructions that stay together, and finishes each in turn.

    A run's lines are joined soon after they are printed, while they are still in the cache.
    """

    def __init__(self, printer: Printer, style: Style) -> None:
        self._printer, self._style, self._outline = printer, style, printer.outline
        self._heads: list[int] | None = None
        self._bodies = self._find_bodies() if style.nested_indent or style.reorder_blocks else []
        self._headings = self._find_headings() if style.comment else {}
        self._commenter = Commenter(printer, style) if style.comment or style.offsets else None

    def texts(
        self, notes: Mapping[int, Sequence[str]], only: Container[int] | None
    ) -> Iterator[str]:
        """The page, as pieces of one or more lines. `listing` explains the arguments."""
        is_nested, starts = self._style.nested_indent, self._outline.starts
        batches = self._printer.batches()
        printed: list[str] = []
        for run, depth in self._runs():
            first, stop = run.start, run.stop
            while len(printed) < stop:
                printed += next(batches)
            lines = printed[first:stop]
            printed[first:stop] = repeat("", len(run))

            old, new = (NESTING + LEVEL, "") if depth is None else (NESTING, LEVEL * depth)
            if self._commenter:
                lines = [line.replace(old, new) for line in lines] if is_nested else lines
                lines = self._commenter.add_to(lines, starts[first:stop])
            if only is None or first in only:
                yield from self._headings.get(first, ())
                if is_nested and depth is not None and starts[first] not in self._printer.raw:
                    yield ""
            if notes or only is not None:
                lines = self._chosen(run, lines, notes, only)
            if lines:
                yield "\n".join(lines).replace(old, new) if is_nested else "\n".join(lines)

    def _chosen(
        self,
        run: range,
        lines: list[str],
        notes: Mapping[int, Sequence[str]],
        only: Container[int] | None,
    ) -> list[str]:
        chosen = []
        for index, line in zip(run, lines, strict=True):
            if only is None or index in only:
                chosen += [*map(self._as_comment, notes.get(index, ())), line]
        return chosen

    def _as_comment(self, text: str) -> str:
        return f"{self._printer.pen.margin}; {text}"

    def _runs(self) -> Iterator[Run]:
        """In the order in which they are printed. Each heading stands at the start of one."""
        end = len(self._outline.starts)
        bodies = {blocks[0].start: blocks for blocks in self._bodies}
        body_ends = [blocks[-1].stop for blocks in self._bodies]
        cuts = {*range(0, end, _LONGEST_RUN), *self._headings, *bodies, *body_ends, end}
        done = 0
        for first, stop in pairwise(sorted(cuts)):
            if first in bodies:
                yield from self._arranged(bodies[first])
                done = bodies[first][-1].stop
            elif first >= done:
                yield range(first, stop), None

    def _arranged(self, blocks: list[range]) -> list[Run]:
        order, depths = arrange(self._outline, blocks)
        if max(depths) > MAX_INDENT_LEVEL:
            depths = [min(depth, INDENT_LEVEL_WHEN_TOO_DEEP) for depth in depths]
        numbers = order if self._style.reorder_blocks else range(len(blocks))
        return [(blocks[number], depths[number]) for number in numbers]

    def _find(self, wanted: Container[int]) -> Iterator[tuple[int, int]]:
        """The index and the first word of each instruction that has one of these opcodes."""
        if self._heads is None:
            self._heads = list(map(self._outline.words.__getitem__, self._outline.starts))
        heads = self._heads
        chosen = {head for head in set(heads) if head & 0xFFFF in wanted}
        return (
            (index, heads[index]) for index in compress(count(), map(chosen.__contains__, heads))
        )

    def _find_bodies(self) -> list[list[range]]:
        """The blocks of each function. As in the reference, only OpFunctionEnd ends one."""
        bodies = []
        labels: list[int] = []
        for index, head in self._find(_BLOCK_LIMITS):
            if head & 0xFFFF == opcodes.OpFunctionEnd:
                bodies.append(block_ranges(labels, index))
                labels = []
            elif lead_of(head):
                labels.append(index)
        bodies.append(block_ranges(labels, len(self._outline.starts)))
        return [blocks for blocks in bodies if blocks]

    def _find_headings(self) -> dict[int, list[str]]:
        """The lines that stand before an instruction, by its index."""
        headings: dict[int, list[str]] = {}
        seen = set()
        later = [range(blocks[0].start, blocks[-1].stop) for blocks in reversed(self._bodies)]
        for index, head in self._find({*_HEADINGS, opcodes.OpFunction}):
            if head & 0xFFFF == opcodes.OpFunction and (lead := lead_of(head)):
                id = self._outline.words[self._outline.starts[index] + lead]
                heading = f"Function {self._printer.names.get(id) or id}"
                gap = [""] * (1 + self._style.nested_indent)
            elif (heading := _HEADINGS.get(head & 0xFFFF, "")) and heading not in seen:
                seen.add(heading)
                gap = [""]
            else:
                continue
            # The reference holds blocks back, so a heading from among them comes before them all.
            while later and later[-1].stop <= index:
                later.pop()
            place = min(index, later[-1].start) if later else index
            headings.setdefault(place, []).extend([*gap, self._as_comment(heading)])
        return headings
