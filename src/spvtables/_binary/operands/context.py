"""What an instruction needs from elsewhere before it can be read: a number type, or a set."""

from __future__ import annotations

from spvtables._binary.words.framing import HEADER_WORDS
from spvtables._binary.words.numbers import NumberType
from spvtables._binary.words.strings import read_string, string_end
from spvtables._core.slot import TYPE_AND_RESULT
from spvtables._generated import opcodes
from spvtables._generated.opcodes import OPNAMES
from spvtables._generated.roles import EXTENDED

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

# A number type, the import name of a set, or None where it is not needed or not known.
Context = NumberType | str | None

# The word of an extended instruction that holds the id of its set.
SET_WORD = 3
# opcode -> the word that holds the id from which its context comes
ANCHORS = {
    opcodes.OpConstant: 1,
    opcodes.OpSpecConstant: 1,
    opcodes.OpSwitch: 1,
    **dict.fromkeys(EXTENDED, SET_WORD),
}
_SCANNED = {opcodes.OpSwitch, opcodes.OpTypeInt, opcodes.OpTypeFloat, opcodes.OpExtInstImport}


def lead_of(head: int) -> int:
    """The word that holds the result id: 1, or 2 after a result type; 0 if there is none."""
    row = OPNAMES.get(head & 0xFFFF)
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
    words = definition(words[1]) if lead_of(words[0]) == TYPE_AND_RESULT else None
    return number_type(words) if words and words[0] & 0xFFFF == opcodes.OpTypeInt else None


class Source:
    """A binary's words. Only a definition that stands before its use gives a context."""

    def __init__(
        self, words: Sequence[int], definition_of: Callable[[int], int | None] | None = None
    ) -> None:
        self.words = words
        self._definition_of = definition_of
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
        definition_of = self._definition_of = self._definition_of or self._scan().get
        consulted = [0]

        def definition(id: int) -> Sequence[int] | None:
            if not (at := definition_of(id)):
                return None
            consulted.append(at)
            return self.words[at : at + (self.words[at] >> 16)]

        context = find_context(opcode, anchor, definition)
        return max(consulted), context

    def _scan(self) -> dict[int, int]:
        """Where number types, imports and selectors are defined.

        Selectors take a second pass, so that streaming need not remember every value's type.
        """
        words, end = self.words, len(self.words)
        definitions: dict[int, int] = {}
        selectors = set()
        at = last_switch = HEADER_WORDS
        # Both loops are written out: a shared generator doubled their time.
        while at < end and (count := (head := words[at]) >> 16):
            if head & 0xFFFF in _SCANNED and 1 < count <= end - at:
                if head & 0xFFFF == opcodes.OpSwitch:
                    selectors.add(words[at + 1])
                    last_switch = at
                else:
                    definitions.setdefault(words[at + 1], at)
            at += count
        at = HEADER_WORDS
        while at < last_switch:
            if words[at + 2] in selectors and lead_of(words[at]) == TYPE_AND_RESULT:
                definitions.setdefault(words[at + 2], at)
            at += words[at] >> 16
        return definitions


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
