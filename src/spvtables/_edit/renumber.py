"""Edits to ids."""

from collections.abc import Iterable

from spvtables._analysis.annotations import GROUP_OPCODES
from spvtables._binary.context import anchor_of
from spvtables._binary.index import ANNOTATIONS
from spvtables._binary.instruction import Instruction, detached
from spvtables._binary.module import Module, checked_module
from spvtables._binary.writer import id_word
from spvtables._core.errors import EditError, EditOperandError, EncodeError
from spvtables._core.ids import Id
from spvtables._edit.sections import GLOBALS, later_declarations, section_of
from spvtables._generated import opcodes


def opaque_words(instruction: Instruction) -> tuple[int, ...]:
    """The words that are not understood, any of which may be an id."""
    return instruction.words[instruction._end_of(instruction._spans()) :]


def unsafe(instruction: Instruction, action: str) -> EditError:
    place = "" if instruction.offset is None else f" at byte {instruction.offset}"
    return EditError(
        f"cannot {action}: {instruction.name}{place} may hold ids in words that are not "
        f"understood ({instruction.problem})"
    )


def replace_uses(
    module: Module, old: int, new: int, *, exclude: Iterable[Instruction | int] = ()
) -> None:
    """Make every instruction that uses `old` use `new`. Names and decorations stay with `old`.

    `exclude` lists instructions to leave alone, each as itself or by its result id. The
    definition of `new` is left alone too, and moves up if an earlier global now uses it.
    """
    try:
        old, new = (id_word(each, "replace_uses", "old and new") for each in (old, new))
    except EncodeError as error:
        raise EditOperandError(*error.args) from None
    definition = checked_module(module).definition(new)
    if definition is None and not module._header.bound <= new < (module._next_id or 0):
        raise EditError(f"%{new} is not defined, and does not come from new_id()")
    exclude = list(exclude)
    if definition and definition._form.number != opcodes.OpPhi:
        exclude.append(definition)  # Nothing else may use its own result.
    objects = {id(each) for each in exclude if isinstance(each, Instruction)}
    results = {each.result_id if isinstance(each, Instruction) else each for each in exclude} - {
        None
    }

    def included(instructions: list[Instruction]) -> list[Instruction]:
        return [e for e in instructions if id(e) not in objects and e.result_id not in results]

    for doubtful in included(module._index(opaque_words).get(old)):
        if doubtful._form.number not in ANNOTATIONS:
            raise unsafe(doubtful, f"replace %{old}")
    changes = [(use, _redirected(module, use, old, new)) for use in included(module.uses(old))]
    first = next((use for use, _ in changes if section_of(use) == GLOBALS), None)
    later = later_declarations(module, [new], first) if first else []
    if not {id(use) for use, _ in changes}.isdisjoint(map(id, later)):
        raise EditError(f"%{new} is itself made from a use of %{old}; exclude that use")
    for declaration in later:
        assert first is not None
        module.remove(declaration)
        module.insert_before(first, declaration)
    for use, changed in changes:
        if changed != use:
            module.replace(use, changed)


def _redirected(module: Module, use: Instruction, old: int, new: int) -> Instruction:
    opcode = use._form.number
    if opcode in GROUP_OPCODES:
        return use
    changed = use.map_ids(lambda id: new if id == old else id)
    if opcode in ANNOTATIONS:
        return detached(use.words[:2] + changed.words[2:], None)
    if opcode == opcodes.OpEntryPoint and changed.operands[3:].count(new) > 1:
        # An interface may list a variable only once.
        return changed.replace(
            operands=(*changed.operands[:3], *dict.fromkeys(changed.operands[3:]))
        )
    if anchor_of(use.words) == old and module._find_context(opcode, new) != use._context:
        raise EditError(f"%{new} would change how the words of {use!r} are read")
    return changed


def compact_ids(module: Module) -> dict[Id, Id]:
    """Renumber the ids from 1 in order of first mention, lower the bound, and return old -> new."""
    numbers: dict[int, int] = {}
    renumbered = []
    for instruction in checked_module(module):
        old, spans = instruction.words, instruction._spans()
        if instruction._end_of(spans) < len(old):
            raise unsafe(instruction, "renumber")
        places = [*range(1, 1 + instruction._form.lead)]
        places += [at for slot, at, _ in spans if slot.role == "id"]
        words = list(old)
        for at in places:
            words[at] = numbers.setdefault(old[at], len(numbers) + 1)
        new = tuple(words)
        renumbered.append(instruction if new == old else detached(new, instruction._context))
    module._next_id = module._source = None
    module[:] = renumbered
    module.header = module._header.replace(bound=len(numbers) + 1)
    return {Id(old_id): Id(new_id) for old_id, new_id in numbers.items()}
