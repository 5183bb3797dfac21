"""What an instruction needs from elsewhere before it can be read: a number type, or a set."""

from __future__ import annotations

from spvtables._binary.framing import HEADER_WORDS
from spvtables._binary.numbers import NumberType
from spvtables._binary.strings import read_string, string_end
from spvtables._generated import opcodes
from spvtables._generated.instructions import INSTRUCTIONS
from spvtables._generated.roles import EXTENDED

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence

# A number type, the import name of a set, or None where it is not needed or not known.
Context = NumberType | str | None

# opcode -> the word that holds the id from which its context comes
ANCHORS = {
    opcodes.OpConstant: 1,
    opcodes.OpSpecConstant: 1,
    opcodes.OpSwitch: 1,
    **dict.fromkeys(EXTENDED, 3),
}
_DECLARATIONS = {opcodes.OpTypeInt, opcodes.OpTypeFloat, opcodes.OpExtInstImport}


def lead_of(head: int) -> int:
    """The word that holds the result id: 1, or 2 after a result type; 0 if there is none."""
    row = INSTRUCTIONS.get(head & 0xFFFF)
    return row[1] if row and row[1] < head >> 16 else 0


def anchor_of(words: Sequence[int]) -> int | None:
    index = ANCHORS.get(words[0] & 0xFFFF, 0)
    return words[index] if 0 < index < len(words) else None


def number_type(words: Sequence[int]) -> NumberType | None:
    """What an OpTypeInt or OpTypeFloat declares."""
    opcode = words[0] & 0xFFFF
    if opcode == opcodes.OpTypeInt and len(words) == 4:
        return ("int" if words[3] else "uint", words[2], None)
    if opcode == opcodes.OpTypeFloat and len(words) in (3, 4):
        return ("float", words[2], words[3] if len(words) == 4 else None)
    return None


def find_context(
    opcode: int, anchor: int, definition: Callable[[int], Sequence[int] | None]
) -> Context:
    """`definition` gives the words of the instruction that defines an id."""
    words = definition(anchor)
    if words is None:
        return None
    if opcode in EXTENDED:
        is_import = words[0] & 0xFFFF == opcodes.OpExtInstImport
        return read_string(words[2:]) if is_import and string_end(words, 2) else None
    if opcode != opcodes.OpSwitch:
        return number_type(words)
    words = definition(words[1]) if lead_of(words[0]) == 2 else None
    return number_type(words) if words and words[0] & 0xFFFF == opcodes.OpTypeInt else None


class Source:
    """A binary's words. Only a definition that stands before its use gives a context."""

    def __init__(self, words: Sequence[int], definitions: dict[int, int] | None = None) -> None:
        self.words = words
        self._definitions = definitions
        self._contexts: dict[tuple[int, int], tuple[int, Context]] = {}

    def offset(self, at: int) -> int | None:
        return 4 * at

    def context(self, at: int) -> Context:
        words = self.words
        opcode = words[at] & 0xFFFF
        index = ANCHORS.get(opcode, 0)
        if not 0 < index < words[at] >> 16:
            return None
        key = (opcode, words[at + index])
        if key not in self._contexts:
            self._contexts[key] = self._resolve(*key)
        defined_at, context = self._contexts[key]
        return context if defined_at < at else None

    def _resolve(self, opcode: int, anchor: int) -> tuple[int, Context]:
        if self._definitions is None:
            self._definitions = self._scan()
        definitions = self._definitions
        consulted = [0]

        def definition(id: int) -> Sequence[int] | None:
            if id not in definitions:
                return None
            at = definitions[id]
            consulted.append(at)
            return self.words[at : at + (self.words[at] >> 16)]

        context = find_context(opcode, anchor, definition)
        return max(consulted), context

    def _scan(self) -> dict[int, int]:
        """Where number types, imports and selectors are defined.

        Selectors take a second pass, so that streaming need not remember every value's type.
        """
        words = self.words
        definitions: dict[int, int] = {}
        selectors = set()
        for at, head in self._heads():
            if head & 0xFFFF in _DECLARATIONS and head >> 16 > 1:
                definitions.setdefault(words[at + 1], at)
            elif head & 0xFFFF == opcodes.OpSwitch and head >> 16 > 1:
                selectors.add(words[at + 1])
        if selectors:
            for at, head in self._heads():
                if head >> 16 > 2 and words[at + 2] in selectors and lead_of(head) == 2:
                    definitions.setdefault(words[at + 2], at)
        return definitions

    def _heads(self) -> Iterator[tuple[int, int]]:
        words = self.words
        at, end = HEADER_WORDS, len(words)
        while at < end:
            head = words[at]
            if not 0 < head >> 16 <= end - at:
                return
            yield at, head
            at += head >> 16


class Detached:
    """Stands in for the source of an instruction that was constructed or unpickled."""

    __slots__ = ("_context", "_offset")

    def __init__(self, context: Context, offset: int | None) -> None:
        self._context = context
        self._offset = offset

    def offset(self, at: int) -> int | None:
        return self._offset

    def context(self, at: int) -> Context:
        return self._context
