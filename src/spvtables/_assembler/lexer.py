"""Splits assembly into tokens, and finds a token's place again for a message."""

import re
from collections.abc import Iterator

from spvtables._core.errors import AssemblyError, printable
from spvtables._core.limits import MAX_INSTRUCTION_WORDS, MAX_QUOTED

# The reference's four, and the non-breaking spaces that come with text copied from a page.
_SPACE = " \t\r\n\u00a0\u2007\u202f"
# Each repetition of a group costs the regex engine memory. No valid token needs more than this.
_REPEATS = f"{{0,{4 * MAX_INSTRUCTION_WORDS}}}"
STRING = re.compile(rf'"[^"\\]*(?:\\.?[^"\\]*){_REPEATS}"?', re.DOTALL)
_BARE = rf'[^{_SPACE};(),"\\]'
_WORD = rf"(?=[^{_SPACE}]){_BARE}*(?:(?:{STRING.pattern}|\\.?){_BARE}*){_REPEATS}"
_TOKENS = {end: re.compile(rf";[^{end}]*|([(),]|{_WORD})", re.DOTALL) for end in "\n\r"}
_COMMENTS = {end: re.compile(rf"[{_SPACE}]*(;[^{end}]*)") for end in "\n\r"}
_ESCAPE = re.compile(r"\\(.?)", re.DOTALL)


class Refusal(Exception):
    """Why text cannot be assembled, at a token's index or at a position in the text."""

    def __init__(self, message: str, *, token: int | None = None, position: int = 0) -> None:
        self.message = message
        self.token = token
        self.position = position


def line_end(text: str) -> str:
    """A carriage return ends lines only in a text that has no line feed."""
    return "\n" if "\n" in text else "\r"


def tokenize(text: str) -> list[str]:
    return list(filter(None, _TOKENS[line_end(text)].findall(text)))


def token_matches(text: str) -> Iterator[re.Match[str]]:
    return (match for match in _TOKENS[line_end(text)].finditer(text) if match[1])


def leading_comments(text: str) -> Iterator[re.Match[str]]:
    """Group 1 of each match is a comment that stands before the first token."""
    pattern, position = _COMMENTS[line_end(text)], 0
    while match := pattern.match(text, position):
        yield match
        position = match.end()


def unquote(token: str) -> str | None:
    """A backslash takes the next character as it is, and inner quotes stay."""
    if len(token) < 2 or token[0] != '"' or token[-1] != '"':
        return None
    return _ESCAPE.sub(r"\1", token[1:-1]) if "\\" in token else token[1:-1]


def locate(text: str, refusals: list[Refusal]) -> list[AssemblyError]:
    """Errors with line, column and excerpt, in the order of the text."""
    wanted = {refusal.token for refusal in refusals} - {None}
    positions, last_end = {}, 0
    if wanted:
        for index, match in enumerate(token_matches(text)):
            last_end = match.end()
            if index in wanted:
                positions[index] = match.start()
                if len(positions) == len(wanted):
                    break
    places = sorted(
        (each.position if each.token is None else positions.get(each.token, last_end), each.message)
        for each in refusals
    )
    errors, end = [], line_end(text)
    line, line_start, counted = 1, 0, 0
    for position, message in places:
        line += text.count(end, counted, position)
        line_start = max(line_start, text.rfind(end, counted, position) + 1)
        counted = position
        excerpt = _excerpt(text, line_start, position, end)
        errors.append(AssemblyError(message, line, position - line_start + 1, excerpt))
    return errors


def _excerpt(text: str, line_start: int, position: int, end: str) -> str:
    start = max(line_start, position - MAX_QUOTED)
    before = printable(text[start:position].replace("\t", " "))
    after = text[position : position + MAX_QUOTED].partition(end)[0].rstrip()
    if start > line_start:
        before = f"...{before}"
    return f"{before}{printable(after.replace(chr(9), ' '))}\n{' ' * len(before)}^"
