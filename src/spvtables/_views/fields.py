"""The fields of a view. Each knows which of the instruction's flat `operands` it covers.

Generated classes make them with the functions at the end, which return `Any` so that the
annotation beside each call gives the field's type.
"""

from __future__ import annotations

from spvtables._binary.operands.fitting import parameters_end
from spvtables._binary.operands.typed_operands import enum_of, table_of
from spvtables._core.errors import EncodeError, brief
from spvtables._core.slot import Slot
from spvtables._views.mask import Mask

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from typing import Any

    from spvtables._views.base import View

    Operands = tuple[Any, ...]


class Field:
    """A read-only attribute of a view."""

    name = ""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, view: View | None, owner: type | None = None) -> Any:
        raise NotImplementedError

    def __set__(self, view: View, value: object) -> None:
        raise AttributeError(f"a view cannot be changed; use replace({self.name}=...)")


class ResultType(Field):
    def __get__(self, view: View | None, owner: type | None = None) -> Any:
        return self if view is None else view._instruction.type_id


class ResultId(Field):
    def __get__(self, view: View | None, owner: type | None = None) -> Any:
        return self if view is None else view._instruction.result_id


class Operand(Field):
    """One operand, which is None where an optional one is absent."""

    # Whether the number of operands that it covers depends on their values.
    varies = False

    def __init__(self, *, optional: bool = False) -> None:
        self.optional = optional
        # It starts `_index` operands after the end of the last field that varies, if there is one.
        self._after: Operand | None = None
        self._index = 0

    def follow(self, previous: Operand) -> None:
        if previous.varies:
            self._after = previous
        else:
            self._after, self._index = previous._after, previous._index + 1

    def span(self, operands: Operands) -> range:
        """The indices that it covers."""
        start = self._index + (self._after.span(operands).stop if self._after else 0)
        if start >= len(operands):
            return range(len(operands), len(operands))
        return range(start, self._end(operands, start))

    def flatten(self, value: Any) -> list[object]:
        """The operands for a new value."""
        return [] if value is None and self.optional else [value]

    def _end(self, operands: Operands, start: int) -> int:
        return start + 1

    def _value(self, covered: Operands) -> Any:
        return covered[0] if covered else None

    def __get__(self, view: View | None, owner: type | None = None) -> Any:
        if view is None:
            return self
        operands = view._operands or view._read()
        if not (self.varies or self._after or self.optional):
            return operands[self._index]
        span = self.span(operands)
        return self._value(operands[span.start : span.stop])


class Repeated(Operand):
    """All the operands that are left."""

    varies = True

    def flatten(self, value: Any) -> list[object]:
        if isinstance(value, (str, bytes)) or not hasattr(value, "__iter__"):
            raise TypeError(f"{self.name} is a tuple of values, not {brief(value)}")
        return list(value)

    def _end(self, operands: Operands, start: int) -> int:
        return len(operands)

    def _value(self, covered: Operands) -> Any:
        return covered


class Pairs(Repeated):
    """All the operands that are left, two by two."""

    def flatten(self, value: Any) -> list[object]:
        flat: list[object] = []
        for pair in super().flatten(value):
            if not (isinstance(pair, (tuple, list)) and len(pair) == 2):
                raise TypeError(f"{self.name} holds pairs, not {brief(pair)}")
            flat += pair
        return flat

    def _value(self, covered: Operands) -> Any:
        return tuple(zip(covered[::2], covered[1::2], strict=True))


class Parameters(Repeated):
    """What the enumerant in the field before brings with it."""

    def __init__(self, kind: str) -> None:
        super().__init__()
        self._slot = Slot("enum", kind, "", "")

    def _end(self, operands: Operands, start: int) -> int:
        return parameters_end(self._slot, operands, start - 1)


class MaskOperand(Operand):
    """A mask and what its bits bring."""

    varies = True

    def __init__(self, kind: str, *, optional: bool) -> None:
        super().__init__(optional=optional)
        self._slot = Slot("mask", kind, "", "")

    def flatten(self, value: Any) -> list[object]:
        if type(value) is int and value >= 0:
            value = enum_of(self._slot.kind)(value)
        if table_of(value) == self._slot.kind:
            value = Mask(value)  # Or a bit could take the operands of the next field for its own.
        if isinstance(value, Mask):
            return [value.flags, *value.parameters]
        if value is None and self.optional:
            return []
        raise EncodeError(f"{self.name} must be a mask of {self._slot.spelling}, not {value!r}")

    def _end(self, operands: Operands, start: int) -> int:
        return parameters_end(self._slot, operands, start)

    def _value(self, covered: Operands) -> Any:
        return Mask(*covered) if covered else None


class Pair(Pairs):
    """Two operands, which are None where an optional pair is absent."""

    def flatten(self, value: Any) -> list[object]:
        return [] if value is None and self.optional else super().flatten([value])

    def _end(self, operands: Operands, start: int) -> int:
        return start + 2

    def _value(self, covered: Operands) -> Any:
        return covered or None


def result_type() -> Any:
    return ResultType()


def result_id() -> Any:
    return ResultId()


def one(*, optional: bool = False) -> Any:
    return Operand(optional=optional)


def pair(*, optional: bool = False) -> Any:
    return Pair(optional=optional)


def mask(kind: str, *, optional: bool = False) -> Any:
    return MaskOperand(kind, optional=optional)


def parameters(kind: str) -> Any:
    return Parameters(kind)


def repeated() -> Any:
    return Repeated()


def pairs() -> Any:
    return Pairs()
