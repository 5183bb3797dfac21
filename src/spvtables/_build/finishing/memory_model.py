"""Under Vulkan's memory model, a barrier orders only the loads and stores that ask for it."""

from spvtables._analysis.source.python_origins import PythonOrigins
from spvtables._binary.tables.known import MEMORY_MODEL, OP, SCOPE, STORAGE, KnownBits
from spvtables._build.emitting.emitter import Emitter
from spvtables._build.expressions.constants import index_constant
from spvtables._edit.anchors import rewrite

_ACCESS = KnownBits("MemoryAccess")
# Which of its operands is the mask, and the bit that it needs there.
_MASKS = {
    OP.Load: (1, _ACCESS.MakePointerVisible),
    OP.Store: (2, _ACCESS.MakePointerAvailable),
    OP.CooperativeMatrixLoadKHR: (3, _ACCESS.MakePointerVisible),
    OP.CooperativeMatrixStoreKHR: (4, _ACCESS.MakePointerAvailable),
}


def share_workgroup_memory(e: Emitter) -> None:
    """It waits for `finish`, since a late cooperative matrix can still decide on that model."""
    module = e.module
    if all(each.words[2:] != (MEMORY_MODEL.Vulkan,) for each in module.find(OP.MemoryModel)):
        return
    origins = PythonOrigins.of(module)
    for access in filter(origins.origin, module.find(*(each for each in _MASKS if each >= 0))):
        operands, (at, bit) = list(access.operands), _MASKS[access._number]
        flags, *rest = operands[at:] or [0]
        is_shared = e.types.of_value(operands[0]).storage_class == STORAGE.Workgroup
        if is_shared and len(operands) >= at and not flags & _ACCESS.NonPrivatePointer:
            rest.insert(bool(flags & _ACCESS.Aligned), index_constant(e, SCOPE.Workgroup).id)
            flags = int(flags) | bit | _ACCESS.NonPrivatePointer
            rewrite(module, access, access.replace(operands=(*operands[:at], flags, *rest)))
