"""The source text that a module holds, and each of its lines by the number that marks use."""

import re
from functools import cached_property

from spvtables._analysis.snapshot import Snapshot
from spvtables._binary.anatomy import Words
from spvtables._binary.known import OP
from spvtables._binary.sets import find_set
from spvtables._binary.strings import read_string
from spvtables._generated.roles import EXTENDED, SETS_DEBUG_INFORMATION

_DIRECTIVE = re.compile(r'\s*#\s*line\s+([0-9]{1,10})(?:\s+"(.*)")?')
_LINE_END = re.compile(r"\r\n?|\n")
# The first word of an extended instruction's own operands.
_OPERANDS = 5


def string_of(snapshot: Snapshot, id: int) -> str | None:
    words = snapshot.definitions[id]
    return read_string(words[2:]) if words[0] & 0xFFFF == OP.String else None


def debug_instructions(snapshot: Snapshot, *names: str) -> dict[int, Words]:
    """Index -> operands, for the instructions of the debug-information sets with these names."""
    found = {}
    for index in snapshot.indices(*EXTENDED):
        words = snapshot.words[index]
        set_name = snapshot.context(words)
        ext_set = find_set(set_name) if isinstance(set_name, str) else None
        if ext_set and ext_set.pattern in SETS_DEBUG_INFORMATION and len(words) >= _OPERANDS:
            row = ext_set.rows.get(words[_OPERANDS - 1])
            if row and row[0] in names:
                found[index] = words[_OPERANDS:]
    return found


class SourceFiles:
    """Get it with `snapshot.derived(SourceFiles)`. `texts` holds (file name, text), in order."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._name_ids: dict[int, int] = {}
        pieces = [*self._from_core(), *self._from_debug_set()]
        # A character may be split between two pieces.
        self.texts = [(name, _joined(parts)) for name, parts in pieces if any(parts)]

    def name_id_of(self, debug_source: int) -> int:
        """The OpString that names a DebugSource's file, or 0."""
        return self._name_ids.get(debug_source, 0)

    def line(self, file: str, number: int) -> str | None:
        return self._lines.get((file, number))

    @cached_property
    def _lines(self) -> dict[tuple[str, int], str]:
        lines = {}
        for file, text in self.texts:
            number = 1
            for line in _LINE_END.split(text):
                if directive := _DIRECTIVE.match(line):
                    number, file = int(directive[1]), directive[2] or file
                else:
                    # What stands before `#line 1` is the compiler's, so the later line wins.
                    lines[file, number] = line
                    number += 1
        return lines

    def _from_core(self) -> list[tuple[str, list[str]]]:
        found: list[tuple[str, list[str]]] = []
        for words in self._snapshot.find(OP.Source, OP.SourceContinued):
            if words[0] & 0xFFFF == OP.Source:
                name = string_of(self._snapshot, words[3]) if len(words) > 3 else None
                found.append((name or "", [read_string(words[4:])]))
            elif found:
                found[-1][1].append(read_string(words[1:]))
        return found

    def _from_debug_set(self) -> list[tuple[str, list[str]]]:
        snapshot = self._snapshot
        starts = debug_instructions(snapshot, "DebugSource")
        continued = debug_instructions(snapshot, "DebugSourceContinued")
        found: list[tuple[str, list[str]]] = []
        for index, operands in sorted((starts | continued).items()):
            strings = [string_of(snapshot, id) or "" for id in operands[:2]]
            if index in starts and operands:
                self._name_ids[snapshot.words[index][2]] = operands[0]
                found.append((strings[0], strings[1:]))
            elif found:
                found[-1][1].extend(strings[:1])
        return found


def _joined(parts: list[str]) -> str:
    return "".join(parts).encode("utf-8", "surrogateescape").decode("utf-8", "surrogateescape")
