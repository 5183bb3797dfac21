"""What a run finds wrong with a shader."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from spvtables._analysis.source.instruction_lines import SourceLocation
from spvtables._core.errors import SpirvError, printable
from spvtables._core.limits import MAX_SHOWN_LINE
from spvtables._core.pickling import public

if TYPE_CHECKING:
    from spvtables._run.results import RunResult


@public
@dataclass(frozen=True)
class Finding:
    """One fault at one place of a shader, however many invocations have it.

    Attributes:
        kind: One of "out-of-bounds", "uninitialized", "data-race", "divergent-barrier",
            "undefined-result", "unreachable", "no-end" and "nan".
        message: What the first invocation did.
        index: The place of the instruction in the module.
        source: Its place in the source, if the module says.
        invocation: The first that has the fault: its global id, its pixel, or its vertex.
        count: How many invocations have it.
        other: The other access of a race, or the instruction that made an undefined value.
            Its message says which.
        instruction: The instruction as text.
    """

    kind: str
    message: str
    index: int
    source: SourceLocation | None
    invocation: tuple[int, ...]
    count: int = 1
    other: Finding | None = None
    instruction: str = ""

    def __str__(self) -> str:
        lines = [f"error[{self.kind}]: {self.message}", self._place()]
        if self.other:
            lines.append(f"{self.other._place()}      {self.other.message}")
        if self.count > 1:
            others = "invocation does" if self.count == 2 else "invocations do"
            lines.append(f"{self.count - 1:,} more {others} the same")
        return "\n  ".join(lines)

    def _place(self) -> str:
        if self.source is None:
            return f"instruction {self.index}: {printable(self.instruction, MAX_SHOWN_LINE)}"
        return source_line(self.source)


def source_line(source: SourceLocation) -> str:
    text = printable((source.text or "").strip().replace("\t", " "), MAX_SHOWN_LINE)
    return f"{printable(source.file)}:{source.line}" + f": {text}" * bool(text)


@public
class RunError(SpirvError):
    """A shader ran, and did something wrong.

    Attributes:
        findings: Each place once, in the order in which they were met.
        result: What the run gave all the same.
    """

    def __init__(self, findings: list[Finding], result: RunResult) -> None:
        super().__init__(findings, result)
        self.findings = findings
        self.result = result

    def __str__(self) -> str:
        return "\n".join(map(str, self.findings))

    def _render_traceback_(self) -> Any:
        """IPython shows this in the place of frames, which are all ours and tell nothing."""
        return [f"RunError: {self}"]
