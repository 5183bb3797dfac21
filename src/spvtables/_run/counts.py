"""How often each instruction and each source line ran."""

from __future__ import annotations

from dataclasses import dataclass
from html import escape

from spvtables._analysis.source.instruction_lines import SourceLocation
from spvtables._core.errors import printable
from spvtables._core.limits import MAX_NOTEBOOK_ROWS
from spvtables._core.notebook import preformatted
from spvtables._core.pickling import public
from spvtables._run.findings import source_line


@public
@dataclass(frozen=True, repr=False)
class Counts:
    """The code that an entry point reaches, with how often invocations ran each part.

    Attributes:
        instructions: By the instruction's place in the module.
        lines: By `(file, line)`. A line's count is that of its busiest instruction.
        totals: The operations that ran, as "arithmetic", "memory" and "texture". An operation on
            a vector counts once. Memory is buffers and workgroup memory, and not variables.
        sources: The place of each of `lines`, with its text.
    """

    instructions: dict[int, int]
    lines: dict[tuple[str, int], int]
    totals: dict[str, int]
    sources: dict[tuple[str, int], SourceLocation]

    @property
    def never(self) -> list[SourceLocation]:
        """The source lines that no invocation ran."""
        return [self.sources[line] for line, count in self.lines.items() if not count]

    @property
    def coverage(self) -> float:
        """The share of the instructions that ran, from 0 to 1."""
        return sum(map(bool, self.instructions.values())) / (len(self.instructions) or 1)

    def to_lcov(self) -> str:
        """The lines as an lcov tracefile, which coverage tools read."""
        files: dict[str, list[tuple[int, int]]] = {}
        for (file, line), count in self.lines.items():
            files.setdefault(file, []).append((line, count))
        rows = []
        for file, lines in files.items():
            rows += [
                "TN:",
                f"SF:{printable(file)}",
                *(f"DA:{line},{count}" for line, count in lines),
            ]
            rows += [
                f"LF:{len(lines)}",
                f"LH:{sum(count > 0 for _, count in lines)}",
                "end_of_record",
            ]
        return "".join(f"{row}\n" for row in rows)

    def __str__(self) -> str:
        counts = [f"{count:,}" if count else "never" for count in self.lines.values()]
        width = max(map(len, counts), default=0)
        rows = [
            f"{count:>{width}}  {source_line(self.sources[line])}"
            for count, line in zip(counts, self.lines, strict=True)
        ]
        ran = sum(map(bool, self.instructions.values()))
        totals = ", ".join(f"{count:,} {kind}" for kind, count in self.totals.items())
        return "\n".join(
            [
                *rows,
                f"{ran:,} of {len(self.instructions):,} instructions ran",
                f"operations: {totals}",
            ]
        )

    def __repr__(self) -> str:
        return f"<Counts: {self.coverage:.0%} of the instructions ran>"

    def _repr_html_(self) -> str:
        return preformatted(list(map(escape, str(self).split("\n")[-MAX_NOTEBOOK_ROWS:])))
