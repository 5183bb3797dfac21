"""An id's decorations as users see them: with enums, typed parameters and their instruction."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from spvtables._analysis.lookups import Lookups
from spvtables._core.pickling import public
from spvtables._generated.roles import MEMBER_DECORATIONS

if TYPE_CHECKING:
    from spvtables._binary.instruction import Instruction
    from spvtables._binary.module import Module
    from spvtables.enums import Decoration


@public
@dataclass(frozen=True, slots=True)
class AppliedDecoration:
    """A decoration with its parameters. `member` is None where it is about the id itself.

    `instruction` is the one that states it; for a group, the one that decorates the group.
    """

    decoration: Decoration | int
    operands: tuple[Any, ...]
    member: int | None
    instruction: Instruction


def decorations_of(module: Module, id: int) -> list[AppliedDecoration]:
    found = []
    for each in Lookups.of(module).annotations.decorations(id):
        statement = each.origin
        kind, *operands = statement.operands[1 + (statement._number in MEMBER_DECORATIONS) :]
        found.append(AppliedDecoration(kind, tuple(operands), each.member, statement))
    return found
