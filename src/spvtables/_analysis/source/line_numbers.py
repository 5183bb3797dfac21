"""Numbers the lines of a source text as a compiler does, which obeys `#line` directives."""

import re
from collections.abc import Iterator

_LINE_END = re.compile(r"\r\n?|\n")
_DIRECTIVE = re.compile(r'\s*#\s*line\s+([0-9]{1,10})\b(?:\s+"([^"]*)")?')
_VERSION = re.compile(r"\s*#\s*version\s+([0-9]{1,10})")
_STRING_OR_COMMENT = re.compile(r'"[^"]*"?|//.*|/\*(?:.*?\*/|(?P<unclosed>.*))')
# In older desktop GLSL, `#line 50` is itself line 50, and the line after it is 51.
_OLD_DESKTOP_GLSL = range(110, 151)


def numbered_lines(file: str, text: str) -> Iterator[tuple[str, int, str]]:
    """(file, number, line) for each line of a file's text, but for the directives themselves."""
    lines = _LINE_END.split(text.removeprefix("\ufeff"))
    if not lines[-1]:
        lines.pop()
    number, is_old_glsl = 1, False
    for line, code in zip(lines, _without_comments(lines), strict=True):
        if directive := _DIRECTIVE.match(code):
            number, file = int(directive[1]) + is_old_glsl, directive[2] or file
            continue
        if version := _VERSION.match(code):
            is_old_glsl = int(version[1]) in _OLD_DESKTOP_GLSL
        yield file, number, line
        number += 1


def _without_comments(lines: list[str]) -> Iterator[str]:
    is_in_comment = False

    def blanked(match: re.Match[str]) -> str:
        nonlocal is_in_comment
        is_in_comment = match["unclosed"] is not None
        return match[0] if match[0].startswith('"') else " "

    for line in lines:
        yield _STRING_OR_COMMENT.sub(blanked, "/*" * is_in_comment + line)
