"""What part an extended instruction plays: an operation, a remark, or debug information."""

from spvtables._binary.tables.sets import NON_SEMANTIC_PREFIX, ExtSet
from spvtables._generated.extended_sets import LOCAL_DEBUG
from spvtables._generated.roles import SETS_DEBUG_INFORMATION


def is_non_semantic(ext_set: ExtSet | None) -> bool:
    """Whether a module does the same without the set's instructions, by the set's own name."""
    return ext_set is not None and ext_set.pattern.startswith(NON_SEMANTIC_PREFIX)


def is_debug_information(ext_set: ExtSet | None) -> bool:
    return ext_set is not None and ext_set.pattern in SETS_DEBUG_INFORMATION


def is_local_debug_instruction(ext_set: ExtSet, number: int) -> bool:
    return is_debug_information(ext_set) and ext_set.rows.get(number, "-")[0] in LOCAL_DEBUG
