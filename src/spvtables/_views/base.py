"""The class that every view derives from, and the choice of a class for an instruction."""

from __future__ import annotations

from spvtables._binary.instruction import Instruction
from spvtables._binary.operands.fitting import (
    called_table,
    fitting_operands,
    key_decides,
    layout_key,
)
from spvtables._core.errors import SpirvError
from spvtables._generated.roles import EXTENDED
from spvtables._generated.views import CLASS_NAMES
from spvtables._views.fields import Field, Operand
from spvtables._views.replacing import replaced

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from typing import Any, ClassVar, Self


class View:
    """An instruction, seen through the names of its operands.

    `ops.view(instruction)` picks the class. Calling a class, as in `ops.Load(instruction)`,
    insists on it, and raises `SpirvError` for any other instruction. Views are immutable, and
    two are equal when their instructions are.
    """

    __module__ = "spvtables.ops"
    __slots__ = ("_instruction", "_operands")
    _instruction: Instruction
    _operands: tuple[Any, ...] | None
    # The opcodes that can have this view.
    _opcodes: ClassVar[tuple[int, ...]] = ()
    _fields: ClassVar[tuple[Field, ...]] = ()

    def __init_subclass__(cls) -> None:
        if cls.__module__.startswith("spvtables.ops._"):
            cls.__module__ = "spvtables.ops"
        own = [each for each in vars(cls).values() if isinstance(each, Field)]
        if own:
            # The operands of an extended instruction stand in for the last field of `ExtInst`.
            cls._fields = (*cls._fields[:-1], *own)
            operands = [each for each in cls._fields if isinstance(each, Operand)]
            for index in range(1, len(operands)):
                operands[index].follow(operands[index - 1])

    def __new__(cls, instruction: Instruction) -> Self:
        found = view(instruction)
        if not isinstance(found, cls):
            reason = f", for {instruction.problem}" if isinstance(found, Unknown) else ""
            raise SpirvError(f"expected {cls.__name__}, not {type(found).__name__}{reason}")
        return found

    @property
    def instruction(self) -> Instruction:
        """The instruction that this is a view of: the very object, so it serves as an anchor."""
        return self._instruction

    if TYPE_CHECKING:
        # Each class declares its own fields for type checkers, and so rules out all others.
        def replace(self) -> Instruction: ...

    else:

        def replace(self, /, **changes):
            """An `Instruction` with the named fields changed, and all other words as they are.

            None takes an optional operand away. Raises `TypeError` for a name that is no field,
            and `EncodeError` for a value that does not fit.
            """
            return replaced(self, changes)

    def _read(self) -> tuple[Any, ...]:
        operands = self._operands = self._instruction.operands
        return operands

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, View):
            return NotImplemented
        return type(self) is type(other) and self._instruction == other._instruction

    def __hash__(self) -> int:
        return hash(self._instruction)

    def __reduce__(self) -> tuple[object, ...]:
        return View, (self._instruction,)

    def __repr__(self) -> str:
        fields = (f"{each.name}={each.__get__(self)!r}" for each in self._fields)
        return f"{type(self).__name__}({', '.join(fields)})"


class Unknown(View):
    """An instruction whose words do not fit the grammar. `instruction.problem` says why."""

    __module__ = "spvtables.ops"
    __slots__ = ()

    def __repr__(self) -> str:
        return f"Unknown({self._instruction!r})"


# By layout key: the class where the key settles it, and where the operands must fit as well.
_SETTLED: dict[int, type[View]] = {}
_IF_FITTING: dict[int, type[View]] = {}
# (the class of the opcode, the set's table, the number in the set) -> class
_CALLED: dict[tuple[type[View], str, int], type[View]] = {}
_new = object.__new__


def view(instruction: Instruction) -> View:
    """The instruction as its class in `spvtables.ops`, or as `Unknown` if it has a `problem`.

    An extended instruction gets the class from its set, such as `glsl_std_450.Sqrt`, which
    derives from `ExtInst`.

    Args:
        instruction: Any instruction, in a module or not.

    Raises:
        TypeError: It is not an `Instruction`.
    """
    try:
        key = layout_key(instruction)
    except AttributeError:
        raise TypeError(f"expected an Instruction, not {type(instruction).__name__}") from None
    if key in _SETTLED:
        found = _new(_SETTLED[key])
        found._operands = None
    elif (operands := fitting_operands(instruction)) is None:
        found = _new(Unknown)
        found._operands = None
    else:
        found = _new(_IF_FITTING.get(key) or _class_for(instruction, key, operands))
        found._operands = operands
    found._instruction = instruction
    return found


view.__module__ = "spvtables.ops"


def _class_for(instruction: Instruction, key: int, operands: tuple[Any, ...]) -> type[View]:
    """The class of an instruction that fits the grammar."""
    opcode = instruction._number
    cls = class_of("Op", opcode)
    if opcode not in EXTENDED:
        (_SETTLED if key_decides(instruction) else _IF_FITTING)[key] = cls
        return cls
    table, number = called_table(instruction), operands[1]
    if table is None or number not in CLASS_NAMES[table]:
        return cls
    if (call := (cls, table, number)) not in _CALLED:
        called = class_of(table, number)
        if not issubclass(called, cls):
            # It is called through another opcode than OpExtInst, and is a view of that one too.
            details = {"__slots__": (), "__module__": called.__module__, "__doc__": called.__doc__}
            called = type(called.__name__, (called, cls), details)
        _CALLED.setdefault(call, called)
    return _CALLED[call]


def class_of(table: str, number: int) -> type[View]:
    """Loads the class of an opcode or of an extended instruction."""
    scope = table.rpartition(".")[0]
    name = CLASS_NAMES[table][number]
    home = __import__(f"spvtables.ops.{scope}" if scope else "spvtables.ops", fromlist=[name])
    cls: type[View] = getattr(home, name)
    return cls
