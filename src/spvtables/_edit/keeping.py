"""Takes some entry points out of a module, with only what they need."""

from collections.abc import Iterable

from spvtables._analysis.interface.entry_points import WITH_WORKGROUP_SIZE, entry_points
from spvtables._analysis.interface.listed_variables import Mentions
from spvtables._analysis.needs.declared import with_implied
from spvtables._analysis.snapshot import Snapshot
from spvtables._binary.instruction import Instruction
from spvtables._binary.module import Module
from spvtables._binary.tables.known import CAPABILITY, DECORATION, OP
from spvtables._binary.words.strings import read_string
from spvtables._core.errors import EditError, UnknownNameError
from spvtables._edit.decorate import remove_decoration
from spvtables._edit.kernel_reflection import is_reflection, kernels_of
from spvtables._edit.removal import discard, is_built_in_constant
from spvtables._edit.safety import make, whole_edit
from spvtables._edit.sections import add_instruction
from spvtables._edit.unused import remove_all_unused
from spvtables._edit.validity.guard import kept_valid
from spvtables._edit.validity.standard import standard_of
from spvtables._generated import groups
from spvtables._reflect.choosing import EntryChoice, chosen_entries
from spvtables._validate.needs import unmet_needs

_ALWAYS_KEPT = CAPABILITY("Shader Kernel")
_MODES = OP("ExecutionMode ExecutionModeId")


@whole_edit
def keep_entry_points(
    module: Module, names: Iterable[EntryChoice] | str, *, keep_resources: bool = False
) -> None:
    """Remove the other entry points, and all that the remaining ones do not need.

    That includes the capabilities and extensions that only the others needed.

    Args:
        module: The module to change.
        names: Each is a name, a stage such as "fragment", an `ExecutionModel`, or an entry point
            from `reflect`. A name keeps all the entry points that have it.
        keep_resources: Keep unused resources, push constants and specialisation constants.

    Raises:
        EditError: One of `names` fits no entry point, or there is none.
    """
    try:
        choices = [names] if isinstance(names, str) else list(names)
        kept = {entry.index for each in choices for entry in chosen_entries(module, each)}
    except UnknownNameError as error:
        raise EditError(*error.args) from None
    if not kept:
        raise EditError("name at least one entry point to keep")
    original = module.copy()
    with kept_valid(module):
        remove_all_unused(module, keep_resources, _drop_others(module, kept))
    _drop_idle_declarations(module, original)


def _drop_others(module: Module, kept: set[int]) -> set[int]:
    """Gives the variables that only the other entry points had."""
    snapshot = Snapshot.of(module)
    entries, mentions = snapshot.derived(entry_points), snapshot.derived(Mentions)
    staying = [each for each in entries if each.index in kept]
    leaving = [each for each in entries if each.index not in kept]
    theirs = {id for entry in leaving for id in entry.interface}
    theirs.update(id for id in mentions.variables if mentions.entries.get(id))
    theirs.difference_update(*(entry.interface for entry in staying))
    functions = {each.function for each in leaving} - {each.function for each in staying}
    doomed = [module[each.index] for each in leaving]
    doomed += [each for each in module.find(*_MODES) if each.words[1] in functions]
    described = {e.result: e for function in functions for e in kernels_of(module, function)}
    for kernel in list(described):
        described.update((e.result, e) for e in module.uses(kernel) if is_reflection(e))
    discard(module, [*doomed, *described.values()])
    if WITH_WORKGROUP_SIZE.isdisjoint(each.stage for each in staying):
        _release_workgroup_size(module)
    return theirs


def _release_workgroup_size(module: Module) -> None:
    """As a built-in it would stay unused, and keep its specialisation constants."""
    for each in module.find(*groups.CONSTANTS):
        if is_built_in_constant(module, each):
            remove_decoration(module, (each.result,), DECORATION.BuiltIn)


def _drop_idle_declarations(module: Module, original: Module) -> None:
    """The validator does not see every need, so only one that it has seen end counts as ended."""
    if (standard := standard_of(module)) is None:
        return
    before = module.copy()
    for opcode in (OP.Capability, OP.Extension):
        needed = _needed(module, opcode, standard.target_env)
        idle = _needed(original, opcode, standard.target_env) - needed
        for each in module.find(opcode):
            if (feature := _feature(each)) in idle:
                implied = with_implied(feature) if isinstance(feature, int) else frozenset()
                module.remove(each)
                stated = set(map(_feature, module.find(OP.Capability)))
                for capability in sorted(implied & (needed | _ALWAYS_KEPT) - stated):
                    add_instruction(module, make(module, OP.Capability, [capability]))
    if standard.faults(module):
        module[:] = before


def _needed(module: Module, opcode: int, target_env: str | None) -> set[int | str]:
    """The capabilities, or the extensions, that would meet a need if none were declared."""
    bare = module.copy()
    for each in bare.find(opcode):
        feature = _feature(each)
        bare.remove(each)
        for kind in with_implied(feature) & _ALWAYS_KEPT if isinstance(feature, int) else ():
            add_instruction(bare, make(bare, OP.Capability, [kind]))
    needs = unmet_needs(bare, target_env)
    return set[int | str]().union(*(ways for e in needs for ways in (e.capabilities, e.extensions)))


def _feature(declaration: Instruction) -> int | str:
    words = declaration.words
    return words[1] if declaration._number == OP.Capability else read_string(words[1:])
