"""The specialised path for assembling: text with one instruction on each line.

It only ever succeeds or gives up. On anything unusual, errors included, the general path reads
the whole text again, and so decides what it means.
"""

import re
from array import array

from spvtables._assembler.bare_text import plain_batches
from spvtables._assembler.general_encoder import Encoder, string_token_words
from spvtables._assembler.lexer import Refusal, line_end
from spvtables._assembler.literals import number_words
from spvtables._binary.numbers import UINT32
from spvtables._binary.spellings import meanings
from spvtables._core.limits import MAX_INSTRUCTION_WORDS
from spvtables._generated import opcodes, roles
from spvtables._generated.choices import CHOICES
from spvtables._generated.encoders import ENCODERS
from spvtables._generated.encoders import Encoder as Specialised
from spvtables._generated.instructions import INSTRUCTIONS
from spvtables._generated.release import TAG
from spvtables._generated.spellings import VERSION_LIMITS

# opname -> number of tokens -> (encoder, first word, enumerants)
_Table = dict[str, dict[int, tuple[Specialised, int, dict[str, int]]]]

# str.split() takes these for white space, and the reference does not.
_ODD_SPACES = "\v\f\x1c\x1d\x1e\x1f"
_LONGEST_BATCH = 1 << 20
_ID_CHARACTERS = re.compile(r"[%A-Za-z0-9_ ]*")


def _tables() -> tuple[_Table, _Table, _Table]:
    """For lines without a result, with one, and with a type, which may be defined only once."""
    values = {key: {text: n for n, text in texts.items()} for key, texts in CHOICES.items()}
    tables: tuple[_Table, _Table, _Table] = ({}, {}, {})
    for opname, by_length in ENCODERS.items():
        opcode, lead, _ = meanings("Op", TAG)[opname]
        if opcode not in VERSION_LIMITS:
            tables[2 if opcode in roles.REFERENCE_TYPES else min(lead, 1)][opname] = {
                length: (encoder, head, values[choice])
                for length, (encoder, head, choice) in by_length.items()
            }
    return tables


_PLAIN, _WITH_RESULT, _TYPES = _tables()


class _Literals(dict[str, int]):
    def __missing__(self, token: str) -> int:
        (self[token],) = number_words(token, UINT32)
        return self[token]


class LineEncoder(Encoder):
    def __init__(self, ids: dict[str, int], version: tuple[int, int] | None, tag: str) -> None:
        super().__init__(ids, version, tag)
        self._strings: dict[str, str] = {}
        self._literals = _Literals()
        self._scanned = 0
        # By id; 0 for none. A dict would take ten times the memory.
        self._types_of_values = array("I")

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
        for batch in plain_batches(text, self._strings):
            if not batch.isascii() or any(map(batch.__contains__, _ODD_SPACES)):
                raise Refusal("str.split would find other tokens than the lexer")
            if len(batch) > _LONGEST_BATCH:
                raise Refusal("a line this long would only be split twice")
            for tokens in map(str.split, batch.split(end)):
                length = len(tokens)
                try:
                    if length > 2 and tokens[1] == "=":
                        encoder, head, choices = _WITH_RESULT[tokens[2]][length]
                    elif length:
                        encoder, head, choices = _PLAIN[tokens[0]][length]
                    else:
                        continue
                    words += encoder(tokens, head, ids, literals, choices)
                except KeyError:
                    self._other_line(tokens)
            self.packed()  # While the numbers are still in the cache.

    def _other_line(self, tokens: list[str]) -> None:
        """Shortcuts for common lines that have no generated encoder, and then the general path."""
        ids, words = self.ids, None
        match tokens:
            case [result, "=", "OpConstant", type, literal] if type in ids:
                number_type = self.types.get(ids[type])
                if number_type and number_type[2] is None and literal[0] != "!":
                    words = [
                        opcodes.OpConstant,
                        ids[type],
                        ids[result],
                        *number_words(literal, number_type),
                    ]
            case [result, "=", "OpExtInst", type, imported, name, *operands] if imported in ids:
                ext_set = self.sets.get(ids[imported])
                meaning = meanings(ext_set.table, TAG).get(name) if ext_set else None
                if ext_set and meaning and ext_set.name_for_ids(meaning[0], len(operands)) == name:
                    words = [opcodes.OpExtInst, ids[type], ids[result], ids[imported], meaning[0]]
                    words += map(ids.__getitem__, operands)
            case [_, "=", opname, *_] if opname in _TYPES and self._add_type(tokens):
                return
            case ["OpName", target, string] if string in self._strings:
                words = [opcodes.OpName, ids[target], *string_token_words(self._strings[string])]
            case ["OpDecorate", target, "LinkageAttributes" as name, string, kind]:
                if string in self._strings and kind in (kinds := meanings("LinkageType", TAG)):
                    words = [opcodes.OpDecorate, ids[target], meanings("Decoration", TAG)[name][0]]
                    words += (*string_token_words(self._strings[string]), kinds[kind][0])
        if words and len(words) <= MAX_INSTRUCTION_WORDS:
            words[0] |= len(words) << 16
            self.words += words
        else:
            self.encode([self._strings.get(token, token) for token in tokens])

    def _add_type(self, tokens: list[str]) -> bool:
        try:
            encoder, head, choices = _TYPES[tokens[2]][len(tokens)]
            words = list(encoder(tokens, head, self.ids, self._literals, choices))
        except KeyError:
            return False
        self._tokens = tokens
        self._declare_type(tokens[2], words, 0)
        self.words += words
        return True

    def _raw_words(self) -> None:
        raise Refusal("an immediate may belong to the line before")

    def _unknown_instruction(self) -> None:
        raise Refusal("OpUnknown need not leave the words framed")

    def type_of_value(self, id: int) -> int | None:
        """The generated encoders record nothing, so catch up on the words written so far."""
        words, at, found = self.packed(), self._scanned, self._types_of_values
        end, size = len(words), len(found)
        while at < end:
            head = words[at]
            if INSTRUCTIONS[head & 0xFFFF][1] == 2:
                type, result = words[at + 1], words[at + 2]
                if result >= end or not type:
                    raise Refusal("this id has no place in the table")
                if result >= size:  # At least doubles, so that growing is rare.
                    found.frombytes(bytes(found.itemsize * (result + 1)))
                    size = len(found)
                if not found[result]:
                    found[result] = type
            at += head >> 16
        self._scanned = at
        return (found[id] if id < size else 0) or None


def _all_are_ids(names: dict[str, int]) -> bool:
    """One check of all names together: 3 ms for libclc, against 25 ms one by one."""
    joined = f" {' '.join(names)} "
    return (
        joined.count("%") == joined.count(" %") == len(names)
        and "% " not in joined
        and _ID_CHARACTERS.fullmatch(joined) is not None
    )
