"""Finds an operand by the name that the instruction's view gives it."""

from typing import Any

from spvtables._views.base import class_of
from spvtables._views.fields import MaskOperand


def field_of(table: str, number: int, name: str, operands: tuple[Any, ...]) -> Any:
    field = getattr(class_of(table, number), name)
    span = field.span(operands)
    covered = operands[span.start : span.stop]
    return (covered or None) if isinstance(field, MaskOperand) else field._value(covered)
