"""The class that every view derives from."""

from __future__ import annotations

from spvtables._binary.fitting import Kept, rewritten
from spvtables._binary.instruction import Instruction
from spvtables._core.errors import EncodeError, SpirvError, suggestion
from spvtables._views.fields import Field, Operand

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
            cls._fields = (*cls._fields[:-1], *dict.fromkeys(own))
            operands = [each for each in cls._fields if isinstance(each, Operand)]
            for index in range(1, len(operands)):
                operands[index].follow(operands[index - 1])

    def __new__(cls, instruction: Instruction) -> Self:
        from spvtables._views.lookup import view  # It imports this module.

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
            return _replaced(self, changes)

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


def _replaced(view: View, changes: dict[str, object]) -> Instruction:
    values = _by_field(type(view), changes)
    fields = _fields_with(type(view), values)
    lead = {
        at: values[field]
        for at, field in enumerate(fields, 1)
        if field in values and not isinstance(field, Operand)
    }
    if len(lead) == len(values):
        return rewritten(view.instruction, lead, None)

    old = view._read()
    new: list[object] = []
    absent: Field | None = None
    end = 0
    for field in fields:
        if isinstance(field, Operand):
            span = field.span(old)
            items = field.flatten(values[field]) if field in values else [*map(Kept, span)]
            if items and absent:
                raise EncodeError(f"{view.instruction.name}: {field.name} needs {absent.name}")
            if field.optional and not items:
                absent = absent or field
            new += items
            end = span.stop
    # An instruction of a non-semantic set may go on with ids that its grammar does not list.
    if end < len(old) and absent:
        raise EncodeError(f"{view.instruction.name}: the further ids need {absent.name}")
    return rewritten(view.instruction, lead, [*new, *map(Kept, range(end, len(old)))])


def _by_field(cls: type[View], changes: dict[str, object]) -> dict[Field, object]:
    values: dict[Field, object] = {}
    for name, value in changes.items():
        field = getattr(cls, name, None)
        if not isinstance(field, Field):
            hint = suggestion(name, (each.name for each in cls._fields))
            raise TypeError(f"{cls.__name__} has no field {name!r}{hint}")
        if field in values:
            raise TypeError(f"{cls.__name__}: {field.name} is given under two names")
        values[field] = value
    return values


def _fields_with(cls: type[View], wanted: dict[Field, object]) -> tuple[Field, ...]:
    """An extended instruction has two lists of fields: its own, and that of `ExtInst`."""
    for owner in cls.__mro__:
        if issubclass(owner, View) and all(field in owner._fields for field in wanted):
            return owner._fields
    names = ", ".join(field.name for field in wanted)
    raise TypeError(f"{cls.__name__}: some of {names} are the same operands")
