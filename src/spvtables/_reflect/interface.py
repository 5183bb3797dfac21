"""What `reflect` returns.

A stored pickle may lack any field that has a default, so no default comes from a factory.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from spvtables._core.errors import UnknownNameError, brief
from spvtables._core.ids import Id
from spvtables._core.pickling import public
from spvtables._reflect.on_demand import on_demand
from spvtables._reflect.stage_variables import StageVariable
from spvtables._reflect.types import Type, innermost
from spvtables._reflect.vulkan import NO_STAGE, STAGE_OF_MODEL, DescriptorType, ShaderStage

if TYPE_CHECKING:
    from spvtables.enums import ExecutionMode, ExecutionModel, StorageClass


@public
@dataclass(frozen=True)
class EntryMode:
    """An execution mode with its operands. A constant is given by its value, or None if unknown."""

    mode: ExecutionMode | int
    operands: tuple[Any, ...]


@public
@on_demand("uses", tuple)
@dataclass(frozen=True)
class EntryPoint:
    """An entry point; `id` is its function. For a graph, `id` is the graph and `model` is None.

    `local_size` is the workgroup size, or None where the module gives none or it is not known.
    `local_size_spec_ids` holds the specialisation id of each of the three, where it has one.
    `workgroup_memory` is the bytes of its `Workgroup` variables, or None if that is not known.
    `uses` holds the ids of the resources, push constants, uniforms and variables that it uses.
    `condition` is the constant that decides whether a conditional entry point exists.
    """

    id: Id
    name: str
    model: ExecutionModel
    local_size: tuple[int, int, int] | None
    inputs: list[StageVariable]
    outputs: list[StageVariable]
    modes: tuple[EntryMode, ...] = ()
    local_size_spec_ids: tuple[int | None, ...] = (None, None, None)
    workgroup_memory: int | None = None
    uses: tuple[Id, ...] = ()
    uses_resource_heap: bool = False
    uses_sampler_heap: bool = False
    condition: Id | None = None

    @property
    def stage(self) -> ShaderStage:
        """The Vulkan stage of its `model`."""
        return STAGE_OF_MODEL.get(self.model, NO_STAGE)


class _MemberUse:
    type: Type
    used_paths: tuple[tuple[int, ...], ...]

    @property
    def used_members(self) -> list[str]:
        """The keys of the members that the code uses, wholly or in part, in member order."""
        members = innermost(self.type).members
        if () in self.used_paths:
            return [member.key for member in members]
        used = sorted({path[0] for path in self.used_paths})
        return [members[index].key for index in used if index < len(members)]

    def uses_member(self, *path: str | int) -> bool:
        """Whether the code uses any part of a member, as in `uses_member("lights", "range")`.

        Args:
            path: A member's key or index for each struct on the way. Arrays take no step.

        Raises:
            UnknownNameError: There is no such member.
        """
        type = self.type
        indices: tuple[int, ...] = ()
        for step in path:
            members = innermost(type).members
            found = (index for index, each in enumerate(members) if step in (index, each.key))
            if (index := next(found, None)) is None:
                raise UnknownNameError(f"{type} has no member {brief(step)}")
            type, indices = members[index].type, (*indices, index)
        return any(used[: len(indices)] == indices[: len(used)] for used in self.used_paths)


@public
@on_demand("entry_points", list)
@dataclass(frozen=True)
class Resource(_MemberUse):
    """A variable that is bound through a descriptor. Several may share a set and binding.

    `type` is that of one descriptor, and `count` how many there are: 1 for no array, and None for
    a runtime array or an unknown length. `count_id` is the specialisation constant that gives the
    length. `name` falls back on the type's.

    `entry_points` names those that use it, and `stages` holds their stages. `read_only` and
    `write_only` are what is declared; `reads` and `writes` are what the code does. `used_paths`
    leads to each part that the code uses, by member indices; the empty path is the whole.

    `counter` is the id of the resource that holds an HLSL buffer's counter, and `user_type` its
    HLSL type. `offset` is an atomic counter's place in its buffer.
    """

    id: Id
    name: str | None
    set: int
    binding: int
    kind: DescriptorType
    type: Type
    count: int | None
    count_id: Id | None
    read_only: bool
    entry_points: list[str]
    stages: ShaderStage = NO_STAGE
    reads: bool = False
    writes: bool = False
    write_only: bool = False
    used_paths: tuple[tuple[int, ...], ...] = ()
    input_attachment_index: int | None = None
    counter: Id | None = None
    user_type: str | None = None
    offset: int | None = None


@public
@on_demand("entry_points", list)
@dataclass(frozen=True)
class PushConstant(_MemberUse):
    """A block of push constants. Its members fill `size` bytes from `offset` on.

    `offset` includes NVIDIA's `MemberOffsetNV`, and `bank` is its `BankNV`. The other fields are
    as for a `Resource`.
    """

    id: Id
    name: str | None
    type: Type
    offset: int
    size: int | None
    entry_points: list[str]
    stages: ShaderStage = NO_STAGE
    used_paths: tuple[tuple[int, ...], ...] = ()
    bank: int = 0


@public
@on_demand("entry_points", list)
@dataclass(frozen=True)
class Variable:
    """A global without a descriptor: a plain uniform, a payload, workgroup memory and the like.

    `storage_class` says which. `size` is its bytes by its explicit layout, or else by std430's
    rules; it is None if that is not known. The other fields are as for a `Resource`.
    """

    id: Id
    name: str | None
    storage_class: StorageClass
    type: Type
    location: int | None
    size: int | None
    entry_points: list[str]
    stages: ShaderStage


@public
@dataclass(frozen=True)
class SpecConstant:
    """A constant that the application can set by its `spec_id`.

    The `default` of an array of data is a tuple of its integers.
    """

    id: Id
    name: str | None
    spec_id: int
    type: Type
    default: bool | int | float | tuple[int, ...]

    @property
    def size(self) -> int:
        """The bytes that Vulkan takes for it. A bool takes four."""
        if isinstance(self.default, tuple):
            length = len(self.default) if self.type.count is None else self.type.count
            return length * (innermost(self.type).size or 0)
        return self.type.size or 4


@public
@dataclass(frozen=True)
class Interface:
    """What a module takes from the application, in module order.

    `uniforms` holds OpenGL's plain uniforms, which have a location and no binding. `variables`
    holds ray payloads, hit attributes, callable data, shader records, task payloads, workgroup
    memory, and whatever else is shared but has no binding. `heap_blocks` holds the types of the
    buffers that the code takes from the resource heap.

    Two interfaces are equal if everything is, ids and names included. `same_layout` ignores those.
    """

    entry_points: list[EntryPoint]
    resources: list[Resource]
    push_constants: list[PushConstant]
    spec_constants: list[SpecConstant]
    uniforms: tuple[Variable, ...] = ()
    variables: tuple[Variable, ...] = ()
    heap_blocks: tuple[Type, ...] = ()

    @property
    def uses_resource_heap(self) -> bool:
        """Whether any entry point takes descriptors from the resource heap."""
        return any(each.uses_resource_heap for each in self.entry_points)

    @property
    def uses_sampler_heap(self) -> bool:
        """Whether any entry point takes descriptors from the sampler heap."""
        return any(each.uses_sampler_heap for each in self.entry_points)
