"""Numbers the lines of a source text as a compiler does, which obeys `#line` directives."""

import re
from collections.abc import Iterator

_LINE_END = re.compile(r"\r\n?|\n")
_DIRECTIVE = re.compile(r"\s*#\s*line\b(.*)")
# A number, and then a file's name or number, if anything.
_PLACE = re.compile(r'[\s(]*(0[xX][0-9a-fA-F]{1,8}|[0-9]{1,12})[uU]?\b[\s)]*+(?:"([^"]*)"|\w|$)')
_VERSION = re.compile(r"\s*#\s*version\s+([0-9]{1,10})")
_STRING_OR_COMMENT = re.compile(r'"[^"]*"?|//.*|/\*(?:.*?\*/|(?P<unclosed>.*))')
# In older desktop GLSL, `#line 50` is itself line 50, and the line after it is 51.
_OLD_DESKTOP_GLSL = range(110, 151)


def numbered_lines(file: str, text: str) -> Iterator[tuple[str, int, str]]:
    """(file, number, line) for each line of a file's text, but for the directives themselves."""
    lines = _LINE_END.split(text.removeprefix("\ufeff"))
    if not lines[-1]:
        lines.pop()
    number: int | None = 1
    is_old_glsl = False
    for line, code in zip(lines, _without_comments(lines), strict=True):
        if directive := _DIRECTIVE.match(code):
            # After a macro or a sum the numbers are not known, and no text beats the wrong one.
            place = _PLACE.match(directive[1])
            number = _integer(place[1]) + is_old_glsl if place else None
            file = (place and place[2]) or file
            continue
        if version := _VERSION.match(code):
            is_old_glsl = int(version[1]) in _OLD_DESKTOP_GLSL
        if number is not None:
            yield file, number, line
            number += 1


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
