"""The Builder's buffers, push constants, images and samplers."""

from spvtables._analysis.lookups import Lookups
from spvtables._analysis.needs.declared import Features
from spvtables._analysis.types.table import TypeInfo
from spvtables._binary.module import Module
from spvtables._binary.tables.known import CAPABILITY, DECORATION, DIM, OP
from spvtables._build.aggregates import Aggregates, Members, Named
from spvtables._build.calls import assign, whole_call
from spvtables._core.errors import EditError
from spvtables._core.ids import Id
from spvtables._edit.decorate import set_decoration
from spvtables._edit.removal import remove
from spvtables.enums import Decoration, Dim, ImageFormat, StorageClass

# OpTypeImage's operand "Sampled"
_WITH_A_SAMPLER, _WITHOUT_A_SAMPLER = 1, 2


class Resources(Aggregates):
    def __init__(self, module: Module, *, check: bool) -> None:
        super().__init__(module, check=check)
        # The options of `validate` that the layouts in use call for.
        self._layout_options: frozenset[str] = frozenset()

    @whole_call
    def storage_buffer(
        self,
        contents: Id | Members,
        *,
        set: int = 0,
        binding: int,
        name: str | None = None,
        layout: str = "std430",
        row_major: bool = False,
        read_only: bool = False,
        count: int | None = None,
    ) -> Id:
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
            EditError: A type cannot be laid out, as a bool cannot.
        """
        if isinstance(contents, Id) and not _is_open_ended(self._type(contents, "storage_buffer")):
            contents = self.array(contents)
        members = self._block_members(contents, "storage_buffer")
        if self._is_opencl():
            if _is_open_ended(members[-1][1]):
                raise EditError(
                    "OpenCL has no arrays without a length; use [b.array(type, length)]"
                )
            return self._global(self._new_struct(members), StorageClass.CrossWorkgroup, name)
        block = self._block(contents, members, layout, row_major, name)
        for number in range(len(members)) if read_only else ():
            set_decoration(self._module, block, Decoration.NonWritable, member=number)
        buffer = self._bound_at(block, StorageClass.StorageBuffer, (set, binding), name, count)
        if read_only:
            self._read_only.add(buffer, "leave out read_only=True")
        return buffer

    @whole_call
    def uniform_buffer(
        self,
        contents: Id | Members,
        *,
        set: int = 0,
        binding: int,
        name: str | None = None,
        layout: str = "std140",
        row_major: bool = False,
        count: int | None = None,
    ) -> Id:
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
        block = self._block(
            contents, self._sized(contents, "uniform_buffer"), layout, row_major, name
        )
        if layout == "std430":
            self._needs_option("uniform_buffer_standard_layout")
        buffer = self._bound_at(block, StorageClass.Uniform, (set, binding), name, count)
        self._read_only.add(buffer, "make it a storage_buffer")
        return buffer

    @whole_call
    def push_constants(
        self,
        contents: Id | Members,
        *,
        name: str | None = None,
        layout: str = "std430",
        row_major: bool = False,
    ) -> Id:
        """A pointer to a new block of push constants.

        Args:
            contents: The members, as for `struct`; or a struct type; or the type of the one member.
            name: A name for debuggers and reflection.
            layout: The rules for offsets and strides: "std140", "std430" or "scalar".
            row_major: Store matrices by row, not by column.

        Raises:
            EditError: A type cannot be laid out, as a bool cannot, or an array has no length.
        """
        block = self._block(
            contents, self._sized(contents, "push_constants"), layout, row_major, name
        )
        return self._global(block, StorageClass.PushConstant, name)

    @whole_call
    def image(
        self,
        scalar: Id,
        *,
        set: int = 0,
        binding: int,
        name: str | None = None,
        dim: Dim | None = None,
        format: ImageFormat | None = None,
        combined: bool = False,
        arrayed: bool = False,
        multisampled: bool = False,
        depth: bool = False,
        count: int | None = None,
    ) -> Id:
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
        type = self._type(scalar, "image")
        if not (type.is_int or type.is_float):
            raise EditError(f"give image the type of one component, not a {self._type_name(type)}")
        if combined and format is not None:
            raise EditError("a storage image has no sampler; leave out format= or combined=")
        image = self.OpTypeImage(
            scalar,
            Dim(DIM["2D"]) if dim is None else dim,
            int(depth),
            int(arrayed),
            int(multisampled),
            _WITH_A_SAMPLER if format is None else _WITHOUT_A_SAMPLER,
            ImageFormat.Unknown if format is None else format,
        )
        handle = self.OpTypeSampledImage(image) if combined else image
        return self._bound_at(handle, StorageClass.UniformConstant, (set, binding), name, count)

    @whole_call
    def sampler(
        self, *, set: int = 0, binding: int, name: str | None = None, count: int | None = None
    ) -> Id:
        """A pointer to a new sampler.

        Args:
            set: The descriptor set.
            binding: The binding in that set.
            name: A name for debuggers and reflection.
            count: Make an array of this many descriptors.

        Raises:
            EditError: A number is out of range.
        """
        type = self.OpTypeSampler()
        return self._bound_at(type, StorageClass.UniformConstant, (set, binding), name, count)

    @whole_call
    def workgroup_memory(self, type: Id, /, *lengths: int | Id, name: str | None = None) -> Id:
        """A pointer to new memory that a workgroup shares.

        Args:
            type: What it holds.
            lengths: Make it an array with these lengths, outermost first.
            name: A name for debuggers and reflection.

        Raises:
            EditError: A length is below 1.
        """
        self._type(type, "workgroup_memory")
        for length in reversed(lengths):
            type = self.array(type, length)
        return self._global(type, StorageClass.Workgroup, name)

    def _global(self, type: Id, storage: StorageClass, name: str | None) -> Id:
        return self._name(self.OpVariable(self.OpTypePointer(storage, type), storage), name)

    def _bound_at(
        self,
        type: Id,
        storage: StorageClass,
        slot: tuple[int, int],
        name: str | None,
        count: int | None,
    ) -> Id:
        variable = self._global(type if count is None else self.array(type, count), storage, name)
        self.OpDecorate(variable, Decoration.DescriptorSet, slot[0])
        self.OpDecorate(variable, Decoration.Binding, slot[1])
        return variable

    def _block_members(self, contents: Id | Members, name: str) -> Named:
        members: Named
        if isinstance(contents, Id):
            type = self._type(contents, name)
            members = self._members_of(type) if type.is_struct else [(None, type)]
        else:
            members = self._named_members(contents, name)
        if not members:
            raise EditError(f"give {name} at least one member")
        return members

    def _sized(self, contents: Id | Members, name: str) -> Named:
        members = self._block_members(contents, name)
        if any(_is_open_ended(type) for _, type in members):
            raise EditError(f"give each array of {name} a length, or use a storage_buffer")
        return members

    def _block(
        self, contents: Id | Members, members: Named, layout: str, row_major: bool, name: str | None
    ) -> Id:
        module = self._module
        given = self._types[contents if isinstance(contents, Id) else 0]
        if layout == "scalar":
            self._needs_option("scalar_block_layout")
        if given.is_struct and self._has_layout(given):
            block = Id(given.id)
        elif given.is_struct and _is_open_ended(given):
            # Such a struct may exist only as a block, so the copy takes its place.
            struct_name, original = module.name_of(given.id), module.definition(given.id)
            assert original is not None
            remove(module, original)
            block = self._name(
                self._laid_out_struct(members, layout, row_major, original.result), struct_name
            )
        else:
            block = self._name(
                self._laid_out_struct(members, layout, row_major, None), name and f"{name}_block"
            )
        if not Lookups.of(module).annotations.has(block, DECORATION.Block):
            self.OpDecorate(block, Decoration.Block)
        return block

    def _needs_option(self, name: str) -> None:
        assign(self._module, self, "_layout_options", self._layout_options | {name})

    def _is_opencl(self) -> bool:
        declared = Features(lambda *opcodes: [each.words for each in self._module.find(*opcodes)])
        return declared.capabilities & CAPABILITY("Kernel Shader") == {CAPABILITY.Kernel}


def _is_open_ended(type: TypeInfo) -> bool:
    last = type.members[-1] if type.is_struct and type.count else type
    return last.opcode == OP.TypeRuntimeArray
