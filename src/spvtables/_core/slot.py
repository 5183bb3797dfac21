"""An expected operand: what the walker, the writer and the assembler all step through."""

# An instruction's *lead* is the number of words between its first word and its other operands.
# That is also the place of its result id.
NO_RESULT, RESULT_ONLY, TYPE_AND_RESULT = 0, 1, 2

_EXPECTED = {
    "id": "an id",
    "integer": "an unsigned 32-bit integer",
    "float": "a float",
    "string": "a string",
    "number": "a number",
    "extended": "an extended instruction",
    "operation": "an opcode that OpSpecConstantOp allows",
}


class Slot:
    """`role` says how the operand is stored: "enum", "mask" or a key of `_EXPECTED`.

    The quantifier is the grammar's, or "~" for a required id that Khronos's tools do not insist
    on. `partner` is the second half of a pair.
    """

    __slots__ = ("kind", "name", "partner", "quantifier", "role")

    def __init__(
        self, role: str, kind: str, quantifier: str, name: str, partner: "Slot | None" = None
    ) -> None:
        self.role = role
        self.kind = kind
        self.quantifier = quantifier
        self.name = name
        self.partner = partner

    @property
    def spelling(self) -> str:
        """The kind as the grammar spells it, without the set that it belongs to."""
        return self.kind.rpartition(".")[2]

    def __str__(self) -> str:
        expected = _EXPECTED.get(self.role) or f"a value of {self.spelling}"
        return f"{expected} ({self.name})" if self.name else expected


Slots = tuple[Slot, ...]
# number -> (name, the operands that follow)
Rows = dict[int, tuple[str, Slots]]
# name -> (number, lead, the operands that follow)
Meanings = dict[str, tuple[int, int, Slots]]


def take(pending: list[Slot]) -> Slot:
    """The next slot from a stack of them. A repeated slot stays, under its partner."""
    slot = pending[-1]
    if slot.quantifier != "*":
        pending.pop()
    if slot.partner:
        pending.append(slot.partner)
    return slot
