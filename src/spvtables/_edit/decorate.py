"""Sets a decoration."""

from collections.abc import Iterable, Sequence

from spvtables._analysis.ids.annotations import GROUP_OPCODES
from spvtables._analysis.lookups import Lookups
from spvtables._binary.instruction import Instruction
from spvtables._binary.module import Module
from spvtables._binary.tables.known import OP
from spvtables._core.errors import EditError, brief
from spvtables._edit.annotations import Subject, leave_groups
from spvtables._edit.safety import make, whole_edit
from spvtables._edit.sections import add_to_section
from spvtables._generated import roles
from spvtables._generated.enumerants import ENUMERANTS
from spvtables._generated.instructions import INSTRUCTIONS
from spvtables.enums import Decoration


@whole_edit
def set_decoration(
    module: Module,
    target: int,
    decoration: Decoration,
    *operands: object,
    member: int | None = None,
) -> None:
    """Gives the target the decoration in place of any of its kind, and checks no validity."""
    put_statement(module, statement_for(module, target, decoration, operands, member))


def statement_for(
    module: Module, target: int, decoration: int, operands: Iterable[object], member: int | None
) -> Instruction:
    if module.definition(target) is None:
        raise EditError(f"the module does not define the id {brief(target)}")
    subject = (target,) if member is None else (target, member)
    opcode = _opcode_for(decoration, is_member=member is not None)
    new = make(module, opcode, (*subject, decoration, *operands))
    if member is not None:
        struct = Lookups.of(module).types[target]
        if not (struct.is_struct and member < len(struct.member_ids)):
            raise EditError(f"%{target} has no member {member}")
    return new


def put_statement(module: Module, new: Instruction) -> None:
    key = by_subject_and_kind(new)[0]
    definition = module.definition(key[0])
    if old := _own_statements(module, key[:-1], key[-1]):
        module.replace(old[0], new)
        for repeated in old[1:]:
            module.remove(repeated)
    elif definition and definition._number == OP.DecorationGroup:
        module.insert_before(definition, new)
    else:
        add_to_section(module, new, roles.SECTIONS[new._number])


def remove_decoration(module: Module, subject: Subject, kind: int) -> None:
    for statement in _own_statements(module, subject, kind):
        module.remove(statement)


def _own_statements(module: Module, subject: Subject, kind: int) -> list[Instruction]:
    """The decorations of one kind, once none of them is shared through a group."""
    leave_groups(module, subject, kind)
    return module._index(by_subject_and_kind).get((*subject, kind))


def _opcode_for(decoration: int, *, is_member: bool) -> int:
    """Parameters that are ids, or only strings, call for an opcode of their own."""
    row = ENUMERANTS["Decoration"].get(decoration)
    parameters = {slot.role for slot in row[1]} if row else set()
    name = "MemberDecorate" if is_member else "Decorate"
    if "id" in parameters:
        name += "IdEXT" if is_member else "Id"
    elif parameters == {"string"}:
        name += "String"
    if OP[name] not in INSTRUCTIONS:
        raise EditError(f"the pinned grammar lacks Op{name}")
    return OP[name]


def by_subject_and_kind(instruction: Instruction) -> Sequence[tuple[int, ...]]:
    opcode = instruction._number
    if opcode not in roles.DECORATIONS or opcode in GROUP_OPCODES:
        return ()
    words = instruction.words
    length = 3 if opcode in roles.MEMBER_DECORATIONS else 2
    return (words[1 : 1 + length],) if len(words) > length else ()
