"""Records as a header for C11 and C++11, with explicit padding and an assertion of each offset."""

import re
import zlib
from collections.abc import Mapping

from spvtables._reflect.host.identifiers import declared_members, identifier
from spvtables._reflect.host.records import Record, Records, Repeat, Slot, Storage
from spvtables._reflect.host.shapes import Array, Shape, Shapes, matrix_of, pointees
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


class Header:
    """Collects structs and constants. `prefix` goes before the name of each.

    Structs that are alike in name and members are declared once, whichever module they come from.
    Each has a guard of its own, so headers that share some can be included together.
    """

    def __init__(self, prefix: str) -> None:
        self._prefix = prefix
        self._records = Records(1)
        self._names = UniqueNames()
        self._member_names: set[str] = set()
        self._declared: dict[Record, tuple[str, int]] = {}
        self._alike: dict[tuple[object, ...], str] = {}
        self._declarations: list[str] = []
        self._constants: list[dict[str, int]] = []

    def add_blocks(self, shapes: Shapes, blocks: Mapping[Shape, str | None]) -> None:
        """Blocks of one module, each with the name that replaces its own, and what they point to."""
        for shape in (*blocks, *pointees(shapes, list(blocks))):
            self._declare(self._records.of(shape, blocks.get(shape)))

    def add_constants(self, subject: str, values: Mapping[str, int | None]) -> None:
        """A macro such as `SUBJECT_SET` for each value that is known."""
        stem = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", subject)
        self._constants.append(
            {f"{stem}_{ending}": value for ending, value in values.items() if value is not None}
        )

    def text(self) -> str:
        # A macro would replace a member of the same name too.
        names = UniqueNames([*self._member_names, *self._alike.values()])
        macros = [
            f"#define {names.claim(identifier((self._prefix + name).upper()))} {value}\n"
            for constants in self._constants
            for name, value in constants.items()
        ]
        body = "\n".join(filter(None, ["".join(macros), *self._declarations]))
        return _HEADER.format(guard=f"SPVTABLES_LAYOUT_{_digest(body)}", body=body)

    def _declare(self, record: Record) -> tuple[str, int]:
        """Writes a struct after those that it holds. Gives its name and its alignment in C."""
        if record in self._declared:
            return self._declared[record]
        members, offsets, alignment, aligned = [], {}, 1, True
        for member, slot in declared_members(record):
            if isinstance(slot, int):
                members.append(f"    uint8_t {member}[{slot}];")
            elif slot.storage.size:  # C has no empty struct.
                base, lengths, needed = self._declarator(slot.storage)
                alignment, aligned = max(alignment, needed), aligned and not slot.offset % needed
                members.append(f"    {base} {member}{lengths};{_comment(slot)}")
                offsets[member] = slot.offset
        is_packed = not aligned or bool(record.size % alignment)
        if (key := (record.name, *members)) not in self._alike:
            name = self._alike[key] = self._names.claim(identifier(self._prefix + record.name))
            self._member_names.update(offsets)
            self._declarations.append(_declaration(name, members, offsets, record.size, is_packed))
        self._declared[record] = self._alike[key], 1 if is_packed else alignment
        return self._declared[record]

    def _declarator(self, storage: Storage) -> tuple[str, str, int]:
        """What stands before a member's name and after it, and the alignment that C gives it."""
        lengths = ""
        while isinstance(storage, Repeat):
            lengths += f"[{storage.count}]"
            storage = storage.element
        if isinstance(storage, Record):
            name, alignment = self._declare(storage)
            # With `struct`, C++ lets a member have the name of a type.
            return f"struct {name}", lengths, alignment
        return _C_TYPES[storage.code], lengths, storage.size


def _declaration(
    name: str, members: list[str], offsets: dict[str, int], size: int, is_packed: bool
) -> str:
    lines = [f"typedef struct {name} {{", *members, f"}} {name};"]
    if is_packed:
        lines = ["#pragma pack(push, 1)", *lines, "#pragma pack(pop)"]
    lines += [
        _check(f"offsetof({name}, {key})", at, f"{name}.{key}") for key, at in offsets.items()
    ]
    lines.append(_check(f"sizeof({name})", size, name))
    body = "\n".join(lines) if members else f"typedef struct {name} {name}; /* It is empty. */"
    guard = f"SPVTABLES_{name}_{_digest(body)}"
    return f"#ifndef {guard}\n#define {guard}\n{body}\n#endif\n"


def _digest(text: str) -> str:
    return f"{zlib.crc32(text.encode()):08X}"


def _check(expression: str, value: int, subject: str) -> str:
    return f'static_assert({expression} == {value}, "{subject}");'


def _comment(slot: Slot) -> str:
    if (shape := slot.shape) is None:
        return ""
    text = shape.name
    if (matrix := matrix_of(shape)) and matrix.rows:
        text += ", transposed, so the shader reads [j][i] as m[i][j]"
    if isinstance(shape, Array) and shape.count is None:
        text += ", as long as the buffer allows"
    # No slash, backslash or question mark is left to end the comment.
    return f" /* {re.sub(r'[^][A-Za-z0-9_ ,.*<>()]', '_', text)} */"
