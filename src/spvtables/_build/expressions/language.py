"""What a Builder's values ask when Python applies an operator to them."""

from collections.abc import Sequence
from typing import Any

from spvtables._analysis.lookups import Lookups
from spvtables._analysis.values.constants import Constants
from spvtables._binary.operands.typed_operands import table_of
from spvtables._build.emitting.emitter import Emitter
from spvtables._build.emitting.lifetimes import check_present
from spvtables._build.emitting.undoing import whole_call
from spvtables._build.expressions import operators, subscripts
from spvtables._build.expressions.carried import Carried
from spvtables._build.expressions.constants import SEQUENCES, constant, plain
from spvtables._build.expressions.conversions import construct
from spvtables._build.expressions.types import named_type, shaped_like, size_of
from spvtables._build.refusals import EditTypeError
from spvtables._build.values import Expression, TypeId, Value
from spvtables._core.ids import Id
from spvtables._generated import groups

_FIXED = groups.CONSTANTS - groups.SPEC_CONSTANTS


class _Settled(Value):
    """What comparing two constants gives. Python may ask whether it is true."""

    __slots__ = ("_truth",)
    _truth: bool

    def __bool__(self) -> bool:
        return self._truth


class ShaderLanguage:
    def __init__(self, builder: object, emitter: Emitter) -> None:
        self.builder: Any = builder
        self._emitter = emitter

    @whole_call
    def binary(self, symbol: str, left: Any, right: Any) -> Any:
        if symbol in ("==", "!=") and isinstance(left, Expression):
            answer = self._equality(left, right, symbol == "==")
            if answer is not None:
                return answer
        return operators.binary(self._emitter, symbol, left, right)

    @whole_call
    def unary(self, symbol: str, operand: Expression) -> Value:
        return operators.unary(self._emitter, symbol, operand)

    @whole_call
    def update(self, symbol: str, target: Any, other: object) -> Any:
        e = self._emitter
        if isinstance(target, Carried):
            target.value = operators.binary(e, symbol, target, other)
            return target._after_update()
        if target._info.is_pointer:
            raise EditTypeError(f"{target!r} is a pointer; write pointer.value {symbol}= ...")
        scope = target._scope
        if (scope.loops if scope.cursor is e.cursor else 0) < e.cursor.scope.loops:
            raise EditTypeError(
                f"{symbol}= would start anew from {target!r} in each round; to keep what a round "
                f"has done, make it a b.carry() before the loop, and else write y = x {symbol} ..."
            )
        return operators.binary(e, symbol, target, other)

    @whole_call
    def read(self, whole: Expression, key: object) -> Value:
        return subscripts.read(self._emitter, whole, key)

    @whole_call
    def member(self, whole: Expression, name: str) -> Value:
        return subscripts.member(self._emitter, whole, name)

    @whole_call
    def write(self, whole: Expression, key: object, part: object) -> None:
        subscripts.write(self._emitter, whole, key, part)

    def set_member(self, whole: Expression, name: str, part: object) -> None:
        self.write(whole, subscripts.key_for(self._emitter, whole, name), part)

    def length(self, whole: Expression) -> int:
        return subscripts.length(self._emitter, whole)

    @whole_call
    def convert(self, type: TypeId, arguments: Sequence[object]) -> Value:
        return construct(self._emitter, self._emitter.type(type, "a conversion"), arguments)

    def type(self, id: int) -> TypeId:
        return self._emitter.public_type(id)

    def type_name(self, id: int) -> str:
        return self._emitter.type_name(self._emitter.types[id])

    def checked_id(self, value: Value) -> Id:
        if not self._emitter.module._items.holds(value._instruction):
            check_present(self._emitter.module, value, value._id)
        value._is_used = True
        return value._id

    def _equality(self, left: Expression, right: Any, wanted: bool) -> Any:
        """The answer where Python knows it, and None where the shader must compare."""
        e = self._emitter
        if isinstance(right, Id):
            return (isinstance(left, Value) and left._id == right) == wanted
        if not isinstance(right, Expression):
            is_number = isinstance(plain(right), (int, float, *SEQUENCES)) and not table_of(right)
            return None if is_number else NotImplemented
        if not (isinstance(left, Value) and isinstance(right, Value)):
            return None
        if left._language is right._language and not any(map(self._has_parts, (left, right))):
            return (left._id == right._id) == wanted
        if (
            left._info.id == right._info.id
            and {v._instruction._number for v in (left, right)} <= _FIXED
        ):
            return self._compare_constants(e.value(left), e.value(right), wanted)
        return None

    def _has_parts(self, value: Value) -> bool:
        """Or is a number. Pointers, images and the like are equal only to themselves."""
        type = value._info
        return bool(type.scalar.id or type.is_struct or type.is_array)

    def _compare_constants(self, left: Value, right: Value, wanted: bool) -> Value | bool | None:
        e, constants = self._emitter, Constants(Lookups.of(self._emitter.module))
        if not ((type := left._info).is_scalar or type.is_vector):
            return wanted if left._id == right._id else None
        first, second = (
            (
                [constants.value(id) for id in constants.constituents(each._id, size_of(type))]
                if type.is_vector
                else [constants.value(each._id)]
            )
            for each in (left, right)
        )
        if None in (*first, *second) or not len(first) == len(second) == size_of(type):
            return None
        truths = [(one == other) == wanted for one, other in zip(first, second, strict=True)]
        result = shaped_like(e, named_type(e, "bool"), type)
        made = constant(e, result, truths if type.is_vector else truths[0])
        settled = _Settled(self, made._instruction, result, made._items, made._scope, True)
        settled._truth = all(truths) if wanted else any(truths)
        return settled
