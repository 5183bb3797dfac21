"""Results of reflection as plain data for JSON. A type is given by its id, or by its name."""

import math
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from enum import Enum, Flag
from typing import Any

from spvtables._core.limits import MAX_LOCATIONS
from spvtables._reflect.interface import EntryPoint, SpecConstant
from spvtables._reflect.stage_variables import StageVariable
from spvtables._reflect.types import Type

_WIDEST_JSON_INTEGER = 128
# The properties that are shown beside the fields.
_PROPERTIES = {EntryPoint: ["stage"], SpecConstant: ["size"], StageVariable: ["locations"]}


def plain(value: Any, of_type: Callable[[Type], Any] = str) -> Any:
    if isinstance(value, Type):
        return of_type(value)
    if isinstance(value, Flag):
        return [each.name for each in value]
    if isinstance(value, Enum):
        return value.name
    if isinstance(value, (list, tuple)):
        return [plain(each, of_type) for each in value]
    if isinstance(value, StageVariable):
        members = [_fields(each, of_type) for each in value.members[:MAX_LOCATIONS]]
        return {**_fields(value, of_type), "members": members}
    if is_dataclass(value):
        return _fields(value, of_type)
    if isinstance(value, bytes):
        return value.hex()
    # JSON has no infinity or NaN, and Python prints no decimal of thousands of digits.
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    if isinstance(value, int) and value.bit_length() > _WIDEST_JSON_INTEGER:
        return hex(value)
    return value


def _fields(value: Any, of_type: Callable[[Type], Any]) -> dict[str, Any]:
    names = [each.name for each in fields(value)] + _PROPERTIES.get(type(value), [])
    return {name: plain(getattr(value, name), of_type) for name in names}
