"""The programs in tests/data/programs, and the faults that they stand for."""

import pytest

import spvtables as spv
from spvtables import Decoration, DescriptorType, ShaderStage, StorageClass
from tests.support import module_of
from tests.support.shaders import array, case, shader, struct, variable


def by_binding(face):
    return sorted(face.resources, key=lambda each: each.binding)


def test_weight_image():
    (weights,) = spv.reflect(case("weight-image.spvasm")).resources
    assert (weights.kind.name, weights.kind) == ("SAMPLE_WEIGHT_IMAGE_QCOM", 1000440000)


@pytest.mark.parametrize(
    ("declaration", "kind"),
    [
        (("UniformConstant", "texture", "BlockMatchTextureQCOM"), "BLOCK_MATCH_IMAGE_QCOM"),
        (("UniformConstant", "sampler", "BlockMatchSamplerQCOM"), "SAMPLER"),
        (("TileAttachmentQCOM", "texture"), "SAMPLED_IMAGE"),
        (("TileAttachmentQCOM", "image"), "STORAGE_IMAGE"),
        (("TileAttachmentQCOM", "combined"), "COMBINED_IMAGE_SAMPLER"),
        (("AtomicCounter", "uint"), "ATOMIC_COUNTER"),
    ],
)
def test_descriptor_types(declaration, kind):
    (found,) = spv.reflect(shader(variable("v", *declaration, "Binding 2"))).resources
    assert (found.binding, found.kind) == (2, DescriptorType[kind])


def test_replicated_size():
    assert spv.reflect(case("replicated-size.spvasm")).entry_points[0].local_size == (4, 4, 4)


def test_an_unknown_workgroup_size_does_not_fall_back():
    module = shader(
        "OpExecutionMode %main LocalSize 1 1 1 OpDecorate %size BuiltIn WorkgroupSize",
        "%x = OpSpecConstantOp %uint UDiv %n1 %n0 %size = OpSpecConstantComposite %uvec3 %x %n1 %n1",
    )
    assert spv.reflect(module).entry_points[0].local_size is None


def test_same_name():
    module = case("same-name.spvasm")
    face = spv.reflect(module)
    assert [each.stages for each in face.resources] == [ShaderStage.VERTEX, ShaderStage.FRAGMENT]
    assert [each.uses for each in face.entry_points] == [(each.id,) for each in face.resources]
    for choice in (ShaderStage.FRAGMENT, spv.ExecutionModel.Fragment, face.entry_points[1]):
        assert [each.binding for each in spv.reflect(module, entry_point=choice).resources] == [1]
    with pytest.raises(spv.UnknownNameError, match=r"'mian'; it has 'main' \(Vertex\), 'main'"):
        spv.reflect(module, entry_point="mian")


def test_semantics():
    face = spv.reflect(case("semantics.spvasm"))
    items, counter = by_binding(face)
    assert face.entry_points[0].inputs[0].semantic == "TEXCOORD0"
    assert (items.counter, items.user_type) == (counter.id, "appendstructuredbuffer:<uint>")
    assert (counter.counter, counter.user_type, counter.entry_points) == (None, None, [])


def test_heaps():
    face, plain = spv.reflect(case("heap.spv")), spv.reflect(case("access.spv"))
    assert (face.uses_resource_heap, face.uses_sampler_heap, face.variables) == (True, True, ())
    assert [(str(each), each.size) for each in face.heap_blocks] == [("Result", 16)]
    assert (plain.uses_resource_heap, plain.uses_sampler_heap) == (False, False)


def test_access():
    face = spv.reflect(case("access.spv"))
    resources = by_binding(face)
    assert ["r" * each.reads + "w" * each.writes for each in resources] == [
        "r",
        "w",
        "r",
        "rw",
        "w",
        "",
    ]
    assert [each.binding for each in resources if each.read_only] == [0]
    assert [each.binding for each in resources if each.write_only] == [1]
    assert (resources[2].used_members, resources[5].used_members) == (["scale"], [])
    assert resources[5].stages == ShaderStage.COMPUTE, "the entry point lists it"
    assert face.entry_points[0].local_size_spec_ids == (3, None, 5)


def test_specialisation_values():
    module = case("access.spv")
    assert spv.reflect(module, spec_constants={3: 64}).entry_points[0].local_size == (64, 2, 1)
    with pytest.raises(spv.UnknownNameError, match="no specialisation constant 4"):
        spv.reflect(module, spec_constants={4: 1})
    for wrong in (-1, 2**32, 1.5, "8"):
        with pytest.raises(spv.EncodeError, match="constant 3 is of type uint32, and cannot hold"):
            spv.reflect(module, spec_constants={3: wrong})


def test_block_locations():
    (entry,) = spv.reflect(case("block-locations.spv")).entry_points
    assert sorted(each.locations for each in entry.inputs) == [[0, 1], [2, 3, 4], [5, 6]]
    (block,) = entry.outputs
    assert [each.location for each in block.members] == [2, 3, 7, 9]
    assert [each.interpolation for each in block.members] == [(), (), (), (Decoration.Flat,)]
    assert block.locations == list(range(2, 10))


def test_per_vertex_arrays_and_patches():
    module = shader(
        array("three", "mat2", "n3"),
        variable("each", "Output", "three", "Location 0"),
        variable("all", "Output", "three", "Location 2", "Patch"),
        stage="TessellationControl",
    )
    outputs = spv.reflect(module).entry_points[0].outputs
    assert [(each.arrayed, each.patch, each.locations) for each in outputs] == [
        (True, False, [0, 1]),
        (False, True, [2, 3, 4, 5, 6, 7]),
    ]


def test_plain_uniforms():
    face = spv.reflect(case("plain-uniforms.spv"))
    found = sorted((each.location, each.name, str(each.type)) for each in face.uniforms)
    assert found == [(3, "shifts", "vec2[4]"), (7, "gain", "float")]
    assert [(each.name, each.count) for each in face.resources] == [("layers", 2)]


def test_layouts():
    face = spv.reflect(case("layouts.spv"))
    scene, packed = by_binding(face)
    assert [each.offset for each in scene.type.members] == [0, 16, 32, 80, 128, 176]
    assert [each.name for each in scene.type.members if each.row_major] == ["skew"]
    assert (scene.uses_member("lights", "position"), scene.uses_member(5, "range")) == (True, False)
    assert [each.offset for each in packed.type.members] == [0, 8, 16]
    assert (spv.HostLayout(scene.type).size, spv.HostLayout(packed.type).stride) == (240, 12)
    assert [(each.offset, each.size) for each in face.push_constants] == [(16, 8)]
    with pytest.raises(spv.UnknownNameError, match="has no member 'colour'"):
        scene.uses_member("lights", "colour")


def test_scope_after_return():
    (function,) = case("scope-after-return.spvasm").functions()
    assert function.blocks[0].terminator.name == "OpReturn"


def test_payloads_and_workgroup_memory():
    module = shader(
        struct("Hit", "a vec3", "b bool", "c float"),
        array("points", "vec3", "n3"),
        variable("flag", "Workgroup", "bool"),
        variable("tile", "Workgroup", "points"),
        variable("hit", "RayPayloadKHR", "Hit", "Location 1"),
        variable("own", "Private", "float"),
    )
    face = spv.reflect(module)
    assert [
        (each.name, each.storage_class, each.location, each.size) for each in face.variables
    ] == [
        ("flag", StorageClass.Workgroup, None, 4),
        ("tile", StorageClass.Workgroup, None, 48),
        ("hit", StorageClass.RayPayloadKHR, 1, 32),
    ]
    assert face.entry_points[0].workgroup_memory == 64


def test_execution_modes():
    module = shader(
        "OpExecutionMode %main DenormPreserve 16 OpExecutionMode %main DenormPreserve 32",
        "OpExecutionModeId %main LocalSizeId %n1 %n2 %n3",
    )
    assert [
        (each.mode.name, each.operands) for each in spv.reflect(module).entry_points[0].modes
    ] == [
        ("DenormPreserve", (16,)),
        ("DenormPreserve", (32,)),
        ("LocalSizeId", (1, 2, 3)),
    ]


def test_a_graph():
    face = spv.reflect(module_of("""OpDecorate %in Binding 0 OpDecorate %out Binding 1
        %int = OpTypeInt 8 0 %tensor = OpTypeTensorARM %int %p = OpTypePointer UniformConstant %tensor
        %in = OpVariable %p UniformConstant %out = OpVariable %p UniformConstant
        %type = OpTypeGraphARM 1 %tensor %tensor OpGraphEntryPointARM %g "net" %in %out
        %g = OpGraphARM %type OpGraphEndARM"""))
    assert [(each.name, each.model, each.stage) for each in face.entry_points] == [("net", None, 0)]
    assert [(each.entry_points, each.reads, each.writes) for each in face.resources] == [
        (["net"], True, False),
        (["net"], False, True),
    ]


def test_conditional_entry_points_and_capabilities():
    module = module_of(
        """OpCapability SpecConditionalINTEL OpExtension "SPV_INTEL_function_variants"
        OpConditionalCapabilityINTEL %1 Shader OpConditionalEntryPointINTEL %1 Fragment %f "maybe"
        %bool = OpTypeBool %1 = OpSpecConstantTrue %bool OpKill"""
    )
    (entry,) = spv.reflect(module).entry_points
    assert (entry.name, entry.stage, entry.condition) == ("maybe", ShaderStage.FRAGMENT, 1)
    assert spv.requirements(module).missing == []


def test_the_first_decoration_wins_in_a_group_and_beside_it():
    group = "OpDecorate %g Binding 1 OpDecorate %g Binding 2 %g = OpDecorationGroup"
    module = shader(
        variable("early", "UniformConstant", "sampler", "Binding 0"),
        f"{group} OpGroupDecorate %g %early %late",
        variable("late", "UniformConstant", "sampler", "Binding 3"),
    )
    assert [each.binding for each in spv.reflect(module).resources] == [0, 1]


def test_members_are_made_once_and_safe_to_change():
    type = by_binding(spv.reflect(case("layouts.spv")))[0].type
    assert type.members is type.members
    type.members.reverse()
    assert type.members[0].name == "time"
