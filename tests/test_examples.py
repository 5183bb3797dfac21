import spvtables as spv
from spvtables import Op
from tests.support import DATA, EXAMPLE_SHADERS, run_example

TINT = EXAMPLE_SHADERS / "tint.spv"


def test_round_trip():
    printed = run_example("round_trip.py", TINT)
    assert "bytes: True" in printed
    assert printed.endswith(spv.disassemble(TINT.read_bytes()))


def test_list_bindings():
    assert run_example("list_bindings.py", TINT).splitlines() == [
        "set 0 binding 0: COMBINED_IMAGE_SAMPLER picture",
        "set 0 binding 1: UNIFORM_BUFFER tint",
    ]


def test_remap_bindings(tmp_path):
    run_example("remap_bindings.py", DATA / "shaders" / "resources.spv", tmp_path / "a.spv")
    resources = spv.reflect(spv.load(tmp_path / "a.spv")).resources
    assert {(each.set, each.binding) for each in resources} == {(0, number) for number in range(10)}


def test_scale_samples(tmp_path):
    run_example("scale_samples.py", TINT, "0.25", tmp_path / "a.spv")
    module = spv.load(tmp_path / "a.spv")
    (product,) = module.uses(module.find(Op.ImageSampleImplicitLod)[0].result)
    assert module.definition(product.operands[1]).operands == (0.25,)
    assert [each.ext.name for each in module.uses(product.result)] == ["Sqrt"]


def test_build_compute(tmp_path):
    run_example("build_compute.py", tmp_path / "a.spv")
    module = spv.load(tmp_path / "a.spv")
    assert spv.reflect(module).entry_points[0].local_size == (8, 1, 1)
    assert (len(module.find(Op.LoopMerge)), spv.requirements(module).missing) == (1, [])


def test_tiled_matrix_product(tmp_path):
    run_example("tiled_matrix_product.py", 16, tmp_path / "a.spv")
    face = spv.reflect(spv.load(tmp_path / "a.spv"))
    assert face.entry_points[0].local_size == (8, 8, 1)
    assert [(each.reads, each.writes) for each in face.resources] == [(1, 0), (1, 0), (0, 1)]


def test_count_blocks(tmp_path):
    run_example("count_blocks.py", DATA / "shaders" / "flow.spv", tmp_path / "a.spv")
    module = spv.load(tmp_path / "a.spv")
    assert spv.validate(module, target_env="vulkan1.3").problems == []
    counters = module.uses(spv.reflect(module).resources[-1].id)
    assert sum(each.opcode == Op.AccessChain for each in counters) == len(module.find(Op.Label))
