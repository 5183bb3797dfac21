"""The source text that a module holds, and each of its lines by the number that marks use."""

import re
from dataclasses import dataclass, field
from functools import cache, cached_property

from spvtables._analysis.snapshot import Snapshot
from spvtables._analysis.source.line_numbers import numbered_lines
from spvtables._binary.module import Module, checked_module
from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import OP
from spvtables._binary.tables.sets import find_set
from spvtables._binary.words.strings import read_string
from spvtables._core.pickling import public
from spvtables._generated.roles import EXTENDED, SETS_DEBUG_INFORMATION

# Before SPIR-V 1.1, which has an instruction for it, glslang lists its options above the text.
_PREAMBLE = re.compile(r"\A(?:// OpModuleProcessed .*\n)++#line 1\n")
# The first word of an extended instruction's own operands.
_OPERANDS = 5


@public
@dataclass(frozen=True)
class SourceFile:
    """A source file that a compiler has embedded in a module.

    Attributes:
        name: The file's name, as the compiler wrote it. It is not safe to use as a path.
        text: Its text. Bytes that are not UTF-8 appear as surrogates.
    """

    name: str
    text: str = field(repr=False)


def source_files(module: Module) -> list[SourceFile]:
    """The source files whose text a module holds, in order and once each.

    Args:
        module: Any module, valid or not.
    """
    return list(Snapshot.of(checked_module(module)).derived(SourceFiles).files)


def string_of(snapshot: Snapshot, id: int) -> str | None:
    return snapshot.derived(_strings).get(id)


def _strings(snapshot: Snapshot) -> dict[int, str]:
    """Each is read once, since thousands of marks may name one long string."""
    found = (words for words in snapshot.find(OP.String) if len(words) > 1)
    return {
        words[1]: read_string(words[2:])
        for words in found
        if snapshot.definitions[words[1]] is words
    }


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
    """Get it with `snapshot.derived(SourceFiles)`. A file is known by the OpString that names it."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._name_ids: dict[int, int] = {}
        joined = cache(_joined)  # Many files may share one text.
        self._embedded = [
            (name_id, SourceFile(string_of(snapshot, name_id) or "", text))
            for name_id, pieces in (*self._from_core(), *self._from_debug_set())
            if (text := joined(*pieces))
        ]
        self.files = list(dict.fromkeys(file for _, file in self._embedded))

    def name_id_of(self, debug_source: int) -> int:
        """The OpString that names a DebugSource's file, or 0."""
        return self._name_ids.get(debug_source, 0)

    def line(self, name_id: int, name: str, number: int) -> str | None:
        """Linked modules may hold two files of one name, so the id decides where it can."""
        return self._lines.get((name_id, number), self._lines.get((name, number)))

    @cached_property
    def _lines(self) -> dict[tuple[int | str, int], str | None]:
        lines: dict[tuple[int | str, int], str | None] = {}
        for file, name_id in {file: id for id, file in reversed(self._embedded)}.items():
            for (name, number), line in numbered_lines(file.name, file.text).items():
                lines[name, number] = line
                if name == file.name:
                    lines[name_id, number] = line
        return lines

    def _from_core(self) -> list[tuple[int, list[str]]]:
        found: list[tuple[int, list[str]]] = []
        for words in self._snapshot.find(OP.Source, OP.SourceContinued):
            if words[0] & 0xFFFF == OP.Source:
                found.append((words[3] if len(words) > 3 else 0, [read_string(words[4:])]))
            elif found:
                found[-1][1].append(read_string(words[1:]))
        return found

    def _from_debug_set(self) -> list[tuple[int, list[str]]]:
        snapshot = self._snapshot
        starts = debug_instructions(snapshot, "DebugSource")
        continued = debug_instructions(snapshot, "DebugSourceContinued")
        found: list[tuple[int, list[str]]] = []
        for index, operands in sorted((starts | continued).items()):
            strings = [string_of(snapshot, id) or "" for id in operands[:2]]
            if index in starts and operands:
                self._name_ids[snapshot.words[index][2]] = operands[0]
                found.append((operands[0], strings[1:]))
            elif found:
                found[-1][1].extend(strings[:1])
        return found


def _joined(*pieces: str) -> str:
    """A character may be split between two pieces."""
    text = "".join(pieces).encode("utf-8", "surrogateescape").decode("utf-8", "surrogateescape")
    return _PREAMBLE.sub("", text)
