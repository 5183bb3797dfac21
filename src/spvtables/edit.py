"""Edits that change a module in place.

Words that an edit does not concern stay the same. One that cannot be done safely, or would make a
valid module invalid, raises `EditError` and leaves the module as it was.
"""

from spvtables._edit.bindings import remap_bindings
from spvtables._edit.blocks import split_block
from spvtables._edit.checked import (
    add_instruction,
    freeze_spec_constants,
    remove,
    replace_uses,
    set_decoration,
    set_spec_constant,
)
from spvtables._edit.declaring import declare_missing
from spvtables._edit.entry_points import rename_entry_point
from spvtables._edit.keeping import keep_entry_points
from spvtables._edit.optimize import optimize
from spvtables._edit.renumber import compact_ids
from spvtables._edit.strip import strip_debug, strip_nonsemantic
from spvtables._edit.unused import remove_unused
from spvtables._edit.validity.guard import together
from spvtables._edit.versions.moving import set_version

__all__ = [
    "add_instruction",
    "compact_ids",
    "declare_missing",
    "freeze_spec_constants",
    "keep_entry_points",
    "optimize",
    "remap_bindings",
    "remove",
    "remove_unused",
    "rename_entry_point",
    "replace_uses",
    "set_decoration",
    "set_spec_constant",
    "set_version",
    "split_block",
    "strip_debug",
    "strip_nonsemantic",
    "together",
]
