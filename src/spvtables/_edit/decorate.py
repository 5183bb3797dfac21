"""Edits to decorations."""

from collections.abc import Iterable, Mapping

from spvtables._analysis.annotations import GROUP_OPCODES
from spvtables._analysis.applied import AppliedDecoration
from spvtables._binary.index import by_target
from spvtables._binary.instruction import Instruction
from spvtables._binary.module import Module, checked_module
from spvtables._core.errors import EditError, EditOperandError, EncodeError, brief
from spvtables._core.ids import Id
from spvtables._edit.sections import add_instruction
from spvtables._generated import opcodes, roles
from spvtables._generated.enumerants import ENUMERANTS
from spvtables._generated.instructions import INSTRUCTIONS
from spvtables.enums import Decoration

_OPCODES = {INSTRUCTIONS[opcode][0]: opcode for opcode in roles.DECORATIONS}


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


def first_parameters(
    decorations: Iterable[AppliedDecoration],
) -> dict[tuple[int | None, int], int]:
    """(member, decoration) -> its first parameter, or 1 if it has none. The first one wins."""
    found: dict[tuple[int | None, int], int] = {}
    for each in decorations:
        found.setdefault((each.member, each.decoration), each.operands[0] if each.operands else 1)
    return found


def set_decoration(
    module: Module,
    target: int,
    decoration: Decoration,
    *operands: object,
    member: int | None = None,
) -> None:
    """Give `target`, or one of its members, this decoration in place of any of the same kind.

    If the old one came through a group, the target leaves the group and keeps its other
    decorations.
    """
    definition = checked_module(module).definition(target)
    if definition is None:
        raise EditError(f"the module does not define the id {brief(target)}")
    new = _decoration(module, target, member, decoration, operands)
    is_struct = definition._form.number == opcodes.OpTypeStruct
    if member is not None and not (is_struct and member < len(definition.operands)):
        raise EditError(f"%{target} has no member {member}")
    _apply(module, new)


def remap_bindings(module: Module, mapping: Mapping[tuple[int, int], tuple[int, int]]) -> None:
    """Move every resource at each (set, binding) key to its value, all at once, so swaps work."""
    if not isinstance(mapping, Mapping):
        raise TypeError(f"expected a mapping, not {type(mapping).__name__}")
    slots: dict[tuple[int, int], list[Id]] = {}
    for variable in checked_module(module).find(*roles.VARIABLES):
        if (id := variable.result_id) is not None:
            found = first_parameters(module.decorations(id))
            if (binding := found.get((None, Decoration.Binding))) is not None:
                slot = (found.get((None, Decoration.DescriptorSet), 0), binding)
                slots.setdefault(slot, []).append(id)

    changes = []
    for old, new in mapping.items():
        if not all(isinstance(each, (tuple, list)) and len(each) == 2 for each in (old, new)):
            raise TypeError("the mapping goes from (set, binding) to (set, binding)")
        if old not in slots:
            raise EditError(f"no resource has set {brief(old[0])} and binding {brief(old[1])}")
        for decoration, was, value in zip(
            (Decoration.DescriptorSet, Decoration.Binding), old, new, strict=True
        ):
            if value != was:
                changes += [
                    _decoration(module, id, None, decoration, (value,)) for id in slots[old]
                ]
    for change in changes:
        _apply(module, change)


def _decoration(
    module: Module, target: int, member: int | None, decoration: int, operands: tuple[object, ...]
) -> Instruction:
    """Parameters that are ids, or only strings, call for an opcode of their own."""
    row = ENUMERANTS["Decoration"].get(decoration)
    kinds = {slot.role for slot in row[1]} if row else set()
    opname = "OpDecorate" if member is None else "OpMemberDecorate"
    if "id" in kinds:
        opname += "Id" if member is None else "IdEXT"
    elif kinds == {"string"}:
        opname += "String"
    if opname not in _OPCODES:
        raise EditError(f"the pinned grammar lacks {opname}")
    place = (target,) if member is None else (target, member)
    return make(module, _OPCODES[opname], (*place, decoration, *operands))


def _apply(module: Module, new: Instruction) -> None:
    target, *rest = new.operands
    member = rest.pop(0) if new._form.number in roles.MEMBER_DECORATIONS else None

    def same_kind() -> list[Instruction]:
        found = module.decorations(target)
        return [e.instruction for e in found if (e.member, e.decoration) == (member, rest[0])]

    for group in {each.words[1] for each in same_kind()} - {target}:
        _leave_group(module, Id(group), target, member)
    old = same_kind()
    definition = module.definition(target)
    if old:
        module.replace(old[0], new)
        for repeated in old[1:]:
            module.remove(repeated)
    elif definition and definition._form.number == opcodes.OpDecorationGroup:
        module.insert_before(definition, new)
    else:
        add_instruction(module, new)


def _leave_group(module: Module, group: Id, target: Id, member: int | None) -> None:
    """Give the target its own copy of each of the group's decorations."""
    for each in module.decorations(group):
        stated = each.instruction
        if member is None:
            copy = stated.replace(operands=(target, *stated.operands[1:]))
        else:
            opname = stated.name.replace("OpDecorate", "OpMemberDecorate")
            opcode = _OPCODES.get(opname) or _OPCODES.get(f"{opname}EXT", opcodes.OpMemberDecorate)
            head = len(stated.words) + 1 << 16 | opcode
            copy = Instruction.from_words((head, target, member, *stated.words[2:]))
        add_instruction(module, copy)

    entry = (target,) if member is None else (target, member)
    for listing in module._index(by_target).get(target):
        words = listing.words
        if listing._form.number == GROUP_OPCODES[member is not None] and words[1] == group:
            entries = (words[at : at + len(entry)] for at in range(2, len(words), len(entry)))
            kept = [word for each in entries if each != entry for word in each]
            if kept:
                module.replace(listing, listing.replace(operands=(group, *kept)))
            else:
                module.remove(listing)
