"""Operands that give memory semantics: an order, the memory that it applies to, and flags."""

from spvtables._binary.operands.anatomy import Words
from spvtables._binary.operands.walker import set_bits
from spvtables._binary.tables.known import CAPABILITY, OP, SCOPE, KnownBits
from spvtables._binary.tables.spellings import name_of
from spvtables._generated.groups import ATOMICS
from spvtables._validate.context import Context
from spvtables._validate.faults import unfit
from spvtables._validate.memory.scopes import fixed_word
from spvtables._validate.rules import Rule

SEMANTICS = Rule(
    "memory-semantics",
    "Memory semantics are a 32-bit integer, which in a shader is a constant. They name at most one "
    "order. A load cannot release and a store cannot acquire; MakeAvailable needs a release, and "
    "MakeVisible an acquire.",
)
VULKAN_SEMANTICS = Rule(
    "vulkan-memory-semantics",
    "In Vulkan and in its memory model, semantics name either both an order and some memory, or "
    "neither. A memory barrier needs both, and SequentiallyConsistent does not exist.",
)
UNEQUAL_SEMANTICS = Rule(
    "unequal-semantics",
    "A compare-exchange that fails only loads. Its semantics for that case cannot release, and "
    "must not be stronger than those for success.",
)

BIT = KnownBits("MemorySemantics")
_ACQUIRING = BIT.Acquire | BIT.AcquireRelease
_RELEASING = BIT.Release | BIT.AcquireRelease
_ORDERS = _ACQUIRING | _RELEASING | BIT.SequentiallyConsistent
_VULKAN_MEMORY = BIT.UniformMemory | BIT.WorkgroupMemory | BIT.ImageMemory | BIT.OutputMemory
_OF_VULKAN_MODEL = BIT.OutputMemory | BIT.MakeAvailable | BIT.MakeVisible | BIT.Volatile
# opcode -> (the orders that it cannot have, VUID)
_IMPOSSIBLE_ORDERS = {
    OP.AtomicLoad: (_RELEASING, "MemorySemantics-10868"),
    OP.AtomicStore: (_ACQUIRING, "MemorySemantics-10867"),
    OP.AtomicFlagClear: (_ACQUIRING, "MemorySemantics-10867"),
    OP.ControlBarrierArriveINTEL: (_ORDERS & ~BIT.Release, "MemorySemantics-13556"),
    OP.ControlBarrierWaitINTEL: (_ORDERS & ~BIT.Acquire, "MemorySemantics-13557"),
}
_SPLIT_BARRIERS = OP("ControlBarrierArriveINTEL ControlBarrierWaitINTEL")


def _names(bits: int) -> str:
    return "|".join(name_of("MemorySemantics", bit) for bit in set_bits(bits)) or "Relaxed"


def _follows_vulkan(v: Context) -> bool:
    return v.is_vulkan or v.has(CAPABILITY.VulkanMemoryModel)


def check_semantics(v: Context, words: Words, at: int, scope_at: int) -> int | None:
    """Checks the semantics at word `at`, which go with the memory scope at word `scope_at`.

    Gives their value if that is fixed.
    """
    bits = fixed_word(v, SEMANTICS, words, at)
    if bits is None:
        return None
    opcode, order = words[0] & 0xFFFF, bits & _ORDERS
    if bits & BIT.UniformMemory:
        v.require("the semantics UniformMemory", capabilities=(CAPABILITY.Shader,), at=at)
    if bits & _OF_VULKAN_MODEL:
        subject = f"the semantics {_names(bits & _OF_VULKAN_MODEL)}"
        v.require(subject, capabilities=(CAPABILITY.VulkanMemoryModel,), at=at)

    def refuse(complaint: str, vuid: str, rule: Rule = SEMANTICS) -> None:
        raise unfit(v, rule, words, at, f"are {_names(bits)}, {complaint}", vuid)

    if order.bit_count() > 1:
        refuse("but must name one order at most", "MemorySemantics-10865")
    if _follows_vulkan(v) and order == BIT.SequentiallyConsistent:
        refuse("an order that Vulkan does not have", "MemorySemantics-10866", VULKAN_SEMANTICS)
    impossible, vuid = _IMPOSSIBLE_ORDERS.get(opcode, (0, ""))
    if order & impossible and (opcode not in _SPLIT_BARRIERS or _follows_vulkan(v)):
        refuse(f"but this instruction cannot have the order {_names(order)}", vuid)
    if _follows_vulkan(v) and (fault := _vulkan_fault(opcode, bits, v.integer(words[scope_at]))):
        refuse(*fault, VULKAN_SEMANTICS)
    if bits & BIT.MakeAvailable and not order & _RELEASING:
        refuse("but MakeAvailable needs Release or AcquireRelease", "MemorySemantics-10872")
    if bits & BIT.MakeVisible and not order & _ACQUIRING:
        refuse("but MakeVisible needs Acquire or AcquireRelease", "MemorySemantics-10873")
    if bits & BIT.Volatile and opcode not in ATOMICS:
        refuse("but only an atomic can be Volatile", "MemorySemantics-13551")
    return bits


def _vulkan_fault(opcode: int, bits: int, scope: int | None) -> tuple[str, str] | None:
    """(complaint, VUID) if Vulkan gives these semantics no meaning."""
    if not bits & _ORDERS:
        if opcode == OP.MemoryBarrier:
            return "but a memory barrier needs an order", "MemorySemantics-10869"
        if bits & _VULKAN_MEMORY:
            return "but memory may be named only with an order", "MemorySemantics-10871"
    elif not bits & _VULKAN_MEMORY:
        memory = _names(_VULKAN_MEMORY).replace("|", ", ")
        return f"but an order needs one of {memory}", "MemorySemantics-10870"
    elif scope == SCOPE.Invocation:
        return "but must be Relaxed for the scope Invocation", "None-04641"
    return None


def check_unequal(v: Context, words: Words, at: int, equal: int | None, unequal: int) -> None:
    """Holds the semantics of a failed compare-exchange, at word `at`, to those of its success."""

    def refuse(complaint: str, number: int) -> None:
        vuid = f"UnequalMemorySemantics-{number}"
        raise unfit(v, UNEQUAL_SEMANTICS, words, at, f"are {_names(unequal)}, {complaint}", vuid)

    if unequal & _RELEASING:
        refuse("but a failed exchange stores nothing to release", 10875)
    if equal is None:
        return
    success = f"the semantics for success, {_names(equal)}"
    if _strength(unequal) > _strength(equal):
        refuse(f"which is a stronger order than in {success}", 10876)
    if _follows_vulkan(v):
        if unequal & ~equal & _VULKAN_MEMORY:
            refuse(f"which name more memory than {success}", 10877)
        if unequal & ~equal & BIT.MakeVisible:
            refuse(f"but MakeVisible is not in {success}", 10878)
        if (unequal ^ equal) & BIT.Volatile:
            refuse(f"but must agree about Volatile with {success}", 10879)


def _strength(bits: int) -> int:
    return 2 if bits & BIT.SequentiallyConsistent else 1 if bits & _ORDERS else 0
