"""What the Builder makes passes spirv-val, and computes on lavapipe what numpy computes."""

import numpy
import pytest
import wgpu

import spvtables as spv
from spvtables import BuiltIn, Op
from tests.conformance import lavapipe, reference
from tests.conformance.check_vulkan import vulkan_device
from tests.support import expressions, kernels, ranges

OLDEST_VULKAN = {0: "1.0", 1: "1.1", 2: "1.1", 3: "1.1", 4: "1.1spv1.4", 5: "1.2", 6: "1.3"}


def checked(module):
    code, env = spv.encode(module), f"vulkan{OLDEST_VULKAN[module.header.version[1]]}"
    assert reference.is_valid(code, "--target-env", env)
    return code


@pytest.mark.parametrize("name", kernels.COMPUTE)
@pytest.mark.parametrize("language", ["python", "glsl"])
def test_an_example_equals_numpy(name, language, tmp_path):
    if language == "python":
        code = checked(spv.decode(kernels.built(name, tmp_path)))
    else:
        code = lavapipe.compile_glsl(kernels.sources(name)[1].read_text())
    job = kernels.COMPUTE[name]()
    done = lavapipe.dispatch(code, job.buffers, job.groups, job.push_constants or b"")
    numpy.testing.assert_allclose(done[job.slot], job.expected, rtol=1e-4)


def test_the_fragment_example_equals_its_glsl(tmp_path):
    ours = checked(spv.decode(kernels.built("vignette", tmp_path)))
    theirs = lavapipe.compile_glsl(kernels.sources("vignette")[1].read_text(), "frag")
    assert spv.compare_runs(spv.decode(ours), spv.decode(theirs)).same


@pytest.mark.parametrize("make", [expressions.case, ranges.case], ids=["expression", "loops"])
@pytest.mark.parametrize("seed", range(100, 132))
def test_random_programs(make, seed):
    module, buffers, slot, expected = make(seed)
    assert lavapipe.dispatch(checked(module), buffers)[slot].tolist() == expected.tolist()


def test_wgpu_binds_a_read_only_buffer_so(tmp_path):
    device = vulkan_device()
    kinds = wgpu.BufferBindingType.read_only_storage, wgpu.BufferBindingType.storage
    entries = [
        {"binding": number, "visibility": wgpu.ShaderStage.COMPUTE, "buffer": {"type": kind}}
        for number, kind in enumerate(kinds)
    ]
    groups = [device.create_bind_group_layout(entries=entries)]
    b = spv.Builder()
    source = b.storage_buffer(b.f32, binding=0, read_only=True)
    target = b.storage_buffer(b.f32, binding=1)
    with b.compute():
        target[0] = source[0]
    stage = {"module": device.create_shader_module(code=checked(b.finish())), "entry_point": "main"}
    layout = device.create_pipeline_layout(bind_group_layouts=groups)
    assert device.create_compute_pipeline(layout=layout, compute=stage)


def test_every_vertex_shader_can_be_flipped():
    flipped = 0
    for path in reference.inputs("*.spv") + reference.inputs("*.spvasm"):
        try:
            module = spv.decode(reference.binary_of(path) or b"")
        except spv.SpirvError:
            continue
        entries = module.find(Op.EntryPoint)
        if [each.operands[0] for each in entries] != [spv.ExecutionModel.Vertex]:
            continue
        if not spv.validate(module, target_env="vulkan1.3"):
            continue
        (main,) = (each for each in module.functions() if each.id == entries[0].operands[1])
        b = spv.Builder(module)
        position = b.built_in(BuiltIn.Position)
        for end in (each for each in main.instructions if each.opcode == Op.Return):
            with b.before(end):
                position.y = -position.y
        assert reference.is_valid(spv.encode(b.finish()), "--target-env", "vulkan1.3"), path
        flipped += 1
    assert flipped
