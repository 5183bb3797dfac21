"""Where in its source an instruction comes from, by OpLine or by the debug-information set."""

from __future__ import annotations

import linecache
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property

from spvtables._analysis.snapshot import Snapshot
from spvtables._analysis.source.files import SourceFiles, debug_instructions, string_of
from spvtables._analysis.source.python_origins import python_line_of
from spvtables._binary.instruction import Instruction
from spvtables._binary.module import Module, checked_module
from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import OP
from spvtables._core.errors import printable
from spvtables._core.limits import MAX_SHOWN_LINE
from spvtables._core.pickling import public
from spvtables._generated.roles import BODY_ENDS, TERMINATORS


@public
@dataclass(frozen=True)
class SourceLocation:
    """A place in a shader's source.

    Attributes:
        file: The file's name, as the compiler wrote it.
        line: The line, from 1.
        column: The column, or 0 where the compiler gives none.
        text: That line of the source, or None if the module does not hold it.
    """

    file: str
    line: int
    column: int = 0
    text: str | None = None

    def __str__(self) -> str:
        return f"{printable(self.file)}:{self.line}" + (f":{self.column}" if self.column else "")


def source_of(module: Module, instruction: Instruction) -> SourceLocation | None:
    """The place in the source that an instruction comes from, or None if the module does not say.

    The first call, and the first after each edit, reads the whole module. Later ones are quick.

    Args:
        module: Any module, valid or not.
        instruction: One of the very objects that the module holds.

    Raises:
        EditError: The instruction is not in the module.
    """
    index = checked_module(module).index(instruction)
    if made := python_line_of(module, instruction):
        return SourceLocation(*made, 0, linecache.getline(*made).rstrip("\r\n") or None)
    return Snapshot.of(module).derived(Places).at(index)


class Places:
    """Get it with `snapshot.derived(Places)`. A mark holds until the next, or its block's end."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        # For each of the two kinds of mark, the indices at which the place changes.
        self._kinds = [
            (marks, sorted([*marks, *(index + 1 for index in self._ends)]))
            for marks in (
                debug_instructions(snapshot, "DebugLine", "DebugNoLine"),
                {
                    index: snapshot.words[index][1:]
                    for index in snapshot.indices(OP.Line, OP.NoLine)
                },
            )
            if marks
        ]
        self.marks = {index for marks, _ in self._kinds for index in marks}
        self._locations: dict[int, SourceLocation | None] = {}

    def at(self, index: int) -> SourceLocation | None:
        for marks, changes in self._kinds:
            last = bisect_right(changes, index) - 1
            if last >= 0 and (operands := marks.get(mark := changes[last])):
                if mark not in self._locations:
                    self._locations[mark] = self._location(self._snapshot.words[mark], operands)
                return self._locations[mark]
        return None

    @cached_property
    def captions(self) -> dict[int, str]:
        """A printable "file:line: text" for each instruction that is the first of a source line.

        A block, and code that follows a gap, repeat the line that they are in.
        """
        found = {}
        shown = None
        for index, words in enumerate(self._snapshot.words if self.marks else ()):
            if words[0] & 0xFFFF == OP.Label:
                shown = None
            elif index not in self.marks:
                place = self.at(index)
                line = place and (place.file, place.line)
                if place and line != shown:
                    found[index] = _caption(place)
                shown = line
        return found

    @cached_property
    def _ends(self) -> list[int]:
        return self._snapshot.indices(*TERMINATORS, *BODY_ENDS)

    def _location(self, mark: Words, operands: Words) -> SourceLocation | None:
        snapshot = self._snapshot
        files = snapshot.derived(SourceFiles)
        file, line, column = (*operands, 0, 0)[:3]
        if mark[0] & 0xFFFF != OP.Line:
            source, first_line, _, first_column = (*operands, 0, 0, 0)[:4]
            file = files.name_id_of(source)
            line = snapshot.types.fixed_integer(first_line) or 0
            column = snapshot.types.fixed_integer(first_column) or 0
        name = string_of(snapshot, file)
        if name is None:
            return None
        return SourceLocation(name, line, column, files.line(file, name, line))


def _caption(place: SourceLocation) -> str:
    # The last part of a path tells files apart well enough, and compilers write long ones.
    name = place.file[-MAX_SHOWN_LINE:].replace("\\", "/").rpartition("/")[2]
    text = (place.text or "")[: 2 * MAX_SHOWN_LINE].strip().replace("\t", " ")
    return f"{printable(name)}:{place.line}" + (f": {printable(text, MAX_SHOWN_LINE)}" * bool(text))
