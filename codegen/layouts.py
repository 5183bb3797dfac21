"""Works out which instructions get a specialised path, and of what shape.

An instruction's first word gives its opcode and length. For most first words that also fixes
what each later word is: an id (`i`), a number (`n`) or an enumerant (`e`). An enumerant may
bring parameters, so each layout lists the values for which it holds. All else is left to the
runtime's general path.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from codegen.model import Entry, Grammar, Table
from codegen.slots import Slot, slot_of

# Enough for a shuffle of two 16-component vectors. Longer lists are rare.
_MOST_OPERANDS = 18
# All combinations of this many low bits of a mask get a layout; higher bits only on their own.
_COMBINED_BITS = 4
_CODES = {"id": "i", "integer": "n"}


@dataclass(frozen=True, order=True)
class Shape:
    lead: int
    codes: str

    @property
    def name(self) -> str:
        return f"{('plain', 'result', 'typed')[self.lead]}_{self.codes or 'alone'}"


@dataclass(frozen=True)
class Layout:
    head: int
    opname: str
    shape: Shape
    choice: str


class Layouts:
    """The layouts of a grammar, their distinct shapes, and the enumerants that they cover."""

    def __init__(self, grammar: Grammar) -> None:
        self._grammar = grammar
        self._variants = {
            key: self._group_by_parameters(table)
            for key, table in grammar.tables.items()
            if table.flavour != "instructions"
        }
        by_head: dict[int, Layout] = {}
        for entry in grammar.instructions.entries:
            for codes, choice in self._expand(self._slots(entry), "", ""):
                head = (1 + entry.lead + len(codes)) << 16 | entry.value
                # Of two layouts of one length, the first has the oldest, commonest enumerants.
                by_head.setdefault(head, Layout(head, entry.name, Shape(entry.lead, codes), choice))
        self.layouts = list(by_head.values())
        self.shapes = sorted({layout.shape for layout in self.layouts})
        used = {layout.choice for layout in self.layouts}
        self.choices = {
            f"{kind}:{codes}": texts
            for kind, variants in self._variants.items()
            for codes, texts in variants.items()
            if f"{kind}:{codes}" in used
        }

    def id_counts(self, table: Table) -> dict[int, tuple[int, int]]:
        """For each extended instruction that takes only ids: the fewest and the most."""
        counts = {}
        for entry in table.entries:
            slots = self._slots(entry)
            if all(slot.role == "id" and not slot.partner for slot in slots):
                quantifiers = [slot.quantifier for slot in slots]
                required = len("".join(each or "1" for each in quantifiers).rstrip("?*"))
                counts[entry.value] = (required, 0xFFFF if "*" in quantifiers else len(slots))
        return counts

    def _slots(self, entry: Entry) -> list[Slot]:
        return [slot_of(operand, self._grammar) for operand in entry.arguments]

    def _expand(self, slots: list[Slot], codes: str, choice: str) -> Iterator[tuple[str, str]]:
        if not slots or slots[0].quantifier in ("?", "*"):
            yield codes, choice
        if not slots or len(codes) >= _MOST_OPERANDS:
            return
        slot = slots[0]
        rest = slots if slot.quantifier == "*" else slots[1:]
        if slot.partner:
            rest = [slot.partner, *rest]
        if slot.role in _CODES:
            yield from self._expand(rest, codes + _CODES[slot.role], choice)
        elif slot.kind in self._variants and not choice:
            for parameters in self._variants[slot.kind]:
                yield from self._expand(rest, f"{codes}e{parameters}", f"{slot.kind}:{parameters}")

    def _group_by_parameters(self, table: Table) -> dict[str, dict[int, str]]:
        """The text of each value, under the codes of the parameters that follow it."""
        groups: dict[str, dict[int, str]] = {}
        for entries in _spellings(table):
            slots = [slot for entry in entries for slot in self._slots(entry)]
            if all(slot.role in _CODES and not slot.quantifier for slot in slots):
                texts = groups.setdefault("".join(_CODES[slot.role] for slot in slots), {})
                value = sum(entry.value for entry in entries)
                texts[value] = "|".join(entry.name for entry in entries)
        return groups


def _spellings(table: Table) -> list[list[Entry]]:
    """The entries that spell each value worth a layout, lowest value first."""
    entries = sorted(table.entries, key=lambda entry: entry.value)
    if table.flavour != "mask":
        return [[entry] for entry in entries]
    bits = [entry for entry in entries if entry.value.bit_count() == 1]
    low = bits[:_COMBINED_BITS]
    combined = [
        [entry for place, entry in enumerate(low) if subset >> place & 1]
        for subset in range(1, 1 << len(low))
    ]
    zero = [[entry] for entry in entries if entry.value == 0]
    return zero + combined + [[entry] for entry in bits[_COMBINED_BITS:]]
