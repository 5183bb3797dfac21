"""What makes an edit safe: it is done whole or not at all, and never on a guess."""

from collections.abc import Callable, Container, Iterable
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar

from spvtables._binary.container.index import ANNOTATIONS
from spvtables._binary.instruction import Instruction
from spvtables._binary.module import Module, checked_module
from spvtables._binary.tables.known import OP
from spvtables._core.errors import (
    EditError,
    EditOperandError,
    EncodeError,
    SpirvError,
    UnknownNameError,
)

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

# The parameters of any other name or decoration are literals, even where they are not understood.
_WITHOUT_HIDDEN_IDS = ANNOTATIONS - OP("DecorateId MemberDecorateIdEXT")


def whole_edit(
    edit: Callable[Concatenate[Module, Arguments], Result],
) -> Callable[Concatenate[Module, Arguments], Result]:
    """Runs an edit in the module's transaction, which undoes it if it raises."""

    @wraps(edit)
    def run(module: Module, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        with checked_module(module)._transaction():
            try:
                return edit(module, *args, **kwargs)
            except (EditError, UnknownNameError):
                raise
            except SpirvError as damage:
                raise EditError(f"the module is damaged: {damage}") from damage

    return run  # type: ignore[return-value]


def make(
    module: Module,
    opcode: int,
    operands: Iterable[object] = (),
    type_id: int | None = None,
    result_id: int | None = None,
) -> Instruction:
    """`Module.make`, with an error that is also an `EditError`."""
    try:
        return module.make(opcode, operands, type_id=type_id, result_id=result_id)
    except EncodeError as error:
        raise EditOperandError(*error.args) from None


def not_understood(instruction: Instruction, action: str) -> EditError:
    place = "" if instruction.offset is None else f" at byte {instruction.offset}"
    return EditError(
        f"cannot {action}: {instruction.name}{place} may hold ids in words that are not "
        f"understood ({instruction.problem})"
    )


def may_hide_ids(instruction: Instruction) -> bool:
    return instruction._number not in _WITHOUT_HIDDEN_IDS and bool(instruction._opaque_words)


def known_uses(
    module: Module, used: int, action: str, ignored: Container[int] = ()
) -> list[Instruction]:
    """The users of an id, but for those whose `id()` is `ignored`. Raises if there may be more."""
    for doubtful in module.possible_uses(used):
        if id(doubtful) not in ignored and may_hide_ids(doubtful):
            raise not_understood(doubtful, action)
    return [each for each in module.uses(used) if id(each) not in ignored]
