"""Taking descriptors from the sampler heap and the resource heap."""

from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import BUILT_IN, CAPABILITY, DECORATION, OP
from spvtables._binary.tables.spellings import name_of
from spvtables._validate.declarations.pointer_types import BUFFER_CLASSES
from spvtables._validate.faults import (
    RESULT,
    mismatch,
    placed,
    tolerate,
    unfit,
    wrong_class,
)
from spvtables._validate.memory._origins import Origins
from spvtables._validate.registry import checks_in_module, checks_module
from spvtables._validate.rules import Rule
from spvtables._validate.type_kinds import is_heap
from spvtables._validate.validation import Validation

DESCRIPTOR_HEAP = Rule(
    "descriptor-heap",
    "Samplers come from the built-in SamplerHeapEXT. Buffers, images and acceleration structures "
    "come from ResourceHeapEXT, and a buffer's data is in Uniform or StorageBuffer.",
)

# type -> (its heap, VUID)
_HEAP_OF = {
    OP.TypeSampler: (BUILT_IN.SamplerHeapEXT, "Result-11336"),
    OP.TypeImage: (BUILT_IN.ResourceHeapEXT, "Result-11337"),
    OP.TypeAccelerationStructureKHR: (BUILT_IN.ResourceHeapEXT, "Result-11339"),
}


@checks_in_module("BufferPointerEXT")
def _buffer_pointer(v: Validation, words: Words) -> None:
    result = v.types[words[RESULT]]
    if not result.is_pointer:
        raise mismatch(v, DESCRIPTOR_HEAP, words, RESULT, "a pointer")
    variable = v.snapshot.derived(Origins)[words[3]]
    if v.annotations.value(variable, DECORATION.BuiltIn) != BUILT_IN.ResourceHeapEXT:
        complaint = f"comes from {v.name(variable)}, but must come from ResourceHeapEXT"
        raise unfit(v, DESCRIPTOR_HEAP, words, 3, complaint)
    if result.storage_class not in BUFFER_CLASSES:
        fault = wrong_class(v, DESCRIPTOR_HEAP, words, RESULT, BUFFER_CLASSES)
        if v.is_vulkan:
            raise fault
        tolerate(v, fault)


@checks_module
def _descriptors_come_from_their_heap(v: Validation) -> None:
    if not v.is_vulkan or not v.has(CAPABILITY.DescriptorHeapEXT):
        return
    origins = v.snapshot.derived(Origins)
    for words in v.find(OP.Load):
        loaded = v.types[words[RESULT]]
        if loaded.opcode not in _HEAP_OF or not is_heap(v, variable := origins[words[3]]):
            continue
        heap, vuid = _HEAP_OF[loaded.opcode]
        if v.annotations.value(variable, DECORATION.BuiltIn) != heap:
            complaint = (
                f"comes from {v.name(variable)}, "
                f"but {v.describe(loaded)} must come from {name_of('BuiltIn', heap)}"
            )
            fault = placed(unfit(v, DESCRIPTOR_HEAP, words, 3, complaint, vuid), words)
            if v.opcode_of(words[3]) == OP.CopyObject:
                tolerate(v, fault)
            else:
                v.record(fault)
