"""How operands look on the page: their colours, and the tables that the printers read."""

from __future__ import annotations

from spvtables._binary.strings import whole_string
from spvtables._core.limits import MAX_WORD
from spvtables._generated.choices import CHOICES

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence

    Table = list[str] | dict[int, str]
    # What stands before and after an operand's text.
    Brush = tuple[str, str]

# The column at which opcodes start, and the room that this leaves before " = ".
INDENT = " " * 15
RESULT_WIDTH = len(INDENT) - len(" = ")

# With nested indentation, this marks where a line's depth goes. No string can hold it. One level
# follows it, except before a label.
NESTING = "\0"
LEVEL = "  "

RESET = "\x1b[0m"
GREY = "\x1b[1;30m"
_RED, _GREEN, _YELLOW, _BLUE = (f"\x1b[{code}m" for code in (31, 32, 33, 34))

# By role, with the reference's redundant resets.
_COLORED: dict[str, Brush] = {
    "result": (_BLUE, RESET),
    "id": (_YELLOW, RESET),
    "string": (f'"{_GREEN}', f'{RESET}"{RESET}'),
    **dict.fromkeys(("enum", "mask"), ("", RESET)),
    **dict.fromkeys(("extended", "operation"), (_RED, RESET)),
    **dict.fromkeys(("integer", "float", "number"), (_RED, RESET + RESET)),
}
_PLAIN: dict[str, Brush] = {**dict.fromkeys(_COLORED, ("", "")), "string": ('"', '"')}
_SMALL_NUMBERS = 4096
_LAST_TWO_DIGITS = [tens + ones for tens in "0123456789" for ones in "0123456789"]
_FIRST_HUNDRED: dict[Brush, list[str]] = {}


def escaped(string: str) -> str:
    """A string as it stands between its quotes."""
    return string.replace("\\", "\\\\").replace('"', '\\"')


class _Numbers(dict[int, str]):
    """Small numbers, and a shuffle's all-ones, are quicker to look up than to format."""

    __slots__ = ("_brush",)

    def __init__(self, brush: Brush) -> None:
        self._brush = brush

    def __missing__(self, number: int) -> str:
        before, after = self._brush
        text = f"{before}{number}{after}"
        if number < _SMALL_NUMBERS or number == MAX_WORD:
            self[number] = text
        return text


class Pen:
    """What a line looks like, whatever the module: with colour, indent or nesting, or not."""

    def __init__(self, *, color: bool, indent: bool, nested: bool) -> None:
        self.color = color
        self.brushes = _COLORED if color else _PLAIN
        self.margin = INDENT if indent else ""
        self.width = RESULT_WIDTH if indent else 0
        self.numbers: dict[int, str] = _Numbers(self.brushes["integer"])
        self._nested = nested
        self._enumerants: dict[str, dict[int, str]] = {} if color else CHOICES

    def opcode(self, opname: str, has_result: bool) -> str:
        """The opcode, with all that stands between it and the result or the line's start."""
        if self._nested:
            opname = NESTING + opname if opname == "OpLabel" else NESTING + LEVEL + opname
        return f"{self.brushes['result'][1]} = {opname}" if has_result else self.margin + opname

    def enumerants(self, choice: str) -> dict[int, str]:
        if choice not in self._enumerants:
            before, after = self.brushes["enum"]
            texts = CHOICES[choice].items()
            self._enumerants[choice] = {value: f"{before}{text}{after}" for value, text in texts}
        return self._enumerants[choice]


# By (color, indent, nested).
PENS = {
    (color, indent, nested): Pen(color=color, indent=indent, nested=nested)
    for color in (False, True)
    for indent in (False, True)
    for nested in (False, True)
}


class Ink:
    """The text of each id and number of one module.

    `ids` has an id as an operand, and `results` has it without colour, for padding. Both are lists
    if `defined` is a bound, which saves 20 ms on libclc. An id that they lack, or that is
    `withheld`, raises LookupError when it is printed.
    """

    def __init__(
        self,
        pen: Pen,
        defined: int | Iterable[int],
        names: Mapping[int, str],
        withheld: Iterable[int],
    ) -> None:
        self.brushes, self.enumerants = pen.brushes, pen.enumerants
        self.start, self.width = pen.brushes["result"][0], pen.width
        self.numbers = pen.numbers
        self.results = self.ids = _id_table(_PLAIN["id"], defined, names, withheld)
        if pen.color:
            self.ids = _id_table(pen.brushes["id"], defined, names, withheld)

    def string(self, words: Sequence[int]) -> str:
        """Raises KeyError unless a string just fills the words."""
        before, after = self.brushes["string"]
        text = whole_string(words)
        return f"{before}{text if text.isidentifier() else escaped(text)}{after}"


class _Withheld(str):
    """A name that stops any specialised printer that tries to use it."""

    def __format__(self, _: str) -> str:
        raise LookupError

    def rjust(self, *_: object) -> str:
        raise LookupError


_WITHHELD = _Withheld()


def _id_table(
    brush: Brush, defined: int | Iterable[int], names: Mapping[int, str], withheld: Iterable[int]
) -> Table:
    before, after = f"{brush[0]}%", brush[1]
    table: Table
    if isinstance(defined, int):
        table, size = _numbered(before, after, defined), defined
    else:
        table, size = {id: f"{before}{id}{after}" for id in defined}, 1 << 32
    for id, name in names.items():
        if id < size:
            table[id] = f"{before}{name}{after}"
    for id in withheld:
        if id < size:
            table[id] = _WITHHELD
    return table


def _numbered(before: str, after: str, count: int) -> list[str]:
    """Joining hundreds to their last digits takes 5 ms for libclc, and formatting each 12."""
    if (before, after) not in _FIRST_HUNDRED:
        _FIRST_HUNDRED[before, after] = [f"{before}{id}{after}" for id in range(100)]
    texts = _FIRST_HUNDRED[before, after][:count]
    if count > 100:
        starts = [f"{before}{hundreds}" for hundreds in range(1, count // 100 + 1)]
        ends = [digits + after for digits in _LAST_TWO_DIGITS]
        texts += [start + end for start in starts for end in ends]
        del texts[count:]
    return texts
