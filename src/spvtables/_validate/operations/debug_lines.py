"""Lines and columns in debug information must lie within the source text that the module holds."""

from spvtables._analysis.snapshot import Snapshot
from spvtables._analysis.source_files import debug_instructions, string_of
from spvtables._binary.anatomy import Words
from spvtables._validate.operations.debug_info import BOTH_SETS, SHADER_SETS, number_at
from spvtables._validate.operations.extended import checks_extended
from spvtables._validate.operations.operation import FIRST_ARGUMENT, Operation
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


def _line_lengths(snapshot: Snapshot) -> dict[int, list[int]]:
    """For each DebugSource with text, the bytes in each line. `#line` directives do not count."""
    starts = debug_instructions(snapshot, "DebugSource")
    pieces: dict[int, list[int]] = {}
    current: list[int] = []
    for index, operands in debug_instructions(
        snapshot, "DebugSource", "DebugSourceContinued"
    ).items():
        if index in starts:
            current = pieces[snapshot.words[index][2]] = list(operands[1:2])
        else:
            current += operands[:1]
    found = {}
    for source, ids in pieces.items():
        if text := "".join(string_of(snapshot, id) or "" for id in ids):
            lines = text.encode("utf-8", "surrogateescape").removesuffix(b"\n").split(b"\n")
            found[source] = list(map(len, lines))
    return found


def _check_position(
    v: Validation, words: Words, source_at: int, line_at: int, column_at: int
) -> None:
    op = Operation(v, words)
    lengths = v.snapshot.derived(_line_lengths).get(words[source_at])
    line, column = number_at(v, words, line_at), number_at(v, words, column_at) or 0
    if not (lengths and line):
        return
    if line > len(lengths):
        complaint = f"is {line}, but the source text ends with line {len(lengths)}"
        raise op.broken(DEBUG_POSITION, line_at, complaint)
    # A column may stand just after the last character.
    if column > lengths[line - 1] + 1:
        complaint = f"is {column}, but line {line} has {lengths[line - 1]} characters"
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
