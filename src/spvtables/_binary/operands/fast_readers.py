"""Picks the specialised reader for a first word. A reader raises KeyError for what it cannot read.

Most readers are generated. The few here serve the common instructions whose layout depends on
more than the first word.
"""

from __future__ import annotations

from functools import cache, lru_cache, partial

from spvtables._binary.operands.layouts import layout_of
from spvtables._binary.operands.typed_operands import enum_of
from spvtables._binary.tables.sets import find_set
from spvtables._binary.words.framing import opname_of
from spvtables._binary.words.numbers import read_number, word_count
from spvtables._binary.words.strings import whole_string
from spvtables._core.ids import Id
from spvtables._generated import opcodes, readers
from spvtables._generated.choices import CHOICES, LINKAGE_ATTRIBUTES
from spvtables._generated.enumerants import ENUMERANTS

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from spvtables._binary.operands.context import Context, Detached, Source
    from spvtables._generated.readers import Enums, Operands, Reader

    Contexts = Callable[[int], Context]


def reader_for(head: int, source: Source | Detached) -> tuple[Enums, Reader]:
    return _generated_reader(head) or ((), _reader_by_opcode(head, source))


@lru_cache(maxsize=4096)  # A constructed instruction asks for itself alone.
def _generated_reader(head: int) -> tuple[Enums, Reader] | None:
    layout = layout_of(opname_of(head), head >> 16)
    if layout is None:
        return None
    shape, choices = layout
    return tuple(map(_members, choices)), getattr(readers, shape)


@cache
def _members(choice: str) -> dict[int, int]:
    enum = enum_of(choice.partition(":")[0])
    return {value: enum(value) for value in CHOICES[choice]}


def _reader_by_opcode(head: int, source: Source | Detached) -> Reader:
    return partial(_BY_OPCODE.get(head & 0xFFFF, _no_reader), source.context, head >> 16)


def _constant(context: Contexts, count: int, words: Sequence[int], at: int, _: object) -> Operands:
    number_type = context(at)
    if not (isinstance(number_type, tuple) and 0 < word_count(number_type) == count - 3):
        raise KeyError
    return (read_number(words[at + 3 : at + count], number_type),)


def _name(context: Contexts, count: int, words: Sequence[int], at: int, _: object) -> Operands:
    name = whole_string(words[at + 2 : at + count])
    return Id(words[at + 1]), name


def _extended(context: Contexts, count: int, words: Sequence[int], at: int, _: object) -> Operands:
    name = context(at)
    ext_set = find_set(name) if count >= 5 and isinstance(name, str) else None
    if not (ext_set and ext_set.name_for_ids(words[at + 4], count - 5)):
        raise KeyError
    member = enum_of(ext_set.table)(words[at + 4])
    return Id(words[at + 3]), member, *map(Id, words[at + 5 : at + count])


def _linkage(context: Contexts, count: int, words: Sequence[int], at: int, _: object) -> Operands:
    last = at + count - 1
    if count < 5 or words[at + 2] != LINKAGE_ATTRIBUTES:
        raise KeyError
    name, kind = whole_string(words[at + 3 : last]), ENUMERANTS["LinkageType"][words[last]][0]
    return (
        Id(words[at + 1]),
        enum_of("Decoration")["LinkageAttributes"],
        name,
        enum_of("LinkageType")[kind],
    )


def _no_reader(*_: object) -> Operands:
    raise KeyError


_BY_OPCODE: dict[int, Callable[..., Operands]] = {
    opcodes.OpConstant: _constant,
    opcodes.OpName: _name,
    opcodes.OpExtInst: _extended,
    opcodes.OpDecorate: _linkage,
}
