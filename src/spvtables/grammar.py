"""What the pinned Khronos grammar says, by name, alias, number or enum member.

>>> instruction("OpLoad").opcode
<Op.Load: 61>
>>> [operand.kind for operand in mask_operands("MemoryAccess", 0x3)]
['LiteralInteger']
"""

from functools import cache
from typing import TYPE_CHECKING, Any

from spvtables._binary.operands.typed_operands import enum_of, table_of
from spvtables._binary.operands.walker import set_bits
from spvtables._binary.tables.descriptions import descriptors_of
from spvtables._binary.tables.sets import SETS_BY_MODULE, ExtSet, find_set
from spvtables._core.descriptors import (
    EnumerantInfo,
    ExtInstructionInfo,
    InstructionInfo,
    OperandInfo,
)
from spvtables._core.errors import UnknownNameError, brief, suggestion
from spvtables._core.limits import MAX_WORD
from spvtables._generated.enumerants import ENUMERANTS
from spvtables._generated.groups import GROUPS
from spvtables._generated.masks import MASKS
from spvtables._generated.release import TAG

if TYPE_CHECKING:
    from spvtables.enums import Op

__all__ = [
    "TAG",
    "EnumerantInfo",
    "ExtInstructionInfo",
    "InstructionInfo",
    "OperandInfo",
    "enumerant",
    "enumerants",
    "ext_instruction",
    "ext_instructions",
    "ext_sets",
    "group",
    "groups",
    "instruction",
    "instructions",
    "kinds",
    "mask_operands",
    "parse_mask",
]


def instruction(key: str | int) -> InstructionInfo:
    """A core instruction. The name's "Op" may be left out.

    Args:
        key: A name, an alias, a number or a member of `Op`.

    Raises:
        UnknownNameError: The grammar has no such instruction.
    """
    if isinstance(key, str) and f"Op{key}" in descriptors_of("Op"):
        key = f"Op{key}"
    info: InstructionInfo = _look_up("Op", key, "instruction")
    return info


def instructions() -> list[InstructionInfo]:
    """Every core instruction, by opcode."""
    return _all_of("Op")


def group(name: str) -> "frozenset[Op]":
    """The opcodes that do one kind of job, such as "terminators" or "samples".

    Args:
        name: One of `groups()`.

    Raises:
        UnknownNameError: There is no such group.
    """
    if not isinstance(name, str):
        raise TypeError(f"expected the name of a group, not {type(name).__name__}")
    if name not in GROUPS:
        hint = suggestion(name, GROUPS) or f"; the groups are {', '.join(groups())}"
        raise UnknownNameError(f"unknown group {brief(name)}{hint}")
    return _members(name)


def groups() -> list[str]:
    """The names that `group` takes."""
    return sorted(GROUPS)


def enumerant(kind: str | type, key: str | int, *, ext_set: str | None = None) -> EnumerantInfo:
    """A value or a mask bit.

    Args:
        kind: The name of an operand kind, or its enum.
        key: A name, an alias, a number or a member of that enum.
        ext_set: A set whose own kinds are tried before those of the core.

    Raises:
        UnknownNameError: The set, the kind or the enumerant is unknown.
    """
    table = _kind(kind, ext_set)
    info: EnumerantInfo = _look_up(table, key, table.rpartition(".")[2])
    return info


def enumerants(kind: str | type, *, ext_set: str | None = None) -> list[EnumerantInfo]:
    """Every value or mask bit of a kind, by value.

    Args:
        kind: The name of an operand kind, or its enum.
        ext_set: A set whose own kinds are tried before those of the core.

    Raises:
        UnknownNameError: The set or the kind is unknown.
    """
    return _all_of(_kind(kind, ext_set))


def kinds(*, ext_set: str | None = None) -> list[str]:
    """The names of the enum and mask kinds of the core grammar, or of one set.

    Args:
        ext_set: The set to list in place of the core.

    Raises:
        UnknownNameError: The set is unknown.
    """
    scope = "" if ext_set is None else _set(ext_set).module
    keys = (key.rpartition(".") for key in (*ENUMERANTS, *MASKS))
    return sorted(name for owner, _, name in keys if owner == scope)


def ext_instruction(ext_set: str, key: str | int) -> ExtInstructionInfo:
    """An instruction of an extended set.

    Args:
        ext_set: The import name of a set, or its name in `spvtables.ext`.
        key: A name, a number or a member of the set's `Op`.

    Raises:
        UnknownNameError: The set or the instruction is unknown.
    """
    info: ExtInstructionInfo = _look_up(_set(ext_set).table, key, f"{ext_set} instruction")
    return info


def ext_instructions(ext_set: str) -> list[ExtInstructionInfo]:
    """Every instruction of a set, by number.

    Args:
        ext_set: The import name of a set, or its name in `spvtables.ext`.

    Raises:
        UnknownNameError: The set is unknown.
    """
    return _all_of(_set(ext_set).table)


def ext_sets() -> list[str]:
    """The import names of the known sets, less any version that may vary."""
    return list(dict.fromkeys(map(_set_name, SETS_BY_MODULE.values())))


def parse_mask(kind: str | type, text: str, *, ext_set: str | None = None) -> Any:
    """The flags that an expression such as "Bias|ConstOffset" names, as the kind's `IntFlag`.

    Args:
        kind: The name of an operand kind, or its enum.
        text: Names of bits, joined by `|`.
        ext_set: A set whose own kinds are tried before those of the core.

    Raises:
        UnknownNameError: The kind is no mask, or has no such bit.
    """
    table = _mask_kind(kind, ext_set)
    if not isinstance(text, str):
        raise TypeError(f"expected a mask expression, not {type(text).__name__}")
    value = 0
    for name in text.split("|"):
        value |= int(enumerant(kind, name.strip(), ext_set=ext_set).value)
    return enum_of(table)(value)


def mask_operands(
    kind: str | type, mask: int, *, ext_set: str | None = None
) -> tuple[OperandInfo, ...]:
    """The operands that follow a mask, lowest bit first.

    Args:
        kind: The name of an operand kind, or its enum.
        mask: The flags, or their number.
        ext_set: A set whose own kinds are tried before those of the core.

    Raises:
        UnknownNameError: The kind is no mask, or has no such bit.
    """
    table = _mask_kind(kind, ext_set)
    _check_member(table, mask)
    if not 0 <= mask <= MAX_WORD:
        raise UnknownNameError(f"{brief(mask)} is not a 32-bit mask")
    bits = (enumerant(kind, bit, ext_set=ext_set) for bit in set_bits(int(mask)))
    return tuple(parameter for bit in bits for parameter in bit.parameters)


@cache
def _members(group: str) -> frozenset[Any]:
    return frozenset(map(enum_of("Op"), GROUPS[group]))


def _check_member(table: str, key: object) -> None:
    if not isinstance(key, (str, int)):
        raise TypeError(f"expected a name or a number, not {type(key).__name__}")
    # Members of different enums compare equal, so the number alone would find the wrong entry.
    if table_of(key) not in (None, table):
        raise UnknownNameError(f"{key!r} belongs to {table_of(key)}, not to {table}")


def _look_up(table: str, key: str | int, what: str) -> Any:
    _check_member(table, key)
    found = descriptors_of(table)
    if key in found:
        return found[key]
    names = (name for name in found if isinstance(name, str))
    hint = suggestion(key, names) if isinstance(key, str) else ""
    raise UnknownNameError(f"unknown {what} {brief(key)}{hint}")


def _all_of(table: str) -> list[Any]:
    found = descriptors_of(table)
    return [found[number] for number in sorted(key for key in found if isinstance(key, int))]


def _set_name(ext_set: ExtSet) -> str:
    return ext_set.pattern.removesuffix("*").removesuffix(".")


def _set(name: str) -> ExtSet:
    if not isinstance(name, str):
        raise TypeError(f"expected the name of a set, not {type(name).__name__}")
    for found in (find_set(name), find_set(f"{name}."), SETS_BY_MODULE.get(name)):
        if found and found.module:
            return found
    raise UnknownNameError(f"unknown set {brief(name)}{suggestion(name, ext_sets())}")


def _kind(kind: str | type, ext_set: str | None) -> str:
    if isinstance(kind, type):
        package, _, module = kind.__module__.rpartition(".")
        return _kind(kind.__name__, module if package == "spvtables.ext" else None)
    if not isinstance(kind, str):
        raise TypeError(f"expected the name of a kind or its enum, not {type(kind).__name__}")
    for table in (kind,) if ext_set is None else (f"{_set(ext_set).module}.{kind}", kind):
        if table in ENUMERANTS or table in MASKS:
            return table
    if any(key.endswith(f".{kind}") for key in (*ENUMERANTS, *MASKS)):
        raise UnknownNameError(f"{kind} belongs to an extended set; say which with ext_set=")
    raise UnknownNameError(f"unknown operand kind {brief(kind)}{suggestion(kind, kinds())}")


def _mask_kind(kind: str | type, ext_set: str | None) -> str:
    table = _kind(kind, ext_set)
    if table not in MASKS:
        raise UnknownNameError(f"{table} is not a mask")
    return table
