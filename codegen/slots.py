"""Operands as the runtime's general path sees them: shared `Slot` constants."""

import re
from dataclasses import dataclass

from codegen.model import PAIRS, PLAIN_ROLES, Entry, Grammar, Operand

_SUFFIXES = {"": "", "?": "_opt", "*": "_any", "~": "_paired"}


@dataclass(frozen=True)
class Slot:
    role: str
    kind: str
    quantifier: str
    name: str
    partner: "Slot | None" = None


def slot_of(operand: Operand, grammar: Grammar) -> Slot:
    """A pair becomes its first half, with the second as its partner."""
    if operand.kind in PAIRS:
        first, second = PAIRS[operand.kind]
        # "~" marks a second half that Khronos's tools do not insist on.
        partner = Slot(*second, "~" if first == second else "", operand.name)
        return Slot(*first, operand.quantifier, operand.name, partner)
    role = PLAIN_ROLES.get(operand.kind)
    if role is None:
        role = "mask" if grammar.tables[operand.kind].flavour == "mask" else "enum"
    return Slot(role, operand.kind, operand.quantifier, operand.name)


class SlotNames:
    """Names every distinct slot after its content, so that an upgrade renames none."""

    def __init__(self, grammar: Grammar) -> None:
        self._grammar = grammar
        self.names: dict[Slot, str] = {}
        self._taken: set[str] = set()
        tables = [*grammar.tables.values()]
        tables += [table for release in grammar.history for table in release.tables]
        for table in tables:
            for entry in table.entries:
                self.of(entry)

    def of(self, entry: Entry) -> list[str]:
        """The constants for an entry's operands, less its result type and result."""
        return [self._name(slot_of(operand, self._grammar)) for operand in entry.arguments]

    def _name(self, slot: Slot) -> str:
        if slot not in self.names:
            pair = ""
            if slot.partner:
                self._name(slot.partner)
                pair = f"With{slot.partner.kind}"
            words = re.findall(r"[A-Za-z0-9]+", f"{slot.kind}{pair} {slot.name}")
            name = "_".join(words[:6]) + _SUFFIXES[slot.quantifier]
            while name in self._taken:
                name += "_"
            self._taken.add(name)
            self.names[slot] = name
        return self.names[slot]
