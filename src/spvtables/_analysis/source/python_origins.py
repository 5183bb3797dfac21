"""Which line of a Python program made an instruction. A Builder's `finish` notes that here."""

from collections.abc import Iterable, Sequence
from types import CodeType

from spvtables._binary.container.analysis import Analysis
from spvtables._binary.instruction import Instruction
from spvtables._binary.module import Module

# A function's code, and the place in it. The line is worked out only when it is asked for.
Origin = tuple[CodeType, int]


def file_and_line(origin: Origin) -> tuple[str, int]:
    code, offset = origin
    line = next((line for start, end, line in code.co_lines() if start <= offset < end), None)
    return code.co_filename, line or code.co_firstlineno


class PythonOrigins(Analysis):
    """An instruction that replaces another takes over its origin."""

    def __init__(self, module: Module) -> None:
        # By `id()` of the instruction, which is kept so that no other object gets that number.
        self._known: dict[int, tuple[Instruction, Origin]] = {}

    def note(self, made: Iterable[tuple[Instruction, Origin]]) -> None:
        self._known.update({id(pair[0]): pair for pair in made})

    def attach(self, module: Module) -> None:
        """After an edit that dropped the module's analyses, but kept its instructions."""
        module._analyses[PythonOrigins] = self

    def origin(self, instruction: Instruction) -> Origin | None:
        known = self._known.get(id(instruction))
        return known and known[1]

    def follow(self, added: Sequence[Instruction], removed: Sequence[Instruction]) -> bool:
        if len(removed) == 1 == len(added) and (origin := self.origin(removed[0])):
            self._known.setdefault(id(added[0]), (added[0], origin))
        return True


def python_line_of(module: Module, instruction: Instruction) -> tuple[str, int] | None:
    """The file and the line, or None for an instruction that no Builder added to this module."""
    origin = PythonOrigins.of(module).origin(instruction)
    return origin and file_and_line(origin)
