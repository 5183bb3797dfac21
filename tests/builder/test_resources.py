import numpy
import pytest

import spvtables as spv
from spvtables import BuiltIn, Decoration, ExecutionModel, Op, StorageClass
from tests.support import EXAMPLE_SHADERS, lines_of, module_of


class Shader(spv.Builder):
    def __init__(self, version=(1, 3)):
        super().__init__(version=version, check=True)
        self.f32, self.u32 = self.OpTypeFloat(32), self.OpTypeInt(32, 0)
        self.vec2, self.vec3, self.vec4 = (self.OpTypeVector(self.f32, n) for n in (2, 3, 4))

    def compute(self, **options):
        return self.entry_point(ExecutionModel.GLCompute, **options)

    def valid(self):
        return self.finish(validate=True, target_env="vulkan1.2")


@pytest.fixture
def b():
    return Shader()


def decorations(module, id):
    found = module.decorations(id)
    return {(each.member, each.decoration.name): each.operands for each in found}


@pytest.mark.parametrize(
    ("layout", "row_major", "offsets", "array_stride", "matrix_stride"),
    [
        ("std140", False, [0, 16, 32, 64, 112, 128], 16, 16),
        ("std430", False, [0, 16, 28, 40, 64, 72], 4, 8),
        ("std430", True, [0, 16, 28, 48, 80, 88], 4, 16),
        ("scalar", False, [0, 4, 16, 24, 48, 56], 4, 8),
    ],
)
@pytest.mark.parametrize("helper", ["storage_buffer", "uniform_buffer", "push_constants"])
def test_layouts(b, helper, layout, row_major, offsets, array_stride, matrix_stride):
    members = {
        "a": b.f32,
        "b": b.vec3,
        "c": b.array(b.f32, 2),
        "d": b.OpTypeMatrix(b.vec2, 3),
        "e": b.struct({"inner": b.vec2}, name="Inner"),
        "f": b.f32,
    }
    slot = {} if helper == "push_constants" else {"set": 1, "binding": 2}
    block = getattr(b, helper)(members, layout=layout, row_major=row_major, name="x", **slot)
    with b.compute():
        assert b.type_of(b.load(block, "e", "inner", "y")) == b.f32
    module = b.valid()
    face = spv.reflect(module)
    (found,) = face.resources or face.push_constants
    assert (found.name, [each.name for each in found.type.members]) == ("x", list("abcdef"))
    assert module.name_of(found.type.id) == "x_block"
    assert [each.offset for each in found.type.members] == offsets
    assert module.name_of(found.type.members[4].type.id) == "Inner"
    assert decorations(module, found.type.members[2].type.id) == {
        (None, "ArrayStride"): (array_stride,)
    }
    stated = decorations(module, found.type.id)
    assert stated[3, "MatrixStride"] == (matrix_stride,)
    assert ((3, "RowMajor") in stated, (3, "ColMajor") in stated) == (row_major, not row_major)
    assert not module.decorations(members["c"]) + module.decorations(members["e"])


def test_what_reflection_sees(b):
    b.storage_buffer(b.vec3, set=2, binding=0, name="data", read_only=True)
    b.storage_buffer(b.struct([b.u32, b.array(b.f32)]), binding=1, count=3)
    b.uniform_buffer(b.vec4, binding=2, count=2)
    b.image(b.f32, binding=3, count=4)
    b.image(b.f32, set=1, binding=4, combined=True, depth=True, arrayed=True, dim=spv.Dim.Cube)
    b.image(b.u32, binding=5, format=spv.ImageFormat.R32ui)
    b.image(b.f32, binding=6, multisampled=True)
    b.sampler(binding=7, name="linear", count=2)
    with b.compute():
        pass
    module = b.valid()
    resources = spv.reflect(module).resources
    assert [(e.set, e.binding, e.kind.name, e.count) for e in resources] == [
        (2, 0, "STORAGE_BUFFER", 1),
        (0, 1, "STORAGE_BUFFER", 3),
        (0, 2, "UNIFORM_BUFFER", 2),
        (0, 3, "SAMPLED_IMAGE", 4),
        (1, 4, "COMBINED_IMAGE_SAMPLER", 1),
        (0, 5, "STORAGE_IMAGE", 1),
        (0, 6, "SAMPLED_IMAGE", 1),
        (0, 7, "SAMPLER", 2),
    ]
    assert (resources[0].name, resources[0].read_only) == ("data", True)
    assert not resources[1].read_only
    assert [str(each).split(maxsplit=4)[4] for each in module.find(Op.TypeImage)] == [
        "2D 0 0 0 1 Unknown",
        "Cube 1 1 0 1 Unknown",
        "2D 0 0 0 2 R32ui",
        "2D 0 0 1 1 Unknown",
    ]
    assert [
        each.operands[2]
        for each in module.find(Op.Decorate)
        if len(each.operands) > 2 and each.operands[1] == Decoration.ArrayStride
    ] == [16, 4]


@pytest.mark.parametrize("version", [(1, 0), (1, 3), (1, 4)])
def test_a_whole_struct_passes_between_buffers_and_variables(version):
    b = Shader(version)
    particle = b.struct({"place": b.vec3, "trail": b.array(b.struct([b.f32]), 2)})
    source = b.uniform_buffer({"first": particle}, binding=0)
    target = b.storage_buffer(particle, binding=1)
    with b.compute():
        loaded = b.load(source, "first")
        assert b.type_of(loaded) == particle
        assert b.type_of(b.extract(loaded, "trail", 1, 0)) == b.f32
        b.store(b.access(target, 0, 5), b.load(b.variable(particle, loaded, name="copy")))
    module = b.valid()
    assert len(module.find(Op.CopyLogical)) == (2 if version == (1, 4) else 0)
    extensions = [each.operands[0] for each in module.find(Op.Extension)]
    assert extensions == ["SPV_KHR_storage_buffer_storage_class"] * (version == (1, 0))
    assert module.find(Op.EntryPoint)[0].operands[3:] == (source, target) * (version == (1, 4))


def test_a_layout_of_ones_own_is_kept(b):
    array, struct = b.OpTypeRuntimeArray(b.f32), b.OpTypeStruct(b.f32)
    b.OpDecorate(array, Decoration.ArrayStride, 32)
    b.OpMemberDecorate(struct, 0, Decoration.Offset, 8)
    b.storage_buffer([struct, array], binding=0)
    assert b.finish().find(Op.TypeStruct)[-1].operands == (struct, array)


def test_a_struct_that_can_only_be_a_block_becomes_that_block(b):
    struct = b.struct({"count": b.u32, "items": b.array(b.vec3)}, name="List")
    buffers = [b.storage_buffer(struct, binding=number) for number in range(2)]
    with b.compute():
        b.load(buffers[1], "items", 2)
    module = b.valid()
    assert [each.type.id for each in spv.reflect(module).resources] == [struct, struct]
    assert (module.name_of(struct), decorations(module, struct)[1, "Offset"]) == ("List", (16,))


def test_an_array_type_is_shared_until_it_is_decorated(b):
    first = b.array(b.f32, 2)
    assert first == b.array(b.f32, 2) == b.array(b.f32, b.constant(b.u32, 2)) != b.array(b.f32, 1)
    b.OpDecorate(first, Decoration.ArrayStride, 4)
    assert b.array(b.f32, 2) != first


def test_access(b):
    tile = b.workgroup_memory(b.vec4, 2, 3, name="tile")
    with b.compute():
        assert b.access(tile) == tile
        index = b.load(b.built_in(BuiltIn.LocalInvocationIndex))
        pointer = b.access(tile, numpy.int64(1), index, "w")
        b.store(pointer, 0.5)
        b.barrier()
    module = b.valid()
    assert module.definition(module.type_of(pointer)).operands == (StorageClass.Workgroup, b.f32)
    assert module.definition(pointer).operands == (
        tile,
        b.constant(b.u32, 1),
        index,
        b.constant(b.u32, 3),
    )
    assert "OpControlBarrier %uint_2 %uint_2 %uint_264" in spv.disassemble(module)
    assert "%_arr__arr_v4float_uint_3_uint_2 = " in spv.disassemble(module)


def test_a_device_address_is_read_with_its_alignment(b):
    pair = b.OpTypeStruct(b.f32, b.OpTypeFloat(64))
    b.OpMemberDecorate(pair, 0, Decoration.Offset, 0), b.OpMemberDecorate(
        pair, 1, Decoration.Offset, 8
    )
    constants = b.push_constants(b.OpTypePointer(StorageClass.PhysicalStorageBuffer, pair))
    with b.compute():
        address = b.load(constants, 0)
        b.store(b.access(address, 0), b.extract(b.load(address), 0))
    module = b.valid()
    assert [each.operands[1:] for each in module.find(Op.Load)] == [
        (),
        (spv.MemoryAccess.Aligned, 8),
    ]
    assert module.find(Op.Store)[0].operands[2:] == (spv.MemoryAccess.Aligned, 4)


def test_stage_variables_fit_their_stages(b):
    with b.entry_point(ExecutionModel.Vertex, "vertex"):
        vertex_id = b.input(b.u32, location=0, name="id")
        b.store(b.output(b.u32, location=1, component=2), b.load(vertex_id))
        b.store(position := b.built_in(BuiltIn.Position), (0, 0, 0, 1))
    with b.entry_point(ExecutionModel.Fragment, "fragment") as fragment:
        whole, smooth = b.input(b.u32, location=1, component=2), b.input(b.f32, location=2)
        flat, facing = b.input(b.f32, location=3, flat=True), b.built_in(BuiltIn.FrontFacing)
        for each in (whole, smooth, flat, facing):
            b.load(each)
        b.store(b.built_in(BuiltIn.FragDepth), 0.5)
    module = b.valid()
    assert b.valid() == module.copy()
    is_flat = [
        (None, "Flat") in decorations(module, each) for each in (vertex_id, whole, smooth, flat)
    ]
    assert is_flat == [False, True, False, True]
    assert decorations(module, whole)[None, "Component"] == (2,)
    assert module.definition(position).operands == (StorageClass.Output,)
    assert [each.operands for each in module.find(Op.ExecutionMode)] == [
        (fragment, spv.ExecutionMode.OriginUpperLeft),
        (fragment, spv.ExecutionMode.DepthReplacing),
    ]
    assert [
        (each.name, len(each.inputs), len(each.outputs))
        for each in spv.reflect(module).entry_points
    ] == [("vertex", 1, 2), ("fragment", 4, 1)]


@pytest.mark.parametrize(
    ("which", "options", "expected"),
    [
        (BuiltIn.Position, {}, "Output_v4float"),
        (BuiltIn.Layer, {}, "Input_uint"),
        (BuiltIn.Layer, {"output": True}, "Output_uint"),
        (BuiltIn.TessLevelOuter, {"output": True}, "Output__arr_float_uint_4"),
        (BuiltIn.ObjectToWorldKHR, {}, "Input_mat4v3float"),
    ],
)
def test_the_types_of_built_ins(which, options, expected):
    b = Shader((1, 4))
    variable = b.built_in(which, **options)
    module = b.finish()
    assert f"OpVariable %_ptr_{expected} " in module.format(module.definition(variable))
    assert ((None, "Patch") in decorations(module, variable)) == (which == BuiltIn.TessLevelOuter)


def test_a_built_in_of_a_decoded_module_is_reused():
    module = spv.load(EXAMPLE_SHADERS / "scale.spv")
    b, before = spv.Builder(module), spv.encode(module)
    known = b.built_in(BuiltIn.GlobalInvocationId)
    assert (module.name_of(known), spv.encode(module)) == ("gl_GlobalInvocationID", before)
    assert b.built_in(BuiltIn.GlobalInvocationId, b.OpTypeVector(b.OpTypeInt(32, 1), 3)) != known


def test_local_sizes_and_specialisation():
    b = Shader((1, 6))
    width = b.spec_constant(b.u32, numpy.uint32(32), spec_id=4, name="width")
    b.spec_constant(b.OpTypeBool(), True, spec_id=5), b.spec_constant(b.OpTypeBool(), 0, spec_id=6)
    for name, size in (("a", None), ("b", 64), ("c", (2, 3, 4)), ("d", (width, 2))):
        with b.compute(name=name, local_size=size):
            pass
    face = spv.reflect(b.finish(validate=True))
    assert [each.local_size for each in face.entry_points] == [
        (1, 1, 1),
        (64, 1, 1),
        (2, 3, 4),
        (32, 2, 1),
    ]
    assert [(each.spec_id, each.default) for each in face.spec_constants] == [
        (4, 32),
        (5, True),
        (6, False),
    ]


def test_declarations_are_added_unless_that_is_declined(b):
    with b.compute():
        pass
    assert not b.finish(declare=False, validate=False).find(Op.MemoryModel)
    assert lines_of(b.finish())[:2] == ["OpCapability Shader", "OpMemoryModel Logical GLSL450"]


def test_an_opencl_module_gets_a_global_for_a_buffer():
    module = module_of("OpCapability Kernel")
    b = spv.Builder(module)
    u32 = b.OpTypeInt(32, 0)
    buffer = b.storage_buffer([b.array(u32, 4)], binding=0)
    assert module.definition(buffer).operands == (StorageClass.CrossWorkgroup,)
    assert not module.find(Op.Decorate, Op.MemberDecorate)
    with pytest.raises(spv.EditError, match="OpenCL has no arrays without a length"):
        b.storage_buffer(u32, binding=0)


def test_numpy_values(b):
    matrix = b.OpTypeMatrix(b.vec2, 3)
    assert b.constant(matrix, numpy.arange(6.0).reshape(3, 2)) == b.constant(
        matrix, [(0, 1), (2, 3), (4, 5)]
    )
    assert b.constant(b.f32, numpy.float32(0.1)) == b.constant(b.f32, 0.1)
    assert b.constant(b.vec2, [numpy.float16(1), numpy.array(2)]) == b.constant(b.vec2, range(1, 3))
    assert b.constant(b.OpTypeBool(), numpy.True_) == b.constant(b.OpTypeBool(), True)
    with pytest.raises(spv.EditError, match="does not fit"):
        b.constant(b.u32, numpy.float32(1.5))


def test_the_builder_goes_on_after_its_ids_are_renumbered(b):
    b.new_id()
    pair = b.struct([b.f32, b.u32])
    b.storage_buffer(pair, binding=0)
    numbers = spv.edit.compact_ids(b.finish())
    other = b.storage_buffer(numbers[pair], binding=1)
    with b.compute():
        assert b.type_of(b.load(other, 0, 0)) == numbers[pair]
    b.valid()


def test_matrices_in_an_array_follow_the_blocks_order(b):
    matrices = b.array(b.OpTypeMatrix(b.vec2, 4), 2)
    for binding, row_major in enumerate((False, True)):
        b.uniform_buffer([matrices, b.f32], binding=binding, row_major=row_major)
    assert [each.type.members[1].offset for each in spv.reflect(b.finish()).resources] == [128, 64]
