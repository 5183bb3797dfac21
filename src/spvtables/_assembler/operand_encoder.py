"""The general path for one operand: a token to its words."""

import re

from spvtables._assembler.lexer import Refusal, unquote
from spvtables._assembler.literals import number_words, parse_unsigned
from spvtables._binary.operands.context import SET_WORD
from spvtables._binary.operands.walker import expect
from spvtables._binary.tables.sets import SETS_BY_MODULE, ExtSet, find_set
from spvtables._binary.tables.spellings import meanings
from spvtables._binary.words.numbers import FLOAT32, INT32, UINT32, NumberType
from spvtables._binary.words.strings import string_words
from spvtables._core.errors import brief, suggestion
from spvtables._core.limits import MAX_INSTRUCTION_WORDS, MAX_WORD
from spvtables._core.slot import Slot, Slots
from spvtables._generated import opcodes, roles

ID = re.compile(r"%[A-Za-z0-9_]+")


class OperandEncoder:
    """Knows what the text has declared so far. `ids` gives a new name its number."""

    def __init__(self, ids: dict[str, int], tag: str) -> None:
        self.ids = ids
        self.types: dict[int, NumberType | None] = {}
        self.sets: dict[int, ExtSet] = {}
        self.value_types: dict[int, int] = {}
        self._tag = tag
        self._instructions = meanings("Op", tag)
        # The token being read, which is where a refusal points.

    def type_of_value(self, id: int) -> int | None:
        return self.value_types.get(id)

    def _operand(self, slot: Slot, token: str, words: list[int], pending: list[Slot]) -> None:
        role = slot.role
        if role == "id" or (role == "anything" and token[0] == "%"):
            if token[0] != "%":
                raise Refusal(f"expected {slot}, which starts with %, found {brief(token)}")
            words.append(self._id(token))
            if (
                len(words) == SET_WORD + 1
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
            raise not_an_id(token)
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
            selector_type = self.type_of_value(words[1])
            declared = None if selector_type is None else self.types.get(selector_type)
            if not declared or declared[0] == "float":
                raise Refusal("the selector must be an integer value that is defined earlier")
        elif not (declared := self.types.get(words[1])):
            raise Refusal("a constant's type must be an earlier OpTypeInt or OpTypeFloat")
        words += number_words(token, declared)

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
            return self._extended(token, self.sets[words[SET_WORD]])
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


def not_an_id(token: str) -> Refusal:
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
