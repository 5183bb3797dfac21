"""The edits of single instructions as users call them: each keeps a valid module valid.

The Builder and the other edits call the unchecked ones, since they pass through invalid states.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import partial

from spvtables._binary.container.index import by_opcode
from spvtables._binary.container.sequence import checked_instruction
from spvtables._binary.instruction import Instruction
from spvtables._binary.module import Module
from spvtables._binary.tables.known import OP
from spvtables._core.ids import HasId, as_id
from spvtables._edit import decorate, removal, renumber, sections, spec_constants
from spvtables._edit.safety import whole_edit
from spvtables._edit.validity.guard import is_deferred, kept_valid
from spvtables._edit.validity.harmless_declarations import can_add, can_remove, gives_no_size
from spvtables._edit.validity.harmless_decorations import can_decorate
from spvtables._edit.validity.harmless_uses import can_redirect
from spvtables.enums import Decoration

SpecValue = float | Sequence[int]

_UNCHECKED = nullcontext()


def _guard(
    module: Module, is_harmless: Callable[[], bool], *, declares: bool = False
) -> AbstractContextManager[None]:
    is_fragment = not module._index(by_opcode).count(OP.MemoryModel)  # It cannot be valid.
    if not is_deferred(module) and (is_fragment or is_harmless()):
        return _UNCHECKED
    return kept_valid(module, declares=declares)


@whole_edit
def add_instruction(module: Module, instruction: Instruction) -> Instruction:
    """Add `instruction` at the end of its section, and return the object that `module` holds.

    That serves capabilities, extensions, imports, entry points, execution modes, names,
    decorations, types, constants, global variables and global debug information. A valid module
    also gets the capabilities and extensions that the instruction needs.

    Raises:
        EditError: It is code, which a `Builder` adds; its result is already defined; or it would
            make a valid module invalid.
    """
    instruction = sections.addable(module, checked_instruction(instruction))
    with _guard(module, lambda: can_add(module, instruction), declares=True):
        return sections.add_instruction(module, instruction)


@whole_edit
def set_decoration(
    module: Module,
    target: int | HasId,
    decoration: Decoration,
    *operands: object,
    member: int | None = None,
) -> None:
    """Give an id a decoration in place of any of the same kind.

    If the old one came through a group, the target leaves the group and keeps its other
    decorations. A valid module also gets the capabilities and extensions that the decoration needs.

    Args:
        module: The module to change.
        target: The id.
        decoration: The kind of decoration.
        operands: Its parameters.
        member: Decorate this member of a struct instead.

    Raises:
        EditError: There is no such target or member, the operands do not fit, or the decoration
            would make a valid module invalid.
    """
    new = decorate.statement_for(module, as_id(target), decoration, operands, member)
    with _guard(module, lambda: can_decorate(module, new, replacing=True), declares=True):
        decorate.put_statement(module, new)


@whole_edit
def remove(module: Module, instruction: Instruction) -> None:
    """Remove `instruction` from `module`, with the names and decorations of its result.

    An `OpFunction` takes its body along, an `OpLabel` its block, and an `OpEntryPoint` its
    execution modes. A variable leaves the interfaces that list it. Debug information lets go of a
    removed function, variable or value.

    Raises:
        EditError: Something else uses the result, or may; or the module cannot do without the
            instruction, as it cannot without a capability that it needs.
    """
    with _guard(module, lambda: can_remove(module, checked_instruction(instruction))):
        removal.remove(module, instruction)


@whole_edit
def replace_uses(
    module: Module,
    old: int | HasId,
    new: int | HasId,
    *,
    exclude: Iterable[Instruction | int | HasId] = (),
) -> None:
    """Make every instruction that uses one id use another. Names and decorations stay.

    Args:
        module: The module to change.
        old: The id that is used now.
        new: The id to use. Its definition is left alone, and moves up if an earlier global now uses
            it. Inside `together`, it may be an id from `new_id()` that a later step defines.
        exclude: Instructions to leave alone, each as itself or by its result id.

    Raises:
        EditError: `new` is not defined, is made from a global use of `old`, or would make a valid
            module invalid; or an instruction that is not understood may use `old`.
    """
    change = renumber.Redirection(module, as_id(old), as_id(new), map(as_id, exclude))
    is_harmless = partial(can_redirect, module, change.old, change.new, change.uses)
    with _guard(module, is_harmless, declares=True):
        change.make()


@whole_edit
def set_spec_constant(module: Module, spec_id: int, value: SpecValue) -> None:
    """Make `value` the default of the specialisation constant of `module` that has `spec_id`.

    An `OpSpecConstantDataKHR` takes a sequence, with an integer for each of its elements.

    Raises:
        EditError: There is none, `value` does not fit its type, or the module would not be valid
            with that value, as when an array grows into the next member.
    """
    with _guard(module, lambda: gives_no_size(module, spec_constants.ids_of(module, spec_id))):
        spec_constants.set_spec_constant(module, spec_id, value)


@whole_edit
def freeze_spec_constants(
    module: Module, values: Mapping[int, SpecValue] | None = None, *, only_given: bool = False
) -> None:
    """Make specialisation constants ordinary ones, and fold what is computed from them.

    An operation stays if its result is a pointer, or is undefined, as after a division by zero.

    Args:
        module: The module to change.
        values: From a `SpecId` to its value.
        only_given: Leave the constants that `values` does not name settable. Otherwise they are
            frozen with their defaults.

    Raises:
        EditError: A `SpecId` is unknown, a value does not fit its constant's type, or the module
            would not be valid with these values.
    """
    with _guard(module, lambda: not spec_constants.has_any(module)):
        spec_constants.freeze_spec_constants(module, values, only_given=only_given)
