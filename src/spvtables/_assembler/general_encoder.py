"""The general path for assembling: tokens to words, with every check and every message."""

from array import array

from spvtables._assembler.lexer import Refusal
from spvtables._assembler.literals import parse_unsigned
from spvtables._assembler.operand_encoder import ID, OperandEncoder, not_an_id
from spvtables._binary.operands.context import number_type
from spvtables._binary.tables.spellings import meanings
from spvtables._core.errors import brief, suggestion
from spvtables._core.limits import MAX_INSTRUCTION_WORDS
from spvtables._core.slot import TYPE_AND_RESULT, Slot, take
from spvtables._generated import opcodes, roles
from spvtables._generated.spellings import VERSION_LIMITS

_RESULT_TYPE = Slot("id", "IdResultType", "", "the result type")
# After an immediate the grammar no longer applies: any number, string or id may follow.
_ANYTHING = Slot("anything", "", "*", "")


def is_opcode(token: str) -> bool:
    return token[:2] == "Op" and "A" <= token[2:3] <= "Z"


def starts_instruction(tokens: list[str], at: int) -> bool:
    if tokens[at][0] != "%":
        return is_opcode(tokens[at])
    return at + 2 < len(tokens) and tokens[at + 1] == "=" and is_opcode(tokens[at + 2])


class Encoder(OperandEncoder):
    """Appends to `words`. A `version` of None allows any opcode."""

    def __init__(self, ids: dict[str, int], version: tuple[int, int] | None, tag: str) -> None:
        super().__init__(ids, tag)
        self.words: list[int] = []
        self._packed = array("I")
        self._version = version
        self._tokens: list[str] = []
        self._ids_rise = not ids  # With no id fixed beforehand, each new one is the highest.

    def encode(self, tokens: list[str]) -> None:
        self._tokens, self._at = tokens, 0
        try:
            while self._at < len(tokens):
                if tokens[self._at][0] == "!":
                    self._raw_words()
                elif tokens[self._at] == "OpUnknown":
                    self._unknown_instruction()
                else:
                    self._instruction()
        except Refusal as refusal:
            refusal.token = self._at if refusal.token is None else refusal.token
            raise
        finally:
            self._tokens = []

    def packed(self) -> "array[int]":
        """All words so far. This moves them out of `words`."""
        self._packed.fromlist(self.words)
        self.words.clear()
        return self._packed

    def highest_id(self) -> int:
        """-1 if there is none."""
        numbers = self.ids.values()
        return next(reversed(numbers), -1) if self._ids_rise else max(numbers)

    def _found(self) -> str:
        at = self._at
        return brief(self._tokens[at]) if at < len(self._tokens) else "the end of the text"

    def _has_operand(self) -> bool:
        return self._at < len(self._tokens) and not starts_instruction(self._tokens, self._at)

    def _skip(self, token: str, where: str) -> None:
        if self._tokens[self._at : self._at + 1] != [token]:
            raise Refusal(f"expected {token!r} {where}, found {self._found()}")
        self._at += 1

    def _instruction(self) -> None:
        tokens, start = self._tokens, self._at
        opname, result = self._opening()
        opcode, lead, slots = self._instructions[opname]
        if bool(lead) != bool(result):
            needs = "a result: write '%name = ' before it" if lead else "no result id"
            raise Refusal(f"{opname} has {needs}", token=start)
        self._check_version(opname, opcode)
        self._at += 1

        words, pending = [opcode], list(slots[::-1])
        if lead == TYPE_AND_RESULT:
            pending.append(_RESULT_TYPE)
        while True:
            if len(words) == lead:
                words.append(self._id(result))
            if not (pending and self._has_operand()) or len(words) > MAX_INSTRUCTION_WORDS:
                break
            slot = take(pending)
            if tokens[self._at][0] == "!":
                slot, pending = _ANYTHING, [_ANYTHING]
            self._operand(slot, tokens[self._at], words, pending)
            self._at += 1
        if len(words) > MAX_INSTRUCTION_WORDS:
            raise Refusal(
                f"{opname} is longer than the limit of {MAX_INSTRUCTION_WORDS:,} words",
                token=start,
            )
        if pending and not pending[-1].quantifier:
            # An operand that is missing at the end of a line is reported on that line.
            place = self._at - 1 if self._at < len(tokens) else self._at
            found = "the next instruction" if self._at < len(tokens) else self._found()
            raise Refusal(f"{opname} expects {pending[-1]} next, found {found}", token=place)
        words[0] |= len(words) << 16
        if opcode in roles.REFERENCE_TYPES and lead:
            self._declare_type(opname, words, start)
        elif lead == TYPE_AND_RESULT:
            self.value_types.setdefault(words[2], words[1])
        self.words += words

    def _opening(self) -> tuple[str, str]:
        """Reads up to the opcode, and returns it with the result, if any."""
        tokens, result = self._tokens, ""
        if tokens[self._at][0] == "%":
            result = tokens[self._at]
            if tokens[self._at + 1 : self._at + 2] != ["="]:
                raise Refusal(
                    f"expected an opcode or '%name = ', found {brief(result)}. Is it one operand "
                    "too many, or does '=' lack white space around it?"
                )
            if not ID.fullmatch(result):
                raise not_an_id(result)
            self._at += 2
        opname = tokens[self._at] if self._at < len(tokens) else ""
        if opname in self._instructions:
            return opname, result
        if opname == "OpUnknown":
            raise Refusal("OpUnknown takes its result as an operand, not before '='")
        hint = suggestion(opname, self._instructions) if opname[:1].isalpha() else ""
        if is_opcode(opname):
            raise Refusal(f"unknown opcode {brief(opname)}{hint}")
        expected = "an opcode" if result else "an opcode or '%name = '"
        raise Refusal(f"expected {expected}, found {self._found()}{hint}")

    def _check_version(self, opname: str, opcode: int) -> None:
        if self._version and opcode in VERSION_LIMITS:
            first, last = VERSION_LIMITS[opcode]
            if not (first and first <= self._version <= (last or self._version)):
                target = "{}.{}".format(*self._version)
                since = "; it needs {}.{}".format(*first) if first and not last else ""
                raise Refusal(
                    f"{opname} is not in SPIR-V {target}{since}. The version comes from "
                    "--target-env, or from a '; Version:' comment"
                )

    def _declare_type(self, opname: str, words: list[int], start: int) -> None:
        if words[1] in self.types:
            raise Refusal(f"{self._tokens[start]} is already defined as a type", token=start)
        declared = self.types[words[1]] = number_type(words)
        if not declared and words[0] & 0xFFFF in (opcodes.OpTypeInt, opcodes.OpTypeFloat):
            raise Refusal(f"{opname} cannot have {len(words)} words", token=start)
        if declared and declared[2] is not None:
            encoding = roles.FLOAT_ENCODINGS.get(declared[2])
            if encoding and encoding[1] != declared[1]:
                message = f"that encoding needs the width {encoding[1]}, not {declared[1]}"
                raise Refusal(message, token=self._at - 1)
            if all(row[0] != declared[2] for row in meanings("FPEncoding", self._tag).values()):
                raise Refusal(f"unknown FPEncoding {declared[2]}", token=self._at - 1)

    def _raw_words(self) -> None:
        """An immediate in place of an opcode: its operands are not counted or checked."""
        self._anything(self._tokens[self._at], self.words)
        self._at += 1
        while self._has_operand():
            self._anything(self._tokens[self._at], self.words)
            self._at += 1

    def _unknown_instruction(self) -> None:
        self._at += 1
        self._skip("(", "after OpUnknown")
        opcode = self._half_word("an opcode", 0)
        self._skip(",", "after the opcode")
        count = self._half_word("a word count", 1)
        self._skip(")", "after the word count")
        words = [opcode]
        # The reference counts operands here, though a string may take several words.
        for missing in range(count - 1, 0, -1):
            if not self._has_operand():
                raise Refusal(f"OpUnknown expects {missing} more operands, found {self._found()}")
            self._operand(_ANYTHING, self._tokens[self._at], words, [])
            self._at += 1
        words[0] |= count << 16
        self.words += words

    def _half_word(self, what: str, least: int) -> int:
        value = parse_unsigned("".join(self._tokens[self._at : self._at + 1]), 16)
        if value is None or value < least:
            raise Refusal(f"expected {what} from {least} to 65535, found {self._found()}")
        self._at += 1
        return value
