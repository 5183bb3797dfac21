"""How operands look on the page: their colours, and the tables that the printers read."""

from __future__ import annotations

from spvtables._binary.words.strings import padded_strings, whole_string
from spvtables._core.limits import MAX_WORD
from spvtables._generated.choices import CHOICES

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Mapping, Sequence

    from spvtables._disassembler.outline import Definitions, Outline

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
_DIGITS = "0123456789"
# By brush, the texts of the first ids. They grow by hundreds, up to `_MOST_KEPT_IDS`.
_FIRST_IDS: dict[Brush, list[str]] = {}
_MOST_KEPT_IDS = 2000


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


_PENS: dict[tuple[bool, bool, bool], Pen] = {}


def pen_for(color: bool, indent: bool, nested: bool) -> Pen:
    """Always the same pen for the same look, since idle printers are found by it."""
    look = color, indent, nested
    return _PENS.get(look) or _PENS.setdefault(look, Pen(color=color, indent=indent, nested=nested))


class Ink:
    """The text of each id and number of the module that it is filled with.

    `ids` has an id as an operand, and `results` has it without colour, for padding. Both are lists
    if the ids are `dense`, which saves 20 ms on libclc. An id that they lack, or that is
    `withheld`, raises LookupError when it is printed. Printers hold on to these tables, so they
    change only in place.
    """

    outline: Outline

    def __init__(self, pen: Pen, *, dense: bool) -> None:
        self.brushes, self.enumerants = pen.brushes, pen.enumerants
        self.start, self.width = pen.brushes["result"][0], pen.width
        self.numbers = pen.numbers
        self.results: Table = [] if dense else {}
        self.ids = self.results.copy() if pen.color else self.results

    def fill(self, outline: Outline, names: Mapping[int, str], withheld: Iterable[int]) -> None:
        self.outline = outline
        _fill(self.results, _PLAIN["id"], outline.definitions, names, withheld)
        if self.ids is not self.results:
            _fill(self.ids, self.brushes["id"], outline.definitions, names, withheld)

    def empty(self) -> None:
        del self.outline
        self.results.clear()
        self.ids.clear()

    def strings(self, words: Iterator[int], count: int) -> Iterator[str]:
        """`string` for each `count` words that are taken, without its three calls."""
        before, after = self.brushes["string"]
        for padded in padded_strings(words, count):
            raw, end, padding = padded.partition(b"\0")
            if len(padding) > 3 or not end:
                raise KeyError
            text = raw.decode("utf-8", "surrogateescape")
            yield f"{before}{text if text.isidentifier() else escaped(text)}{after}"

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


def _fill(
    table: Table,
    brush: Brush,
    defined: Definitions,
    names: Mapping[int, str],
    withheld: Iterable[int],
) -> None:
    before, after = f"{brush[0]}%", brush[1]
    if isinstance(table, list):
        size = len(defined)
        _add_numbered(table, before, after, size)
    else:
        size = 1 << 32
        table.update({id: f"{before}{id}{after}" for id in defined})
    for id, name in names.items():
        if id < size:
            table[id] = f"{before}{name}{after}"
    for id in withheld:
        if id < size:
            table[id] = _WITHHELD


def _add_numbered(texts: list[str], before: str, after: str, count: int) -> None:
    """Splitting a hundred at a time takes 4 ms for libclc, and formatting each 12."""
    if (before, after) not in _FIRST_IDS:
        _FIRST_IDS[before, after] = [f"{before}{id}{after}" for id in range(100)]
    texts += _FIRST_IDS[before, after][:count]
    if count > len(texts):
        ends = [f"{tens}{ones}{after}" for tens in _DIGITS for ones in _DIGITS]
        for hundreds in range(len(texts) // 100, count // 100 + 1):
            start = f"{before}{hundreds}"
            texts += (start + f" {start}".join(ends)).split(" ")
        _FIRST_IDS[before, after] = texts[:_MOST_KEPT_IDS]
        del texts[count:]
