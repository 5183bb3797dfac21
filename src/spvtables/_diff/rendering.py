"""A diff as plain text, in a terminal's colours, or as HTML."""

from __future__ import annotations

from html import escape
from itertools import islice
from typing import TYPE_CHECKING

from spvtables._core.errors import printable
from spvtables._core.limits import MAX_NOTEBOOK_ROWS, MAX_SHOWN_LINE
from spvtables._core.notebook import preformatted

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from spvtables._diff.results import Diff

    # A line's role, its text, and the spans of that text to mark.
    _Line = tuple[str, str, tuple[tuple[int, int], ...]]

_CODES = {"-": "31", "+": "32", "title": "36", "files": "1", "warning": "33"}
_REVERSE, _NOT_REVERSE = "\x1b[7m", "\x1b[27m"
# The colours are translucent, so that they suit both a light and a dark notebook.
_STYLES = {
    "-": "background:#f8514926",
    "+": "background:#2ea04326",
    "title": "background:#388bfd26",
    "files": "font-weight:bold",
    "warning": "background:#d2992233",
}
_MARK_STYLES = {"-": "background:#f8514966", "+": "background:#2ea04366"}


def as_text(diff: Diff, old_name: str, new_name: str, *, color: bool) -> str:
    lines = _lines(diff, old_name, new_name)
    return "".join(f"{_colored(line) if color else line[1]}\n" for line in lines)


def as_html(diff: Diff) -> str:
    lines = _lines(diff, "old", "new")
    shown = list(islice(lines, MAX_NOTEBOOK_ROWS))
    if left_out := sum(1 for _ in lines):
        shown.append(("", f"... print() shows {left_out:,} more lines.", ()))
    if left_out or diff.same:
        shown.append(("", diff.summary, ()))
    return preformatted([_in_html(line) for line in shown])


def _lines(diff: Diff, old_name: str, new_name: str) -> Iterator[_Line]:
    if diff.same:
        return
    if diff.interface_changes is None:
        yield "warning", "The interfaces cannot be compared, because a module is broken.", ()
    elif diff.interface_changes:
        yield "warning", "The interface changed:", ()
        for sentence in diff.interface_changes:
            yield "warning", f"  {printable(sentence)}", ()
    else:
        yield "", "The interface is the same.", ()
    yield "files", f"--- {printable(old_name)}", ()
    yield "files", f"+++ {printable(new_name)}", ()
    for hunk in diff.hunks:
        yield "title", hunk.title, ()
        for line in hunk.lines:
            yield line.sign, str(line), tuple((start + 1, stop + 1) for start, stop in line.marks)
    yield "", diff.summary, ()


def _marked(line: _Line, before: str, after: str, quote: Callable[[str], str] = str) -> str:
    _, text, marks = line
    parts, at = [], 0
    for start, stop in marks:
        parts += [quote(text[at:start]), before, quote(text[start:stop]), after]
        at = stop
    return "".join([*parts, quote(text[at:])])


def _colored(line: _Line) -> str:
    role, text, _ = line
    if role not in _CODES:
        return text
    return f"\x1b[{_CODES[role]}m{_marked(line, _REVERSE, _NOT_REVERSE)}\x1b[0m"


def _in_html(line: _Line) -> str:
    role, text, _ = line
    if len(text) > MAX_SHOWN_LINE:
        line = role, printable(text, MAX_SHOWN_LINE), ()
    inside = _marked(line, f'<span style="{_MARK_STYLES.get(role)}">', "</span>", escape)
    return f'<span style="{_STYLES.get(role, "")}">{inside}</span>'
