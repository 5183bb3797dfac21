"""Numbers the lines of a source text as a compiler does, which obeys `#line` directives."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_LINE_END = re.compile(r"\r\n?|\n")
_DIRECTIVE = re.compile(r"\s*#\s*line\b(.*)")
# A number, and then a file's name or number, if anything.
_PLACE = re.compile(r'[\s(]*(0[xX][0-9a-fA-F]{1,8}|[0-9]{1,12})[uU]?\b[\s)]*+(?:"([^"]*)"|\w|$)')
_CONDITIONAL = re.compile(r"\s*#\s*(if|el|endif)")
_VERSION = re.compile(r"\s*#\s*version\s+([0-9]{1,10})")
_STRING_OR_COMMENT = re.compile(r'"[^"]*"?|//.*|/\*(?:.*?\*/|(?P<unclosed>.*))')
# In older desktop GLSL, `#line 50` is itself line 50, and the line after it is 51.
_OLD_DESKTOP_GLSL = range(110, 151)


class _Numbering(NamedTuple):
    """A line's number is its index in the text plus `shift`, if that is known."""

    file: str
    shift: int | None


def numbered_lines(file: str, text: str) -> dict[tuple[str, int], str | None]:
    """The lines of a file's text by file and number, but for the directives themselves.

    Of two lines with one number, the earlier is most often a prologue's, so the later counts.
    """
    texts: dict[tuple[str, int], str | None] = {}
    lines = _LINE_END.split(text.removeprefix("\ufeff"))
    if not lines[-1]:
        lines.pop()
    numbering = _Numbering(file, 1)
    # For each open `#if`: the numbering before it, and whether one of its branches changes that.
    groups: list[tuple[_Numbering, bool]] = []
    is_old_glsl = False
    for index, (line, code) in enumerate(zip(lines, _without_comments(lines), strict=True)):
        if directive := _DIRECTIVE.match(code):
            # After a macro or a sum the numbers are not known, and no text beats the wrong one.
            place = _PLACE.match(directive[1])
            shift = _integer(place[1]) + is_old_glsl - (index + 1) if place else None
            numbering = _Numbering((place and place[2]) or numbering.file, shift)
            continue
        if version := _VERSION.match(code):
            is_old_glsl = int(version[1]) in _OLD_DESKTOP_GLSL
        elif conditional := _CONDITIONAL.match(code):
            numbering = _after(conditional[1], numbering, groups)
        if numbering.shift is not None:
            key = numbering.file, index + numbering.shift
            may_be_skipped = groups and numbering != groups[0][0]
            is_in_doubt = may_be_skipped and texts.get(key, line) != line
            texts[key] = None if is_in_doubt else line
    return texts


def _after(word: str, now: _Numbering, groups: list[tuple[_Numbering, bool]]) -> _Numbering:
    """A branch that has code was taken. Which one that was, we do not know after the `#endif`."""
    if word == "if":
        groups.append((now, False))
    if word == "if" or not groups:
        return now
    before, is_changed = groups.pop()
    is_changed |= now != before
    if word == "endif":
        return _Numbering(before.file, None) if is_changed else before
    groups.append((before, is_changed))
    return before


def _integer(text: str) -> int:
    is_octal = text.startswith("0") and set(text) <= set("01234567")
    return int(text, 8 if is_octal else 16 if "x" in text.lower() else 10)


def _without_comments(lines: list[str]) -> Iterator[str]:
    is_in_comment = False

    def blanked(match: re.Match[str]) -> str:
        nonlocal is_in_comment
        is_in_comment = match["unclosed"] is not None
        return match[0] if match[0].startswith('"') else " "

    for line in lines:
        yield _STRING_OR_COMMENT.sub(blanked, "/*" * is_in_comment + line)
