"""Finds the generated functions' shape for an instruction. `_generated/layouts.py` explains it."""

from spvtables._generated.layouts import LAYOUTS
from spvtables._generated.opcodes import OPNAMES

_MOST_REMEMBERED_WORDS = 64


def is_worth_remembering(head: int) -> bool:
    """Whether to keep what was worked out for a first word. Leaving out the rare bounds memory."""
    return head >> 16 <= _MOST_REMEMBERED_WORDS and head & 0xFFFF in OPNAMES


def layout_of(opname: str, word_count: int) -> tuple[str, tuple[str, ...]] | None:
    """The shape's name and the keys into `CHOICES`; None if only the general path can tell."""
    for fewest, step, shape, choices in LAYOUTS.get(opname, ()):
        extra = word_count - fewest
        if extra == 0 or (step and extra > 0 and extra % step == 0):
            return shape, choices
    return None
