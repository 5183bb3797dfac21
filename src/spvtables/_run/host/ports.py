"""A vertex or fragment shader's inputs and outputs, as arrays with an item for each invocation."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from enum import Enum
from typing import Any

import numpy as np

from spvtables._core.errors import SpirvError, UnknownNameError, brief, printable, suggestion
from spvtables._ir.declarations import Variable
from spvtables._reflect.stage_variables import StageVariable
from spvtables._run.host.arrays import NEEDS_TRANSPOSE
from spvtables._run.lanes.dtypes import host_dtype_of
from spvtables._run.machine import Machine
from spvtables._run.memory.shapes import Shape


class Port:
    """A variable, or one `member` of a block, which then starts at `offset`."""

    def __init__(
        self, m: Machine, variable: Variable, whole: StageVariable, member: int | None
    ) -> None:
        self.variable, self.member = variable, member
        self.offset, self.shape = 0, m.packed.of(variable.data_type)
        self.reflected = own = whole if member is None else whole.members[member]
        names = [own.name, own.semantic]
        if member is not None:
            self.offset, self.shape = self.shape.members[member]
            qualified = whole.name and own.name and f"{whole.name}.{own.name}"
            names.insert(0 if variable.debug_name else 1, qualified)
        if own.built_in is not None:
            names.append(getattr(own.built_in, "name", None))
        self.keys: list[Any] = [each for each in names if each]
        if own.location is not None:
            self.keys += [(own.location, own.component or 0)] * (not own.index)
            self.keys += [own.location] * (not (own.component or own.index))
        self.keys = self.keys or [f"%{variable.id}"]
        self.dtype = _dtype(self.shape)

    def __str__(self) -> str:
        own = self.reflected
        name = f" {printable(self.keys[0])}" if isinstance(self.keys[0], str) else ""
        return f"{own.type}{name}" + f" at location {own.location}" * (own.location is not None)

    def planes(self, array: Any, transpose: bool | None) -> Iterator[Any]:
        """A view for each scalar, of an array whose first axis is the invocation."""
        return _planes(array, self.shape, bool(transpose))

    def item_shape(self, transpose: bool | None) -> tuple[int, ...]:
        shape: tuple[int, ...] = self.dtype.shape
        is_turned = transpose and self.shape.type.without_arrays.is_matrix
        return (*shape[:-2], shape[-1], shape[-2]) if is_turned else shape

    def checked(self, value: Any, axes: int, transpose: bool | None) -> Any:
        """The caller's value as an array, with `axes` leading axes or with none."""
        is_matrix = self.shape.type.without_arrays.is_matrix
        if is_matrix and transpose is None and isinstance(value, np.ndarray):
            raise SpirvError(f"the input {self} {NEEDS_TRANSPOSE}")
        base, item = self.dtype.base, self.item_shape(transpose)
        try:
            array = np.asarray(value, base if base.names else None)
        except (TypeError, ValueError) as error:
            raise SpirvError(f"the input {self} cannot be {brief(value)}: {error}") from None
        if not (base.names or array.dtype.kind in {"f": "fiu", "b": "b"}.get(base.kind, "iu")):
            raise SpirvError(f"the input {self} needs {base}, not {array.dtype}")
        if array.ndim - len(item) not in (0, axes) or array.shape[array.ndim - len(item) :] != item:
            wanted = ", ".join(map(str, (*(("count",), ("height", "width"))[axes - 1], *item)))
            raise SpirvError(
                f"the input {self} needs an array of shape ({wanted}), not {array.shape}"
            )
        converted = array.astype(base, copy=False)
        if base.kind in "iu" and (converted != array).any():
            raise SpirvError(f"the input {self} has a value that does not fit {base}")
        return converted


def ports_of(m: Machine, variables: list[StageVariable]) -> list[Port]:
    by_id = {each.id: each for each in m.entry.interface}
    return [
        Port(m, by_id[each.id], each, member)
        for each in variables
        for member in (range(len(each.members)) if by_id[each.id].data_type.is_struct else [None])
    ]


def assigned(ports: list[Port], given: Mapping[Any, Any]) -> dict[Port, Any]:
    found: dict[Port, Any] = {}
    for key, value in given.items():
        # A built-in is an int too, but no location.
        key = key.name if isinstance(key, Enum) else key
        port = next((each for each in ports if key in each.keys), None)
        if port is None:
            names = [name for each in ports for name in each.keys if isinstance(name, str)]
            hint = printable(suggestion(key, names)) if isinstance(key, str) else ""
            listed = f"; it has {', '.join(map(str, ports)) or 'none'}"
            raise UnknownNameError(f"the shader has no input {brief(key)}{hint or listed}")
        if port in found:
            raise SpirvError(f"the input {port} is given twice")
        found[port] = value
    return found


def _dtype(shape: Shape) -> Any:
    if shape.element:
        inner = _dtype(shape.element)
        return np.dtype((inner.base, (shape.count or 0, *inner.shape)))
    if shape.is_scalar:
        return host_dtype_of(shape.type)
    names = [shape.step_name(at)[1:] for at in range(len(shape.members))]
    names = names if len(set(names)) == len(names) else [str(at) for at in range(len(names))]
    return np.dtype(
        [(name, _dtype(each)) for name, (_, each) in zip(names, shape.members, strict=True)]
    )


def _planes(array: Any, shape: Shape, transpose: bool) -> Iterator[Any]:
    if shape.is_scalar:
        yield array.view(shape.dtype)
    elif shape.element:
        array = array.swapaxes(1, 2) if transpose and shape.type.is_matrix else array
        for at in range(shape.count or 0):
            yield from _planes(array[:, at], shape.element, transpose)
    else:
        for name, (_, member) in zip(array.dtype.names, shape.members, strict=True):
            yield from _planes(array[name], member, False)
