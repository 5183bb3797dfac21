"""Turns changes to the fields of a view into a new instruction."""

from __future__ import annotations

from spvtables._binary.operands.fitting import Kept, rewritten
from spvtables._core.errors import EncodeError, suggestion
from spvtables._views.fields import Field, Operand

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from spvtables._binary.instruction import Instruction
    from spvtables._views.base import View


def replaced(view: View, changes: dict[str, object]) -> Instruction:
    values = _by_field(type(view), changes)
    fields = _fields_with(type(view), values)
    lead = {
        at: values[field]
        for at, field in enumerate(fields, 1)
        if field in values and not isinstance(field, Operand)
    }
    if len(lead) == len(values):
        return rewritten(view.instruction, lead, None)

    old = view._read()
    new: list[object] = []
    absent: Field | None = None
    end = 0
    for field in fields:
        if isinstance(field, Operand):
            span = field.span(old)
            items = field.flatten(values[field]) if field in values else [*map(Kept, span)]
            if items and absent:
                raise EncodeError(f"{view.instruction.name}: {field.name} needs {absent.name}")
            if field.optional and not items:
                absent = absent or field
            new += items
            end = span.stop
    # An instruction of a non-semantic set may go on with ids that its grammar does not list.
    if end < len(old) and absent:
        raise EncodeError(f"{view.instruction.name}: the further ids need {absent.name}")
    return rewritten(view.instruction, lead, [*new, *map(Kept, range(end, len(old)))])


def _by_field(cls: type[View], changes: dict[str, object]) -> dict[Field, object]:
    values: dict[Field, object] = {}
    for name, value in changes.items():
        field = getattr(cls, name, None)
        if not isinstance(field, Field):
            hint = suggestion(name, (each.name for each in cls._fields))
            raise TypeError(f"{cls.__name__} has no field {name!r}{hint}")
        values[field] = value
    return values


def _fields_with(cls: type[View], wanted: dict[Field, object]) -> tuple[Field, ...]:
    """An extended instruction has two lists of fields: its own, and that of `ExtInst`."""
    for owner in cls.__mro__:
        fields: tuple[Field, ...] = getattr(owner, "_fields", ())
        if all(field in fields for field in wanted):
            return fields
    names = ", ".join(field.name for field in wanted)
    raise TypeError(f"{cls.__name__}: some of {names} are the same operands")
