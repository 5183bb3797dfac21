"""Lets messages quote the assembly text that a module was made from, with its lines and names."""

from bisect import bisect_right
from collections.abc import Callable
from functools import cache, cached_property
from re import Match, escape, finditer

from spvtables._assembler.assembler import Assembly
from spvtables._assembler.lexer import line_end, token_matches
from spvtables._validate.excerpts import Listing
from spvtables._validate.validation import Validation


def names_in(assembly: Assembly) -> Callable[[int], str]:
    @cache
    def names() -> dict[int, str]:
        return {id: name[1:] for name, id in assembly.ids.items()}

    return lambda id: names().get(id) or str(id)


class TextListing(Listing):
    """Where raw words hide which tokens are an instruction, it falls back on disassembly."""

    def __init__(self, v: Validation, text: str) -> None:
        super().__init__(v)
        self._text = text

    def number(self, index: int) -> int:
        return (self.place(index, 0) or (index,))[0]

    def place(self, index: int, at: int) -> tuple[int, int] | None:
        """The line and the column, from 1, of an instruction's word `at`."""
        if not self._statements:
            return None
        position = self._token(index, at).start()
        line = bisect_right(self._line_starts, position)
        return line, position - self._line_starts[line - 1] + 1

    def line(self, index: int, at: int) -> tuple[str, range]:
        if not self._statements:
            return super().line(index, at)
        tokens, token = self._statements[index], self._token(index, at)
        text = (
            self._text[tokens[0].start() : tokens[-1].end()].replace("\r", " ").replace("\n", " ")
        )
        start = token.start() - tokens[0].start()
        return text, range(start, start + len(token[0])) if at else range(0)

    def _token(self, index: int, at: int) -> Match[str]:
        tokens = self._statements[index]
        anatomy = self._v.anatomy(self._v.snapshot.words[index])
        if at in (0, anatomy.result):
            return tokens[0]
        # An instruction is written "%result = OpName %type operand...".
        operands = tokens[3:] if anatomy.result else tokens[1:]
        earlier = sum(end <= at for _, _, end in anatomy.spans) + (anatomy.has_type and at > 1)
        return operands[earlier] if earlier < len(operands) else tokens[0]

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(end.end() for end in finditer(escape(line_end(self._text)), self._text))]

    @cached_property
    def _statements(self) -> list[list[Match[str]]]:
        tokens = list(token_matches(self._text))
        starts = [
            at - 2 if at > 1 and tokens[at - 1][0] == "=" else at
            for at, token in enumerate(tokens)
            if token[0].startswith("Op") and token[0][2:3].isupper()
        ]
        if len(starts) != len(self._v.snapshot.words):
            return []
        return [tokens[a:b] for a, b in zip(starts, [*starts[1:], len(tokens)], strict=False)]
