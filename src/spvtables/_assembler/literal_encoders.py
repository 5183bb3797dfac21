"""Specialised encoders for the common lines that hold a string, a typed number or a set's name.

They work like the generated ones, but are given the opcode for `head`, and add the word count.
Each raises KeyError for what it leaves to the general path.
"""

from collections.abc import Callable, Sequence

from spvtables._assembler.literals import number_words
from spvtables._assembler.operand_encoder import string_token_words
from spvtables._binary.numbers import UINT32, NumberType
from spvtables._binary.sets import ExtSet
from spvtables._binary.spellings import meanings
from spvtables._core.limits import MAX_INSTRUCTION_WORDS
from spvtables._generated import opcodes
from spvtables._generated.choices import LINKAGE_ATTRIBUTES
from spvtables._generated.encoders import Enums, Line, Table, Words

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

    def string(self, stand_in: str) -> tuple[int, ...]:
        return string_token_words(self.strings[stand_in])


def _counted(opcode: int, operands: Sequence[int]) -> Words:
    if len(operands) >= MAX_INSTRUCTION_WORDS:
        raise KeyError
    return (len(operands) + 1 << 16 | opcode, *operands)


def _name(line: Line, opcode: int, ids: Table, literals: Literals, _: Enums) -> Words:
    _opname, target, name = line
    return _counted(opcode, (ids[target], *literals.string(name)))


def _member_name(line: Line, opcode: int, ids: Table, literals: Literals, _: Enums) -> Words:
    _opname, target, member, name = line
    return _counted(opcode, (ids[target], literals[member], *literals.string(name)))


def _linkage(line: Line, opcode: int, ids: Table, literals: Literals, _: Enums) -> Words:
    _opname, target, decoration, name, kind = line
    if decoration != "LinkageAttributes":
        raise KeyError
    kind_word = meanings("LinkageType")[kind][0]
    return _counted(opcode, (ids[target], LINKAGE_ATTRIBUTES, *literals.string(name), kind_word))


def _constant(line: Line, opcode: int, ids: Table, literals: Literals, _: Enums) -> Words:
    result, _equals, _opname, result_type, number = line
    number_type = literals.types[ids[result_type]]
    # Only the general path knows the warnings that an encoding may draw.
    if not number_type or number_type[2] is not None or number[0] == "!":
        raise KeyError
    return _counted(opcode, (ids[result_type], ids[result], *number_words(number, number_type)))


def _extended(line: Line, opcode: int, ids: Table, literals: Literals, _: Enums) -> Words:
    result, _equals, _opname, result_type, imported, name, *operands = line
    opening = ids[result_type], ids[result], ids[imported]
    ext_set = literals.sets[ids[imported]]
    number = meanings(ext_set.table)[name][0]
    if ext_set.name_for_ids(number, len(operands)) != name:
        raise KeyError
    return (len(line) - 1 << 16 | opcode, *opening, number, *map(ids.__getitem__, operands))


# By opcode and number of tokens.
LITERAL_ENCODERS: dict[tuple[int, int], Callable[[Line, int, Table, Literals, Enums], Words]] = {
    (opcodes.OpName, 3): _name,
    (opcodes.OpMemberName, 4): _member_name,
    (opcodes.OpDecorate, 5): _linkage,
    (opcodes.OpConstant, 5): _constant,
    (opcodes.OpSpecConstant, 5): _constant,
    **{(opcodes.OpExtInst, 6 + count): _extended for count in range(_MOST_EXTENDED_OPERANDS + 1)},
}
