"""Tells from the code around them that one value can take the place of another."""

from collections.abc import Sequence

from spvtables._analysis.control.enclosing_block import function_of, is_no_code, label_of
from spvtables._analysis.lookups import Lookups
from spvtables._analysis.types.table import TypeInfo
from spvtables._binary.container.index import ANNOTATIONS
from spvtables._binary.instruction import Instruction
from spvtables._binary.module import Module
from spvtables._binary.tables.known import DECORATION, OP, STORAGE
from spvtables._edit.annotations import needed_ids
from spvtables._edit.sections import GLOBALS, section_of
from spvtables._edit.validity.alone import is_fine_alone
from spvtables._generated import groups, roles

_DATA = OP("TypeBool TypeInt TypeFloat TypeVector TypeMatrix TypeArray TypeStruct")
_PLAIN = DECORATION("SpecId RelaxedPrecision")
# The stages that may hold one of these depend on the values of its operands.
_WITH_SCOPES = groups.ATOMICS | groups.BARRIERS


def can_redirect(module: Module, old: int, new: int, uses: Sequence[Instruction]) -> bool:
    """`uses` are the instructions that are about to use `new` for `old`."""
    before, after = module.definition(old), module.definition(new)
    code = [each for each in uses if each._number not in ANNOTATIONS or old in needed_ids(each)]
    if before is None or after is None or not _are_alike(module, before, after):
        return False
    for use in code:
        if section_of(use) is not None and not is_no_code(use):
            return False
        is_scope = use._number in _WITH_SCOPES and before._number in groups.CONSTANTS
        changed = use.map_ids(lambda id: new if id == old else id)
        if not is_fine_alone(module, changed, in_any_stage=is_scope or is_no_code(use)):
            return False
    if section_of(after) == GLOBALS and function_of(module, after) is None:
        return all(module.index(after) < module.index(use) for use in code)
    return _comes_first(module, before, after, code)


def _are_alike(module: Module, old: Instruction, new: Instruction) -> bool:
    lookups = Lookups.of(module)
    type = lookups.types.of_value(old.result)
    if old.type_id != new.type_id or OP.Function in (old._number, new._number):
        return False
    # Some decorations limit what may use a value, or which entry points may mention a global.
    kinds = {each.kind for each in lookups.annotations.decorations(new.result)} - _PLAIN
    if DECORATION.FPRoundingMode in kinds or (kinds and section_of(new) == GLOBALS):
        return False
    if type.is_pointer:  # What may be done with a pointer depends on where it comes from.
        is_chain = old._number == OP.AccessChain and old.words[3:4] == new.words[3:4]
        is_local = old._number == OP.Variable and type.storage_class == STORAGE.Function
        return old._number == new._number and (is_chain or is_local)
    return bool(type.id) and not lookups.types.contains(type, _is_no_data)


def _is_no_data(type: TypeInfo) -> bool:
    return type.opcode not in _DATA


def _comes_first(
    module: Module, old: Instruction, new: Instruction, uses: Sequence[Instruction]
) -> bool:
    """Whether every way to each use leads through `new`."""
    function, home = function_of(module, new), label_of(module, new)
    if function is None or any(function_of(module, use) is not function for use in uses):
        return False
    if new._number == OP.FunctionParameter:
        return True
    place = module.index(new)
    if home is None or any(module.index(use) < place for use in uses if use._number != OP.Phi):
        return False
    # Every way to a use leads through `old`, so only the ways to that need to be followed.
    start = label_of(module, old)
    if start is home or (start and _is_behind(module, [start], home)):
        return True
    if any(use._number == OP.Phi for use in uses):
        return False
    blocks = [label_of(module, use) for use in uses]
    return all(blocks) and _is_behind(module, list(filter(None, blocks)), home)


def _is_behind(module: Module, labels: list[Instruction], gate: Instruction) -> bool:
    """Whether every way back from the blocks ends at `gate`."""
    seen, first = {gate.result}, module.index(gate)
    while labels:
        if (label := labels.pop()).result in seen:
            continue
        seen.add(label.result)
        branches = [e for e in module.uses(label.result) if e._number in roles.TERMINATORS]
        sources = [label_of(module, each) for each in branches]
        if not sources or not all(sources) or module.index(label) < first:
            return False
        labels += filter(None, sources)
    return True
