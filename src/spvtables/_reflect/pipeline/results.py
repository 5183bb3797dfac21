"""What `pipeline` returns."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise

from spvtables._analysis.source.instruction_lines import SourceLocation
from spvtables._core.pickling import public
from spvtables._reflect.interface import EntryPoint, PushConstant, Resource
from spvtables._reflect.pipeline.formats import Format
from spvtables._reflect.types import Type
from spvtables._reflect.vulkan import DescriptorType, ShaderStage


@public
@dataclass(frozen=True)
class Binding:
    """One slot of a descriptor set, as `VkDescriptorSetLayoutBinding` wants it.

    `count` is the largest that a stage declares, or None for a runtime array whose length was not
    given. `resources` holds the variables of every stage that use the slot, and `names` their
    distinct names. `type` has the members that any of them uses. `reads` and `writes` say what the
    code of any stage does.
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

    @property
    def kinds(self) -> list[DescriptorType]:
        """What a `MUTABLE_EXT` slot must be able to hold. For any other it is just the `kind`."""
        is_mutable = self.kind == DescriptorType.MUTABLE_EXT
        return sorted({each.kind for each in self.resources}) if is_mutable else [self.kind]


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
    """A vertex input or a fragment output at one `location`, whose `format` has `size` bytes.

    A 64-bit vector of three or four components also takes the next location.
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
    """Something on which `stages` disagree. `rule` is a stable code, and `message` a sentence.

    `source` is a line that uses what is at fault, if the module says.
    """

    rule: str
    message: str
    stages: ShaderStage
    source: SourceLocation | None = None

    def __str__(self) -> str:
        return self.message


@public
@dataclass(frozen=True)
class Pipeline:
    """What a pipeline needs from the host. `entry_points` is in the order that was given.

    `push_constants` holds the blocks that the stages use, whose types `HostLayout` takes.
    `problems` would make Vulkan refuse the pipeline or misbehave. `warnings` are seldom meant, though
    drivers take them. `other_blocks` holds the types of shader records and of buffers from a heap.
    `spec_names` pairs every specialisation id with its names, also one that has no entry.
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
    other_blocks: tuple[Type, ...] = ()
    spec_names: tuple[tuple[int, list[str]], ...] = ()

    @property
    def sets(self) -> dict[int, list[Binding]]:
        """The bindings by their set, in order."""
        sets: dict[int, list[Binding]] = {}
        for binding in self.bindings:
            sets.setdefault(binding.set, []).append(binding)
        return sets

    @property
    def push_constant_updates(self) -> list[PushConstantRange]:
        """The calls of `vkCmdPushConstants` that fill every range.

        Where ranges overlap, Vulkan wants each byte pushed for exactly the stages that have it.
        """
        ranges = self.push_constant_ranges
        edges = sorted({edge for each in ranges for edge in (each.offset, each.offset + each.size)})
        updates = []
        for start, end in pairwise(edges):
            stages = sum(each.stages for each in ranges if 0 <= start - each.offset < each.size)
            if stages:
                updates.append(PushConstantRange(start, end - start, ShaderStage(stages)))
        return updates
