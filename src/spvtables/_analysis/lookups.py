"""Questions about single ids, on a module that is being edited."""

from __future__ import annotations

from typing import TYPE_CHECKING

from spvtables._analysis.ids.annotations import GROUP_OPCODES, NAME_OPCODES, Annotations, name_in
from spvtables._analysis.ids.definitions import LiveDefinitions
from spvtables._analysis.types.table import Types
from spvtables._binary.container import index
from spvtables._binary.container.analysis import Analysis
from spvtables._generated.roles import SECTIONS

if TYPE_CHECKING:
    from collections.abc import Sequence

    from spvtables._binary.instruction import Instruction
    from spvtables._binary.module import Module
    from spvtables._binary.operands.anatomy import Words


class Lookups(Analysis):
    """`definitions`, `types` and `annotations`, which follow each edit at a constant cost.

    `Snapshot` has the same three, and answers questions about the whole module too.
    """

    def __init__(self, module: Module) -> None:
        self._by_target = module._index(index.by_target)
        self._by_named = module._index(_by_named)
        self._listings: dict[int, Words] = {}
        self.definitions = LiveDefinitions(module._index(index.by_result))
        self.types = Types(self.definitions)
        self.annotations: Annotations[Instruction] = Annotations(self._about)

    def follow(self, added: Sequence[Instruction], removed: Sequence[Instruction]) -> bool:
        for instruction in (*added, *removed):
            for result in index.by_result(instruction):
                # A type that has been read may rest on a declaration that has been asked for.
                if self.definitions.pop(result, None) and instruction._number in SECTIONS:
                    self.types = Types(self.definitions)
            for target in index.by_target(instruction):
                self._listings.pop(id(instruction), None)
                self.annotations.forget(target)
        return True

    def name(self, id: int, member: int | None) -> str | None:
        """One name, found without reading those of the other members."""
        statement = self._by_named.first((id, member))
        stated = name_in(statement.words) if statement else None
        return stated[1] if stated else None

    def _about(self, target: int) -> list[tuple[Words, Instruction]]:
        return [(self._words(each), each) for each in self._by_target.get(target)]

    def _words(self, statement: Instruction) -> Words:
        if statement._number not in GROUP_OPCODES:
            return statement.words
        # A group's listing can be long, and each id in it asks for it.
        if id(statement) not in self._listings:
            self._listings[id(statement)] = statement.words
        return self._listings[id(statement)]


def _by_named(instruction: Instruction) -> Sequence[tuple[int, int | None]]:
    stated = name_in(instruction.words) if instruction._number in NAME_OPCODES else None
    return ((instruction.words[1], stated[0]),) if stated else ()
