"""What each decoration may stand on. The facts are in grammar/decorations.toml."""

from spvtables._binary.operands.anatomy import Anatomy, Words
from spvtables._binary.operands.context import lead_of
from spvtables._binary.tables.known import BUILT_IN, CAPABILITY, DECORATION, OP
from spvtables._binary.tables.spellings import name_of
from spvtables._core.interface_facts import DecorationFacts, Targets
from spvtables._core.slot import TYPE_AND_RESULT
from spvtables._generated.decorations import DECORATIONS
from spvtables._generated.roles import TYPES, VARIABLES
from spvtables._validate.context import Context, either
from spvtables._validate.interface._decorated import Statements, Use, read_statement
from spvtables._validate.interface._wording import (
    any_of,
    decoration_name,
    made_by,
    standalone,
    storage_name,
    target_name,
)
from spvtables._validate.registry import checks, checks_module
from spvtables._validate.rules import Broken, Rule
from spvtables._validate.validation import Validation

TARGET = Rule(
    "decoration-target",
    "Each decoration is for certain things. Block is for a struct type, for example, Binding for "
    "a variable, and MatrixStride for a member of a struct.",
)
STORAGE_CLASS = Rule(
    "decoration-storage-class",
    "Some decorations only mean something in certain storage classes. Binding is for resources, "
    "for example, and Flat for a stage's inputs and outputs.",
)
NOT_IN_VULKAN = Rule(
    "decoration-not-in-vulkan",
    "Vulkan has no GLSLShared or GLSLPacked layout. Every offset and stride is stated instead.",
)

MEMORY_OBJECTS = frozenset(VARIABLES) | OP("FunctionParameter RawAccessChainNV BufferPointerEXT")
_ANYWHERE = DecorationFacts()
_KIND_WORDS = {
    "member": "a struct member",
    "id": "an id",
    "memory": "a variable, a pointer parameter",
    "object": "a value",
    "non_type": "an id that is no type",
}


def _may_be_misplaced(anatomy: Anatomy) -> bool:
    """Every member is as good as any other for a decoration that members may have."""
    if anatomy.opcode != OP.MemberDecorate or not anatomy.enumerants:
        return True
    facts = DECORATIONS.get(anatomy.enumerants[0][1], _ANYWHERE)
    targets = (facts.on, facts.advised or facts.on)
    return not (facts.vulkan and all("member" in each.kinds for each in targets))


@checks("Decorate DecorateId MemberDecorate", by="operands", only=_may_be_misplaced)
def _target(v: Context, words: Words) -> None:
    use = read_statement(words)
    facts = DECORATIONS.get(use.kind, _ANYWHERE)
    if v.is_vulkan and not facts.vulkan:
        message = f"Vulkan does not allow {decoration_name(use.kind)}"
        raise Broken(NOT_IN_VULKAN, message, at=2, vuid=standalone(v, facts.vuid))
    if v.opcode_of(use.target) == OP.DecorationGroup:
        return
    if fault := _target_fault(v, use, facts.on):
        if facts.on_target and use.member is None:
            raise Broken(TARGET, fault, on=v.definitions[use.target])
        raise Broken(TARGET, fault, at=1, related=(use.target,))
    if facts.advised and (fault := _target_fault(v, use, facts.advised)):
        v.warn(TARGET, fault, at=1, related=(use.target,))
    if use.member is None:
        if use.kind == DECORATION.BuiltIn:
            _check_built_in_target(v, use)
        _check_storage_class(v, use, facts)


@checks_module
def _targets_of_groups_and_strings(v: Validation) -> None:
    """spirv-val looks at few of these, so most faults are warnings."""
    statements, words = v.snapshot.derived(Statements), v.snapshot.words
    if not statements.listings and OP.DecorateString not in v.snapshot.opcodes:
        return
    for kind in sorted(statements.by_kind.keys() & DECORATIONS.keys()):
        facts = DECORATIONS[kind]
        for use in statements.uses(kind):
            statement = words[use.statement]
            if statement[1] == use.target and statement[0] & 0xFFFF != OP.DecorateString:
                continue
            is_checked = facts.in_groups and use.member is None and statement[1] != use.target
            fault = _target_fault(v, use, facts.on)
            if fault and is_checked:
                v.report(TARGET, fault, v.definitions[use.target])
            elif fault:
                v.warn(TARGET, fault, on=v.definitions[use.target])
            elif is_checked:
                try:
                    _check_storage_class(v, use, facts)
                except Broken as finding:
                    v.record(finding)


def _target_fault(v: Context, use: Use, targets: Targets) -> str | None:
    if "member" in targets.kinds if use.member is not None else _fits(v, use.target, targets):
        return None
    allowed = [word for kind in targets.kinds for word in _KIND_WORDS[kind].split(", ")]
    allowed += [f"an {name_of('Op', opcode)}" for opcode in targets.opcodes]
    name, target = decoration_name(use.kind), target_name(v, use.target, use.member)
    if use.member is not None:
        return f"{name} cannot decorate a struct member, as it does {target}"
    return f"{name} is for {either(allowed)}, but {target} is {made_by(v, use.target)}"


def _fits(v: Context, id: int, targets: Targets) -> bool:
    head = v.definitions[id][0]
    opcode, kinds = head & 0xFFFF, targets.kinds
    return (
        "id" in kinds
        or opcode in targets.opcodes
        or ("memory" in kinds and opcode in MEMORY_OBJECTS and v.type_of(id).is_pointer)
        or ("object" in kinds and lead_of(head) == TYPE_AND_RESULT and not v.type_of(id).is_void)
        or ("non_type" in kinds and opcode not in TYPES)
    )


def _check_built_in_target(v: Context, use: Use) -> None:
    if use.parameters[0] == BUILT_IN.WorkgroupSize and v.has(CAPABILITY.Shader):
        fits, needed = v.is_constant(use.target), "a constant"
    else:
        fits, needed = v.opcode_of(use.target) in VARIABLES, "a variable or a struct member"
    if not fits:
        message = (
            f"the built-in {name_of('BuiltIn', use.parameters[0])} must be {needed}, "
            f"but {v.name(use.target)} is {made_by(v, use.target)}"
        )
        raise Broken(TARGET, message, at=1, related=(use.target,))


def _check_storage_class(v: Context, use: Use, facts: DecorationFacts) -> None:
    # Component means nothing elsewhere in any environment.
    is_universal = use.kind == DECORATION.Component and v.opcode_of(use.target) in VARIABLES
    if not (facts.storage and (v.is_vulkan or is_universal)):
        return
    storage = v.type_of(use.target).storage_class
    if storage not in facts.storage:
        message = (
            f"{decoration_name(use.kind)} is for {any_of('StorageClass', facts.storage)} "
            f"variables, but {v.name(use.target)} is in {storage_name(storage)}"
        )
        vuid = standalone(v, facts.vuid)
        if facts.in_groups:
            raise Broken(STORAGE_CLASS, message, vuid=vuid, on=v.definitions[use.target])
        raise Broken(STORAGE_CLASS, message, at=1, vuid=vuid, related=(use.target,))
