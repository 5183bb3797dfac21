"""The general path for assembling: tokens to words, with every check and every message."""

import re
from array import array

from spvtables._assembler.float_literals import misreading
from spvtables._assembler.lexer import Refusal, unquote
from spvtables._assembler.literals import number_words, parse_unsigned
from spvtables._binary.context import number_type
from spvtables._binary.numbers import FLOAT32, INT32, UINT32, NumberType
from spvtables._binary.sets import SETS_BY_MODULE, ExtSet, find_set
from spvtables._binary.spellings import meanings
from spvtables._binary.strings import string_words
from spvtables._binary.walker import expect
from spvtables._core.errors import brief, suggestion
from spvtables._core.limits import MAX_INSTRUCTION_WORDS, MAX_WORD
from spvtables._core.slot import TYPE_AND_RESULT, Slot, Slots, take
from spvtables._generated import opcodes, roles
from spvtables._generated.spellings import VERSION_LIMITS

ID = re.compile(r"%[A-Za-z0-9_]+")
_RESULT_TYPE = Slot("id", "IdResultType", "", "the result type")
# After an immediate the grammar no longer applies: any number, string or id may follow.
_ANYTHING = Slot("anything", "", "*", "")
_SET_WORD = 3


def is_opcode(token: str) -> bool:
    return token[:2] == "Op" and "A" <= token[2:3] <= "Z"


def starts_instruction(tokens: list[str], at: int) -> bool:
    if tokens[at][0] != "%":
        return is_opcode(tokens[at])
    return at + 2 < len(tokens) and tokens[at + 1] == "=" and is_opcode(tokens[at + 2])


class Encoder:
    """Appends to `words`. `ids` gives a new name its number; `version` None allows any opcode."""

    def __init__(self, ids: dict[str, int], version: tuple[int, int] | None, tag: str) -> None:
        self.words: list[int] = []
        self._packed = array("I")
        self.warnings: list[Refusal] = []
        self.ids = ids
        self.types: dict[int, NumberType | None] = {}
        self.sets: dict[int, ExtSet] = {}
        self.value_types: dict[int, int] = {}
        self._version = version
        self._tag = tag
        self._instructions = meanings("Op", tag)
        self._tokens: list[str] = []
        # The token being read, which is where a refusal points.
        self._at = 0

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

    def type_of_value(self, id: int) -> int | None:
        return self.value_types.get(id)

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
                raise _not_an_id(result)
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

    def _operand(self, slot: Slot, token: str, words: list[int], pending: list[Slot]) -> None:
        role = slot.role
        if role == "id" or (role == "anything" and token[0] == "%"):
            if token[0] != "%":
                raise Refusal(f"expected {slot}, which starts with %, found {brief(token)}")
            words.append(self._id(token))
            if (
                len(words) == _SET_WORD + 1
                and words[0] in roles.EXTENDED
                and words[-1] not in self.sets
            ):
                raise Refusal(f"{brief(token)} is not the result of an earlier OpExtInstImport")
        elif role == "integer":
            words += number_words(token, UINT32)
        elif role == "float":
            words += number_words(token, FLOAT32)
        elif role == "number":
            self._typed_number(token, words)
        elif role == "string" or (role == "anything" and token[0] == '"'):
            words += string_token_words(token, slot if role == "string" else "a string")
            if words[0] == opcodes.OpExtInstImport:
                self._declare_set(words[1], unquote(token) or "")
        elif role == "anything":
            self._anything(token, words)
        else:
            value, operands = self._named(slot, token, words)
            words.append(value)
            expect(pending, slot, operands)

    def _id(self, token: str) -> int:
        if token not in self.ids and not ID.fullmatch(token):
            raise _not_an_id(token)
        return self.ids[token]

    def _anything(self, token: str, words: list[int]) -> None:
        if token[0] == "!":
            value = parse_unsigned(token[1:], 32)
            if value is None:
                raise Refusal(
                    f"expected an unsigned 32-bit integer after '!', found {brief(token)}"
                )
            words.append(value)
        elif token[0] == "%":
            words.append(self._id(token))
        elif token[0] == '"':
            words += string_token_words(token)
        elif token[0] in "+-.0123456789":
            words += number_words(
                token, FLOAT32 if "." in token else INT32 if token[0] == "-" else UINT32
            )
        else:
            raise Refusal(
                f"after '!' or OpUnknown, expected a number, a string or an id, found {brief(token)}"
            )

    def _typed_number(self, token: str, words: list[int]) -> None:
        if words[0] == opcodes.OpSwitch:
            declared = self.types.get(self.type_of_value(words[1]), None)  # type: ignore[arg-type]
            if not declared or declared[0] == "float":
                raise Refusal("the selector must be an integer value that is defined earlier")
        elif not (declared := self.types.get(words[1])):
            raise Refusal("a constant's type must be an earlier OpTypeInt or OpTypeFloat")
        number = number_words(token, declared)
        if message := misreading(token, declared, number):
            self.warnings.append(Refusal(message, token=self._at))
        words += number

    def _declare_set(self, id: int, name: str) -> None:
        ext_set = find_set(name)
        if ext_set is None:
            known = (each.pattern.replace("*", "1") for each in SETS_BY_MODULE.values())
            raise Refusal(
                f"unknown extended instruction set {brief(name)}{suggestion(name, known)}"
            )
        if id in self.sets:
            raise Refusal("this id already imports a set")
        self.sets[id] = ext_set

    def _named(self, slot: Slot, token: str, words: list[int]) -> tuple[int, Slots]:
        """The number of an enumerant, a mask or an instruction, and the operands that it brings."""
        if slot.role == "extended":
            return self._extended(token, self.sets[words[_SET_WORD]])
        if slot.role == "operation":
            opcode, _, slots = self._instructions.get(f"Op{token}", (-1, 0, ()))
            if opcode not in roles.SPEC_CONSTANT_OPERATIONS:
                allowed = (
                    name[2:]
                    for name, meaning in self._instructions.items()
                    if meaning[0] in roles.SPEC_CONSTANT_OPERATIONS
                )
                raise Refusal(f"expected {slot}, found {brief(token)}{suggestion(token, allowed)}")
            return opcode, slots
        known = meanings(slot.kind, self._tag)
        parts: dict[int, Slots] = {}
        value = 0
        for name in token.split("|") if slot.role == "mask" else (token,):
            if name not in known:
                raise Refusal(f"expected {slot}, found {brief(name)}{suggestion(name, known)}")
            number, _, parts[known[name][0]] = known[name]
            value |= number
        return value, tuple([each for number in sorted(parts) for each in parts[number]])

    def _extended(self, token: str, ext_set: ExtSet) -> tuple[int, Slots]:
        known = meanings(ext_set.table, self._tag)
        if token in known:
            return known[token][0], known[token][2] + ext_set.tail
        digits = token.lstrip("0") or "0"
        is_number = token.isascii() and token.isdigit() and len(digits) <= 10
        if ext_set.tail and is_number and int(digits) <= MAX_WORD:
            return int(digits), ext_set.tail
        raise Refusal(
            f"expected an instruction of {ext_set.pattern}, found {brief(token)}"
            + suggestion(token, known)
        )


def _not_an_id(token: str) -> Refusal:
    return Refusal(f"{brief(token)} is not an id: after % come only letters, digits and _")


def string_token_words(token: str, expected: object = "a string") -> tuple[int, ...]:
    string = unquote(token)
    if string is None:
        if token[0] == '"':
            raise Refusal("this string has no closing quote, or text follows that directly")
        raise Refusal(f"expected {expected} in double quotes, found {brief(token)}")
    if len(string) >= 4 * MAX_INSTRUCTION_WORDS:
        raise Refusal(f"this string is longer than the limit of {MAX_INSTRUCTION_WORDS:,} words")
    try:
        return string_words(string)
    except ValueError as error:
        raise Refusal(f"this string cannot be stored: {error}") from None
