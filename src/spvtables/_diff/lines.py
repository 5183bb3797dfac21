"""The text of one step of a comparison."""

import re
from collections.abc import Iterator
from typing import Literal

from spvtables._analysis.snapshot import Snapshot
from spvtables._compare.script import Step
from spvtables._compare.sequences import common, gaps
from spvtables._core.errors import printable
from spvtables._diff.naming import OldNames, OwnNames
from spvtables._diff.results import DiffLine
from spvtables._disassembler.general_printer import format_any, raw_line

_WORD = re.compile(r"\S+")
_RESULT_WIDTH = 12


class Lines:
    """An instruction takes several lines if a string in it does, as embedded source code does."""

    def __init__(self, old: Snapshot, new: Snapshot, old_names: OldNames, new_names: OwnNames):
        self._old, self._new = old, new
        self.old_names, self.new_names = old_names, new_names

    def of(self, step: Step) -> list[DiffLine]:
        old = [] if step.old is None else _texts(self._old, step.old, self.old_names)
        new = [] if step.new is None else _texts(self._new, step.new, self.new_names)
        if not step.is_change:
            return [DiffLine(" ", new[0] + " ..." * (len(new) > 1))]
        if old == new and step.old is not None and step.new is not None:
            old, new = self._told_apart(old[0], step.old, step.new, step.has_moved)
        return list(_compared(old, new))

    def _told_apart(
        self, text: str, old: int, new: int, has_moved: bool
    ) -> tuple[list[str], list[str]]:
        """The lines of a change that the assembly does not show."""
        if has_moved:
            return [text], [f"{text}  ; this block has moved here"]
        old_words, new_words = self._old.words[old], self._new.words[new]
        if old_words == new_words:
            return [text], [f"{text}  ; it may hold ids, which now mean something else"]
        return [f"{text}  ; {raw_line(old_words)}"], [f"{text}  ; {raw_line(new_words)}"]


def _texts(snapshot: Snapshot, index: int, names: OldNames | OwnNames) -> list[str]:
    words = snapshot.words[index]
    text = format_any(words, snapshot.context(words), names)
    result, equals, rest = text.partition(" = ") if text[0] == "%" else ("", "   ", text)
    return [_printable(line) for line in f"{result:>{_RESULT_WIDTH}}{equals}{rest}".split("\n")]


def _printable(line: str) -> str:
    # A backslash of the module's own is doubled by now, so no escape can be mistaken for it.
    return line if line.isprintable() else "\t".join(map(printable, line.split("\t")))


def _compared(old: list[str], new: list[str]) -> Iterator[DiffLine]:
    pairs = common(old, new) if old and new and len(old) + len(new) > 2 else []
    for at, (left, right) in enumerate(gaps(pairs, len(old), len(new))):
        if len(left) == len(right):
            for i, j in zip(left, right, strict=True):
                yield from marked(old[i], new[j])
        else:
            yield from (DiffLine("-", old[i]) for i in left)
            yield from (DiffLine("+", new[j]) for j in right)
        yield from (DiffLine(" ", new[j]) for _, j in pairs[at : at + 1])


def marked(old: str, new: str) -> tuple[DiffLine, DiffLine]:
    """Two forms of a line, each with marks on the words that the other lacks."""
    old_words, new_words = list(_WORD.finditer(old)), list(_WORD.finditer(new))
    pairs = common([word[0] for word in old_words], [word[0] for word in new_words])
    left, right = zip(*gaps(pairs, len(old_words), len(new_words)), strict=True)
    return _with_marks("-", old, old_words, left), _with_marks("+", new, new_words, right)


def _with_marks(
    sign: Literal["-", "+"], text: str, words: list[re.Match[str]], runs: tuple[range, ...]
) -> DiffLine:
    spans = ((words[run[0]].start(), words[run[-1]].end()) for run in runs if run)
    return DiffLine(sign, text, tuple(spans))
