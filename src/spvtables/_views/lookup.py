"""Picks the class for an instruction, and loads it on first use."""

from __future__ import annotations

from spvtables._binary.fitting import called_table, fitting_operands, head_of, length_decides
from spvtables._binary.instruction import Instruction
from spvtables._binary.typed_operands import table_of
from spvtables._generated.roles import EXTENDED
from spvtables._generated.views import CLASS_NAMES
from spvtables._views.base import Unknown, View

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from collections.abc import Collection
    from typing import Any, TypeVar, overload

    from spvtables._binary.module import Module

    SomeView = TypeVar("SomeView", bound=View)

# By first word: the class where that word settles it, and where the operands must fit as well.
_SETTLED: dict[int, type[View]] = {}
_IF_FITTING: dict[int, type[View]] = {}
# (the class of the opcode, the set's table, the number in the set) -> class
_CALLED: dict[tuple[type[View], str, int], type[View]] = {}
_new = object.__new__


def view(instruction: Instruction) -> View:
    """The instruction as its class in `spvtables.ops`, or as `Unknown` if it has a `problem`.

    An extended instruction gets the class from its set, such as `glsl_std_450.Sqrt`, which
    derives from `ExtInst`. Raises `TypeError` for anything but an `Instruction`.
    """
    try:
        head = head_of(instruction)
    except AttributeError:
        raise TypeError(f"expected an Instruction, not {type(instruction).__name__}") from None
    if head in _SETTLED:
        found = _new(_SETTLED[head])
        found._operands = None
    elif (operands := fitting_operands(instruction)) is None:
        found = _new(Unknown)
        found._operands = None
    else:
        found = _new(_IF_FITTING.get(head) or _class_for(instruction, head, operands))
        found._operands = operands
    found._instruction = instruction
    return found


if TYPE_CHECKING:

    @overload
    def find(module: Module, *wanted: type[SomeView]) -> list[SomeView]: ...

    @overload
    def find(module: Module, *wanted: type[View] | Collection[int]) -> list[Any]: ...


def find(module: Module, *wanted: type[View] | Collection[int]) -> list[Any]:
    """Views of the module's instructions that are of one of these classes, in order.

    A group from `grammar.group` stands for the classes of all its opcodes. Only `Unknown` and
    `View` find instructions that have a `problem`. Raises `TypeError` for any other argument.
    """
    from spvtables._binary.module import checked_module  # One view alone needs no Module.

    checked_module(module)
    classes = tuple(cls for each in wanted for cls in _classes_in(each))
    if View in classes or Unknown in classes:
        candidates = list(module)
    else:
        candidates = module.find(*{opcode for cls in classes for opcode in cls._opcodes})
    return [found for found in map(view, candidates) if isinstance(found, classes)]


view.__module__ = find.__module__ = "spvtables.ops"


def _classes_in(wanted: object) -> list[type[View]]:
    if isinstance(wanted, type) and issubclass(wanted, View):
        return [wanted]
    if isinstance(wanted, (frozenset, set, tuple, list)) and all(map(_is_opcode, wanted)):
        return [_load("Op", opcode) for opcode in wanted]
    raise TypeError(f"expected a class such as ops.Load, or a group of opcodes, not {wanted!r}")


def _is_opcode(value: object) -> bool:
    return isinstance(value, int) and table_of(value) in (None, "Op") and value in CLASS_NAMES["Op"]


def _class_for(instruction: Instruction, head: int, operands: tuple[Any, ...]) -> type[View]:
    """The class of an instruction that fits the grammar."""
    opcode = head & 0xFFFF
    cls = _load("Op", opcode)
    if opcode not in EXTENDED:
        (_SETTLED if length_decides(opcode) else _IF_FITTING)[head] = cls
        return cls
    table, number = called_table(instruction), operands[1]
    if table is None or number not in CLASS_NAMES[table]:
        return cls
    if (key := (cls, table, number)) not in _CALLED:
        called = _load(table, number)
        if not issubclass(called, cls):
            # It is called through another opcode than OpExtInst, and is a view of that one too.
            details = {"__slots__": (), "__module__": called.__module__, "__doc__": called.__doc__}
            called = type(called.__name__, (called, cls), details)
        _CALLED.setdefault(key, called)
    return _CALLED[key]


def _load(table: str, number: int) -> type[View]:
    scope = table.rpartition(".")[0]
    name = CLASS_NAMES[table][number]
    home = __import__(f"spvtables.ops.{scope}" if scope else "spvtables.ops", fromlist=[name])
    cls: type[View] = getattr(home, name)
    return cls
