"""What `diff` gives."""

from dataclasses import dataclass, field
from typing import Literal

from spvtables._binary.instruction import Instruction
from spvtables._core.pickling import public
from spvtables._diff import rendering


@public
@dataclass(frozen=True)
class DiffLine:
    """One line of a hunk.

    Attributes:
        sign: "-" if only the old module has it, "+" if only the new one, and " " if both do.
        text: The assembly, with control characters escaped.
        marks: The (start, stop) of each part of `text` that differs from the other side's line.
    """

    sign: Literal["-", "+", " "]
    text: str
    marks: tuple[tuple[int, int], ...] = ()

    def __str__(self) -> str:
        return self.sign + self.text


@public
@dataclass(frozen=True)
class DiffHunk:
    """Changed lines that stand close together, with some unchanged ones around them.

    Attributes:
        heading: The name of the function, such as "%main", or else "header" or "declarations".
        old_start: The number of its first instruction in the old module, from 1; 0 if it has none.
        new_start: The same for the new module.
        lines: The lines, in the order of the new module.
    """

    heading: str
    old_start: int
    new_start: int
    lines: tuple[DiffLine, ...]

    @property
    def title(self) -> str:
        """Its first line in a unified diff, such as "@@ -31,7 +31,7 @@ %main"."""
        old, new = (sum(line.sign != other for line in self.lines) for other in "+-")
        return f"@@ -{self.old_start},{old} +{self.new_start},{new} @@ {self.heading}"


@public
@dataclass(frozen=True, repr=False)
class Diff:
    """How two modules differ. `print` shows it as a unified diff, and so does a notebook.

    Attributes:
        same: Whether one module is the other, but for its ids and the order of its declarations.
        removed: The instructions of the old module that the new one lacks, in their order.
        added: Those of the new module that the old one lacks. A changed one is in both lists.
        interface_changes: A sentence for each change that the host must know of, as from
            `layout_changes`. It is None if a module is too broken for its interface to be read.
        summary: One line that counts the changes.
        hunks: The text of the changes.
        ids: The new id of each old id that has a counterpart.
    """

    same: bool
    removed: list[Instruction]
    added: list[Instruction]
    interface_changes: list[str] | None
    summary: str
    hunks: list[DiffHunk]
    ids: dict[int, int] = field(compare=False)

    def format(self, *, old_name: str = "old", new_name: str = "new", color: bool = False) -> str:
        """The interface's changes, the unified diff and the summary. It is empty if `same`.

        Args:
            old_name: What the line that starts with "---" calls the old module.
            new_name: What the line that starts with "+++" calls the new one.
            color: Use the escape codes of a terminal, and mark the operands that changed.
        """
        return rendering.as_text(self, old_name, new_name, color=color)

    def __str__(self) -> str:
        return self.format().removesuffix("\n")

    def __repr__(self) -> str:
        return f"<Diff: {self.summary}>"

    def _repr_html_(self) -> str:
        return rendering.as_html(self)
