"""The shape of an instruction: what each of its words is, and where each stands in a line."""

from dataclasses import dataclass
from functools import cached_property

ID, NUMBER, ENUMERANT = "i", "n", "e"
_KINDS = {ID: "id", NUMBER: "number", ENUMERANT: "enumerant"}


@dataclass(frozen=True)
class Word:
    """`place` counts in the instruction's words, and `token` in the tokens of its line.

    `table` says which of the instruction's tables of enumerants holds an enumerant.
    """

    kind: str
    name: str
    place: int
    token: int
    table: int = 0


@dataclass(frozen=True)
class _Opening:
    name: str
    words: tuple[Word, ...]
    tokens: int


# By lead. The lines open with "OpName", "%result = OpName" and "%result = OpName %type".
_OPENINGS = (
    _Opening("plain", (), 1),
    _Opening("result", (Word("id", "result", 1, 0),), 3),
    _Opening("typed", (Word("id", "result_type", 1, 3), Word("id", "result", 2, 0)), 4),
)


@dataclass(frozen=True, order=True)
class Shape:
    """`codes` has a letter for each operand. Any number of the kind `repeated` may follow them."""

    lead: int
    codes: str
    repeated: str = ""

    @property
    def name(self) -> str:
        more = f"more_{self.repeated}" if self.repeated else ""
        return "_".join(filter(None, (_OPENINGS[self.lead].name, self.codes, more)))

    @property
    def word_count(self) -> int:
        """Without the repeated operands."""
        return 1 + self.lead + len(self.codes)

    @cached_property
    def operands(self) -> list[Word]:
        return [self._operand(index, code) for index, code in enumerate(self.codes)]

    @property
    def more(self) -> Word | None:
        """The first of the repeated operands."""
        return self._operand(len(self.codes), self.repeated) if self.repeated else None

    @property
    def words(self) -> list[Word]:
        """In the binary's order, without the first word and the repeated operands."""
        return [*_OPENINGS[self.lead].words, *self.operands]

    @property
    def tokens(self) -> list[str]:
        """The name of each token of a line, without the repeated operands; "_" for no word."""
        names = {word.token: word.name for word in self.words}
        count = _OPENINGS[self.lead].tokens + len(self.codes)
        return [names.get(token, "_") for token in range(count)]

    @property
    def has_result(self) -> bool:
        return self.lead > 0

    @property
    def after_opcode(self) -> list[Word]:
        """What a line shows after the opcode: all but the result."""
        return [word for word in self.words if word.token]

    @property
    def printed_kinds(self) -> list[str]:
        """Which of "id" and "number" a line shows after the opcode."""
        kinds = {word.kind for word in (*self.after_opcode, self.more) if word}
        return sorted(kinds - {_KINDS[ENUMERANT]})

    def _operand(self, index: int, code: str) -> Word:
        return Word(
            kind=_KINDS[code],
            name=f"{_KINDS[code]}{index + 1}",
            place=1 + self.lead + index,
            token=_OPENINGS[self.lead].tokens + index,
            table=self.codes[:index].count(ENUMERANT),
        )
