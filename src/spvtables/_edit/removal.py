"""Removes instructions, together with everything that only describes them."""

from collections.abc import Iterable
from itertools import takewhile

from spvtables import ops
from spvtables._analysis.control.enclosing_block import (
    BEFORE_BRANCH,
    BOUNDARIES,
    body_of,
    debug_name,
    follows_a_block,
    is_local_debug,
)
from spvtables._analysis.ids.annotations import GROUP_OPCODES
from spvtables._analysis.ids.mentions import named
from spvtables._analysis.lookups import Lookups
from spvtables._binary.container.index import ANNOTATIONS
from spvtables._binary.instruction import Instruction
from spvtables._binary.module import Module
from spvtables._binary.tables.known import DECORATION, OP
from spvtables._binary.tables.sets import find_set
from spvtables._core.errors import EditError
from spvtables._core.ids import Id
from spvtables._edit.anchors import current
from spvtables._edit.annotations import needed_ids, without_targets
from spvtables._edit.safety import known_uses, make, whole_edit
from spvtables._edit.sections import section_of
from spvtables._generated import groups, roles

# These hold the operands that did not fit into the instruction before them.
CONTINUATIONS = OP(
    "SourceContinued TypeStructContinuedINTEL ConstantCompositeContinuedINTEL "
    "SpecConstantCompositeContinuedINTEL CompositeConstructContinuedINTEL"
)
_STRUCTURE = (
    roles.TERMINATORS | roles.BODY_ENDS | BEFORE_BRANCH | OP("FunctionParameter MemoryModel")
)


@whole_edit
def remove(module: Module, instruction: Instruction) -> None:
    """Removes it with all that only describes it. Raises if it is used, but checks no more."""
    instruction = current(module, instruction)
    if instruction._number in _STRUCTURE:
        raise EditError(
            f"the module would not be valid without its {instruction.name}; "
            "replace it with module.replace(), or take it out with module.remove()"
        )
    if instruction._number == OP.Label and not follows_a_block(module, instruction):
        raise EditError("a function cannot lose its first block; remove its OpFunction")
    if instruction._number == OP.DecorationGroup and instruction.result_id:
        for user in module.uses(instruction.result):
            if user._number in GROUP_OPCODES:
                raise _still_used(module, instruction.result, user)
    if is_built_in_constant(module, instruction):
        raise EditError(
            f"{named(module, instruction.result)} sets a built-in; remove that decoration first"
        )
    discard(module, [*_unit_of(module, instruction), *_modes_of(module, instruction)])


def is_built_in_constant(module: Module, definition: Instruction) -> bool:
    """The constant that gives the size of the workgroup counts without being used."""
    annotations = Lookups.of(module).annotations
    is_constant = definition._number in groups.CONSTANTS
    return is_constant and annotations.has(definition.result_id or 0, DECORATION.BuiltIn)


def _unit_of(module: Module, first: Instruction) -> list[Instruction]:
    """An instruction, and those after it that are part of it."""
    if first._number in roles.BODY_STARTS:
        return body_of(module, first)
    following = module._items.following(first)
    if first._number == OP.Label:
        return [first, *takewhile(lambda each: each._number not in BOUNDARIES, following)]
    return [first, *takewhile(lambda each: each._number in CONTINUATIONS, following)]


def is_only_described(definition: Instruction | None) -> bool:
    """Debug information does not need a function, a variable or a value that it mentions."""
    if definition is None:
        return False
    return definition._number in roles.VARIABLES or section_of(definition) is None


def discard(module: Module, doomed: list[Instruction]) -> None:
    """Remove these, and every mention of their results. Raises if one is a real use."""
    leaving = set(map(id, doomed))
    gone = {each.result_id: each for each in doomed if each.result_id is not None}
    mentions = [
        user for id in gone for user in known_uses(module, id, f"remove %{id}", ignored=leaving)
    ]
    placeholders: dict[int, int] = {}
    outdated, changes = [], []
    for user in module._items.in_order(mentions):
        if debug_name(user) and all(is_only_described(gone[id]) for id in user.ids if id in gone):
            if is_local_debug(user):
                outdated.append(user)
            else:
                nothing = _debug_info_none(module, user, placeholders)
                module.replace(user, _substituted(user, gone, nothing))
        else:
            changes.append((user, _without(module, user, gone)))
    for user, rest in changes:
        if rest is None:
            module.remove(user)
        else:
            module.replace(user, rest)
    for instruction in doomed:
        module.remove(instruction)
    if outdated:
        discard(module, outdated)


def _without(module: Module, user: Instruction, gone: dict[Id, Instruction]) -> Instruction | None:
    """What is left of an instruction that mentions an id that is `gone`."""
    needed: Iterable[int] = needed_ids(user)
    rest: Instruction | None = user
    if user._number in ANNOTATIONS:
        rest = without_targets(user, gone)
    elif user._number == OP.TypeForwardPointer:
        rest = None
    elif user._number == OP.EntryPoint and not user.problem:
        entry = ops.EntryPoint(user)
        rest = entry.replace(interface=tuple(id for id in entry.interface if id not in gone))
        needed = [entry.entry_point]
    for id in needed if rest else ():
        if id in gone:
            raise _still_used(module, id, user)
    return rest


def _still_used(module: Module, id: int, user: Instruction) -> EditError:
    return EditError(
        f"{named(module, id)} is still used by {user!r}; remove that first, or call replace_uses()"
    )


def _substituted(user: Instruction, gone: dict[Id, Instruction], new: int) -> Instruction:
    return user.map_ids(lambda id: new if id in gone else id)


def _debug_info_none(module: Module, user: Instruction, made: dict[int, int]) -> int:
    """What debug information names in place of something that no longer exists."""
    set_id = ops.ExtInst(user).set
    if set_id not in made:
        ext_set = find_set(str(user._context))
        assert ext_set is not None
        number = next(number for number, row in ext_set.rows.items() if row[0] == "DebugInfoNone")
        nothing = make(module, OP.ExtInst, (set_id, number), user.type, module.new_id())
        made[set_id] = module.insert_before(user, nothing).result
    return made[set_id]


def _modes_of(module: Module, entry: Instruction) -> list[Instruction]:
    """The execution modes that no other entry point shares."""
    if entry._number != OP.EntryPoint or entry.problem:
        return []
    users = module.uses(ops.EntryPoint(entry).entry_point)
    if sum(each._number == OP.EntryPoint for each in users) > 1:
        return []
    return [each for each in users if each._number in (OP.ExecutionMode, OP.ExecutionModeId)]
