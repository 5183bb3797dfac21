"""Turns a module's names into identifiers that C, C++ and ctypes all take for plain names."""

import re
from collections.abc import Iterator

from spvtables._core.limits import MAX_FRIENDLY_NAME
from spvtables._files import c_names
from spvtables._reflect.host.records import Record, Slot
from spvtables._reflect.naming import UniqueNames

# What a ctypes class has of its own, and the macros that a build or C's own headers define.
_ALSO_TAKEN = """
    from_address from_buffer from_buffer_copy from_param in_dll
    assert offsetof unreachable NDEBUG DEBUG UNICODE EOF WEOF BUFSIZ stdin stdout stderr NAN
    INFINITY HUGE_VAL M_E M_PI RAND_MAX CHAR_BIT EXIT_SUCCESS EXIT_FAILURE EDOM ERANGE EILSEQ
    FLT_MIN FLT_MAX FLT_EPSILON DBL_MIN DBL_MAX DBL_EPSILON
"""
_TAKEN = c_names.TAKEN | c_names.TAKEN_IN_CPP | frozenset(_ALSO_TAKEN.split())
# A suffix would not free these: C keeps the first kind for itself, and ctypes the last two.
_NEEDS_A_PREFIX = re.compile(r"_[A-Z_].*|\d.*|_?|_.*_|_objects")


def identifier(name: str) -> str:
    name = re.sub(r"[^A-Za-z0-9_]", "_", name[:MAX_FRIENDLY_NAME])
    if _NEEDS_A_PREFIX.fullmatch(name):
        return f"m{name}"
    return name if c_names.is_c_name(name) and name not in _TAKEN else f"{name}_"


def declared_members(record: Record) -> Iterator[tuple[str, Slot | int]]:
    """Each slot under its identifier, and the size of each gap under a name of its own."""
    unchanged = {slot.key for slot in record.slots if identifier(slot.key) == slot.key}
    names = UniqueNames(unchanged)
    end = 0
    for slot in record.slots:
        if slot.offset > end:
            yield names.claim(f"_pad{end}"), slot.offset - end
        yield slot.key if slot.key in unchanged else names.claim(identifier(slot.key)), slot
        end = slot.offset + slot.storage.size
    if record.size > end:
        yield names.claim(f"_pad{end}"), record.size - end
