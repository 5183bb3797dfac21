"""A stage's inputs and outputs, scalar by scalar, so that two modules may group them differently."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from spvtables._core.errors import SpirvError, printable
from spvtables._core.limits import MAX_LAYOUT_DEPTH
from spvtables._diff.behaviour.fields import MOST_FIELDS, dtype_of
from spvtables._reflect.stage_variables import StageVariable
from spvtables._reflect.types import Type


class Scalar(NamedTuple):
    """`place` is the same in every module. `values` is a view, with an item for each invocation."""

    place: tuple[Any, ...]
    name: str
    values: Any


class Port:
    """A variable, or a member of a block. `run` knows it by its `key`."""

    def __init__(self, variable: StageVariable) -> None:
        self.variable = variable
        self.built_in: str | None = getattr(variable.built_in, "name", None)
        self.key: Any = self.built_in or (variable.location, variable.component or 0)
        if variable.index:
            self.key = variable.name or f"%{variable.id}"
        self.name = printable(variable.name or self.built_in or f"location {variable.location}")
        self._dtype, self._item = _layout(variable.type, 0)

    def zeros(self, invocations: tuple[int, ...]) -> Any:
        return np.zeros((*invocations, *self._item), self._dtype)

    def scalars(self, array: Any, axes: int) -> Iterator[Scalar]:
        """In the order of the type. The first `axes` of the array count invocations."""
        own = self.variable
        rows = self._item[-1] if self._item and own.type.kind != "array" else 1
        for at, (path, values) in enumerate(_planes(array, axes)):
            place = (
                (self.built_in, at)
                if own.location is None
                else (own.location + at // rows, (own.component or 0) + at % rows, own.index or 0)
            )
            is_plain = own.type.kind not in ("array", "struct") or own.location is None
            yield Scalar(
                place if is_plain else (own.location, own.component, "part", at),
                self.name + path,
                values,
            )


def ports_of(variables: list[StageVariable]) -> list[Port]:
    return [
        Port(each)
        for variable in variables
        for each in (variable.members if variable.type.kind == "struct" else [variable])
    ]


def _layout(type: Type, depth: int) -> tuple[np.dtype[Any], tuple[int, ...]]:
    shape = []
    while type.element and "pointer" not in type.kind:
        shape.append(type.count or 1)
        type = type.element
    if depth + len(shape) > MAX_LAYOUT_DEPTH // 4 or math.prod(shape) > MOST_FIELDS:
        raise SpirvError(f"cannot make up a {type}, which has too many parts")
    if type.kind != "struct":
        return dtype_of(type), tuple(shape)
    members = [(each.key, *_layout(each.type, depth + len(shape) + 1)) for each in type.members]
    return np.dtype(members), tuple(shape)


def _planes(array: Any, axes: int) -> Iterator[tuple[str, Any]]:
    for index in np.ndindex(array.shape[axes:]):
        path, item = "".join(f"[{each}]" for each in index), array[(..., *index)]
        if item.dtype.names is None:
            yield path, item
        for name in item.dtype.names or ():
            for rest, values in _planes(item[name], axes):
                yield f"{path}.{printable(name)}{rest}", values
