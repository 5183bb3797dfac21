"""A line of the table of semantics at certain types, as a function of lanes."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

import numpy as np

from spvtables._analysis.values.float_controls import ROUNDING
from spvtables._analysis.values.library import LARGEST_COUNT, Operation, componentwise
from spvtables._analysis.values.number_library import NumberLibrary
from spvtables._binary.words.floats import BinaryFloat
from spvtables._binary.words.numbers import FLOAT_FORMATS, NumberType
from spvtables._generated.semantics_on_lanes import UNDEFINED, VALUES
from spvtables._run.lanes import dtypes
from spvtables._run.lanes.dtypes import SIGNED, Lanes, cast, dtype_for
from spvtables._run.lanes.library import LaneLibrary, where

Convert = Callable[[Lanes], Lanes]


class LaneOperation:
    """`value` gives the result, and `undefined`, if the line has one, the lanes where it is not.

    Both take one component of each operand if the line `is_componentwise`, and else all of each.
    The value of a struct is a tuple of its members either way.
    """

    def __init__(self, operation: Operation) -> None:
        self.operation = operation
        self.library = library = LaneLibrary(operation)
        self.is_componentwise = library.is_componentwise
        pairs = zip(library.parameters, operation.operands, strict=True)
        self._readers = [self._reader(how, type) for (how, _), type in pairs]
        condition = UNDEFINED.get(operation.name)
        self.undefined = self._reading(condition) if condition else None
        self.value = self._lane_by_lane if self._needs_fractions() else self._on_arrays()

    def _on_arrays(self) -> Callable[..., Any]:
        compute = self._reading(VALUES[self.operation.name])
        if self.library.moves:
            return lambda *operands: self.library.shaped(compute(*operands), lambda x: x)
        store, *others = stores = [self._storer(each) for each in self.operation.results]
        if not self.is_componentwise:
            return lambda *operands: self.library.shaped(compute(*operands), store)
        if others:
            return lambda *row: tuple([f(x) for f, x in zip(stores, compute(*row), strict=True)])
        return lambda *row: store(compute(*row))

    def _reading(self, line: Callable[..., Any]) -> Callable[..., Any]:
        library, readers = self.library, self._readers
        if self.is_componentwise and not any(readers):
            return partial(line, library)

        def call(*operands: Any) -> Any:
            read = [componentwise(f, x) if f else x for f, x in zip(readers, operands, strict=True)]
            return line(library, *(read if self.is_componentwise else library.whole(read)))

        return call

    def _reader(self, how: str, type: NumberType) -> Convert | None:
        if how == "signed":
            return dtypes.signed
        if how == "bits" and type[0] == "float":
            return dtypes.bits_of
        if how == "count":
            like = (SIGNED if self.library.is_signed else dtypes.UNSIGNED)[self.library.width // 8]
            return lambda count: cast(np.minimum(count, LARGEST_COUNT), like)
        if how == "float" and type[2] is not None:
            return dtypes.decoded(type).__getitem__  # type: ignore[no-any-return]
        return _flushed if how == "float" and type[1] in self.operation.controls.flushed else None

    def _storer(self, type: NumberType) -> Convert:
        dtype = dtype_for(type)
        if self.library.reading == "bits":
            return lambda bits: bits.view(dtype)
        if type[2] is not None:
            return lambda value: dtypes.encoded(value, type)
        if type[0] == "float" and type[1] in self.operation.controls.flushed:
            return lambda value: _flushed(cast(value, dtype))
        if self.operation.name == "ConvertFToS":
            return lambda value: value.astype(SIGNED[dtype.itemsize]).view(dtype)
        return lambda value: value if value.dtype is dtype else value.astype(dtype)

    def _needs_fractions(self) -> bool:
        """numpy rounds only to the nearest, and has no float wider than a double."""
        name, operands, results, _, _, controls = self.operation
        floats = [each for each in results if each[0] == "float"]
        if not floats or self.library.moves or self.library.reading == "bits":
            return False
        format = FLOAT_FORMATS[floats[0]]
        is_ordinary = isinstance(format, BinaryFloat) and format.has_nan
        return (
            controls.rounding_at(floats[0][1]) != ROUNDING.RTE
            or controls.saturates
            or not is_ordinary
            or (name == "FmaKHR" and floats[0][1] == 64)
            or (floats[0][2] is not None and operands[0][1] == 64 and operands[0][0] != "float")
        )

    def _lane_by_lane(self, *operands: Any) -> Any:
        """The rendering for Python numbers, once for each lane."""
        numbers, sizes = NumberLibrary(self.operation), [1]
        for each in operands:
            componentwise(lambda x: sizes.append(x.size), each)
        lanes = max(sizes)
        listed = [
            componentwise(partial(to_numbers, type=type, lanes=lanes), each)
            for each, type in zip(operands, self.operation.operands, strict=True)
        ]
        found = [
            numbers.apply([componentwise(lambda x, at=at: x[at], each) for each in listed])
            for at in range(lanes)
        ]
        results = self.operation.results
        if len(results) > 1:
            return tuple(map(from_numbers, zip(*found, strict=True), results))
        return componentwise(lambda *values: from_numbers(values, results[0]), *found)


lane_operation = lru_cache(maxsize=4096)(LaneOperation)


def to_numbers(value: Lanes, type: NumberType, lanes: int) -> list[Any]:
    if type[2] is not None:
        value = dtypes.decoded(type)[value]
    return list(
        np.broadcast_to(dtypes.signed(value) if type[0] == "int" else value, lanes).tolist()
    )


def from_numbers(values: Any, type: NumberType) -> Lanes:
    """One number gives a scalar. What is undefined gives zero."""
    numbers = [0 if each is None else each for each in values]
    if type[2] is not None:
        numbers = [FLOAT_FORMATS[type].from_float(float(each)) for each in numbers]
    elif type[0] == "int":
        numbers = [each % (1 << type[1]) for each in numbers]
    array = np.array(numbers, dtype_for(type))
    return array if len(numbers) > 1 else array[0]


def _flushed(value: Lanes) -> Lanes:
    return where(abs(value) < np.finfo(value.dtype).smallest_normal, value * 0, value)
