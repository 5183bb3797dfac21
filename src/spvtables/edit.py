"""Edits that change a module in place.

Words that an edit does not concern stay the same. One that cannot be done safely raises
`EditError`, and leaves the module as it was.
"""

from spvtables._edit.bindings import remap_bindings
from spvtables._edit.blocks import split_block
from spvtables._edit.declaring import declare_missing
from spvtables._edit.decorate import set_decoration
from spvtables._edit.entry_points import rename_entry_point
from spvtables._edit.removal import remove
from spvtables._edit.renumber import compact_ids, replace_uses
from spvtables._edit.sections import add_instruction
from spvtables._edit.spec_constants import freeze_spec_constants, set_spec_constant
from spvtables._edit.strip import strip_debug, strip_nonsemantic
from spvtables._edit.unused import remove_unused

__all__ = [
    "add_instruction",
    "compact_ids",
    "declare_missing",
    "freeze_spec_constants",
    "remap_bindings",
    "remove",
    "remove_unused",
    "rename_entry_point",
    "replace_uses",
    "set_decoration",
    "set_spec_constant",
    "split_block",
    "strip_debug",
    "strip_nonsemantic",
]
