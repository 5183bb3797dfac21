"""The Builder's buffers, push constants, images and samplers."""

from typing import SupportsIndex

from spvtables._analysis.lookups import Lookups
from spvtables._analysis.needs.declared import Features
from spvtables._analysis.types.table import TypeInfo
from spvtables._binary.tables.known import CAPABILITY, DECORATION, DIM, OP
from spvtables._build.emitting.emitter import Emitter
from spvtables._build.emitting.undoing import assign, whole_call
from spvtables._build.expressions import layouts
from spvtables._build.expressions.layouts import Members, Named
from spvtables._build.expressions.memory import global_variable
from spvtables._build.values import Integer, Value
from spvtables._core.errors import EditError
from spvtables._core.ids import Id
from spvtables._edit.decorate import set_decoration
from spvtables._edit.removal import remove
from spvtables.enums import Decoration, Dim, ImageFormat, StorageClass

# OpTypeImage's operand "Sampled"
_WITH_A_SAMPLER, _WITHOUT_A_SAMPLER = 1, 2


class Resources:
    _emitter: Emitter

    @whole_call
    def storage_buffer(
        self,
        contents: Id | Members,
        *,
        set: SupportsIndex = 0,
        binding: SupportsIndex,
        name: str | None = None,
        layout: str = "std430",
        row_major: bool = False,
        read_only: bool = False,
        count: Integer | None = None,
    ) -> Value:
        """A pointer to a new storage buffer. An OpenCL module gets a global variable instead.

        Args:
            contents: A type, for a buffer whose member 0 is an array of it as long as the buffer;
                or the members, as for `struct`.
            set: The descriptor set.
            binding: The binding in that set.
            name: A name for debuggers and reflection.
            layout: The rules for offsets and strides: "std140", "std430" or "scalar".
            row_major: Store matrices by row, not by column.
            read_only: Promise that the shader does not write to it.
            count: Make an array of this many descriptors.

        Raises:
            EditError: A type cannot be laid out, as a bool cannot; or the binding is taken.
        """
        e = self._emitter
        if isinstance(contents, Id) and not _is_open_ended(e.type(contents, "storage_buffer")):
            contents = Id(layouts.array_of(e, e.types[contents]).id)
        members = _block_members(e, contents, "storage_buffer")
        if _is_opencl(e):
            if _is_open_ended(members[-1][1]):
                raise EditError(
                    "OpenCL has no arrays without a length; use [b.array(type, length)]"
                )
            struct = e.types[layouts.new_struct(e, members)]
            return global_variable(e, struct, StorageClass.CrossWorkgroup, name)
        block = _block(e, contents, members, layout, row_major, name)
        for number in range(len(members)) if read_only else ():
            set_decoration(e.module, block, Decoration.NonWritable, member=number)
        buffer = _bound_at(e, block, StorageClass.StorageBuffer, (set, binding), name, count)
        if read_only:
            # Some APIs read the promise from the variable, and others from the members.
            e.OpDecorate(buffer, Decoration.NonWritable)
            e.notes.read_only.add(buffer.id, "leave out read_only=True")
        return buffer

    @whole_call
    def uniform_buffer(
        self,
        contents: Id | Members,
        *,
        set: SupportsIndex = 0,
        binding: SupportsIndex,
        name: str | None = None,
        layout: str = "std140",
        row_major: bool = False,
        count: Integer | None = None,
    ) -> Value:
        """A pointer to a new uniform buffer.

        Args:
            contents: The members, as for `struct`; or a struct type; or the type of the one member.
            set: The descriptor set.
            binding: The binding in that set.
            name: A name for debuggers and reflection.
            layout: The rules for offsets and strides: "std140", "std430" or "scalar".
            row_major: Store matrices by row, not by column.
            count: Make an array of this many descriptors.

        Raises:
            EditError: A type cannot be laid out, as a bool cannot, or an array has no length.
        """
        e = self._emitter
        block = _block(e, contents, _sized(e, contents, "uniform_buffer"), layout, row_major, name)
        if layout == "std430":
            _needs_option(e, "uniform_buffer_standard_layout")
        buffer = _bound_at(e, block, StorageClass.Uniform, (set, binding), name, count)
        e.notes.read_only.add(buffer.id, "make it a storage_buffer")
        return buffer

    @whole_call
    def push_constants(
        self,
        contents: Id | Members,
        *,
        name: str | None = None,
        layout: str = "std430",
        row_major: bool = False,
    ) -> Value:
        """A pointer to a new block of push constants.

        Args:
            contents: The members, as for `struct`; or a struct type; or the type of the one member.
            name: A name for debuggers and reflection.
            layout: The rules for offsets and strides: "std140", "std430" or "scalar".
            row_major: Store matrices by row, not by column.

        Raises:
            EditError: A type cannot be laid out, as a bool cannot, or an array has no length.
        """
        e = self._emitter
        block = _block(e, contents, _sized(e, contents, "push_constants"), layout, row_major, name)
        return global_variable(e, e.types[block], StorageClass.PushConstant, name)

    @whole_call
    def image(
        self,
        scalar: Id,
        *,
        set: SupportsIndex = 0,
        binding: SupportsIndex,
        name: str | None = None,
        dim: Dim | None = None,
        format: ImageFormat | None = None,
        combined: bool = False,
        arrayed: bool = False,
        multisampled: bool = False,
        depth: bool = False,
        count: Integer | None = None,
    ) -> Value:
        """A pointer to a new image.

        Args:
            scalar: The type of one component of a texel.
            set: The descriptor set.
            binding: The binding in that set.
            name: A name for debuggers and reflection.
            dim: Its shape, which is 2D unless given.
            format: Make it a storage image of this format, not one to sample.
            combined: Join a sampler to it, as in GLSL's `sampler2D`.
            arrayed: It has layers.
            multisampled: It has several samples for each texel.
            depth: It holds depths.
            count: Make an array of this many descriptors.

        Raises:
            EditError: `scalar` is no number type, or a storage image is to have a sampler.
        """
        e = self._emitter
        type = e.type(scalar, "image")
        if not (type.is_int or type.is_float):
            raise EditError(f"give image the type of one component, not {e.a(type)}")
        if combined and format is not None:
            raise EditError("a storage image has no sampler; leave out format= or combined=")
        image = e.OpTypeImage(
            scalar,
            Dim(DIM["2D"]) if dim is None else dim,
            int(depth),
            int(arrayed),
            int(multisampled),
            _WITH_A_SAMPLER if format is None else _WITHOUT_A_SAMPLER,
            ImageFormat.Unknown if format is None else format,
        )
        handle = e.OpTypeSampledImage(image) if combined else image
        return _bound_at(e, handle, StorageClass.UniformConstant, (set, binding), name, count)

    @whole_call
    def sampler(
        self,
        *,
        set: SupportsIndex = 0,
        binding: SupportsIndex,
        name: str | None = None,
        count: Integer | None = None,
    ) -> Value:
        """A pointer to a new sampler.

        Args:
            set: The descriptor set.
            binding: The binding in that set.
            name: A name for debuggers and reflection.
            count: Make an array of this many descriptors.

        Raises:
            EditError: A number is out of range, or the binding is taken.
        """
        e = self._emitter
        type = e.OpTypeSampler()
        return _bound_at(e, type, StorageClass.UniformConstant, (set, binding), name, count)


def _bound_at(
    e: Emitter,
    type: Id,
    storage: StorageClass,
    slot: tuple[SupportsIndex, SupportsIndex],
    name: str | None,
    count: Integer | None,
) -> Value:
    held = e.types[type] if count is None else layouts.array_of(e, e.types[type], count)
    variable = global_variable(e, held, storage, name)
    e.OpDecorate(variable, Decoration.DescriptorSet, slot[0])
    e.OpDecorate(variable, Decoration.Binding, slot[1])
    return variable


def _block_members(e: Emitter, contents: Id | Members, name: str) -> Named:
    members: Named
    if isinstance(contents, Id):
        type = e.type(contents, name)
        members = layouts.members_of(e, type) if type.is_struct else [(None, type)]
    else:
        members = layouts.named_members(e, contents, name)
    if not members:
        raise EditError(f"give {name} at least one member")
    return members


def _sized(e: Emitter, contents: Id | Members, name: str) -> Named:
    members = _block_members(e, contents, name)
    if any(_is_open_ended(type) for _, type in members):
        raise EditError(f"give each array of {name} a length, or use a storage_buffer")
    return members


def _block(
    e: Emitter,
    contents: Id | Members,
    members: Named,
    layout: str,
    row_major: bool,
    name: str | None,
) -> Id:
    module = e.module
    given = e.types[contents if isinstance(contents, Id) else 0]
    if layout == "scalar":
        _needs_option(e, "scalar_block_layout")
    if given.is_struct and layouts.has_layout(e, given):
        block = Id(given.id)
    elif given.is_struct and _is_open_ended(given):
        # Such a struct may exist only as a block, so the copy takes its place.
        struct_name, original = module.name_of(given.id), module.definition(given.id)
        assert original is not None
        remove(module, original)
        block = layouts.laid_out_struct(e, members, layout, row_major, original.result)
        e.name(block, struct_name)
    else:
        block = layouts.laid_out_struct(e, members, layout, row_major, None)
        e.name(block, name and f"{name}_block")
    if not Lookups.of(module).annotations.has(block, DECORATION.Block):
        e.OpDecorate(block, Decoration.Block)
    return block


def _needs_option(e: Emitter, name: str) -> None:
    assign(e.module, e.notes, "layout_options", e.notes.layout_options | {name})


def _is_opencl(e: Emitter) -> bool:
    declared = Features(lambda *opcodes: [each.words for each in e.module.find(*opcodes)])
    return declared.capabilities & CAPABILITY("Kernel Shader") == {CAPABILITY.Kernel}


def _is_open_ended(type: TypeInfo) -> bool:
    last = type.members[-1] if type.is_struct and type.count else type
    return last.opcode == OP.TypeRuntimeArray
