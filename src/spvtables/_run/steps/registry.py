"""Which function prepares each instruction. It gives a step: registers in, the result out."""

import pkgutil
from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import TypeVar

from spvtables._ir.nodes import Node
from spvtables._run.machine import Machine, Step

Prepare = Callable[[Node, Machine], Step]
_Prepare = TypeVar("_Prepare", bound=Prepare)

_PREPARERS: dict[str, Prepare] = {}


def runs(names: str) -> Callable[[_Prepare], _Prepare]:
    """Registers a function for instructions, by the IR's names."""

    def register(prepare: _Prepare) -> _Prepare:
        _PREPARERS.update(dict.fromkeys(names.split(), prepare))
        return prepare

    return register


@cache
def preparers() -> dict[str, Prepare]:
    package = import_module(__name__.rpartition(".")[0])
    for found in pkgutil.iter_modules(package.__path__):
        import_module(f"{package.__name__}.{found.name}")
    return _PREPARERS
