"""The specialised path for assembling: text with one instruction on each line.

It only ever succeeds or gives up. On anything unusual, errors included, the general path reads
the whole text again, and so decides what it means.
"""

import re
from array import array
from collections.abc import Callable
from functools import cache

from spvtables._assembler.bare_text import plain_batches
from spvtables._assembler.general_encoder import Encoder
from spvtables._assembler.lexer import Refusal, line_end
from spvtables._assembler.literal_encoders import LITERAL_ENCODERS, Literals
from spvtables._binary.layouts import is_worth_remembering, layout_of
from spvtables._binary.spellings import meanings
from spvtables._core.limits import MAX_INSTRUCTION_WORDS
from spvtables._core.slot import TYPE_AND_RESULT
from spvtables._generated import encoders, roles
from spvtables._generated.choices import CHOICES
from spvtables._generated.encoders import Enums, Line, Table, Words
from spvtables._generated.instructions import INSTRUCTIONS
from spvtables._generated.spellings import VERSION_LIMITS

# An encoder, and the first word and the tables of enumerants that it is given.
_Plan = tuple[Callable[[Line, int, Table, Literals, Enums], Words], int, Enums]
# opname -> number of tokens -> plan. They are filled as lines are met.
_WITHOUT_RESULT: dict[str, dict[int, _Plan]] = {}
_WITH_RESULT: dict[str, dict[int, _Plan]] = {}
# Types stand apart, since the general path must see that each is defined only once.
_TYPES: dict[str, dict[int, _Plan]] = {}

# str.split() takes these for white space, and the reference does not.
_ODD_SPACES = "\v\f\x1c\x1d\x1e\x1f"
_LONGEST_BATCH = 1 << 20
_ID_CHARACTERS = re.compile(r"[%A-Za-z0-9_ ]*")


class FastEncoder(Encoder):
    def __init__(self, ids: dict[str, int], version: tuple[int, int] | None, tag: str) -> None:
        super().__init__(ids, version, tag)
        self._literals = Literals(self.types, self.sets)
        self._all_values = _ValueTypes(first_id=0, at=0)
        self._recent_values: _ValueTypes | None = None

    def encode_text(self, text: str) -> bool:
        """False if the general path must take over."""
        try:
            self._encode_lines(text)
        except Refusal:
            return False
        return not self.warnings and _all_are_ids(self.ids)

    def _encode_lines(self, text: str) -> None:
        words, ids, literals = self.words, self.ids, self._literals
        end = line_end(text)
        ids_rise = not ids  # With no id fixed beforehand, each new one is the highest.
        for batch in plain_batches(text, literals.strings):
            if not batch.isascii() or any(map(batch.__contains__, _ODD_SPACES)):
                raise Refusal("str.split would find other tokens than the lexer")
            if len(batch) > _LONGEST_BATCH:
                raise Refusal("a line this long would only be split twice")
            written = len(self.packed())  # Packs the last batch while it is still in the cache.
            if ids_rise:
                self._recent_values = _ValueTypes(next(reversed(ids.values()), 0) + 1, written)
            for line in map(str.split, batch.split(end)):
                length = len(line)
                try:
                    if length > 2 and line[1] == "=":
                        encoder, head, enums = _WITH_RESULT[line[2]][length]
                    elif length:
                        encoder, head, enums = _WITHOUT_RESULT[line[0]][length]
                    else:
                        continue
                    words += encoder(line, head, ids, literals, enums)
                except KeyError:
                    self._other_line(line)

    def _other_line(self, line: Line) -> None:
        """A type, the first line of its kind, or one that its encoder has turned down."""
        has_result = len(line) > 2 and line[1] == "="
        opname = line[2] if has_result else line[0]
        try:
            plan = _TYPES[opname].get(len(line)) if has_result and opname in _TYPES else None
            encoder, head, enums = plan or _plan(opname, has_result, len(line))
            words = encoder(line, head, self.ids, self._literals, enums)
        except KeyError:
            self.encode([self._literals.strings.get(token, token) for token in line])
            return
        if has_result and head & 0xFFFF in roles.REFERENCE_TYPES:
            self._tokens = line
            self._declare_type(opname, list(words), 0)
        self.words += words

    def _raw_words(self) -> None:
        raise Refusal("an immediate may belong to the line before")

    def _unknown_instruction(self) -> None:
        raise Refusal("OpUnknown need not leave the words framed")

    def type_of_value(self, id: int) -> int | None:
        """A selector is mostly new in its batch. Looking only there saves a seventh on libclc."""
        recent = self._recent_values
        values = recent if recent and id >= recent.first_id else self._all_values
        return values.find(id, self.packed())


class _ValueTypes:
    """The result types of the ids from `first_id` on, none of which is mentioned before `at`.

    The specialised encoders record nothing, so each question catches up on the words so far.
    """

    def __init__(self, first_id: int, at: int) -> None:
        self.first_id = first_id
        self._at = at
        # 0 stands for none. A dict would take ten times the memory.
        self._types = array("I")

    def find(self, id: int, words: "array[int]") -> int | None:
        at, end, types, first_id = self._at, len(words), self._types, self.first_id
        while at < end:
            head = words[at]
            if INSTRUCTIONS[head & 0xFFFF][1] == TYPE_AND_RESULT and words[at + 2] >= first_id:
                result_type, place = words[at + 1], words[at + 2] - first_id
                if place >= end or not result_type:
                    raise Refusal("this id has no place in the table")
                if place >= len(types):  # At least doubles, so that growing is rare.
                    types.frombytes(bytes(types.itemsize * (place + 1)))
                if not types[place]:
                    types[place] = result_type
            at += head >> 16
        self._at = at
        return (types[id - first_id] if id - first_id < len(types) else 0) or None


def _plan(opname: str, has_result: bool, length: int) -> _Plan:
    """For a line of `length` tokens. Raises KeyError if it is left to the general path."""
    opcode, lead, _ = meanings("Op")[opname]
    word_count = length - has_result  # "=" makes no word.
    if has_result != bool(lead) or opcode in VERSION_LIMITS or word_count > MAX_INSTRUCTION_WORDS:
        raise KeyError
    head = word_count << 16 | opcode
    plan: _Plan
    if literal_encoder := LITERAL_ENCODERS.get((opcode, length)):
        plan = literal_encoder, opcode, ()
    elif layout := layout_of(INSTRUCTIONS[opcode][0], word_count):
        shape, choices = layout
        plan = getattr(encoders, shape), head, tuple(map(_values, choices))
    else:
        raise KeyError
    if is_worth_remembering(head):
        is_type = opcode in roles.REFERENCE_TYPES
        plans = (_TYPES if is_type else _WITH_RESULT) if has_result else _WITHOUT_RESULT
        plans.setdefault(opname, {})[length] = plan
    return plan


@cache
def _values(choice: str) -> Table:
    return {text: value for value, text in CHOICES[choice].items()}


def _all_are_ids(names: dict[str, int]) -> bool:
    """One check of all names together: 3 ms for libclc, against 25 ms one by one."""
    joined = f" {' '.join(names)} "
    return (
        joined.count("%") == joined.count(" %") == len(names)
        and "% " not in joined
        and _ID_CHARACTERS.fullmatch(joined) is not None
    )
