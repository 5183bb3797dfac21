"""What one invocation did, line by line."""

from __future__ import annotations

from dataclasses import dataclass
from html import escape
from typing import Any

from spvtables._analysis.source.instruction_lines import SourceLocation
from spvtables._core.errors import printable
from spvtables._core.limits import MAX_NOTEBOOK_ROWS, MAX_SHOWN_LINE
from spvtables._core.notebook import preformatted
from spvtables._core.pickling import public
from spvtables._run.findings import source_line

_WIDEST_ALIGNED = 72


@public
@dataclass(frozen=True)
class TraceLine:
    """One source line as it ran once, or without debug information one instruction.

    Attributes:
        source: The line, or None.
        index: The place of its first instruction in the module.
        text: The line with its file and number, or the instruction.
        changes: The new value of each variable or element that it changed, by name. A composite
            is a tuple, and what is undefined is None.
    """

    source: SourceLocation | None
    index: int
    text: str
    changes: dict[str, Any]

    @classmethod
    def _at(cls, source: SourceLocation | None, index: int, instruction: str) -> TraceLine:
        text = source_line(source) if source else printable(instruction, MAX_SHOWN_LINE)
        return cls(source, index, text, {})


@public
@dataclass(frozen=True, repr=False)
class Trace:
    """The lines that one invocation ran, in order. Iterating gives them.

    Attributes:
        invocation: The invocation.
        lines: Its lines.
        skipped: How many earlier lines were dropped, since a trace keeps only so many.
    """

    invocation: tuple[int, ...]
    lines: list[TraceLine]
    skipped: int = 0

    def __iter__(self) -> Any:
        return iter(self.lines)

    def __str__(self) -> str:
        width = min(max((len(each.text) for each in self.lines), default=0), _WIDEST_ALIGNED)
        rows = [f"... {self.skipped:,} earlier lines"] * bool(self.skipped)
        for line in self.lines:
            changes = ", ".join(
                f"{name} = {_spelled(value)}" for name, value in line.changes.items()
            )
            rows.append(f"{line.text:{width}}  {printable(changes, MAX_SHOWN_LINE)}".rstrip())
        return "\n".join(rows)

    def __repr__(self) -> str:
        return f"<Trace of {self.invocation}: {len(self.lines):,} lines>"

    def _repr_html_(self) -> str:
        return preformatted(list(map(escape, str(self).split("\n")[:MAX_NOTEBOOK_ROWS])))


def _spelled(value: Any) -> str:
    if isinstance(value, tuple):
        return f"({', '.join(map(_spelled, value))})"
    return "undefined" if value is None else str(value).lower()
