"""The specialised path for assembling: text with one instruction on each line.

It only ever succeeds or gives up. On anything unusual, errors included, the general path reads
the whole text again, and so decides what it means.
"""

from array import array
from functools import cache
from itertools import islice

from spvtables._assembler.bare_text import plain_batches
from spvtables._assembler.general_encoder import Encoder
from spvtables._assembler.lexer import Refusal, line_end
from spvtables._assembler.literal_encoders import LITERAL_ENCODERS, Literals
from spvtables._assembler.operand_encoder import ID
from spvtables._binary.operands.layouts import layout_of
from spvtables._binary.tables.spellings import meanings
from spvtables._core.limits import MAX_INSTRUCTION_WORDS
from spvtables._core.slot import TYPE_AND_RESULT
from spvtables._generated import encoders, roles
from spvtables._generated.choices import CHOICES
from spvtables._generated.encoders import Line, Table
from spvtables._generated.instructions import INSTRUCTIONS
from spvtables._generated.spellings import VERSION_LIMITS

# opname -> number of tokens -> encoder. They are filled as lines are met.
_Encoders = dict[str, dict[int, encoders.Encoder]]

# str.split() takes these for white space, and the reference does not.
_ODD_SPACES = "\v\f\x1c\x1d\x1e\x1f"
_LONGEST_BATCH = 1 << 20
_ID_CHARACTERS = bytes(filter(lambda code: ID.fullmatch(f"%{code:c}"), range(128)))


class FastEncoder(Encoder):
    def __init__(self, ids: dict[str, int], version: tuple[int, int] | None, tag: str) -> None:
        super().__init__(ids, version, tag)
        self._literals = Literals(self.types, self.sets)
        self._without_result: _Encoders = {}
        self._with_result: _Encoders = {}
        # Types stand apart, since the general path must see that each is defined only once.
        self._of_types: _Encoders = {}
        self._all_values = _ValueTypes(first_id=0, at=0)
        self._recent_values: _ValueTypes | None = None

    def encode_text(self, text: str) -> bool:
        """False if the general path must take over."""
        try:
            self._encode_lines(text)
        except Refusal:
            return False
        return True

    def _encode_lines(self, text: str) -> None:
        words, ids = self.words, self.ids
        with_result, without_result = self._with_result, self._without_result
        end = line_end(text)
        for batch in plain_batches(text, self._literals.strings):
            if not batch.isascii() or any(map(batch.__contains__, _ODD_SPACES)):
                raise Refusal("str.split would find other tokens than the lexer")
            if len(batch) > _LONGEST_BATCH:
                raise Refusal("a line this long would only be split twice")
            written = len(self.packed())  # Packs the last batch while it is still in the cache.
            known = len(ids)
            if self._ids_rise:
                self._recent_values = _ValueTypes(max(self.highest_id(), 0) + 1, written)
            for line in map(str.split, batch.split(end)):
                length = len(line)
                try:
                    if length > 2 and line[1] == "=":
                        words += with_result[line[2]][length](line)
                    elif length:
                        words += without_result[line[0]][length](line)
                except KeyError:
                    self._other_line(line)
            if not _all_are_ids([*islice(reversed(ids), len(ids) - known)]):
                raise Refusal("the general path says which token is no id")

    def _other_line(self, line: Line) -> None:
        """A type, the first line of its kind, or one that its encoder has turned down."""
        has_result = len(line) > 2 and line[1] == "="
        opname = line[2] if has_result else line[0]
        try:
            words = self._encoder_for(opname, has_result, len(line))(line)
        except KeyError:
            self.encode([self._literals.strings.get(token, token) for token in line])
            return
        if has_result and opname in self._of_types:
            self._tokens, self._at = line, len(line)
            self._declare_type(opname, list(words), 0)
        self.words += words

    def _encoder_for(self, opname: str, has_result: bool, length: int) -> encoders.Encoder:
        """For a line of `length` tokens. Raises KeyError if it is left to the general path."""
        opcode, lead, _ = meanings("Op")[opname]
        word_count = length - has_result  # "=" makes no word.
        is_ordinary = opcode not in VERSION_LIMITS and word_count <= MAX_INSTRUCTION_WORDS
        if has_result != bool(lead) or not is_ordinary:
            raise KeyError
        if not has_result:
            known = self._without_result
        else:
            known = self._of_types if opcode in roles.REFERENCE_TYPES else self._with_result
        by_length = known.setdefault(opname, {})
        if length not in by_length:
            by_length[length] = self._new_encoder(opcode, word_count, length)
        return by_length[length]

    def _new_encoder(self, opcode: int, word_count: int, length: int) -> encoders.Encoder:
        if make_for_literals := LITERAL_ENCODERS.get((opcode, length)):
            return make_for_literals(opcode, self.ids, self._literals)
        if layout := layout_of(INSTRUCTIONS[opcode][0], word_count):
            shape, choices = layout
            make: encoders.Maker = getattr(encoders, shape)
            enums = tuple(map(_values, choices))
            return make(word_count << 16 | opcode, self.ids, self._literals, enums)
        raise KeyError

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


@cache
def _values(choice: str) -> Table:
    return {text: value for value, text in CHOICES[choice].items()}


def _all_are_ids(names: list[str]) -> bool:
    """A batch's new names together, still in the cache: 2 ms for libclc, against 25 one by one."""
    joined = " ".join(["", *names, ""])
    if joined.encode().translate(None, _ID_CHARACTERS) != b" %" * len(names) + b" ":
        return False
    return joined.count(" %") == len(names) and "% " not in joined
