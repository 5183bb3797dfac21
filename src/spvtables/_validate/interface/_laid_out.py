"""Which types of a module lie in memory that the host, or another view of it, can see."""

from collections.abc import Iterator
from typing import NamedTuple

from spvtables._analysis.ids.access_chains import CHAINS
from spvtables._analysis.types.table import UNKNOWN, TypeInfo
from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import CAPABILITY, DECORATION, OP, STORAGE
from spvtables._validate.interface._variables import (
    data_type,
    global_variables,
    is_heap,
    without_array,
)
from spvtables._validate.memory._origins import Origins
from spvtables._validate.validation import Validation

_BLOCK_STORAGE = STORAGE("Uniform StorageBuffer PushConstant")
_FOLLOWED = OP("Load BufferPointerEXT")
# The words that hold the type and the pointer, where an instruction states the type by itself.
_UNTYPED_ACCESSES = {
    OP.Load: (1, 3),
    **{opcode: (at.base_type, at.base) for opcode, at in CHAINS.items() if at.base_type},
    OP.UntypedArrayLengthKHR: (3, 4),
}


class LaidOut(NamedTuple):
    """`is_uniform` marks a uniform buffer, whose rules are stricter.

    `is_enforced` is false where spirv-val does not look at the layout.
    """

    type: TypeInfo
    storage: int
    is_uniform: bool
    is_enforced: bool = True


def block_variables(v: Validation) -> Iterator[LaidOut]:
    has = v.annotations.has
    for words in global_variables(v):
        storage = words[3]
        if storage not in _BLOCK_STORAGE and not is_explicit_workgroup(v, storage):
            continue
        held, in_uniform = data_type(v, words[2]), storage == STORAGE.Uniform
        struct = without_array(held)
        if struct.is_struct and has(struct.id, DECORATION.Block):
            is_enforced = storage != STORAGE.Workgroup or not held.is_array
            yield LaidOut(struct, storage, in_uniform, is_enforced)
        elif struct.is_struct and in_uniform and has(struct.id, DECORATION.BufferBlock):
            yield LaidOut(struct, storage, False)


def is_explicit_workgroup(v: Validation, storage: int | None) -> bool:
    return storage == STORAGE.Workgroup and v.has(CAPABILITY.WorkgroupMemoryExplicitLayoutKHR)


def addressed_types(v: Validation) -> Iterator[LaidOut]:
    """What the PhysicalStorageBuffer pointers point to that some instruction gives."""
    storage = STORAGE.PhysicalStorageBuffer
    if not v.has(CAPABILITY.PhysicalStorageBufferAddresses):
        return
    pointers = {words[1] for words in v.find(OP.TypePointer) if words[2] == storage}
    given = {
        id
        for id, index in v.snapshot.uses_of(pointers)
        if v.anatomy(words := v.snapshot.words[index]).has_type and words[1] == id
    }
    for id in sorted(given):
        yield LaidOut(v.types[id].element, storage, False)


def untyped_views(v: Validation) -> Iterator[tuple[Words, LaidOut]]:
    """Instructions that state the type of the memory that they reach, unless that is a heap."""
    if OP.TypeUntypedPointerKHR not in v.snapshot.opcodes:
        return
    from_heap: dict[int, bool] = {}
    for words in v.find(OP.Store, *_UNTYPED_ACCESSES):
        type, base = _view_of(v, words)
        pointer = v.type_of(base)
        is_untyped = pointer.element is UNKNOWN or words[0] & 0xFFFF not in (OP.Load, OP.Store)
        if (storage := pointer.storage_class) is None or not is_untyped:
            continue
        is_enforced = not _comes_from_heap(v, base, from_heap)
        if type.is_array and v.annotations.has(type.element_id, DECORATION.Block):
            type = type.element
        if is_enforced or storage != STORAGE.UniformConstant:
            yield words, LaidOut(type, storage, storage == STORAGE.Uniform, is_enforced)


def _comes_from_heap(v: Validation, pointer: int, known: dict[int, bool]) -> bool:
    """A buffer whose descriptor or address lies in a heap counts too."""
    origins, passed = v.snapshot.derived(Origins), dict[int, None]()
    while (pointer := origins[pointer]) not in known and pointer not in passed:
        passed[pointer] = None
        if v.opcode_of(pointer) in _FOLLOWED:
            pointer = v.definitions[pointer][3]
    known.update(dict.fromkeys(passed, known.get(pointer) or is_heap(v, pointer)))
    return known[pointer]


def _view_of(v: Validation, words: Words) -> tuple[TypeInfo, int]:
    if words[0] & 0xFFFF == OP.Store:
        return v.type_of(words[2]), words[1]
    type_at, pointer_at = _UNTYPED_ACCESSES[words[0] & 0xFFFF]
    return v.types[words[type_at]], words[pointer_at]
