"""Lets the `Builder` write the enumerants and extended instructions that Khronos has dropped."""

from __future__ import annotations

from spvtables._binary.operands.context import Context
from spvtables._binary.operands.typed_operands import table_for
from spvtables._binary.operands.walker import Misfit, following, set_bits
from spvtables._binary.tables.sets import SETS_BY_MODULE, ExtSet
from spvtables._binary.tables.spellings import current_numbers, meanings
from spvtables._core.slot import Slot, Slots


def following_or_retired(slot: Slot, value: int, context: Context) -> Slots:
    """Like `following`, but a number that means nothing today keeps its last meaning."""
    try:
        return following(slot, value, context)
    except Misfit:
        if slot.role == "mask" and value.bit_count() > 1:
            brought = (following_or_retired(slot, bit, context) for bit in set_bits(value))
            return tuple(parameter for each in brought for parameter in each)
        table = None if slot.role == "operation" else table_for(slot, context)
        if table is None or value not in _retired(table):
            raise
        return meanings(table)[_retired(table)[value]][2]


def retired_call(number: object) -> tuple[ExtSet, str] | None:
    """The set and the name of a retired extended instruction, if its plain number tells them."""
    found = {
        each.pattern: (each, _retired(each.table)[number])
        for each in SETS_BY_MODULE.values()
        if type(number) is int and number in _retired(each.table)
    }
    return found.popitem()[1] if len(found) == 1 else None


def _retired(table: str) -> dict[int, str]:
    current = current_numbers(table)
    return {row[0]: name for name, row in meanings(table).items() if name not in current}
