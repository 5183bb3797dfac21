"""Vulkan's rules for each built-in. The facts are in grammar/built_ins.toml.

A rule that depends on the stage holds for the entry points whose code mentions the built-in, or
the block that it stands in.
"""

from spvtables._analysis.interface.entry_points import Entry
from spvtables._binary.tables.known import DECORATION, OP, STAGE, STORAGE
from spvtables._generated.built_ins import BUILT_INS
from spvtables._generated.roles import VARIABLES
from spvtables._validate.interface._built_in import (
    BUILT_IN_STAGE,
    NEED,
    STORAGE_CLASS,
    TYPE,
    BuiltIn,
    Holder,
    fits,
    shape_name,
)
from spvtables._validate.interface._decorated import Statements, Use, decorated
from spvtables._validate.interface._variables import is_heap
from spvtables._validate.interface._wording import (
    any_of,
    decoration_name,
    entry_name,
    mode_name,
    storage_name,
)
from spvtables._validate.interface.decoration_targets import TARGET
from spvtables._validate.interface.mesh_built_ins import (
    check_for_primitives,
    primitive_count,
    with_listing_meshes,
)
from spvtables._validate.registry import checks_module
from spvtables._validate.validation import Validation

_NEEDED_MODES = {facts.mode for facts in BUILT_INS.values() if facts.mode is not None}


@checks_module
def _built_ins(v: Validation) -> None:
    uses = decorated(v, DECORATION.BuiltIn) if v.is_vulkan else []
    kinds = _entry_kinds(v) if uses else []
    # A struct that has one built-in twice is refused elsewhere.
    for use in {(use.target, use.parameters): use for use in uses}.values():
        facts = BUILT_INS.get(use.parameters[0])
        if facts and _has_proper_target(v, use):
            built_in = BuiltIn(v, use, facts)
            holders = built_in.holders()
            if _check_declaration(v, built_in, holders):
                for holder in holders:
                    _check_uses(v, built_in, holder, kinds)


@checks_module
def _built_in_groups(v: Validation) -> None:
    for group in v.snapshot.derived(Statements).listings if v.is_vulkan else ():
        if (built_in := v.annotations.value(group, DECORATION.BuiltIn)) is not None:
            # spirv-val notices this only for a built-in whose type it checks unused.
            facts = BUILT_INS.get(built_in)
            say = v.report if facts and not (facts.arrayed or facts.advice) else v.warn
            message = f"Vulkan does not allow BuiltIn on the decoration group {v.name(group)}"
            say(TARGET, message, on=v.definitions[group])


def _has_proper_target(v: Validation, use: Use) -> bool:
    if use.member is not None:
        return use.member < len(v.types[use.target].member_ids)
    if BUILT_INS[use.parameters[0]].constant:
        return v.is_constant(use.target)
    return v.opcode_of(use.target) in VARIABLES


def _entry_kinds(v: Validation) -> list[int]:
    """Masks of the entry points that no rule here can tell apart, so that one stands for all."""
    kinds: dict[object, int] = {}
    for entry in v.entries:
        if entry.stage is not None:
            key = (
                entry.stage,
                primitive_count(entry),
                *sorted(_NEEDED_MODES & entry.modes.keys()),
            )
            kinds[key] = kinds.get(key, 0) | entry.bit
    return list(kinds.values())


def _check_uses(v: Validation, built_in: BuiltIn, holder: Holder, kinds: list[int]) -> None:
    # Finding the uses costs more than seeing that no use could be wrong, which is the usual case.
    doubtful = [kind for kind in kinds if not _suits(built_in, holder, _first_of(v, kind))]
    users = built_in.entries_using(holder) if doubtful else 0
    if built_in.facts.primitive and built_in.facts.arrayed:
        users = with_listing_meshes(v, holder, users)
    for kind in doubtful:
        if users & kind:
            _check_use(v, built_in, holder, _first_of(v, users & kind))


def _first_of(v: Validation, entries: int) -> Entry:
    return v.entries[(entries & -entries).bit_length() - 1]


def _suits(built_in: BuiltIn, holder: Holder, entry: Entry) -> bool:
    facts = built_in.facts
    if facts.shape is None:
        return True
    stages = facts.input if holder.storage == STORAGE.Input else facts.output
    if holder.storage is None:
        stages = facts.constant or facts.input + facts.output
    return (
        entry.stage in stages
        and entry.stage not in facts.capability_stages
        and facts.mode is None
        and not facts.primitive
        and (not facts.arrayed or fits(built_in.type, facts.shape))
    )


def _check_declaration(v: Validation, built_in: BuiltIn, holders: list[Holder]) -> bool:
    """Checks what holds whether or not it is used, and says whether that passed."""
    facts = built_in.facts
    if built_in.member is not None and (facts.alone or facts.constant):
        built_in.refuse(TYPE, "cannot be a member of a struct", "storage" if facts.constant else "")
        return False
    if is_heap(v, built_in.target) and (storage := built_in.words[3]) != STORAGE.UniformConstant:
        misplaced = f"is in {storage_name(storage)}, but must be in UniformConstant"
        built_in.refuse(STORAGE_CLASS, misplaced, "storage")
    if facts.shape is None:
        return True
    if not (facts.input or facts.output or facts.constant):
        built_in.refuse(BUILT_IN_STAGE, "does not exist in Vulkan", "stage")
        return False
    if not facts.arrayed and (fault := _type_fault(v, built_in, may_be_arrayed=False)):
        built_in.refuse(TYPE, fault, "type")
        return False
    if facts.decoration is not None and not built_in.has(facts.decoration):
        fault = f"needs the decoration {decoration_name(facts.decoration)}"
        built_in.refuse(NEED, fault, "decoration")
    allowed = [STORAGE.Input] * bool(facts.input) + [STORAGE.Output] * bool(facts.output)
    for holder in holders:
        if holder.storage is not None and holder.storage not in allowed:
            fault = (
                f"is in {storage_name(holder.storage)}, "
                f"but must be in {any_of('StorageClass', allowed)}"
            )
            built_in.refuse(STORAGE_CLASS, fault, "storage", v.definitions[holder.id])
            return False
    return True


def _type_fault(v: Validation, built_in: BuiltIn, *, may_be_arrayed: bool) -> str | None:
    shape, type = built_in.facts.shape, built_in.type
    if shape is None or fits(type, shape):
        return None
    if may_be_arrayed and type.opcode == OP.TypeArray and fits(type.element, shape):
        return None
    fault = f"is {v.describe(type)}, but must be {shape_name(shape)}"
    return f"{fault}, or an array of that" if may_be_arrayed else fault


def _check_use(v: Validation, built_in: BuiltIn, holder: Holder, entry: Entry) -> None:
    facts = built_in.facts
    if facts.shape is None:
        return
    may_be_arrayed = built_in.member is None and entry.stage in facts.arrayed
    if facts.primitive and entry.stage == STAGE.MeshEXT:
        check_for_primitives(v, built_in, facts.shape, holder, entry)
    elif facts.arrayed and (fault := _type_fault(v, built_in, may_be_arrayed=may_be_arrayed)):
        on = None if facts.primitive else built_in.first_use(holder, entry)
        built_in.refuse(TYPE, fault, "type", on)
    if not _check_stage(v, built_in, holder, entry):
        return
    if facts.mode is not None and facts.mode not in entry.modes:
        fault = f"needs the mode {mode_name(facts.mode)}, which {entry_name(entry)} lacks"
        on = None if facts.primitive else built_in.first_use(holder, entry)
        built_in.refuse(NEED, fault, "mode", on)
    if entry.stage in facts.capability_stages and not v.can_skip(*facts.capabilities):
        subject, on = f"{built_in.name} in {entry_name(entry)}", built_in.first_use(holder, entry)
        v.require(subject, facts.capabilities, vuid=facts.vuids.get("capability"), on=on)


def _check_stage(v: Validation, built_in: BuiltIn, holder: Holder, entry: Entry) -> bool:
    facts = built_in.facts
    stages = dict.fromkeys((*facts.output, *facts.input, *facts.constant))
    if entry.stage not in stages:
        fault = f"is for the {any_of('ExecutionModel', stages)} stage, not {entry_name(entry)}"
        built_in.refuse(BUILT_IN_STAGE, fault, "stage", built_in.first_use(holder, entry))
        return False
    is_input = holder.storage == STORAGE.Input
    if holder.storage is None or entry.stage in (facts.input if is_input else facts.output):
        return True
    found, needed = ("input", "output") if is_input else ("output", "input")
    fault = f"is an {found}, but in {entry_name(entry)} it must be an {needed}"
    on = built_in.first_use(holder, entry)
    if is_input and entry.stage in facts.tolerated:
        v.warn(STORAGE_CLASS, f"{built_in.subject} {fault}", on=on)
        return True
    built_in.refuse(STORAGE_CLASS, fault, found, on)
    return False
