"""Specialised encoders for the common lines that hold a string, a typed number or a set's name.

They are made like the generated ones, but from the opcode, to which they add the word count. Each
raises KeyError for what it leaves to the general path.
"""

from collections.abc import Callable, Sequence

from spvtables._assembler.literals import number_reader, number_words
from spvtables._assembler.operand_encoder import string_token_words
from spvtables._binary.tables.sets import ExtSet
from spvtables._binary.tables.spellings import meanings
from spvtables._binary.words.numbers import UINT32, NumberType
from spvtables._core.limits import MAX_INSTRUCTION_WORDS
from spvtables._generated import opcodes
from spvtables._generated.choices import LINKAGE_ATTRIBUTES
from spvtables._generated.encoders import Encoder, Line, Table, Words

_MOST_EXTENDED_OPERANDS = 16


class Literals(dict[str, int]):
    """The word of each plain number in one text, and what its other literals depend on.

    `strings` goes by stand-in, and `types` and `sets` by id.
    """

    def __init__(self, types: dict[int, NumberType | None], sets: dict[int, ExtSet]) -> None:
        self.strings: dict[str, str] = {}
        self.types = types
        self.sets = sets

    def __missing__(self, token: str) -> int:
        (self[token],) = number_words(token, UINT32)
        return self[token]

    def string(self, stand_in: str, other_words: int) -> tuple[int, Words]:
        """The word count, shifted to its place, of an instruction with a string; and the string."""
        words = string_token_words(self.strings[stand_in])
        count = other_words + len(words)
        if count > MAX_INSTRUCTION_WORDS:
            raise KeyError
        return count << 16, words


def _name(opcode: int, ids: Table, literals: Literals) -> Encoder:
    def encode(line: Line) -> Words:
        _opname, target, name = line
        count, words = literals.string(name, 2)
        return (count | opcode, ids[target]) + words

    return encode


def _member_name(opcode: int, ids: Table, literals: Literals) -> Encoder:
    def encode(line: Line) -> Words:
        _opname, target, member, name = line
        count, words = literals.string(name, 3)
        return (count | opcode, ids[target], literals[member]) + words

    return encode


def _linkage(opcode: int, ids: Table, literals: Literals) -> Encoder:
    kinds = meanings("LinkageType")

    def encode(line: Line) -> Words:
        _opname, target, decoration, name, kind = line
        if decoration != "LinkageAttributes":
            raise KeyError
        count, words = literals.string(name, 4)
        return (count | opcode, ids[target], LINKAGE_ATTRIBUTES, *words, kinds[kind][0])

    return encode


def _constant(opcode: int, ids: Table, literals: Literals) -> Encoder:
    # By the type's name, which can be defined only once.
    readers: dict[str, Callable[[str], Sequence[int]]] = {}

    def encode(line: Line) -> Words:
        result, _equals, _opname, result_type, number = line
        if result_type not in readers:
            number_type = literals.types[ids[result_type]]
            if not number_type or number_type[2] is not None:  # Other encodings are rare.
                raise KeyError
            readers[result_type] = number_reader(number_type)
        if number[0] == "!":
            raise KeyError
        words = readers[result_type](number)
        return (len(words) + 3 << 16 | opcode, ids[result_type], ids[result], *words)

    return encode


def _extended(opcode: int, ids: Table, literals: Literals) -> Encoder:
    # Each length of line has its own encoder, and a set's id can be defined only once.
    known: dict[tuple[str, str], int] = {}
    look_up = ids.__getitem__

    def encode(line: Line) -> Words:
        result, _equals, _opname, result_type, imported, name, *operands = line
        opening = len(line) - 1 << 16 | opcode, ids[result_type], ids[result], ids[imported]
        number = known.get((imported, name))
        if number is None:
            ext_set = literals.sets[ids[imported]]
            number = meanings(ext_set.table)[name][0]
            if ext_set.name_for_ids(number, len(operands)) != name:
                raise KeyError
            known[imported, name] = number
        return (*opening, number, *map(look_up, operands))

    return encode


# By opcode and number of tokens.
LITERAL_ENCODERS: dict[tuple[int, int], Callable[[int, Table, Literals], Encoder]] = {
    (opcodes.OpName, 3): _name,
    (opcodes.OpMemberName, 4): _member_name,
    (opcodes.OpDecorate, 5): _linkage,
    (opcodes.OpConstant, 5): _constant,
    (opcodes.OpSpecConstant, 5): _constant,
    **{(opcodes.OpExtInst, 6 + count): _extended for count in range(_MOST_EXTENDED_OPERANDS + 1)},
}
