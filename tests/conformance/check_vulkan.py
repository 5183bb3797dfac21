"""Built and edited shaders pass spirv-val, and give the right numbers on a Vulkan driver."""

import math
from array import array

import pytest
import wgpu

import spvtables as spv
from spvtables import Op, edit
from tests.conformance import reference
from tests.support import DATA, EXAMPLE_SHADERS, run_example

NUMBERS = [0, 1, 2, 3, 8, 49, 100, 288]


def run_on_vulkan(data):
    assert reference.is_valid(data, "--target-env", "vulkan1.1")
    adapters = [
        each for each in wgpu.gpu.enumerate_adapters_sync() if each.info["backend_type"] == "Vulkan"
    ]
    assert adapters, "no Vulkan driver; Debian's mesa-vulkan-drivers has one for the CPU"
    device = adapters[0].request_device_sync()
    usage = wgpu.BufferUsage.STORAGE | wgpu.BufferUsage.COPY_SRC
    buffer = device.create_buffer_with_data(data=array("f", NUMBERS), usage=usage)
    stage = {"module": device.create_shader_module(code=data), "entry_point": "main"}
    pipeline = device.create_compute_pipeline(layout="auto", compute=stage)
    entries = [{"binding": 0, "resource": {"buffer": buffer}}]
    group = device.create_bind_group(layout=pipeline.get_bind_group_layout(0), entries=entries)
    commands = device.create_command_encoder()
    compute = commands.begin_compute_pass()
    compute.set_pipeline(pipeline)
    compute.set_bind_group(0, group)
    compute.dispatch_workgroups(1)
    compute.end()
    device.queue.submit([commands.finish()])
    return device.queue.read_buffer(buffer).cast("f").tolist()


def test_built_shader(tmp_path):
    run_example("build_compute.py", tmp_path / "built.spv")
    expected = [math.sqrt(n * (n + 1) / 2) for n in NUMBERS]
    assert run_on_vulkan((tmp_path / "built.spv").read_bytes()) == pytest.approx(expected)


def test_edited_shader():
    module = spv.load(EXAMPLE_SHADERS / "scale.spv")
    assert run_on_vulkan(spv.encode(module)) == [2 * n for n in NUMBERS]

    edit.set_spec_constant(module, 1, 0.5)
    (product,) = module.find(Op.FMul)
    b = spv.Builder(module)
    with b.after(product):
        total = b.OpFAdd(product.type, product.result, b.constant(product.type, 10))
    edit.replace_uses(module, product.result, total, exclude=[total])
    assert run_on_vulkan(spv.encode(b.finish())) == [0.5 * n + 10 for n in NUMBERS]


@pytest.mark.parametrize(
    "shader", [EXAMPLE_SHADERS / "tint.spv", DATA / "shaders" / "resources.spv"]
)
def test_examples_leave_valid_shaders(shader, tmp_path):
    run_example("scale_samples.py", shader, "0.5", tmp_path / "scaled.spv")
    run_example("remap_bindings.py", tmp_path / "scaled.spv", tmp_path / "remapped.spv")
    assert reference.is_valid((tmp_path / "remapped.spv").read_bytes())
