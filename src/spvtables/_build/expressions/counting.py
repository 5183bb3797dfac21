"""The arithmetic of `for_range`: it counts as `range` does, though its integers wrap round."""

from typing import Any

from spvtables._analysis.types.table import TypeInfo
from spvtables._binary.tables.known import OP
from spvtables._build.emitting.emitter import Emitter
from spvtables._build.expressions.coercion import conversion, integer
from spvtables._build.expressions.constants import constant, is_value, plain
from spvtables._build.expressions.operators import select
from spvtables._build.expressions.types import integers_of, named_type
from spvtables._build.refusals import EditTypeError
from spvtables._build.values import Value
from spvtables._core.errors import EditError
from spvtables._core.ids import FromId

Bound = Value | int


class Counting:
    """`first` and `step` have the counter's type.

    Where adding the step cannot wrap round, `has_rounds` is None, and `is_before_stop` tests each
    round. Otherwise `has_rounds` says whether there is a first round, and `has_more` whether
    another follows.
    """

    def __init__(self, e: Emitter, given: tuple[Any, Any, Any], type: TypeInfo | None) -> None:
        self._emitter = e
        bounds = [_bound(e, each) for each in given]
        start, stop, step = numbers = [_number(e, each) for each in bounds]
        if isinstance(step, int) and step == 0:
            raise EditError("the step of for_range must not be 0; for other loops, use while_")
        self.type = type = _counter_type(e, bounds, numbers, type)
        self._held = integers_of(type)
        self.first = self._value(start)
        self.has_rounds: Value | None = None
        if isinstance(step, int):
            self._count_by_number(start, stop, step)
        else:
            self._count_by_value(self._value(stop), step)

    def is_before_stop(self, counter: Value) -> Value:
        return counter > self._stop if self._is_down else counter < self._stop

    def has_more(self, counter: Value) -> Value:
        """The distance to the last number is never negative, so it fits without a sign."""
        e, down = self._emitter, self._is_down
        if isinstance(down, Value):
            distance = select(e, down, counter - self._last, self._last - counter)
        else:
            distance = counter - self._last if down else self._last - counter
        return e.op(OP.UGreaterThanEqual, named_type(e, "bool"), distance, self._stride)

    def _count_by_number(self, start: Bound, stop: Bound, step: int) -> None:
        self._is_down: Value | bool = step < 0
        sign, held = -1 if step < 0 else 1, self._held
        if isinstance(stop, int):
            if isinstance(start, int):
                numbers = range(start, stop, step)
                stop = numbers[-1] + sign if numbers else start
            # Before the first number of the type, there is no round anyway.
            stop = min(stop, held[-1]) if step < 0 else max(stop, held[0])
        self.step = self._wrapped(step)
        if abs(step) == 1 and isinstance(stop, Value):
            self._stop = stop
        elif isinstance(stop, int) and stop in held and stop - sign + step in held:
            self._stop = self._value(stop)
        else:
            if abs(step) > held[-1] - held[0]:
                raise self._too_wide(step)
            if isinstance(stop, Value):
                self._stop, self._last = stop, stop + 1 if step < 0 else stop - 1
                self.has_rounds = self.is_before_stop(self.first)
            elif stop in held:
                self._stop, self._last = self._value(stop), self._wrapped(stop - sign)
                self.has_rounds = self.is_before_stop(self.first)
            else:
                self._last = self._value(stop - sign)
                self.has_rounds = constant(self._emitter, named_type(self._emitter, "bool"), True)
            self._stride = self._wrapped(abs(step))

    def _count_by_value(self, stop: Value, step: Value) -> None:
        """A step that turns out to be 0 gives no round, where `range` would raise."""
        e, self.step = self._emitter, step
        if self.type.signed:
            self._is_down = down = step < 0
            self._last, self._stride = select(e, down, stop + 1, stop - 1), select(
                e, down, -step, step
            )
            self.has_rounds = select(e, down, self.first > stop, (self.first < stop) & (step != 0))
        else:
            self._is_down, self._last, self._stride = False, stop - 1, step
            self.has_rounds = (self.first < stop) & (step != 0)

    def _value(self, bound: Bound) -> Value:
        if isinstance(bound, Value):
            return bound
        if bound not in self._held:
            raise self._too_wide(bound)
        return constant(self._emitter, self.type, bound)

    def _wrapped(self, number: int) -> Value:
        lowest = self._held[0]
        return self._value((number - lowest) % (1 << self.type.width) + lowest)

    def _too_wide(self, number: int) -> EditError:
        return EditError(
            f"for_range would need {number}, which does not fit "
            f"{self._emitter.a(self.type)}; count in another type, with type= or b.i64()"
        )


def _bound(e: Emitter, given: Any) -> Bound:
    if isinstance(number := plain(given), float):
        raise EditTypeError(f"for_range counts in integers, not {given}; use while_")
    if isinstance(number, int) and not (is_value(number) or isinstance(number, (bool, FromId))):
        return int(number)
    return integer(e, given, "for_range", "a bound")


def _number(e: Emitter, bound: Bound) -> Bound:
    number = e.types.fixed_integer(bound._id) if isinstance(bound, Value) else None
    return bound if number is None else number


def _counter_type(
    e: Emitter, bounds: list[Bound], numbers: list[Bound], given: TypeInfo | None
) -> TypeInfo:
    """A constant is as good as its number, so only the types of other values must agree."""
    varying = [each._info for each in numbers if isinstance(each, Value)]
    stated = [each._info for each in bounds if isinstance(each, Value)]
    type = given or next(iter(varying + stated), None)
    if type is None:
        ints = [each for each in numbers if isinstance(each, int)]
        return named_type(e, "i32" if min(ints) < 0 and max(ints[:2]) < 1 << 31 else "u32")
    if not type.is_int:
        raise EditTypeError(f"for_range counts in integers, not in {e.a(type)}")
    for other in varying:
        if other.id != type.id:
            raise EditTypeError(
                f"for_range needs integers of one type, not {e.a(type)} and "
                f"{e.a(other)}; {conversion(other, type)}"
            )
    return type
