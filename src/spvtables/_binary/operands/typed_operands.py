"""Turns the walker's spans into typed operands. Enums are imported as they are met."""

from __future__ import annotations

from spvtables._binary.tables.sets import find_set
from spvtables._binary.words.numbers import FLOAT32, read_number
from spvtables._binary.words.strings import read_string
from spvtables._core.ids import Id

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from enum import IntEnum

    from spvtables._binary.operands.context import Context
    from spvtables._binary.operands.walker import Span
    from spvtables._core.slot import Slot

_ENUMS: dict[str, type[IntEnum]] = {}


def enum_of(table: str) -> type[IntEnum]:
    """The enum for a table's key: `Op`, `Decoration`, `glsl_std_450.Op`."""
    if table not in _ENUMS:
        scope, _, name = table.rpartition(".")
        home = f"spvtables.ext.{scope}" if scope else "spvtables.enums"
        _ENUMS[table] = getattr(__import__(home, fromlist=[name]), name)
    return _ENUMS[table]


def table_of(value: object) -> str | None:
    """The key of the table that `value` is a member of, if it is one of our enums."""
    package, _, module = type(value).__module__.rpartition(".")
    if package == "spvtables.ext":
        return f"{module}.{type(value).__name__}"
    return type(value).__name__ if package == "spvtables.enums" else None


def table_for(slot: Slot, context: Context) -> str | None:
    """The key of the table whose members belong in a slot."""
    if slot.role == "extended":
        ext_set = find_set(context) if isinstance(context, str) else None
        return ext_set.table if ext_set and ext_set.module else None
    return (
        "Op" if slot.role == "operation" else slot.kind if slot.role in ("enum", "mask") else None
    )


def read_values(words: Sequence[int], spans: list[Span], context: Context) -> list[object]:
    values: list[object] = []
    for slot, start, end in spans:
        role = slot.role
        if role == "id":
            values.append(Id(words[start]))
        elif role == "integer":
            values.append(words[start])
        elif role == "string":
            values.append(read_string(words[start:end]))
        elif role == "float":
            values.append(read_number(words[start:end], FLOAT32))
        elif role == "number":
            assert isinstance(context, tuple)
            values.append(read_number(words[start:end], context))
        else:
            values.append(_member(table_for(slot, context), words[start]))
    return values


def _member(table: str | None, number: int) -> int:
    try:
        return enum_of(table)(number) if table else number
    except ValueError:  # An instruction of a non-semantic set that is newer than our grammar.
        return number
