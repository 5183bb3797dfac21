"""Which checks there are. A file of checks registers them by being imported."""

from __future__ import annotations

import pkgutil
from collections.abc import Callable, Iterable
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeVar

from spvtables._binary.operands.anatomy import Anatomy, Words
from spvtables._binary.tables.known import OP

if TYPE_CHECKING:
    from spvtables._validate.context import Context
    from spvtables._validate.validation import Validation

Opcodes = str | Iterable[int]
# What a check's verdict depends on, beside the opcode, the literals and the enumerants.
# "types": the type of each operand. "operands": also which global each operand is, and which
# opcode made each local one. None: anything.
By = Literal["types", "operands"] | None
Only = Callable[[Anatomy], bool] | None

_InAnyContext = TypeVar("_InAnyContext", bound="Callable[[Context, Words], None]")
_InModule = TypeVar("_InModule", bound="Callable[[Validation, Words], None]")
_OfModule = TypeVar("_OfModule", bound="Callable[[Validation], None]")

_FOLDERS = ("structure", "declarations", "images", "memory", "interface", "computations")


class Check(NamedTuple):
    """Of the instructions that are alike `by` its measure, only one is checked if that passes.

    `only` picks the anatomies that it could find fault with. It is asked once for each.
    """

    function: Callable[[Any, Words], None]
    by: By = None
    needs_module: bool = False
    only: Only = None


INSTRUCTION_CHECKS: dict[int, list[Check]] = {}
MODULE_CHECKS: list[Callable[[Validation], None]] = []
COVERED: set[int] = set()


def checks(
    opcodes: Opcodes, *, by: By = None, only: Only = None
) -> Callable[[_InAnyContext], _InAnyContext]:
    """Registers a check of one instruction that asks only about single ids."""
    return lambda function: _register(opcodes, function, Check(function, by, only=only))


def checks_in_module(opcodes: Opcodes, *, by: By = None) -> Callable[[_InModule], _InModule]:
    """Registers a check of one instruction that may ask about the whole module."""
    return lambda function: _register(opcodes, function, Check(function, by, needs_module=True))


def checks_module(function: _OfModule) -> _OfModule:
    """Registers a check that runs once."""
    MODULE_CHECKS.append(function)
    return function


def covers(opcodes: Opcodes) -> None:
    """Says that these opcodes need no check of their own, so they do not count as unchecked."""
    COVERED.update(_numbers(opcodes))


@cache
def load_checks() -> None:
    for folder in _FOLDERS:
        package = import_module(f"spvtables._validate.{folder}")
        for found in pkgutil.iter_modules(package.__path__):
            if not found.name.startswith("_"):
                import_module(f"{package.__name__}.{found.name}")


def _register(opcodes: Opcodes, function: Any, check: Check) -> Any:
    for opcode in _numbers(opcodes):
        INSTRUCTION_CHECKS.setdefault(opcode, []).append(check)
    return function


def _numbers(opcodes: Opcodes) -> Iterable[int]:
    return OP(opcodes) if isinstance(opcodes, str) else opcodes
