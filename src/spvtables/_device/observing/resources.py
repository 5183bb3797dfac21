"""Buffers, images, push constants and workgroup memory."""

from collections.abc import Iterable
from typing import NamedTuple

from spvtables._analysis.interface.entry_points import Entry
from spvtables._analysis.types.table import TypeInfo
from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import CAPABILITY, DECORATION, OP, STORAGE, Known
from spvtables._binary.tables.spellings import name_of
from spvtables._core.limits import MAX_DESCRIPTOR_COUNT
from spvtables._device.observing.indexing import observe_indexing
from spvtables._device.observing.observer import Observer, stage_of
from spvtables._reflect.descriptor_types import descriptor_type
from spvtables._reflect.vulkan import DescriptorType
from spvtables._validate.interface._variables import data_type

_D = DescriptorType
# The limits that each type of descriptor counts against.
COUNTS_AS: dict[DescriptorType | None, tuple[str, ...]] = {
    _D.SAMPLER: ("samplers",),
    _D.COMBINED_IMAGE_SAMPLER: ("samplers", "sampled-images", "resources"),
    _D.SAMPLED_IMAGE: ("sampled-images", "resources"),
    _D.UNIFORM_TEXEL_BUFFER: ("sampled-images", "resources"),
    _D.STORAGE_IMAGE: ("storage-images", "resources"),
    _D.STORAGE_TEXEL_BUFFER: ("storage-images", "resources"),
    _D.UNIFORM_BUFFER: ("uniform-buffers", "resources"),
    _D.STORAGE_BUFFER: ("storage-buffers", "resources"),
    _D.INPUT_ATTACHMENT: ("input-attachments", "resources"),
    _D.ACCELERATION_STRUCTURE_KHR: ("acceleration-structures",),
}
BINDLESS = CAPABILITY("ShaderNonUniform RuntimeDescriptorArray")
_STORAGE_IMAGES = (_D.STORAGE_IMAGE, _D.STORAGE_TEXEL_BUFFER)
_STORAGE = (_D.STORAGE_BUFFER, *_STORAGE_IMAGES)
_OF_DESCRIPTORS = STORAGE("UniformConstant Uniform StorageBuffer")
_NO_FORMAT = Known("ImageFormat").Unknown
_NARROW = {
    "8": lambda type: type.is_scalar and type.width == 8,
    "16": lambda type: type.is_scalar and type.width == 16,
}


class _Descriptor(NamedTuple):
    """A runtime array has a `total` of 1, which is the least that it can be used with."""

    position: int
    slot: tuple[int, int]
    kind: DescriptorType | None
    total: int
    is_writable: bool


class Resources:
    """Making one notes what every variable needs, used or not. `observe` adds an entry point's."""

    def __init__(self, o: Observer) -> None:
        self._o, self._v = o, o.v
        self._descriptors: dict[int, _Descriptor] = {}
        # By the type of a pointer to the whole array, which a function may be handed too.
        self._arrays: dict[int, DescriptorType] = {}
        self._layout = "bindless" if o.v.has(*BINDLESS) else "plain"
        widths = {words[2] for words in o.snapshot.find(OP.TypeInt, OP.TypeFloat)}
        self._narrow = [width for width in _NARROW if int(width) in widths]
        for id in o.v.calls.used_by:
            self._variable(o.snapshot.definitions[id])
        for index in o.snapshot.indices(OP.TypePointer) if self._narrow else ():
            words = o.snapshot.words[index]
            if words[2] == STORAGE.PhysicalStorageBuffer:
                self._narrow_numbers(o.v.types[words[3]], words[2], index)
        observe_indexing(o, self._arrays)

    def observe(self, entry: Entry) -> int:
        """Gives the bytes of the task payload."""
        o, v, stage = self._o, self._v, stage_of(entry)
        used: list[_Descriptor] = []
        memory: dict[int, list[int]] = {}
        for id in v.calls.variables_of[entry.number]:
            if each := self._descriptors.get(id):
                used.append(each)
                if each.is_writable:
                    o.note(("writable", stage), each.position)
            else:
                memory.setdefault(v.definitions[id][3], []).append(id)
        self._count(used)
        for id in memory.get(STORAGE.PushConstant, ()):
            start = v.annotations.value(id, DECORATION.MemberOffsetNV) or 0
            end = start + o.layout.size(data_type(v, id))
            o.note(("push_constants",), o.snapshot.position[id], end)
        shared = self._memory(stage, "workgroup", memory.get(STORAGE.Workgroup))
        payload = self._memory(stage, "payload", memory.get(STORAGE.TaskPayloadWorkgroupEXT))
        if payload:
            o.note(("memory", stage, "payload-and-workgroup"), entry.index, payload + shared)
        return payload

    def storage_bindings(self, entry: Entry) -> int:
        """How many bindings of storage buffers and images its code uses."""
        used = filter(None, map(self._descriptors.get, self._v.calls.variables_of[entry.number]))
        return len({each.slot for each in used if each.kind in _STORAGE})

    def _count(self, descriptors: Iterable[_Descriptor]) -> None:
        """Of the variables in one slot, the longest that counts against a limit does so."""
        totals: dict[str, dict[tuple[int, int], int]] = {}
        last: dict[str, int] = {}
        for each in descriptors:
            self._o.note(("sets",), each.position, each.slot[0] + 1)
            for name in COUNTS_AS.get(each.kind, ()):
                slots, last[name] = totals.setdefault(name, {}), each.position
                slots[each.slot] = max(each.total, slots.get(each.slot, 0))
        for name, slots in totals.items():
            self._o.note(("stage_descriptors", name, self._layout), last[name], sum(slots.values()))

    def _memory(self, stage: str, kind: str, variables: list[int] | None) -> int:
        if not variables:
            return 0
        o = self._o
        size = o.layout.workgroup_memory(data_type(o.v, id) for id in variables) or 0
        o.note(("memory", stage, kind), o.snapshot.position[variables[-1]], size)
        return size

    def _variable(self, words: Words) -> None:
        id, storage = words[2:4]
        if storage in _OF_DESCRIPTORS:
            self._descriptor(id, storage)
        elif storage == STORAGE.Workgroup and len(words) > 4 + (words[0] & 0xFFFF != OP.Variable):
            self._o.note(("variable", "initializer", "Workgroup"), self._o.snapshot.position[id])
        if self._narrow:
            type = data_type(self._v, id)
            if id in self._descriptors and self._descriptors[id].kind == _D.STORAGE_BUFFER:
                storage = STORAGE.StorageBuffer
            if storage != STORAGE.Workgroup or self._v.annotations.has(type.id, DECORATION.Block):
                self._narrow_numbers(type, storage, self._o.snapshot.position[id])

    def _narrow_numbers(self, type: TypeInfo, storage: int, index: int) -> None:
        for width in self._narrow:
            if self._v.types.contains(type, _NARROW[width]):
                self._o.note(("narrow", width, name_of("StorageClass", storage)), index)

    def _descriptor(self, id: int, storage: int) -> None:
        o, annotations = self._o, self._v.annotations
        binding = annotations.value(id, DECORATION.Binding)
        if binding is None:
            return
        type, total, index = data_type(o.v, id), 1, o.snapshot.position[id]
        while type.is_array:
            total = min(total * (o.constants.count(type) or 1), MAX_DESCRIPTOR_COUNT)
            type = type.element
        kind = descriptor_type(annotations, id, storage, type)
        is_writable = kind in _STORAGE and not (
            annotations.has(id, DECORATION.NonWritable) or self._has_no_writable_member(type)
        )
        slot = (annotations.value(id, DECORATION.DescriptorSet) or 0, binding)
        self._descriptors[id] = _Descriptor(index, slot, kind, total, is_writable)
        if kind is not None and data_type(o.v, id).is_array:
            self._arrays[o.v.type_of(id).id] = kind
        if kind == _D.INPUT_ATTACHMENT and not annotations.has(id, DECORATION.InputAttachmentIndex):
            is_array = data_type(o.v, id).opcode == OP.TypeArray
            what = "an-array-of-input-attachments" if is_array else "an-input-attachment"
            o.note(("unindexed_attachment", what), index)
        elif kind == _D.UNIFORM_BUFFER:
            if any(each.opcode == OP.TypeRuntimeArray for each in type.members):
                o.note(("unsized_uniform",), index)
        elif kind in _STORAGE_IMAGES and type.format == _NO_FORMAT:
            if is_writable:
                o.note(("unknown_format", "writable"), index)
            if not annotations.has(id, DECORATION.NonReadable):
                o.note(("unknown_format", "readable"), index)

    def _has_no_writable_member(self, type: TypeInfo) -> bool:
        has, members = self._v.annotations.has, range(len(type.member_ids))
        return type.is_struct and all(has(type.id, DECORATION.NonWritable, n) for n in members)
