import dataclasses
import pickle

import pytest

import spvtables as spv
from spvtables import BuiltIn, DescriptorType
from tests.support import DATA, module_of

FACE = spv.reflect(spv.load(DATA / "shaders" / "resources.spv"))
RESOURCES = {each.name: each for each in FACE.resources}


def test_resources():
    assert {
        name: (e.set, e.binding, e.kind, e.count, e.read_only) for name, e in RESOURCES.items()
    } == {
        "Camera": (0, 0, DescriptorType.UNIFORM_BUFFER, 1, True),
        "weights": (0, 1, DescriptorType.STORAGE_BUFFER, 1, True),
        "bytes": (0, 1, DescriptorType.STORAGE_BUFFER, 1, False),
        "textures": (1, 0, DescriptorType.COMBINED_IMAGE_SAMPLER, None, True),
        "shadows": (2, 0, DescriptorType.SAMPLED_IMAGE, 4, True),
        "nearest": (2, 1, DescriptorType.SAMPLER, 6, True),
        "mask": (2, 2, DescriptorType.STORAGE_IMAGE, 1, True),
        "table": (2, 3, DescriptorType.UNIFORM_TEXEL_BUFFER, 1, True),
        "scratch": (2, 4, DescriptorType.STORAGE_TEXEL_BUFFER, 1, False),
        "below": (2, 5, DescriptorType.INPUT_ATTACHMENT, 1, True),
        "scene": (2, 6, DescriptorType.ACCELERATION_STRUCTURE_KHR, 1, True),
    }
    assert all(each.entry_points == ["main"] for each in FACE.resources)
    assert {name for name, e in RESOURCES.items() if not (e.reads or e.writes)} == {
        "bytes",
        "scene",
    }
    assert {name: e.count_id for name, e in RESOURCES.items() if e.count_id} == {
        "shadows": FACE.spec_constants[0].id
    }
    assert RESOURCES["mask"].type.format == spv.ImageFormat.Rgba8


def test_layout():
    camera = RESOURCES["Camera"].type
    assert [(each.name, each.offset, each.size, each.matrix_stride) for each in camera.members] == [
        ("view", 0, 64, 16),
        ("warp", 64, 48, 16),
        ("eyes", 112, 32, None),
    ]
    assert (camera.size, camera.members[2].type.stride, camera.members[1].row_major) == (
        144,
        16,
        True,
    )
    weights = RESOURCES["weights"].type
    assert (weights.size, weights.members[1].size, weights.members[1].type.stride) == (4, None, 4)


def test_push_constants_with_a_pointer_to_itself():
    (push,) = FACE.push_constants
    assert (push.name, push.offset, push.size) == ("push", 16, 12)
    node = push.type.members[0].type.element
    assert (node.members[0].type.element, node.size) == (node, 12)
    assert repr(node) == f"<Type %{node.id}: struct 'Node'>"
    assert pickle.loads(pickle.dumps(FACE)) == FACE
    with pytest.raises(dataclasses.FrozenInstanceError):
        push.offset = 0


def test_stage_variables_and_spec_constants():
    (entry,) = FACE.entry_points
    assert (entry.name, entry.model, entry.local_size) == (
        "main",
        spv.ExecutionModel.Fragment,
        None,
    )
    assert [
        (e.name, e.location, e.component, e.built_in, e.type.count)
        for e in entry.inputs + entry.outputs
    ] == [
        ("uv", 1, 2, None, 2),
        ("gl_FragCoord", None, None, BuiltIn.FragCoord, 4),
        ("color", 0, None, None, 4),
    ]
    assert [(each.name, each.spec_id, each.default) for each in FACE.spec_constants] == [
        ("lamps", 7, 4),
        ("gain", 8, 1.5),
    ]


@pytest.mark.parametrize(
    ("declaration", "size"),
    [
        ("", None),
        ("OpExecutionMode %1 LocalSize 2 3 4", (2, 3, 4)),
        ("OpExecutionModeId %1 LocalSizeId %5 %6 %7", (5, 6, 30)),
        ("OpExecutionMode %1 LocalSize 2 3 4 OpDecorate %8 BuiltIn WorkgroupSize", (6, 30, 5)),
        ("OpDecorate %8 BuiltIn WorkgroupSize", (6, 30, 5)),
    ],
)
def test_workgroup_size(declaration, size):
    module = module_of(f"""OpEntryPoint GLCompute %1 "a" OpEntryPoint Vertex %2 "b" {declaration}
        %3 = OpTypeInt 32 0 %4 = OpTypeVector %3 3 %5 = OpConstant %3 5 %6 = OpSpecConstant %3 6
        %7 = OpSpecConstantOp %3 IMul %5 %6 %8 = OpSpecConstantComposite %4 %6 %7 %5""")
    assert [each.local_size for each in spv.reflect(module).entry_points] == [size, None]


def test_the_older_storage_buffer_through_a_group_and_two_entry_points():
    module = module_of("""OpEntryPoint Vertex %10 "uses" OpEntryPoint Fragment %11 "idle"
        OpDecorate %2 BufferBlock OpDecorate %9 Binding 3 %9 = OpDecorationGroup OpGroupDecorate %9 %4
        %1 = OpTypeFloat 32 %2 = OpTypeStruct %1 %3 = OpTypePointer Uniform %2 %4 = OpVariable %3 Uniform
        %10 = OpFunction %1 None %5 %20 = OpLabel %21 = OpFunctionCall %1 %12 OpReturn OpFunctionEnd
        %11 = OpFunction %1 None %5 %22 = OpLabel OpReturn OpFunctionEnd
        %12 = OpFunction %1 None %5 %23 = OpLabel %24 = OpLoad %2 %4 OpReturn OpFunctionEnd""")
    (found,) = spv.reflect(module).resources
    assert (found.set, found.binding, found.kind, found.entry_points) == (
        0,
        3,
        DescriptorType.STORAGE_BUFFER,
        ["uses"],
    )


def test_a_length_computed_through_vectors():
    module = module_of(
        """%1 = OpTypeInt 32 0 %2 = OpTypeVector %1 2 %3 = OpSpecConstant %1 3 %4 = OpConstant %1 2
        %5 = OpSpecConstantComposite %2 %3 %4 %6 = OpSpecConstantOp %2 VectorShuffle %5 %5 1 0
        %7 = OpSpecConstantOp %2 IMul %5 %6 %8 = OpSpecConstantOp %1 CompositeExtract %7 0
        %9 = OpTypeSampler %10 = OpTypeArray %9 %8 %11 = OpTypePointer UniformConstant %10
        %12 = OpVariable %11 UniformConstant OpDecorate %12 Binding 0"""
    )
    assert [(each.count, each.count_id) for each in spv.reflect(module).resources] == [(6, 8)]
