"""What `pipeline` returns."""

from __future__ import annotations

from dataclasses import dataclass

from spvtables._core.pickling import public
from spvtables._reflect.interface import EntryPoint, PushConstant, Resource
from spvtables._reflect.pipeline.formats import Format
from spvtables._reflect.types import Type
from spvtables._reflect.vulkan import DescriptorType, ShaderStage


@public
@dataclass(frozen=True)
class Binding:
    """One slot of a descriptor set, as `VkDescriptorSetLayoutBinding` wants it.

    `count` is None for a runtime array whose length was not given. `resources` holds the variables
    of every stage that use the slot, `names` their distinct names, and `type` the largest of their
    types. `reads` and `writes` say what the code of any stage does.
    """

    set: int
    binding: int
    kind: DescriptorType
    count: int | None
    stages: ShaderStage
    names: list[str]
    type: Type
    reads: bool
    writes: bool
    resources: list[Resource]


@public
@dataclass(frozen=True)
class PushConstantRange:
    """A `VkPushConstantRange`. Both numbers are multiples of 4, and no stage is in two ranges."""

    offset: int
    size: int
    stages: ShaderStage


@public
@dataclass(frozen=True)
class PoolSize:
    """A `VkDescriptorPoolSize` for one copy of every set. `count` is None if a binding's is."""

    kind: DescriptorType
    count: int | None


@public
@dataclass(frozen=True)
class SpecEntry:
    """A `VkSpecializationMapEntry`: `size` bytes at `offset` of `Pipeline.spec_data` hold `value`.

    `value` is the one that was given, or else the default.
    """

    spec_id: int
    offset: int
    size: int
    type: Type
    value: bool | int | float | tuple[int, ...]
    stages: ShaderStage
    names: list[str]


@public
@dataclass(frozen=True)
class Attribute:
    """One location of a vertex input or a fragment output, whose `format` has `size` bytes.

    `name` is the variable's, or the first one's where several share the location. `index` is 1 for
    the second source of blending, and else 0.
    """

    location: int
    format: Format
    name: str | None
    size: int
    index: int = 0


@public
@dataclass(frozen=True)
class PipelineProblem:
    """Something on which `stages` disagree. `rule` is a stable code, and `message` a sentence."""

    rule: str
    message: str
    stages: ShaderStage

    def __str__(self) -> str:
        return self.message


@public
@dataclass(frozen=True)
class Pipeline:
    """What a pipeline needs from the host. `entry_points` is in the order that was given.

    `push_constants` holds the blocks that the stages use, whose types `HostLayout` takes.
    `problems` would make Vulkan refuse the pipeline or misbehave. `warnings` are legal, but seldom
    meant.
    """

    entry_points: list[EntryPoint]
    stages: ShaderStage
    bindings: list[Binding]
    pool_sizes: list[PoolSize]
    push_constants: list[PushConstant]
    push_constant_ranges: list[PushConstantRange]
    spec_entries: list[SpecEntry]
    spec_data: bytes
    vertex_inputs: list[Attribute]
    fragment_outputs: list[Attribute]
    problems: list[PipelineProblem]
    warnings: list[PipelineProblem]

    @property
    def sets(self) -> dict[int, list[Binding]]:
        """The bindings by their set, in order."""
        sets: dict[int, list[Binding]] = {}
        for binding in self.bindings:
            sets.setdefault(binding.set, []).append(binding)
        return sets
