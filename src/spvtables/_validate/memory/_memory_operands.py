"""The optional memory operands of an access: a mask, and a word for some of its bits."""

from __future__ import annotations

from spvtables._analysis.types.table import TypeInfo
from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import STORAGE, KnownBits
from spvtables._binary.tables.spellings import name_of
from spvtables._generated.storage_classes import NON_PRIVATE
from spvtables._validate.context import Context
from spvtables._validate.faults import class_name, standalone
from spvtables._validate.memory.scopes import check_memory_scope
from spvtables._validate.rules import Broken, Rule

ALIGNMENT = Rule(
    "alignment",
    "The memory operand Aligned gives a power of two. An access through a PhysicalStorageBuffer "
    "pointer must have it, with at least the size of the largest scalar that it touches.",
)
MEMORY_OPERAND = Rule(
    "memory-operand",
    "MakePointerAvailable is for writes and MakePointerVisible for reads. Both need "
    "NonPrivatePointer, which is only for memory that other invocations can see.",
)

BIT = KnownBits("MemoryAccess")
_WITH_WORD = (
    BIT.Aligned
    | BIT.MakePointerAvailable
    | BIT.MakePointerVisible
    | BIT.AliasScopeINTELMask
    | BIT.NoAliasINTELMask
)
_ADDRESS_BYTES = 8
# Each direction of access is known by the one operand that only it may have.
READ, WRITE = BIT.MakePointerVisible, BIT.MakePointerAvailable


def after_memory_operands(words: Words, mask_at: int) -> int:
    """The word that follows the mask at `mask_at` and its parameters."""
    return mask_at + 1 + (words[mask_at] & _WITH_WORD).bit_count()


def check_memory_operands(
    v: Context,
    words: Words,
    mask_at: int,
    data: TypeInfo,
    pointers: tuple[TypeInfo, ...],
    direction: int,
) -> None:
    """The mask, which may be absent, is about moving `data` through these pointer types.

    `direction` is `READ`, `WRITE` or both.
    """
    mask = words[mask_at] if mask_at < len(words) else 0
    classes = [pointer.storage_class for pointer in pointers]
    at = mask_at + 1
    if mask & BIT.Aligned:
        _check_alignment(v, words, at, data if STORAGE.PhysicalStorageBuffer in classes else None)
        at += 1
    elif STORAGE.PhysicalStorageBuffer in classes:
        message = f"{v.subject(words)} through PhysicalStorageBuffer needs the operand Aligned"
        raise Broken(ALIGNMENT, message, vuid=standalone(v, "PhysicalStorageBuffer64-04708"))
    for bit, purpose in ((WRITE, "writing"), (READ, "reading")):
        if mask & bit:
            name = f"the memory operand {name_of('MemoryAccess', bit)}"
            if not bit & direction:
                message = f"{name} is only for {purpose}"
                raise Broken(MEMORY_OPERAND, message, at=mask_at)
            if not mask & BIT.NonPrivatePointer:
                raise Broken(MEMORY_OPERAND, f"{name} needs NonPrivatePointer too", at=mask_at)
            check_memory_scope(v, words, at)
            at += 1
    for storage_class in classes if mask & BIT.NonPrivatePointer else ():
        if storage_class not in NON_PRIVATE:
            message = f"the memory operand NonPrivatePointer is not for {class_name(storage_class)}"
            raise Broken(MEMORY_OPERAND, message, at=mask_at)


def _check_alignment(v: Context, words: Words, at: int, physical_data: TypeInfo | None) -> None:
    alignment = words[at]
    if alignment.bit_count() != 1:
        raise Broken(ALIGNMENT, f"the alignment is {alignment}, but must be a power of two", at=at)
    if physical_data is None or alignment not in _LARGER_THAN:
        return
    if v.types.contains(physical_data, _LARGER_THAN[alignment]):
        message = (
            f"the alignment is {alignment}, but {v.describe(physical_data)} "
            "needs that of its largest scalar"
        )
        raise Broken(ALIGNMENT, message, at=at, vuid=standalone(v, "PhysicalStorageBuffer64-06314"))


class _LargerThan:
    """A test for a scalar or pointer of more than so many bytes."""

    def __init__(self, size: int) -> None:
        self._size = size

    def __call__(self, type: TypeInfo) -> bool:
        return (_ADDRESS_BYTES if type.is_pointer else type.width // 8) > self._size


_LARGER_THAN = {size: _LargerThan(size) for size in (1, 2, 4)}
