"""What `compare_runs` gives."""

from __future__ import annotations

from dataclasses import dataclass
from html import escape
from typing import Any

from spvtables._analysis.source.instruction_lines import SourceLocation
from spvtables._core.notebook import preformatted
from spvtables._core.pickling import public
from spvtables._run.findings import Finding, source_line

_MOST_LINES = 5


@public
@dataclass(frozen=True, eq=False, repr=False)
class RunDifference:
    """The first thing in which two modules behave differently.

    Attributes:
        message: What differs, as a sentence.
        output: The value that differs, such as "data[3].x". It is None for any other difference.
        old: That value in the old module.
        new: That value in the new module, or None if it is undefined or missing there.
        invocation: The vertex or the pixel whose output it is.
        arguments: The inputs that led there: `run(old, **arguments)` repeats the run.
        new_arguments: The same inputs, as the new module takes them.
        inputs: A line for each of those inputs, with its first values.
        findings: The old module's faults on these inputs, which may be the cause.
    """

    message: str
    output: str | None = None
    old: Any = None
    new: Any = None
    invocation: tuple[int, ...] | None = None
    arguments: dict[str, Any] | None = None
    new_arguments: dict[str, Any] | None = None
    inputs: tuple[str, ...] = ()
    findings: tuple[Finding, ...] = ()

    def __str__(self) -> str:
        lines = [self.message]
        if self.inputs:
            lines += ["The inputs:", *(f"  {each}" for each in self.inputs)]
        if self.findings:
            lines += ["The cause may be this fault of the old module:", str(self.findings[0])]
        return "\n".join(lines)

    def __repr__(self) -> str:
        return f"<RunDifference: {self.message}>"


@public
@dataclass(frozen=True, eq=False, repr=False)
class RunComparison:
    """Whether two modules did the same. `print` shows why not, or how much was compared.

    Attributes:
        same: Whether every output agreed in every draw.
        difference: The first that was found, or None.
        draws: How many sets of inputs were compared.
        compared: How many values the old module wrote in them, without the undefined ones.
        coverage: The share of the old module's instructions that ran in them, from 0 to 1.
        new_coverage: The same for the new module.
        never: The old module's source lines that never ran.
        notes: A sentence for each thing that weakens the comparison.
    """

    same: bool
    difference: RunDifference | None
    draws: int
    compared: int
    coverage: float
    new_coverage: float
    never: tuple[SourceLocation, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def summary(self) -> str:
        """The verdict in one line."""
        if self.difference:
            return self.difference.message.partition("\n")[0]
        draws = f"{self.draws} draw{'s' * (self.draws != 1)}"
        verdict = (
            f"No difference in {self.compared:,} value{'s' * (self.compared != 1)} from {draws}"
            if self.compared
            else f"Nothing to compare: the old module wrote no defined value in {draws}"
        )
        # Rounded down, so that 100% means all.
        old, new = int(100 * self.coverage), int(100 * self.new_coverage)
        return f"{verdict}; {old}% of the old code ran, and {new}% of the new."

    def __bool__(self) -> bool:
        """So that `assert compare_runs(old, new)` can fail."""
        return self.same

    def __str__(self) -> str:
        if self.difference:
            return str(self.difference)
        never = [f"  {source_line(each)}" for each in self.never[:_MOST_LINES]]
        never += [f"  and {len(self.never) - len(never):,} more"] * (len(self.never) > len(never))
        return "\n".join([self.summary, *self.notes, *["These never ran:"] * bool(never), *never])

    def __repr__(self) -> str:
        return f"<RunComparison: {self.summary}>"

    def _repr_html_(self) -> str:
        return preformatted(list(map(escape, str(self).split("\n"))))
