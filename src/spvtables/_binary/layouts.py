"""Finds the generated functions' shape for an instruction. `_generated/layouts.py` explains it."""

from spvtables._generated.enumerants import ENUMERANTS
from spvtables._generated.layouts import LAYOUTS

# The decorations that the disassembler knows. Looking them up here spares it the tables of names.
_DECORATIONS = {row[0]: value for value, row in ENUMERANTS["Decoration"].items()}
BUILT_IN, LINKAGE_ATTRIBUTES = _DECORATIONS["BuiltIn"], _DECORATIONS["LinkageAttributes"]

# The specialised paths remember their choice for a first word. Longer instructions are so rare
# that they need not, and leaving them out bounds the memory.
MOST_REMEMBERED_WORDS = 64


def layout_of(opname: str, word_count: int) -> tuple[str, tuple[str, ...]] | None:
    """The shape's name and the keys into `CHOICES`; None if only the general path can tell."""
    for fewest, step, shape, choices in LAYOUTS.get(opname, ()):
        extra = word_count - fewest
        if extra == 0 or (step and extra > 0 and extra % step == 0):
            return shape, choices
    return None
