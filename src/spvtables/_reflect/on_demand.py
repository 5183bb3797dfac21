"""Fields of results that are listed only when they are read.

Thousands of entry points may each use thousands of buffers, in a file of a megabyte. Listing every
pair would then take gigabytes, and few callers want any of them.
"""

from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any, NamedTuple, TypeVar

_Class = TypeVar("_Class", bound=type)


class Pending(NamedTuple):
    """Stands in for such a field's value. `items` must not depend on the module any more."""

    items: Callable[[], Iterable[Any]]


class _Field:
    def __init__(self, name: str, collect: type) -> None:
        self._name, self._collect = name, collect

    def __get__(self, result: object, _: type | None = None) -> Any:
        if result is None:
            return self._collect()
        # A stored pickle may lack the field.
        value = vars(result).get(self._name, self._collect())
        if isinstance(value, Pending):
            value = vars(result)[self._name] = self._collect(value.items())
        return value

    def __set__(self, result: object, value: Any) -> None:
        vars(result)[self._name] = value


def on_demand(name: str, collect: type) -> Callable[[_Class], _Class]:
    """Lets a dataclass take a `Pending` for the field, which then reads as a `collect`."""

    def decorate(cls: Any) -> Any:
        setattr(cls, name, _Field(name, collect))
        cls.__getstate__ = lambda result: {**vars(result), name: getattr(result, name)}
        return cls

    return decorate


def first_items(result: object, name: str, count: int) -> list[Any]:
    """The start of a field, without listing the rest."""
    value = vars(result)[name]
    return list(islice(value.items() if isinstance(value, Pending) else value, count))
