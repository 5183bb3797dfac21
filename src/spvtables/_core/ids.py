"""The type that tells an id from a literal number, and what may stand for an id."""

from __future__ import annotations

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, TypeVar, overload

    Other = TypeVar("Other")


class Id(int):
    """The number by which instructions refer to a result.

    >>> Id(7), str(Id(7)), Id(7) == 7
    (Id(7), '7', True)
    """

    __slots__ = ()
    __module__ = "spvtables"

    def __repr__(self) -> str:
        return f"Id({int(self)})"

    def __str__(self) -> str:
        return int.__repr__(self)


class HasId:
    """Stands for an id without being a number, as a Builder's `Value` does."""

    __slots__ = ()

    @property
    def id(self) -> Id:
        raise NotImplementedError


if TYPE_CHECKING:

    @overload
    def as_id(given: int | HasId) -> int: ...
    @overload
    def as_id(given: Other | HasId) -> Other | Id: ...


def as_id(given: object) -> object:
    """A public call that takes an id asks this first. Anything but a `HasId` stays as it is."""
    return given.id if isinstance(given, HasId) else given


class FromId:
    """A number that was computed from an id. A Builder refuses it, since a value was meant."""

    __slots__ = ()


class _IntFromId(FromId, int):
    __slots__ = ()

    def __reduce__(self) -> tuple[object, ...]:
        return int, (int(self),)


class _FloatFromId(FromId, float):
    __slots__ = ()

    def __reduce__(self) -> tuple[object, ...]:
        return float, (float(self),)


def _is_numpy_scalar(given: Any) -> bool:
    """The type is asked, since a Builder's value would look for a member of that name."""
    return hasattr(type(given), "ndim") and given.ndim == 0


def _marking(name: str) -> Callable[..., Any]:
    def operator(number: Any, *others: Any) -> Any:
        others = tuple(each.item() if _is_numpy_scalar(each) else each for each in others)
        is_float = isinstance(number, float) or (others and isinstance(others[0], float))
        method = getattr(float(number) if is_float else int(number), name, None)
        result = method(*others) if method else NotImplemented
        if isinstance(result, tuple):
            return tuple(_MARKED[type(each)](each) for each in result)
        marked = _MARKED.get(type(result))
        return marked(result) if marked else result

    return operator


_MARKED: dict[type, type] = {int: _IntFromId, float: _FloatFromId}
_BINARY = "add sub mul truediv floordiv mod divmod pow lshift rshift and or xor".split()
_UNARY = "neg pos abs invert round floor ceil trunc".split()
for _name in (*_BINARY, *(f"r{each}" for each in _BINARY), *_UNARY):
    for _class in (Id, _IntFromId, _FloatFromId):
        setattr(_class, f"__{_name}__", _marking(f"__{_name}__"))
