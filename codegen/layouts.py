"""Works out which instructions get a specialised path, and of what shape.

An instruction's first word gives its opcode and length. For most first words that also fixes
what each later word is: an id, a number or an enumerant. An enumerant may bring parameters, so
each layout lists the values for which it holds. All else is left to the runtime's general path.
"""

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass

from codegen.model import Entry, Grammar, Table
from codegen.slots import Slot, slot_of
from codegen.word_shapes import ENUMERANT, ID, NUMBER, Shape

# Enough for OpTypeImage. Instructions with more operands, lists aside, are rare.
_MOST_OPERANDS = 8
# A list of operands is written out while the instruction has no more than this many. With 18,
# the generated code was 2.4 times as long, and libclc took 0.5% fewer machine instructions to print.
_MOST_WRITTEN_OUT = 6
# All combinations of this many low bits of a mask get a layout; higher bits only on their own.
_COMBINED_BITS = 4
_CODES = {"id": ID, "integer": NUMBER}
# The choices of the specialised printers that are not generated.
_BESIDE_LAYOUTS = ("BuiltIn:", "Decoration:i", "ExecutionModel:", "LinkageType:")
_COMMENT_WIDTH = 98


@dataclass(frozen=True)
class Layout:
    """`choices` has a key into `Layouts.choices` for each enumerant of the shape.

    The repeated operands of a shape come in groups of `step`.
    """

    shape: Shape
    choices: tuple[str, ...]
    step: int = 0

    @property
    def row(self) -> tuple[int, int, str, tuple[str, ...]]:
        return self.shape.word_count + self.step, self.step, self.shape.name, self.choices


class Layouts:
    """The layouts of a grammar by opcode name, their shapes, and the enumerants that they cover."""

    def __init__(self, grammar: Grammar) -> None:
        self._grammar = grammar
        self._variants = {
            key: self._group_by_parameters(table)
            for key, table in grammar.tables.items()
            if table.flavour != "instructions"
        }
        self.by_opname = {
            entry.name: layouts
            for entry in grammar.instructions.entries
            if (layouts := self._layouts_of(entry))
        }
        self._served: dict[Shape, list[str]] = {}
        used = set(_BESIDE_LAYOUTS)
        for opname, layouts in self.by_opname.items():
            for layout in layouts:
                self._served.setdefault(layout.shape, []).append(opname)
                used.update(layout.choices)
        self.shapes = sorted(self._served)
        self.choices = {
            f"{kind}:{codes}": texts
            for kind, variants in self._variants.items()
            for codes, texts in variants.items()
            if f"{kind}:{codes}" in used
        }
        self.choices["Decoration:s"] = {
            entry.value: entry.name
            for (entry,) in _spellings(grammar.tables["Decoration"])
            if [(slot.role, slot.quantifier) for slot in self._slots(entry)] == [("string", "")]
        }

    def served_by(self, shape: Shape) -> list[str]:
        """The names of the opcodes that may have a shape, as the lines of a comment."""
        return textwrap.wrap(", ".join(self._served[shape]), _COMMENT_WIDTH)

    def calls(self, table: Table) -> dict[int, tuple[str, int, int]]:
        """For each extended instruction that takes only ids: its name, the fewest and the most."""
        counts = {}
        for entry in table.entries:
            slots = self._slots(entry)
            if all(slot.role == "id" and not slot.partner for slot in slots):
                quantifiers = [slot.quantifier for slot in slots]
                required = len("".join(each or "1" for each in quantifiers).rstrip("?*"))
                most = 0xFFFF if "*" in quantifiers else len(slots)
                counts[entry.value] = (entry.name, required, most)
        return counts

    def _slots(self, entry: Entry) -> list[Slot]:
        return [slot_of(operand, self._grammar) for operand in entry.arguments]

    def _layouts_of(self, entry: Entry) -> list[Layout]:
        """One for each length, and last the one that serves all longer lists."""
        found = self._expand(self._slots(entry), entry.lead, "", ())
        chosen: dict[tuple[bool, int], Layout] = {}
        # Of two layouts of one length, the first has the fewest, oldest and commonest enumerants.
        for layout in sorted(found, key=lambda layout: len(layout.choices)):
            chosen.setdefault((True, 0) if layout.step else (False, layout.row[0]), layout)
        return [chosen[key] for key in sorted(chosen)]

    def _expand(
        self, slots: list[Slot], lead: int, codes: str, choices: tuple[str, ...]
    ) -> Iterator[Layout]:
        if len(codes) > _MOST_OPERANDS:
            return
        if not slots or slots[0].quantifier in ("?", "*"):
            yield Layout(Shape(lead, codes), choices)
        if not slots:
            return
        slot, rest = slots[0], slots[1:]
        if slot.quantifier == "*":
            yield from _lists_of(slot, lead, codes, choices)
        elif slot.role in _CODES and not slot.partner:
            yield from self._expand(rest, lead, codes + _CODES[slot.role], choices)
        else:
            for parameters in self._variants.get(slot.kind, ()):
                if choices and (parameters or not choices[0].endswith(":")):
                    continue  # Several enumerants, some with parameters: rare, and many shapes.
                choice = f"{slot.kind}:{parameters}"
                longer = codes + ENUMERANT + parameters
                yield from self._expand(rest, lead, longer, (*choices, choice))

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


def _lists_of(slot: Slot, lead: int, codes: str, choices: tuple[str, ...]) -> Iterator[Layout]:
    """The layouts of an instruction that ends in one or more of a repeated operand, or pair."""
    roles = [slot.role, slot.partner.role] if slot.partner else [slot.role]
    if not all(role in _CODES for role in roles):
        return
    group = "".join(_CODES[role] for role in roles)
    for times in range(1, (_MOST_WRITTEN_OUT - len(codes)) // len(group) + 1):
        yield Layout(Shape(lead, codes + group * times), choices)
    if len(set(group)) == 1:
        yield Layout(Shape(lead, codes, group[0]), choices, step=len(group))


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
