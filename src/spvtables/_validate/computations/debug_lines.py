"""Lines and columns in debug information must lie within the source text that the module holds."""

from bisect import bisect_right
from functools import cache
from typing import NamedTuple

from spvtables._analysis.snapshot import Snapshot
from spvtables._analysis.source.files import debug_instructions, string_of
from spvtables._binary.operands.anatomy import Words
from spvtables._validate.computations.debug_info import BOTH_SETS, SHADER_SETS, number_at
from spvtables._validate.computations.extended import checks_extended
from spvtables._validate.computations.operation import FIRST_ARGUMENT, Operation
from spvtables._validate.rules import Rule
from spvtables._validate.validation import Validation

DEBUG_POSITION = Rule(
    "debug-position",
    "Lines are counted from 1, and a range does not end before it starts. Where the module holds "
    "the text of a source file, each line and column must be in that text.",
    immediate=False,
)

# Which of its operands is an instruction's source. The line and the column follow that.
_SOURCE_OPERAND = {
    "DebugLexicalBlock": 0,
    "DebugTypedef": 2,
    "DebugTypeEnum": 2,
    "DebugTypeComposite": 2,
    "DebugTypeMember": 2,
    "DebugGlobalVariable": 2,
    "DebugLocalVariable": 2,
    "DebugFunctionDeclaration": 2,
    "DebugFunction": 2,
    "DebugTypeTemplateParameter": 3,
}


class _Piece(NamedTuple):
    """One string of a text. It starts in the line `first`, after `before` bytes of that line."""

    first: int
    before: int
    lengths: list[int]


class _Text:
    """The lengths of a source's lines, in bytes. `#line` directives do not count here.

    The strings are not joined, since a module can name one long string any number of times.
    """

    def __init__(self) -> None:
        self._pieces = [_Piece(1, 0, [0])]

    def extend(self, lengths: list[int]) -> None:
        line = self._open_line
        self._pieces.append(_Piece(line, self.length_of(line), lengths))

    def length_of(self, line: int) -> int:
        piece = self._pieces[bisect_right(self._pieces, line, key=lambda each: each.first) - 1]
        return piece.lengths[line - piece.first] + (piece.before if line == piece.first else 0)

    @property
    def last_line(self) -> int:
        """It is 0 for an empty text. Nothing after a final line end is a line."""
        return self._open_line - (not self.length_of(self._open_line))

    @property
    def _open_line(self) -> int:
        return self._pieces[-1].first + len(self._pieces[-1].lengths) - 1


def _texts(snapshot: Snapshot) -> dict[int, _Text]:
    """The text of each DebugSource."""

    @cache
    def line_lengths(id: int) -> list[int]:
        encoded = (string_of(snapshot, id) or "").encode("utf-8", "surrogateescape")
        return list(map(len, encoded.split(b"\n")))

    starts = debug_instructions(snapshot, "DebugSource")
    continued = debug_instructions(snapshot, "DebugSourceContinued")
    found: dict[int, _Text] = {}
    text = _Text()
    for index, operands in sorted((starts | continued).items()):
        if index in starts:
            text = found[snapshot.words[index][2]] = _Text()
        for id in operands[1:2] if index in starts else operands[:1]:
            text.extend(line_lengths(id))
    return found


def _check_position(
    v: Validation, words: Words, source_at: int, line_at: int, column_at: int
) -> None:
    op = Operation(v, words)
    text = v.snapshot.derived(_texts)[words[source_at]]
    line, column = number_at(v, words, line_at), number_at(v, words, column_at) or 0
    if not (text.last_line and line):
        return
    if line > text.last_line:
        complaint = f"is {line}, but the source text ends with line {text.last_line}"
        raise op.broken(DEBUG_POSITION, line_at, complaint)
    # A column may stand just after the last character.
    if column > text.length_of(line) + 1:
        complaint = f"is {column}, but line {line} has {text.length_of(line)} characters"
        raise op.broken(DEBUG_POSITION, column_at, complaint)


@checks_extended(BOTH_SETS, " ".join(_SOURCE_OPERAND), needs_module=True)
def _declaration(v: Validation, words: Words) -> None:
    at = FIRST_ARGUMENT + _SOURCE_OPERAND[v.subject(words)]
    _check_position(v, words, at, at + 1, at + 2)


@checks_extended(SHADER_SETS, "DebugLine", by="operands", needs_module=True)
def _line(v: Validation, words: Words) -> None:
    op = Operation(v, words)
    source_at, start_at, end_at, from_at, to_at = range(FIRST_ARGUMENT, FIRST_ARGUMENT + 5)
    start, end, first, last = (op.integer(at) or 0 for at in (start_at, end_at, from_at, to_at))
    if not start:
        raise op.broken(DEBUG_POSITION, start_at, "is 0, but lines are counted from 1")
    if end < start:
        raise op.broken(DEBUG_POSITION, end_at, f"is {end}, but it starts at line {start}")
    if end == start and last < first:
        raise op.broken(DEBUG_POSITION, to_at, f"is {last}, but it starts at column {first}")
    _check_position(v, words, source_at, end_at, to_at)
    _check_position(v, words, source_at, start_at, from_at)
