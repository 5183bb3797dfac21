"""With default settings, `finish` gives a valid module or raises."""

import inspect

import numpy
import pytest

import spvtables as spv
from spvtables import BuiltIn, Capability, Decoration, ExecutionMode, ExecutionModel, Op
from tests.support import EXAMPLE_SHADERS, lines_of


def line():
    return inspect.currentframe().f_back.f_lineno


def capabilities(module):
    return {each.operands[0].name for each in module.find(Op.Capability)}


def has(module, id, decoration):
    return any((e.member, e.decoration) == (None, decoration) for e in module.decorations(id))


@pytest.mark.parametrize(
    ("make", "version", "needed"),
    [
        (lambda b, x: x * 2, (1, 0), ""),
        (lambda b, x: b.f64(x), (1, 0), "Float64"),
        (lambda b, x: b.subgroup_add(x), (1, 3), "GroupNonUniformArithmetic"),
        (lambda b, x: b.subgroup_size, (1, 3), "GroupNonUniform"),
        (lambda b, x: b.select(x > 0, b.mat2(x), b.mat2(1)), (1, 4), ""),
        (lambda b, x: b.subgroup_broadcast(x, b.u32(x)), (1, 5), "GroupNonUniformBallot"),
    ],
)
def test_the_lowest_version_that_serves_is_chosen(make, version, needed):
    b = spv.Builder()
    data = b.storage_buffer(b.f32, binding=0)
    with b.compute():
        make(b, data[0])
    module = b.finish()
    assert (module.header.version, capabilities(module)) == (version, {"Shader", *needed.split()})
    assert spv.validate(module, target_env="vulkan1.3").ok


@pytest.mark.parametrize(("version", "env"), [((1, 0), None), (None, "vulkan1.0")])
def test_a_stated_version_or_api_is_kept_to(version, env):
    b = spv.Builder(version=version)
    with b.compute():
        b.subgroup_add(b.local_index)
    with pytest.raises(spv.EditError, match=r"needs SPIR-V 1\.3"):
        b.finish(target_env=env)


@pytest.mark.parametrize("minor", [3, 4, 6])
def test_a_decoded_module_can_be_given_a_later_version(minor):
    module = spv.load(EXAMPLE_SHADERS / "scale.spv")
    (product,) = module.find(Op.FMul)
    b = spv.Builder(module, version=(1, minor))
    assert spv.validate(module, target_env="vulkan1.3").ok
    with b.after(product):
        b.value(product.result) + 1
    assert b.finish().header.version == (1, minor)


def test_a_decoded_module_rises_as_far_as_new_code_needs():
    module = spv.load(EXAMPLE_SHADERS / "scale.spv")
    (product,), b = module.find(Op.FMul), spv.Builder(module)
    with b.after(product):
        x = b.value(product.result)
        shared, made_at = b.subgroup_broadcast(x, b.u32(x)), line()
    assert b.finish().header.version == (1, 5) and spv.validate(module, target_env="vulkan1.2").ok
    assert spv.source_of(module, module.definition(shared)).line == made_at


def test_ray_tracing_gets_the_version_that_its_extension_needs():
    b = spv.Builder()
    with b.entry_point(ExecutionModel.RayGenerationKHR):
        b.load(b.built_in(BuiltIn.LaunchIdKHR))
    assert b.finish().header.version == (1, 4)


def test_a_shader_is_validated_for_vulkan():
    b = spv.Builder()
    with b.compute():
        b.OpMemoryBarrier(spv.Scope.CrossDevice, spv.MemorySemantics.None_)
    with pytest.raises(spv.BuildError, match="VUID"):
        b.finish()
    assert spv.validate(b.finish(validate=False)).ok


def test_only_new_problems_count():
    module = spv.load(EXAMPLE_SHADERS / "scale.spv")
    (product,) = module.find(Op.FMul)
    product = module.replace(
        product, spv.Instruction.from_words([5 << 16 | Op.IMul, *product.words[1:]])
    )
    b = spv.Builder(module, check=False)
    with b.after(product):
        b.value(product.result) + 1
    assert not spv.validate(b.finish()).ok
    with b.after(product):
        wrong = b.OpIMul(b.f32, b.f32(2), b.f32(1))
    with pytest.raises(spv.BuildError) as caught:
        b.finish()
    assert [each.instruction.result for each in caught.value.problems] == [wrong]


def test_what_an_earlier_builder_or_edit_did_is_an_old_problem():
    module = spv.load(EXAMPLE_SHADERS / "scale.spv")
    (product,), first = module.find(Op.FMul), spv.Builder(module, check=False)
    with first.after(product):
        first.OpSNegate(first.f32, first.f32(1))
    module.remove(module.find(Op.ExecutionMode)[0])
    module.insert(0, spv.Instruction(Op.Capability, (Capability.Linkage,)))
    old = [each.rule for each in spv.validate(module).problems]
    second = spv.Builder(module)
    with second.after(product):
        second.value(product.result) + 1
    assert [each.rule for each in spv.validate(second.finish()).problems] == old != []
    with pytest.raises(spv.BuildError, match="OpSNegate"):
        first.finish()


def test_an_early_finish_settles_nothing():
    b = spv.Builder()
    with b.function(b.f32, b.f32) as (same, x):
        b.return_(x)
    assert capabilities(b.finish()) == {"Shader"}
    assert capabilities(b.finish(declare=True)) == {"Shader", "Linkage"}
    with b.entry_point(ExecutionModel.Kernel):
        b.call(same, 1)
    assert capabilities(b.finish()) == {"Kernel", "Addresses"}
    with b.function(b.f32):
        b.return_(b.sqrt(2))
    with pytest.raises(spv.EditError, match="opencl_std_100"):
        b.finish()


def test_a_binding_and_a_specialisation_id_are_given_once():
    b = spv.Builder(spv.load(EXAMPLE_SHADERS / "scale.spv"))
    with pytest.raises(spv.EditError, match="set 0, binding 0 is taken"):
        b.sampler(binding=0)
    with pytest.raises(spv.EditError, match="specialisation id 1 already"):
        b.spec_constant(b.bool, True, spec_id=1)
    first = b.storage_buffer(b.f32, set=1, binding=0)
    alias = b.OpVariable(first.type, spv.StorageClass.StorageBuffer)
    b.OpDecorate(alias, Decoration.Aliased)
    b.OpDecorate(alias, Decoration.DescriptorSet, 1), b.OpDecorate(alias, Decoration.Binding, 0)
    b.finish()


def test_a_read_only_buffer_is_marked_as_a_whole():
    b = spv.Builder()
    data = b.storage_buffer(b.u32, binding=0, read_only=True)
    with b.compute(), pytest.raises(spv.EditError, match="read_only"):
        b.atomic_add(data[0], 1)
    assert has(b.finish(), data, Decoration.NonWritable)


def test_a_cooperative_matrix_brings_the_memory_model_and_a_barrier_still_orders():
    b = spv.Builder()
    tile, result = b.workgroup_memory(b.f32, 2), b.storage_buffer(b.f32, binding=0)
    with b.compute(2):
        tile[b.local_index] = 1
        b.barrier()
        result[b.local_index] = tile[1 - b.local_index]
    assert "OpMemoryModel Logical GLSL450" in lines_of(b.finish())
    size, scope = b.u32(16), b.u32(spv.Scope.Subgroup)
    matrix = b.OpTypeCooperativeMatrixKHR(b.f32, scope, size, size, b.u32(2))
    with b.function(matrix, matrix) as (_, given):
        b.return_(given * 2 + matrix(1))
    text = spv.disassemble(b.finish())
    assert "OpMemoryModel Logical Vulkan" in text and len(text) == len(spv.disassemble(b.finish()))
    assert text.count("MakePointerAvailable|NonPrivatePointer %uint_2") == 1
    assert text.count("MakePointerVisible|NonPrivatePointer %uint_2") == 1


def test_position_is_found_in_glslangs_block():
    module = spv.load(EXAMPLE_SHADERS / "quad.spv")
    before, variables = module.copy(), len(module.find(Op.Variable))
    b = spv.Builder(module)
    position = b.built_in(BuiltIn.Position)
    with b.before(module.find(Op.Return)[0]):
        position.y = -position.y
        b.store(position, b.load(position) * 2)
    assert len(b.finish().find(Op.Variable)) == variables
    face = spv.reflect(module).entry_points[0]
    inputs = {
        e.location: numpy.float32([[0.5] * e.type.count])
        for e in face.inputs
        if e.location is not None
    }
    old, new = (
        spv.run(
            e, {"tint": bytes(16)}, push_constants=numpy.ones(16, "f"), inputs=inputs, size=1
        ).outputs[BuiltIn.Position]
        for e in (before, module)
    )
    assert new.tolist() == (old * [2, -2, 2, 2]).tolist() != old.tolist()


def test_position_is_found_in_an_array_of_blocks():
    b = spv.Builder()
    block = b.struct([b.f32, b.vec4])
    b.OpDecorate(block, Decoration.Block)
    for number, which in enumerate((BuiltIn.PointSize, BuiltIn.Position)):
        b.OpMemberDecorate(block, number, Decoration.BuiltIn, which)
    storage = spv.StorageClass.Input
    vertices = b.OpVariable(b.OpTypePointer(storage, b.array(block, 3)), storage)
    with b.entry_point(ExecutionModel.TessellationEvaluation):
        corner = b.built_in(BuiltIn.Position, output=False)[2]
        b.built_in(BuiltIn.Position).value = corner
    module = b.finish()
    chain = module.definition(module.definition(corner).operands[0])
    assert chain.operands == (vertices.id, b.u32(2).id, b.u32(1).id)


PER_PRIMITIVE = "PrimitiveId Layer ViewportIndex PrimitiveShadingRateKHR CullPrimitiveEXT".split()


def test_a_mesh_shader_has_arrays_of_built_ins():
    b = spv.Builder()
    with b.entry_point(ExecutionModel.MeshEXT) as main:
        with pytest.raises(spv.EditError, match="OutputPrimitivesEXT first"):
            b.built_in(BuiltIn.Layer)
        b.OpExecutionMode(main, ExecutionMode.OutputVertices, 3)
        b.OpExecutionMode(main, ExecutionMode.OutputPrimitivesEXT, 2)
        b.OpExecutionMode(main, ExecutionMode.OutputTrianglesEXT)
        b.OpSetMeshOutputsEXT(b.u32(3), b.u32(2))
        own = [b.built_in(BuiltIn[name]) for name in PER_PRIMITIVE]
        others = [b.built_in(BuiltIn.PrimitiveTriangleIndicesEXT), b.built_in(BuiltIn.Position)]
        for each in own + others:
            each[1] = 0
    module = b.finish()
    assert [len(each) for each in own + others] == [2] * 6 + [3]
    assert all(has(module, each, Decoration.PerPrimitiveEXT) for each in own)
    assert module.header.version >= (1, 4)


def test_a_finding_of_run_names_the_line_of_the_program():
    b = spv.Builder()
    data = b.storage_buffer(b.f32, binding=0)
    with b.compute(4):
        data[b.local_index + 1], made_at = 1, line()

    def place(module):
        with pytest.raises(spv.RunError) as caught:
            spv.run(module, {(0, 0): numpy.zeros(4, "f")})
        return caught.value.findings[0].source

    found = place(b.finish())
    assert (found.file, found.line) == (__file__, made_at) and "local_index + 1" in found.text
    assert place(spv.encode(b.finish())) is None
    saved = spv.encode(b.finish(source_lines=True))
    assert (place(saved).file, place(saved).line) == (__file__, made_at)
    assert spv.encode(b.finish(source_lines=True)) == saved


def test_written_lines_leave_those_of_the_old_code_alone():
    module = spv.load(EXAMPLE_SHADERS / "steps.spv")
    old = [each for f in module.functions() for block in f.blocks for each in block.instructions]
    old = [each for each in old if each.opcode in (Op.Load, Op.Store, Op.AccessChain)]
    before, b = [spv.source_of(module, each) for each in old], spv.Builder(module)
    for each in old:
        with b.before(each):
            b.local_index + 1
    assert spv.validate(b.finish(source_lines=True)).ok
    assert [spv.source_of(module, each) for each in old] == before and any(before)


def test_imports_and_exports():
    library, b = spv.Builder(), spv.Builder()
    with library.function(library.f32, library.f32, export="square") as (_, x):
        library.return_(x * x)
    data = b.storage_buffer(b.f32, binding=0)
    with b.compute():
        data[0] = b.call(b.import_function("square", b.f32, b.f32), data[0])
    assert Capability.Linkage.name in capabilities(b.finish()) & capabilities(library.finish())
    linked = spv.link([b.finish(), library.finish()])
    assert spv.run(linked, {(0, 0): numpy.float32([3])})[0, 0].tolist() == [9]
    b.export(b.workgroup_memory(b.f32), "offered"), b.import_variable("taken", b.f32)
    assert sum("LinkageAttributes" in each for each in lines_of(b.finish())) == 3
