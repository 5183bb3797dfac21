"""Finds the views of some classes in a module."""

from __future__ import annotations

from spvtables._binary.module import Module, checked_module
from spvtables._binary.operands.typed_operands import table_of
from spvtables._generated.views import CLASS_NAMES
from spvtables._views.base import Unknown, View, class_of, view

TYPE_CHECKING: bool = False
if not TYPE_CHECKING:

    def overload(function):  # To save the start-up time of importing typing.
        return function

else:
    from collections.abc import Collection
    from typing import Any, TypeVar, overload

    SomeView = TypeVar("SomeView", bound=View)
    Wanted = type[View] | int | Collection[type[View] | int]


@overload
def find(module: Module, *wanted: type[SomeView]) -> list[SomeView]: ...


@overload
def find(module: Module, *wanted: Wanted) -> list[Any]: ...


def find(module: Module, *wanted: Wanted) -> list[Any]:
    """Views of the module's instructions that are of one of these classes, in order.

    Only `Unknown` and `View` find instructions that have a `problem`.

    Args:
        module: The module to search.
        wanted: Classes such as `ops.Load`, opcodes, or collections of those, such as the groups
            of `grammar.group`.

    Raises:
        TypeError: An argument is none of those.
    """
    checked_module(module)
    classes = tuple(_class_for(item) for each in wanted for item in _items_of(each))
    if View in classes or Unknown in classes:
        candidates = list(module)
    else:
        candidates = module.find(*{opcode for cls in classes for opcode in cls._opcodes})
    return [found for found in map(view, candidates) if isinstance(found, classes)]


find.__module__ = "spvtables.ops"


def _items_of(wanted: object) -> Collection[Any]:
    return wanted if isinstance(wanted, (frozenset, set, tuple, list)) else (wanted,)


def _class_for(wanted: Any) -> type[View]:
    if isinstance(wanted, type) and issubclass(wanted, View):
        return wanted
    if _is_opcode(wanted):
        return class_of("Op", wanted)
    raise TypeError(f"expected a class such as ops.Load, an opcode or a group, not {wanted!r}")


def _is_opcode(value: object) -> bool:
    return isinstance(value, int) and table_of(value) in (None, "Op") and value in CLASS_NAMES["Op"]
