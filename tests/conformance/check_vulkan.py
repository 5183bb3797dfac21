"""Built and edited shaders pass spirv-val, and give the right numbers on a Vulkan driver."""

import math
from array import array
from functools import cache

import numpy
import pytest
import wgpu

import spvtables as spv
from spvtables import Op, edit
from tests.conformance import reference
from tests.support import DATA, EXAMPLE_SHADERS, programs, run_example

NUMBERS = [0, 1, 2, 3, 8, 49, 100, 288]


@cache
def vulkan_device():
    adapters = [
        each for each in wgpu.gpu.enumerate_adapters_sync() if each.info["backend_type"] == "Vulkan"
    ]
    assert adapters, "no Vulkan driver; Debian's mesa-vulkan-drivers has one for the CPU"
    return adapters[0].request_device_sync()


def dispatch(data, sets, workgroups=(1,)):
    """`sets` holds the contents of each set's buffers. Gives them back after the run."""
    assert reference.is_valid(data, "--target-env", "vulkan1.1")
    device = vulkan_device()
    usage = wgpu.BufferUsage.STORAGE | wgpu.BufferUsage.COPY_SRC
    buffers = [[device.create_buffer_with_data(data=e, usage=usage) for e in each] for each in sets]
    stage = {"module": device.create_shader_module(code=data), "entry_point": "main"}
    pipeline = device.create_compute_pipeline(layout="auto", compute=stage)
    commands = device.create_command_encoder()
    compute = commands.begin_compute_pass()
    compute.set_pipeline(pipeline)
    for number, bound in enumerate(buffers):
        entries = [{"binding": n, "resource": {"buffer": each}} for n, each in enumerate(bound)]
        layout = pipeline.get_bind_group_layout(number)
        compute.set_bind_group(number, device.create_bind_group(layout=layout, entries=entries))
    compute.dispatch_workgroups(*workgroups)
    compute.end()
    device.queue.submit([commands.finish()])
    return [device.queue.read_buffer(each) for bound in buffers for each in bound]


def run_on_vulkan(data):
    return dispatch(data, [[array("f", NUMBERS)]])[0].cast("f").tolist()


def test_tiled_matrix_product(tmp_path):
    run_example("tiled_matrix_product.py", 24, tmp_path / "product.spv")
    left, right = numpy.random.default_rng(0).integers(-9, 9, (2, 24, 24)).astype("f")
    buffers = [left, right, numpy.zeros_like(left)]
    product = dispatch((tmp_path / "product.spv").read_bytes(), [buffers], (3, 3))[2]
    assert product.cast("f", (24, 24)).tolist() == (left @ right).tolist()


def test_counted_blocks(tmp_path):
    run_example("build_compute.py", tmp_path / "built.spv")
    run_example("count_blocks.py", tmp_path / "built.spv", tmp_path / "counted.spv")
    sets = [[array("f", NUMBERS)], [array("I", [0] * 4)]]
    roots, counts = dispatch((tmp_path / "counted.spv").read_bytes(), sets)
    assert roots.cast("f").tolist() == pytest.approx([math.sqrt(n * (n + 1) / 2) for n in NUMBERS])
    # The entry, the loop's header, its body, and the block after it.
    assert counts.cast("I").tolist() == [8, sum(NUMBERS) + 8, sum(NUMBERS), 8]


@pytest.mark.parametrize("seed", range(12))
def test_random_control_flow(seed):
    b, program = spv.Builder(version=(1, 3)), programs.draw(seed)
    numbers = b.storage_buffer(b.OpTypeInt(32, 0), binding=0)
    with b.entry_point(spv.ExecutionModel.GLCompute, local_size=len(NUMBERS)):
        cell = b.access(numbers, 0, b.load(b.built_in(spv.BuiltIn.LocalInvocationIndex)))
        b.store(cell, b.call(programs.Writer(b).function(program), b.load(cell)))
    (results,) = dispatch(spv.encode(b.finish()), [[array("I", NUMBERS)]])
    assert results.cast("I").tolist() == [programs.evaluate(program, each) for each in NUMBERS]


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
