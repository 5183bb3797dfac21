"""Edits that change a module in place.

Words that an edit does not concern stay the same. One that cannot be done safely raises
`EditError`, and leaves the module as it was.
"""

from spvtables._edit.decorate import remap_bindings, set_decoration
from spvtables._edit.renumber import compact_ids, replace_uses
from spvtables._edit.sections import add_instruction
from spvtables._edit.stated_values import rename_entry_point, set_spec_constant
from spvtables._edit.strip import strip_debug

__all__ = [
    "add_instruction",
    "compact_ids",
    "remap_bindings",
    "rename_entry_point",
    "replace_uses",
    "set_decoration",
    "set_spec_constant",
    "strip_debug",
]
