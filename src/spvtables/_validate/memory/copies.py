"""OpCopyMemory and OpCopyMemorySized."""

from spvtables._analysis.types.table import UNKNOWN, TypeInfo
from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import CAPABILITY, OP, STORAGE
from spvtables._generated.storage_classes import (
    READ_ONLY,
    STORAGE_OF_8_BITS,
    STORAGE_OF_16_BITS,
)
from spvtables._validate.context import Context
from spvtables._validate.faults import class_name, mismatch, unfit
from spvtables._validate.memory._memory_operands import (
    READ,
    WRITE,
    after_memory_operands,
    check_memory_operands,
)
from spvtables._validate.memory.loads_and_stores import NOT_A_POINTER, READ_ONLY_MEMORY
from spvtables._validate.registry import checks
from spvtables._validate.rules import Broken, Rule

COPY_TYPE = Rule(
    "copy-type",
    "OpCopyMemory copies one object, so its two pointers point to the same type. One of them may "
    "be untyped.",
)
COPY_SIZE = Rule(
    "copy-size",
    "The size of a copy is a positive integer. In a shader it is a multiple of 4 bytes, unless "
    "both storage classes can hold smaller numbers.",
)

_TARGET, _SOURCE, _SIZE = 1, 2, 3


@checks("CopyMemory CopyMemorySized", by="operands")
def _copy(v: Context, words: Words) -> None:
    for at in (_TARGET, _SOURCE):
        if not v.type_of(words[at]).is_pointer:
            raise mismatch(v, NOT_A_POINTER, words, at, "a pointer")
    target, source = v.type_of(words[_TARGET]), v.type_of(words[_SOURCE])
    if words[0] & 0xFFFF == OP.CopyMemory:
        mask_at = _SIZE
        _check_types(v, words, target, source)
    else:
        mask_at = _SIZE + 1
        _check_size(v, words, target, source)
    data = source.element if target.element is UNKNOWN else target.element
    if mask_at < len(words) and (second := after_memory_operands(words, mask_at)) < len(words):
        v.require("a second set of memory operands", version=(1, 4), at=second)
        check_memory_operands(v, words, mask_at, data, (target, source), WRITE)
        check_memory_operands(v, words, second, data, (target, source), READ)
    else:
        check_memory_operands(v, words, mask_at, data, (target, source), READ | WRITE)
    if target.storage_class in READ_ONLY:
        where = f"{v.operand(words, _TARGET)} points into {class_name(target.storage_class)}"
        v.warn(READ_ONLY_MEMORY, f"{where}, which cannot be written", at=_TARGET)


def _check_types(v: Context, words: Words, target: TypeInfo, source: TypeInfo) -> None:
    for at, pointer in ((_TARGET, target), (_SOURCE, source)):
        if pointer.element.is_void:
            raise mismatch(v, COPY_TYPE, words, at, "a pointer to something with a size")
    if not target.element_id and not source.element_id:
        message = "OpCopyMemory needs one typed pointer, to tell it how much to copy"
        raise Broken(COPY_TYPE, message, at=_SOURCE)
    if target.element_id and source.element_id and target.element is not source.element:
        complaint = (
            f"points to {v.name(source.element_id)}, {v.describe(source.element)}, but its "
            f"target to {v.name(target.element_id)}, {v.describe(target.element)}"
        )
        raise unfit(v, COPY_TYPE, words, _SOURCE, complaint)


def _check_size(v: Context, words: Words, target: TypeInfo, source: TypeInfo) -> None:
    if not v.type_of(words[_SIZE]).is_int:
        raise mismatch(v, COPY_SIZE, words, _SIZE, "an integer")
    size = v.integer(words[_SIZE])
    if size is None:
        return
    if size < 1:
        raise unfit(v, COPY_SIZE, words, _SIZE, f"is {size}, but must be at least 1")
    is_limited = v.has(CAPABILITY.Shader) and v.type_of(words[_SIZE]).width == 32
    for pointer in (target, source) if is_limited else ():
        unit = _smallest_unit(v, pointer.storage_class)
        if size % unit:
            complaint = (
                f"is {size}, but must be a multiple of {unit} for "
                f"{class_name(pointer.storage_class)} with the capabilities declared"
            )
            vuid = "VUID-RuntimeSpirv-Size-11165" if v.is_vulkan else None
            raise Broken(COPY_SIZE, f"{v.operand(words, _SIZE)} {complaint}", at=_SIZE, vuid=vuid)


def _smallest_unit(v: Context, storage_class: int | None) -> int:
    """The size in bytes of the smallest number that the module may keep in this class."""
    if storage_class == STORAGE.PhysicalStorageBuffer:
        storage_class = None
    if v.has(CAPABILITY.Int8, *STORAGE_OF_8_BITS.get(storage_class, ())):
        return 1
    return 2 if v.has(CAPABILITY.Int16, *STORAGE_OF_16_BITS.get(storage_class, ())) else 4
