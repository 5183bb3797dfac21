"""What a Builder's calls give: values that know their type, and types that can be called."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from operator import methodcaller
from typing import (
    TYPE_CHECKING,
    Any,
    Protocol,
    Self,
    SupportsFloat,
    SupportsIndex,
    TypeAlias,
    TypeVar,
)

from spvtables._analysis.types.table import TypeInfo
from spvtables._binary.instruction import Instruction
from spvtables._build import refusals
from spvtables._build.refusals import refusing
from spvtables._core.ids import HasId, Id
from spvtables._core.pickling import public


class _Array(Protocol):
    def tolist(self) -> Any: ...


Updated = TypeVar("Updated", bound="Expression")


class Language(Protocol):
    """What the operators mean. Each Builder has one, which all its values ask."""

    builder: Any

    def binary(self, symbol: str, left: object, right: object) -> Value: ...
    def unary(self, symbol: str, operand: Expression) -> Value: ...
    def update(self, symbol: str, target: Expression, other: object) -> Any: ...
    def read(self, whole: Expression, key: object) -> Value: ...
    def member(self, whole: Expression, name: str) -> Value: ...
    def write(self, whole: Expression, key: object, part: object) -> None: ...
    def set_member(self, whole: Expression, name: str, part: object) -> None: ...
    def length(self, whole: Expression) -> int: ...
    def convert(self, type: TypeId, arguments: Sequence[object]) -> Value: ...
    def type(self, id: int) -> TypeId: ...
    def type_name(self, id: int) -> str: ...
    def checked_id(self, value: Value) -> Id: ...


class Scope:
    """A stretch of code whose values serve until it ends: a branch, a loop's body or a function."""

    __slots__ = ("cursor", "has_ended", "loops")

    def __init__(self, cursor: object, loops: int = 0) -> None:
        self.cursor = cursor
        self.loops = loops
        self.has_ended = False


def _binary(symbol: str) -> Callable[[Expression, Argument], Value]:
    return lambda self, other: self._language.binary(symbol, self, other)


def _reflected(symbol: str) -> Callable[[Expression, Argument], Value]:
    return lambda self, other: self._language.binary(symbol, other, self)


def _unary(symbol: str) -> Callable[[Expression], Value]:
    return lambda self: self._language.unary(symbol, self)


def _in_place(symbol: str) -> Callable[[Updated, Argument], Updated]:
    return lambda self, other: self._language.update(symbol, self, other)


class Expression:
    """The operators of a `Value` and of a `Carried`."""

    __slots__ = ("_info", "_language")
    _language: Language
    _info: TypeInfo

    def _now(self) -> Value:
        """The value that it stands for at the Builder's place."""
        raise NotImplementedError

    @property
    def type(self) -> TypeId:
        """Its type."""
        return self._language.type(self._info.id)

    __add__, __radd__ = _binary("+"), _reflected("+")
    __sub__, __rsub__ = _binary("-"), _reflected("-")
    __mul__, __rmul__ = _binary("*"), _reflected("*")
    __truediv__, __rtruediv__ = _binary("/"), _reflected("/")
    __floordiv__, __rfloordiv__ = _binary("//"), _reflected("//")
    __mod__, __rmod__ = _binary("%"), _reflected("%")
    __pow__, __rpow__ = _binary("**"), _reflected("**")
    __matmul__, __rmatmul__ = _binary("@"), _reflected("@")
    __lshift__, __rlshift__ = _binary("<<"), _reflected("<<")
    __rshift__, __rrshift__ = _binary(">>"), _reflected(">>")
    __and__, __rand__ = _binary("&"), _reflected("&")
    __or__, __ror__ = _binary("|"), _reflected("|")
    __xor__, __rxor__ = _binary("^"), _reflected("^")
    __iadd__, __isub__, __imul__ = _in_place("+"), _in_place("-"), _in_place("*")
    __itruediv__, __ifloordiv__, __imod__ = _in_place("/"), _in_place("//"), _in_place("%")
    __ipow__, __imatmul__ = _in_place("**"), _in_place("@")
    __ilshift__, __irshift__ = _in_place("<<"), _in_place(">>")
    __iand__, __ior__, __ixor__ = _in_place("&"), _in_place("|"), _in_place("^")
    __lt__, __le__, __gt__, __ge__ = _binary("<"), _binary("<="), _binary(">"), _binary(">=")
    __neg__, __pos__, __invert__, __abs__ = _unary("-"), _unary("+"), _unary("~"), _unary("abs")

    def __eq__(self, other: object) -> Value:  # type: ignore[override]
        return self._language.binary("==", self, other)

    def __ne__(self, other: object) -> Value:  # type: ignore[override]
        return self._language.binary("!=", self, other)

    def __divmod__(self, other: Argument) -> tuple[Value, Value]:
        return self // other, self % other

    def __rdivmod__(self, other: Argument) -> tuple[Value, Value]:
        return self.__rfloordiv__(other), self.__rmod__(other)

    def __getitem__(self, key: Key) -> Value:
        return self._language.read(self, key)

    def __setitem__(self, key: Key, part: Argument) -> None:
        self._language.write(self, key, part)

    def __getattr__(self, name: str) -> Value:
        if name.startswith("_"):
            raise AttributeError(name)
        return self._language.member(self, name)

    def __setattr__(self, name: str, part: Any) -> None:
        if name[0] == "_":
            object.__setattr__(self, name, part)
        else:
            self._language.set_member(self, name, part)

    def __len__(self) -> int:
        return self._language.length(self)

    def __iter__(self) -> Iterator[Value]:
        return iter([self[index] for index in range(len(self))])

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: object, **options: object) -> Any:
        symbol = refusals.UFUNCS.get(ufunc.__name__)
        if symbol and method == "__call__" and not options and hasattr(inputs[0], "dtype"):
            return self._language.binary(symbol, *inputs)
        refusals.refuse(self, refusals.NUMPY)

    __array_function__ = __array__ = refusing(refusals.NUMPY)
    # TypeId checkers must not take a value for a number.
    if not TYPE_CHECKING:
        __bool__ = refusing(refusals.TRUTH)
        __index__ = __int__ = refusing(refusals.INTEGER)
        __float__ = __complex__ = refusing(refusals.FLOAT)
        __round__ = __floor__ = __ceil__ = __trunc__ = refusing(refusals.ROUNDING)


@public
class Value(Expression, HasId):
    """A value or a pointer in a shader that is being built. It is no number.

    Operators, subscripts, members and swizzles build instructions. It equals its `id`, and every
    call that takes an id takes it.

    >>> from spvtables import Builder
    >>> Builder().vec2(1, 2)
    <Value %5: vec2>
    """

    __slots__ = ("_id", "_instruction", "_is_global", "_is_used", "_items", "_read", "_scope")

    def __init__(
        self,
        language: Language,
        instruction: Instruction,
        info: TypeInfo,
        items: object,
        scope: Scope,
        is_global: bool,
    ) -> None:
        put = object.__setattr__
        put(self, "_language", language)
        put(self, "_info", info)
        put(self, "_id", instruction.result)
        put(self, "_instruction", instruction)
        put(self, "_items", items)
        put(self, "_scope", scope)
        put(self, "_is_global", is_global)
        put(self, "_is_used", False)
        put(self, "_read", None)

    _id: Id
    _instruction: Instruction
    # The module's list when the instruction was last seen. An edit that renumbers makes a new one.
    _items: object
    _scope: Scope
    _is_global: bool
    _is_used: bool
    # For what a subscript has read from memory: how it was read.
    _read: Any

    @property
    def id(self) -> Id:
        """Its id. Raises `EditError` if it is no longer in the module."""
        return self._language.checked_id(self)

    @property
    def builder(self) -> Any:
        """The `Builder` that made it."""
        return self._language.builder

    def _now(self) -> Value:
        return self

    def __hash__(self) -> int:
        return hash(self._id)

    def __reduce__(self) -> tuple[object, ...]:
        return methodcaller("value", self.id), (self.builder,)

    def __copy__(self) -> Self:
        return self

    def __repr__(self) -> str:
        return f"<Value %{self._id}: {self._language.type_name(self._info.id)}>"


@public
class TypeId(Id):
    """The id of a type. Call it to convert a value or to make one, as in GLSL: `b.vec4(rgb, 1)`."""

    _language: Language
    _instruction: Instruction
    _items: object

    def __call__(self, *arguments: Argument) -> Value:
        return self._language.convert(self, arguments)

    def __reduce__(self) -> tuple[object, ...]:
        return Id, (int(self),)

    def __repr__(self) -> str:
        return f"<Type %{int(self)}: {self._language.type_name(self)}>"


# A value, an id, a number of Python or numpy, or a sequence or an array of those.
Argument: TypeAlias = Expression | SupportsFloat | Sequence[Any] | _Array
Integer: TypeAlias = Expression | SupportsIndex
Index: TypeAlias = Integer | str
Key: TypeAlias = Index | slice | tuple[Index, ...]
# What stands where the grammar has an id.
Reference: TypeAlias = Expression | Id
