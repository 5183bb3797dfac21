"""The names and decorations of an id."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from spvtables._binary.index import by_target
from spvtables._generated import opcodes
from spvtables._generated.roles import MEMBER_DECORATIONS

if TYPE_CHECKING:
    from spvtables._binary.instruction import Instruction
    from spvtables._binary.module import Module
    from spvtables.enums import Decoration

GROUP_OPCODES = (opcodes.OpGroupDecorate, opcodes.OpGroupMemberDecorate)
_NAME_OPCODES = (opcodes.OpName, opcodes.OpMemberName)


@dataclass(frozen=True, slots=True)
class AppliedDecoration:
    """A decoration with its parameters. `member` is None where it is about the id itself.

    `instruction` is the one that states it; for a group, the one that decorates the group.
    """

    decoration: Decoration | int
    operands: tuple[Any, ...]
    member: int | None
    instruction: Instruction


def names_of(module: Module, id: int) -> dict[int | None, str]:
    """The name of the id, under None, and of each member. The first name wins."""
    names: dict[int | None, str] = {}
    for instruction in module._index(by_target).get(id):
        if instruction._form.number in _NAME_OPCODES and not instruction.problem:
            _, *member, name = instruction.operands
            names.setdefault(member[0] if member else None, name)
    return names


def decorations_of(module: Module, id: int) -> list[AppliedDecoration]:
    found = []
    seen: set[tuple[int, int | None]] = set()
    for instruction in module._index(by_target).get(id):
        if instruction._form.number not in GROUP_OPCODES:
            found += _stated_by(instruction, None)
            continue
        group = instruction._form.words[instruction._at + 1]
        for member in _members_in_group(module, instruction, id):
            if (group, member) not in seen:
                seen.add((group, member))
                for stated in module._index(by_target).get(group):
                    found += _stated_by(stated, member)
    return found


def _members_in_group(module: Module, listing: Instruction, target: int) -> list[int | None]:
    if listing._form.number == opcodes.OpGroupDecorate:
        return [None]
    # A group may list thousands of structs, and each of them asks in turn.
    if id(listing) not in module._group_members:
        members: dict[int, list[int | None]] = {}
        for struct, member in zip(listing.words[2::2], listing.words[3::2], strict=False):
            members.setdefault(struct, []).append(member)
        module._group_members[id(listing)] = members
    return module._group_members[id(listing)].get(target, [])


def _stated_by(instruction: Instruction, member: int | None) -> list[AppliedDecoration]:
    opcode = instruction._form.number
    if opcode in _NAME_OPCODES or opcode in GROUP_OPCODES:
        return []
    operands = instruction.operands[1:]
    if opcode in MEMBER_DECORATIONS and operands:
        member, operands = operands[0], operands[1:]
    return [AppliedDecoration(operands[0], operands[1:], member, instruction)] if operands else []
