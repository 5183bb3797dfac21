"""Records as a header for C11 and C++11, with explicit padding and an assertion of each offset."""

import re
import zlib
from collections.abc import Iterable

from spvtables._reflect.host.identifiers import declared_members, identifier
from spvtables._reflect.host.records import Record, Repeat, Slot, Storage
from spvtables._reflect.naming import UniqueNames

# By `struct` code. C has no portable 16-bit float, so that is its bits.
_C_TYPES = {
    "b": "int8_t",
    "B": "uint8_t",
    "h": "int16_t",
    "H": "uint16_t",
    "i": "int32_t",
    "I": "uint32_t",
    "q": "int64_t",
    "Q": "uint64_t",
    "e": "uint16_t",
    "f": "float",
    "d": "double",
}
_HEADER = """\
/* Written by spvtables from a shader's layout. */
#ifndef {guard}
#define {guard}

#include <assert.h>
#include <stddef.h>
#include <stdint.h>

{body}
#endif
"""


def c_header(records: Iterable[Record], prefix: str) -> str:
    """`prefix` goes before the name of each struct."""
    writer = _Writer(prefix)
    for record in records:
        writer.declare(record)
    body = "\n".join(writer.declarations)
    return _HEADER.format(guard=f"SPVTABLES_LAYOUT_{zlib.crc32(body.encode()):08X}", body=body)


class _Writer:
    def __init__(self, prefix: str) -> None:
        self._prefix = prefix
        self._names = UniqueNames()
        self._declared: dict[Record, tuple[str, int]] = {}
        self.declarations: list[str] = []

    def declare(self, record: Record) -> tuple[str, int]:
        """Writes a struct after those that it holds. Gives its name and its alignment in C."""
        if record in self._declared:
            return self._declared[record]
        name = self._names.claim(identifier(self._prefix + record.name))
        members, checks, alignment, aligned = [], [], 1, True
        for member, slot in declared_members(record):
            if isinstance(slot, int):
                members.append(f"    uint8_t {member}[{slot}];")
            elif slot.storage.size:  # C has no empty struct.
                base, lengths, needed = self._declarator(slot.storage)
                alignment, aligned = max(alignment, needed), aligned and not slot.offset % needed
                members.append(f"    {base} {member}{lengths};{_comment(slot)}")
                checks.append(
                    _check(f"offsetof({name}, {member})", slot.offset, f"{name}.{member}")
                )
        lines = [f"typedef struct {name} {{", *members, f"}} {name};"]
        if not members:
            lines = [f"typedef struct {name} {name}; /* It is empty. */"]
        else:
            checks.append(_check(f"sizeof({name})", record.size, name))
        if not aligned or record.size % alignment:
            lines, alignment = ["#pragma pack(push, 1)", *lines, "#pragma pack(pop)"], 1
        self.declarations.append("\n".join([*lines, *checks, ""]))
        self._declared[record] = name, alignment
        return name, alignment

    def _declarator(self, storage: Storage) -> tuple[str, str, int]:
        """What stands before a member's name and after it, and the alignment that C gives it."""
        lengths = ""
        while isinstance(storage, Repeat):
            lengths += f"[{storage.count}]"
            storage = storage.element
        if isinstance(storage, Record):
            name, alignment = self.declare(storage)
            # With `struct`, C++ lets a member have the name of a type.
            return f"struct {name}", lengths, alignment
        return _C_TYPES[storage.code], lengths, storage.size


def _check(expression: str, value: int, subject: str) -> str:
    return f'static_assert({expression} == {value}, "{subject}");'


def _comment(slot: Slot) -> str:
    if slot.member is None:
        return ""
    text = str(slot.member.type) + ", stored by rows" * slot.member.row_major
    text += ", as long as the buffer allows" * (slot.member.type.kind == "runtime_array")
    # No slash, backslash or question mark is left to end the comment.
    return f" /* {re.sub(r'[^][A-Za-z0-9_ ,.*<>()]', '_', text)} */"
