"""Results of reflection as plain data for JSON. A type is given by its id, or by its name."""

import math
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from enum import Enum, Flag
from typing import Any

from spvtables._core.limits import MAX_NESTED_ROWS
from spvtables._reflect.interface import EntryPoint, SpecConstant
from spvtables._reflect.on_demand import first_items
from spvtables._reflect.pipeline.results import Binding, Pipeline
from spvtables._reflect.stage_variables import StageVariable, one_vertex
from spvtables._reflect.types import Type

_WIDEST_JSON_INTEGER = 128
_MOST_USERS = 8
# The properties that are shown beside the fields.
_PROPERTIES = {
    EntryPoint: ["stage"],
    SpecConstant: ["size"],
    Binding: ["kinds"],
    Pipeline: ["push_constant_updates"],
}


class Plain:
    """Call it with a value. `of_type` says what stands for a type.

    A table shows only the first few entry points that use a variable, and `for_table` lists no more.
    """

    def __init__(self, of_type: Callable[[Type], Any] = str, *, for_table: bool = False) -> None:
        self._for_table = for_table
        self._of_type = of_type
        self._members_left = MAX_NESTED_ROWS

    def __call__(self, value: Any) -> Any:
        if isinstance(value, Type):
            return self._of_type(value)
        if isinstance(value, Flag):
            return [each.name for each in value]
        if isinstance(value, Enum):
            return value.name
        if isinstance(value, (list, tuple)):
            return [self(each) for each in value]
        if isinstance(value, StageVariable):
            return self._stage_variable(value)
        if is_dataclass(value):
            return self._fields(value, *_PROPERTIES.get(type(value), ()))
        if isinstance(value, bytes):
            return value.hex()
        # JSON has no infinity or NaN, and Python prints no decimal of thousands of digits.
        if isinstance(value, float) and not math.isfinite(value):
            return str(value)
        if isinstance(value, int) and value.bit_length() > _WIDEST_JSON_INTEGER:
            return hex(value)
        return value

    def _stage_variable(self, variable: StageVariable) -> dict[str, Any]:
        count = len(one_vertex(variable).members)
        if count > self._members_left:
            return {**self._fields(variable), "locations": [], "members": []}
        self._members_left -= count
        members = [self._fields(each, "locations") for each in variable.members]
        return {**self._fields(variable, "locations"), "members": members}

    def _fields(self, value: Any, *properties: str) -> dict[str, Any]:
        names = (*(each.name for each in fields(value)), *properties)
        return {name: self._field(value, name) for name in names}

    def _field(self, value: Any, name: str) -> Any:
        if self._for_table and name == "uses":
            return None
        if self._for_table and name == "entry_points" and hasattr(value, "id"):
            users = first_items(value, name, _MOST_USERS + 1)
            return users[:_MOST_USERS] + ["..."] * (len(users) > _MOST_USERS)
        return self(getattr(value, name))
