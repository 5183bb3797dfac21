"""The instructions that need something of a device: atomics, subgroups, texel offsets and more."""

from collections.abc import Callable
from functools import cache
from math import prod

from spvtables._analysis.values.composites import Composite, Value
from spvtables._binary.operands.anatomy import Anatomy, Words
from spvtables._binary.tables.known import CAPABILITY, MODE, OP, SCOPE, STORAGE, KnownBits
from spvtables._binary.tables.spellings import name_of
from spvtables._device.observing.observer import Observer, number_name
from spvtables._generated.device_rules import RULES
from spvtables._generated.groups import ATOMICS, GATHERS, SAMPLES
from spvtables._generated.instructions import INSTRUCTIONS

Search = Callable[[Observer, int, Words], None]

_ATOMIC_DEEDS = {
    **dict.fromkeys(OP("AtomicLoad AtomicStore AtomicExchange"), "access"),
    OP.AtomicFAddEXT: "addition",
    OP.AtomicFMinEXT: "minimum",
    OP.AtomicFMaxEXT: "maximum",
}
_MEMORIES: dict[int | None, str] = {
    **dict.fromkeys(STORAGE("StorageBuffer Uniform PhysicalStorageBuffer"), "buffer"),
    **dict.fromkeys(STORAGE("Workgroup TaskPayloadWorkgroupEXT"), "workgroup"),
    STORAGE.Image: "image",
}
_QUADS = OP("GroupNonUniformQuadBroadcast GroupNonUniformQuadSwap")
_BROADCASTS = OP("GroupNonUniformBroadcast GroupNonUniformQuadBroadcast")
_WITH_OFFSETS = SAMPLES | GATHERS | OP("ImageFetch ImageSparseFetch")
_BIT = KnownBits("ImageOperands")
_OFFSETS = (_BIT.ConstOffset, _BIT.Offset, _BIT.ConstOffsets)
_MESH_OUTPUTS = {"vertices": MODE.OutputVertices, "primitives": MODE.OutputPrimitivesEXT}


def observe_operations(o: Observer) -> None:
    snapshot, searches = o.snapshot, _searches()
    for opcode in searches.keys() & snapshot.opcodes:
        for index in snapshot.indices(opcode):
            searches[opcode](o, index, snapshot.words[index])
    if not _WITH_OFFSETS.isdisjoint(snapshot.opcodes):
        for anatomy, indices in snapshot.alike.items():
            if anatomy.opcode in _WITH_OFFSETS and anatomy.enumerants:
                _texel_offsets(o, anatomy, indices)


@cache
def _searches() -> dict[int, Search]:
    names = {opcode: row[0].removeprefix("Op") for opcode, row in INSTRUCTIONS.items()}
    return {
        **{opcode: _plain for opcode, name in names.items() if ("opcode", name) in RULES},
        **{op: _subgroup for op, name in names.items() if name.startswith("GroupNonUniform")},
        **dict.fromkeys(ATOMICS - OP("AtomicFlagClear AtomicFlagTestAndSet"), _atomic),
        OP.ControlBarrier: lambda o, index, words: _memory_scope(o, index, words[2]),
        OP.MemoryBarrier: lambda o, index, words: _memory_scope(o, index, words[1]),
        OP.ReadClockKHR: _clock,
        OP.FmaKHR: _fma,
        OP.TypeCooperativeMatrixKHR: _cooperative_matrix,
        OP.TypeCooperativeMatrixNV: lambda o, index, words: _stages(o, "matrix-of-NVIDIA's", words),
        OP.CooperativeVectorReduceSumAccumulateNV: _accumulated_sum,
        OP.CooperativeVectorOuterProductAccumulateNV: _accumulated_product,
        OP.TypeVector: _vector,
        OP.TypeVectorIdEXT: _vector,
        OP.ImageWrite: _image_write,
        OP.EmitMeshTasksEXT: _mesh_tasks,
        OP.SetMeshOutputsEXT: _mesh_outputs,
    }


def _plain(o: Observer, index: int, words: Words) -> None:
    o.note(("opcode", name_of("Op", words[0] & 0xFFFF).removeprefix("Op")), index)


def _atomic(o: Observer, index: int, words: Words) -> None:
    opcode, v = words[0] & 0xFFFF, o.v
    is_store = opcode == OP.AtomicStore
    pointer, scope = words[1:3] if is_store else words[3:5]
    type = v.type_of(words[4]) if is_store else v.types[words[1]]
    memory = _MEMORIES.get(v.type_of(pointer).storage_class, "")
    o.note(("atomic", _ATOMIC_DEEDS.get(opcode, "operation"), number_name(type), memory), index)
    _memory_scope(o, index, scope)


def _memory_scope(o: Observer, index: int, scope: int) -> None:
    if o.constants.integer(scope) == SCOPE.Device:
        o.note(("memory_scope", "Device"), index)


def _subgroup(o: Observer, index: int, words: Words) -> None:
    opcode, v = words[0] & 0xFFFF, o.v
    for stage in o.stages_reaching(index):
        o.note(("subgroup", stage), index)
        if opcode in _QUADS:
            o.note(("quad", stage), index)
    compares = opcode == OP.GroupNonUniformAllEqual
    type = v.type_of(words[4]) if compares else v.types[words[1]]
    o.note(("subgroup_type", number_name(type.scalar)), index)
    if opcode in _BROADCASTS and not v.is_constant(words[5]):
        o.note(("subgroup_form", "dynamic", "broadcast"), index)
    elif opcode == OP.GroupNonUniformRotateKHR and len(words) > 6:
        o.note(("subgroup_form", "clustered", "rotation"), index)


def _clock(o: Observer, index: int, words: Words) -> None:
    o.note(("clock", name_of("Scope", o.constants.integer(words[3]) or 0)), index)


def _fma(o: Observer, index: int, words: Words) -> None:
    o.note(("fma", number_name(o.v.types[words[1]].scalar)), index)


def _cooperative_matrix(o: Observer, index: int, words: Words) -> None:
    o.note(("matrix_scope", name_of("Scope", o.constants.integer(words[3]) or 0)), index)
    _stages(o, "matrix", words)


def _stages(o: Observer, kind: str, cooperative_type: Words) -> None:
    for user in o.snapshot.users(cooperative_type[1]):
        for stage in o.stages_reaching(user):
            o.note(("cooperative", kind, stage), user)


def _accumulated_sum(o: Observer, index: int, words: Words) -> None:
    o.note(("accumulation", "sums", number_name(o.v.type_of(words[3]).element)), index)


def _accumulated_product(o: Observer, index: int, words: Words) -> None:
    stored_as = name_of("ComponentType", o.constants.integer(words[6]) or 0)
    o.note(("accumulation", "products", stored_as), index)


def _vector(o: Observer, index: int, words: Words) -> None:
    by_id = words[0] & 0xFFFF == OP.TypeVectorIdEXT
    count = (o.constants.integer(words[3]) or 0) if by_id else words[3]
    if o.v.has(CAPABILITY.LongVectorEXT):
        if count > 4:
            o.note(("vector", "long"), index, count)
    elif by_id:
        o.note(("vector", "cooperative"), index, count)
        _stages(o, "vector", words)


def _image_write(o: Observer, index: int, words: Words) -> None:
    format = name_of("ImageFormat", o.v.type_of(words[1]).format)
    o.note(("texel", str(o.v.type_of(words[3]).count), format), index)


def _mesh_outputs(o: Observer, index: int, words: Words) -> None:
    for entry in o.entries_reaching(index):
        for (name, mode), id in zip(_MESH_OUTPUTS.items(), words[1:], strict=True):
            count = o.constants.integer(id) or 0
            if any(count > stated[3] for stated in entry.modes.get(mode, ())):
                o.note(("mesh_outputs", name), index, count)


def _mesh_tasks(o: Observer, index: int, words: Words) -> None:
    """A count that is no constant is at least 1 wherever the others matter."""
    counts = [1 if count is None else count for count in map(o.constants.integer, words[1:4])]
    for axis, amount in zip(("x", "y", "z", "total"), (*counts, prod(counts)), strict=True):
        o.note(("mesh_tasks", axis), index, amount)


def _texel_offsets(o: Observer, anatomy: Anatomy, indices: list[int]) -> None:
    kind = "gather" if anatomy.opcode in GATHERS else "lookup"
    mask_at = anatomy.enumerants[0][2]
    for index in indices:
        words = o.snapshot.words[index]
        for bit in _OFFSETS:
            if words[mask_at] & bit:
                # Each earlier bit has one operand, and Grad has two.
                earlier = words[mask_at] & bit - 1
                at = mask_at + 1 + earlier.bit_count() + bool(earlier & _BIT.Grad)
                for offset in _signed_parts(o.constants.value(words[at])):
                    if offset:
                        side = "below" if offset < 0 else "above"
                        o.note(("texel_offset", kind, side), index, offset)


def _signed_parts(value: Value) -> list[int]:
    """The numbers of a scalar, a vector, or an array of four vectors."""
    parts = [value]
    for part in parts:
        if isinstance(part, Composite):
            parts += map(part.part, range(min(part.type.count or 0, 4)))
    return [(each + 2**31) % 2**32 - 2**31 for each in parts if isinstance(each, int)]
