"""Edits to ids."""

from collections.abc import Iterable

from spvtables import ops
from spvtables._analysis.ids.annotations import GROUP_OPCODES
from spvtables._analysis.lookups import Lookups
from spvtables._binary.container.index import ANNOTATIONS
from spvtables._binary.instruction import Instruction, detached
from spvtables._binary.module import Module
from spvtables._binary.operands.context import anchor_of
from spvtables._binary.operands.writer import id_word
from spvtables._binary.tables.known import OP
from spvtables._core.errors import EditError, EditOperandError, EncodeError
from spvtables._core.ids import Id
from spvtables._edit.safety import known_uses, make, not_understood, whole_edit
from spvtables._edit.sections import (
    GLOBALS,
    forward_pointer_of,
    later_declarations,
    move_before,
    section_of,
)


class Redirection:
    """The `uses` of `old` that are to use `new`. Only `make` changes the module."""

    def __init__(
        self, module: Module, old: int, new: int, exclude: Iterable[Instruction | int]
    ) -> None:
        try:
            old, new = (id_word(each, "replace_uses", "old and new") for each in (old, new))
        except EncodeError as error:
            raise EditOperandError(*error.args) from None
        definition = module.definition(new)
        if definition is None and not module._header.bound <= new < (module._next_id or 0):
            raise EditError(f"%{new} is not defined, and does not come from new_id()")
        excluded = [e if isinstance(e, Instruction) else module.definition(e) for e in exclude]
        # An edit may have replaced an excluded instruction by another with the same result.
        excluded += [module.definition(e.result_id) for e in excluded if e and e.result_id]
        if definition and definition._number != OP.Phi:
            excluded.append(definition)  # Nothing else may use its own result.
        self._module, self.old, self.new = module, old, new
        self._announcement = forward_pointer_of(module, old)
        self._keeps_announcement = any(each is self._announcement for each in excluded)
        ignored = set(map(id, [*excluded, self._announcement]))
        self.uses = known_uses(module, old, f"replace %{old}", ignored)

    def make(self) -> None:
        module, old, new, announcement = self._module, self.old, self.new, self._announcement
        if old == new:
            return
        changes = [(use, _redirected(module, use, old, new)) for use in self.uses]
        if first := next((use for use in self.uses if section_of(use) == GLOBALS), None):
            if announcement:
                _announce(module, new, announcement, first)
            later = later_declarations(module, [new], first)
            if not set(map(id, self.uses)).isdisjoint(map(id, later)):
                raise EditError(f"%{new} is itself made from a use of %{old}; exclude that use")
            move_before(module, first, later)
        for use, changed in changes:
            if changed != use:
                module.replace(use, changed)
        if announcement and not self._keeps_announcement:
            _drop_if_needless(module, announcement, old)


def _redirected(module: Module, use: Instruction, old: int, new: int) -> Instruction:
    opcode = use._number
    if opcode in GROUP_OPCODES:
        return use
    changed = use.map_ids(lambda id: new if id == old else id)
    if opcode in ANNOTATIONS:
        return detached(use.words[:2] + changed.words[2:], None)
    if opcode == OP.EntryPoint and not changed.problem:
        # An interface may list a variable only once.
        entry = ops.EntryPoint(changed)
        if entry.interface.count(Id(new)) > 1:
            return entry.replace(interface=tuple(dict.fromkeys(entry.interface)))
    if anchor_of(use.words) == old and module._find_context(opcode, new) != use._context:
        raise EditError(f"%{new} would change how the words of {use!r} are read")
    return changed


def _announce(module: Module, pointer: int, old: Instruction, first_use: Instruction) -> None:
    """A pointer that takes over from one that was used before its definition may be, too."""
    type, definition = Lookups.of(module).types[pointer], module.definition(pointer)
    can_announce = type.is_pointer and (type.element.is_struct or not type.element_id)
    if definition and can_announce and module.index(definition) > module.index(first_use):
        own = forward_pointer_of(module, pointer)
        if own is None:
            operands = (pointer, type.storage_class)
            module.insert_before(old, make(module, OP.TypeForwardPointer, operands))
        elif module.index(own) > module.index(old):
            move_before(module, old, [own])


def _drop_if_needless(module: Module, announcement: Instruction, pointer: int) -> None:
    definition = module.definition(pointer)
    start = module.index(announcement)
    stop = module.index(definition) if definition else len(module)
    if not any(start < module.index(use) < stop for use in module.uses(pointer)):
        module.remove(announcement)


@whole_edit
def compact_ids(module: Module) -> dict[Id, Id]:
    """Renumber the ids of `module` from 1 in order of first mention, and return old -> new.

    Raises:
        EditError: A word of the module is not understood.
    """
    numbers: dict[int, int] = {}
    renumbered = []
    for instruction in module:
        old, anatomy = instruction.words, instruction._anatomy
        if anatomy.understood < len(old):
            raise not_understood(instruction, "renumber")
        words = list(old)
        for at in sorted((*anatomy.ids, anatomy.result)) if anatomy.result else anatomy.ids:
            words[at] = numbers.setdefault(old[at], len(numbers) + 1)
        new = tuple(words)
        renumbered.append(instruction if new == old else detached(new, instruction._context))
    module._next_id = module._source = None
    module[:] = renumbered
    module.header = module._header.replace(bound=len(numbers) + 1)
    return {Id(old_id): Id(new_id) for old_id, new_id in numbers.items()}
