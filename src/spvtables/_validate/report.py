"""What `validate` gives back."""

from __future__ import annotations

from dataclasses import dataclass, field

from spvtables._analysis.source.instruction_lines import SourceLocation
from spvtables._binary.instruction import Instruction
from spvtables._core.errors import SpirvError
from spvtables._core.notebook import colored, preformatted
from spvtables._core.pickling import public


@public
@dataclass(frozen=True)
class ValidationProblem:
    """One way in which a module breaks a rule. `str()` gives it as `spvtables val` prints it.

    Attributes:
        rule: The rule's stable name, such as "operand-type". `spvtables explain` describes it.
        message: What was found and what was expected.
        index: The instruction's place in the module, from 0; None for the module as a whole.
        instruction: That instruction, or None.
        word: The index in `instruction.words` of the operand at fault, or None.
        source: Where the instruction comes from, if the module says.
        vuid: Vulkan's name for the rule, if it has one.
        excerpt: The instruction, the definitions concerned and the source line, as text.
        severity: "error", or "warning" for one of a report's `warnings`.
    """

    rule: str
    message: str
    index: int | None = None
    instruction: Instruction | None = None
    word: int | None = None
    source: SourceLocation | None = None
    vuid: str | None = None
    excerpt: str = field(default="", repr=False)
    severity: str = "error"

    def __str__(self) -> str:
        vuid = f" [{self.vuid}]" if self.vuid else ""
        return f"{self.severity}[{self.rule}]: {self.message}{vuid}\n{self.excerpt}".rstrip("\n")


@public
class ValidationError(SpirvError):
    """A module is not valid. `problems` holds the report's problems."""

    def __init__(self, problems: list[ValidationProblem]) -> None:
        super().__init__(problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


@public
@dataclass(frozen=True)
class ValidationReport:
    """What is wrong with a module. It is true if the module is valid.

    Attributes:
        problems: Causes only, in the module's order, so the first is the one to fix first.
        warnings: What the specification forbids and `spirv-val` lets pass.
        unchecked: The names of the module's opcodes that have no rule beyond the grammar.
        omitted: How many problems and warnings were left out, beyond the first 100 of each. Where
            there are thousands, not all are counted.
    """

    problems: list[ValidationProblem]
    warnings: list[ValidationProblem] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)
    omitted: int = 0

    @property
    def ok(self) -> bool:
        """Whether there are no problems."""
        return not self.problems

    def check(self, *, strict: bool = False) -> None:
        """Do nothing if the module is valid.

        Args:
            strict: Count warnings as problems.

        Raises:
            ValidationError: There are problems.
        """
        if problems := self.problems + self.warnings * strict:
            raise ValidationError(problems)

    def __bool__(self) -> bool:
        return self.ok

    def __str__(self) -> str:
        lines = [*map(str, self.problems + self.warnings), *self._notes()]
        return "\n".join(lines if self.problems else [*lines, "The module is valid."])

    def _repr_html_(self) -> str:
        rows = []
        for problem in self.problems + self.warnings:
            heading, colon, rest = str(problem).partition(":")
            rows.append(f"<b>{colored(heading, problem.severity)}</b>{colored(colon + rest, None)}")
        rows += [colored(note, "comment") for note in self._notes()]
        return preformatted(rows + [colored("The module is valid.", "success")] * self.ok)

    def _notes(self) -> list[str]:
        notes = [f"note: {self.omitted} more are not shown"] if self.omitted else []
        if self.unchecked:
            notes.append(f"note: only the grammar was checked for {', '.join(self.unchecked)}")
        return notes
