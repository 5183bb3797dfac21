"""What `reflect` returns."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum

from spvtables._core.ids import Id
from spvtables._reflect.types import Type
from spvtables.enums import BuiltIn, ExecutionModel


class DescriptorType(IntEnum):
    """`VkDescriptorType`, with Vulkan's names and numbers. A shader cannot ask for a dynamic one."""

    SAMPLER = 0
    COMBINED_IMAGE_SAMPLER = 1
    SAMPLED_IMAGE = 2
    STORAGE_IMAGE = 3
    UNIFORM_TEXEL_BUFFER = 4
    STORAGE_TEXEL_BUFFER = 5
    UNIFORM_BUFFER = 6
    STORAGE_BUFFER = 7
    UNIFORM_BUFFER_DYNAMIC = 8
    STORAGE_BUFFER_DYNAMIC = 9
    INPUT_ATTACHMENT = 10
    ACCELERATION_STRUCTURE_KHR = 1000150000
    TENSOR_ARM = 1000460000


@dataclass(frozen=True)
class StageVariable:
    """An input or an output. In a block, the location or built-in may be on its type's members."""

    id: Id
    name: str | None
    type: Type
    location: int | None
    component: int | None
    built_in: BuiltIn | None


@dataclass(frozen=True)
class EntryPoint:
    """An entry point; `id` is its function.

    `local_size` is the workgroup size with the defaults of any specialisation constants, or None
    where the module gives none.
    """

    id: Id
    name: str
    model: ExecutionModel
    local_size: tuple[int, int, int] | None
    inputs: list[StageVariable]
    outputs: list[StageVariable]


@dataclass(frozen=True)
class Resource:
    """A variable that is bound through a descriptor. Several may share a set and binding.

    `type` is that of one descriptor, and `count` how many there are: 1 for no array, None for a
    runtime array, and the default where the specialisation constant `count_id` gives the length.
    `name` falls back on the type's. `entry_points` names those whose code uses it.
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


@dataclass(frozen=True)
class PushConstant:
    """A block of push constants. Its members fill `size` bytes from `offset` on."""

    id: Id
    name: str | None
    type: Type
    offset: int
    size: int | None
    entry_points: list[str]


@dataclass(frozen=True)
class SpecConstant:
    """A constant that the application can set by its `spec_id`."""

    id: Id
    name: str | None
    spec_id: int
    type: Type
    default: bool | int | float


@dataclass(frozen=True)
class Interface:
    """What a module takes from the application. The lists are in module order."""

    entry_points: list[EntryPoint]
    resources: list[Resource]
    push_constants: list[PushConstant]
    spec_constants: list[SpecConstant]
