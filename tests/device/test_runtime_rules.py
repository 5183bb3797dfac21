"""Rules that need assembly to show, or that lavapipe cannot show."""

import pytest

import spvtables as spv
from tests.support.device_cases import write_profile

COMPUTE = 'GLCompute %main "main" {} OpExecutionMode %main LocalSize 1 1 1'
FRAGMENT = 'Fragment %main "main" {} OpExecutionMode %main OriginUpperLeft'
MESH = """MeshEXT %main "main" {} OpExecutionMode %main LocalSize 1 1 1
    OpExecutionMode %main OutputVertices 3 OpExecutionMode %main OutputPrimitivesEXT 1
    OpExecutionMode %main OutputTrianglesEXT"""
BOUND = "OpDecorate %v DescriptorSet 0 OpDecorate %v Binding 0"


def shader(head="", notes="", types="", body="", entry=COMPUTE, model="GLSL450"):
    return spv.decode(spv.assemble(f"""; Version: 1.6
        OpCapability Shader {head} OpMemoryModel Logical {model}
        OpEntryPoint {entry.format("%v" * ("%v =" in types))} {notes}
        %void = OpTypeVoid %type = OpTypeFunction %void
        %float = OpTypeFloat 32 %uint = OpTypeInt 32 0 {types}
        %main = OpFunction %void None %type %start = OpLabel {body} OpReturn OpFunctionEnd"""))


def needs_by_vuid(module):
    """The options of each need of a valid module, by its VUID's number."""
    spv.validate(module, target_env="vulkan1.3").check()
    needs = spv.vulkan_needs(module).needs
    return {each.vuid[-5:]: [*map(str, each.options)] for each in needs if each.vuid}


@pytest.mark.parametrize(
    ("format", "count", "ok"),
    [("Rgba8", 3, False), ("Rgba8", 4, True), ("R11fG11fB10f", 2, False), ("Rg16f", 2, True)],
)
def test_a_write_must_give_each_component_of_the_format(format, count, ok, tmp_path):
    module = shader(
        "OpCapability StorageImageExtendedFormats",
        BOUND,
        f"""%image = OpTypeImage %float 2D 0 0 0 2 {format} %p = OpTypePointer UniformConstant %image
        %v = OpVariable %p UniformConstant %xy = OpTypeVector %uint 2 %at = OpConstantNull %xy
        %texel = OpTypeVector %float {count} %black = OpConstantNull %texel""",
        "%loaded = OpLoad %image %v OpImageWrite %loaded %at %black",
    )
    assert needs_by_vuid(module).get("07112") == (None if ok else [])
    device = spv.Device.load(write_profile(tmp_path / "a.json", "1.3"))
    assert spv.validate(module, device=device).ok == ok


@pytest.mark.parametrize(
    ("vertices", "primitives", "broken"), [(3, 1, set()), (4, 1, {"07332"}), (3, 2, {"07333"})]
)
def test_a_mesh_sets_no_more_outputs_than_it_declares(vertices, primitives, broken):
    module = shader(
        'OpCapability MeshShadingEXT OpExtension "SPV_EXT_mesh_shader"',
        types=f"%a = OpConstant %uint {vertices} %b = OpConstant %uint {primitives}",
        body="OpSetMeshOutputsEXT %a %b",
        entry=MESH,
    )
    assert {each.vuid[-5:] for each in spv.vulkan_needs(module).impossible} == broken


@pytest.mark.parametrize(
    ("type", "vuid", "options"),
    [("%image", "09558", ["dynamicRenderingLocalRead"]), ("%array", "09644", [])],
)
def test_an_input_attachment_without_its_index(type, vuid, options):
    types = f"""%image = OpTypeImage %float SubpassData 0 0 0 2 Unknown %two = OpConstant %uint 2
        %array = OpTypeArray %image %two %p = OpTypePointer UniformConstant {type}
        %v = OpVariable %p UniformConstant"""
    head, indexed = "OpCapability InputAttachment", f"{BOUND} OpDecorate %v InputAttachmentIndex 0"
    assert needs_by_vuid(shader(head, BOUND, types, entry=FRAGMENT))[vuid] == options
    assert vuid not in needs_by_vuid(shader(head, indexed, types, entry=FRAGMENT))


@pytest.mark.parametrize("storage", ["Uniform", "StorageBuffer"])
def test_a_uniform_buffer_with_a_runtime_array(storage):
    module = shader(
        notes=f"""{BOUND} OpDecorate %block Block OpMemberDecorate %block 0 Offset 0
        OpDecorate %array ArrayStride 16""",
        types=f"""%array = OpTypeRuntimeArray %float %block = OpTypeStruct %array
        %p = OpTypePointer {storage} %block %v = OpVariable %p {storage}""",
    )
    assert ("11806" in needs_by_vuid(module)) == (storage == "Uniform")


@pytest.mark.parametrize(
    ("default", "own", "vuids"),
    [(7, "NSZ|NotInf|NotNaN", set()), (3, "NSZ|NotInf|NotNaN", {"09561"}), (7, "NSZ", {"09562"})],
)
def test_fast_math_that_keeps_special_values(default, own, vuids):
    module = shader(
        'OpCapability FloatControls2 OpExtension "SPV_KHR_float_controls2"',
        f"""OpExecutionModeId %main FPFastMathDefault %float %flags
        OpDecorate %less FPFastMathMode {own}""",
        f"%flags = OpConstant %uint {default} %one = OpConstant %float 1 %bool = OpTypeBool",
        "%less = OpFOrdLessThan %bool %one %one",
    )
    assert needs_by_vuid(module).keys() & {"09561", "09562"} == vuids


@pytest.mark.parametrize(
    ("capability", "extension", "limit"),
    [
        ("LongVectorEXT", "SPV_EXT_long_vector", "maxVectorComponents"),
        ("CooperativeVectorNV", "SPV_NV_cooperative_vector", "maxCooperativeVectorComponents"),
    ],
)
def test_the_length_of_a_vector(capability, extension, limit):
    module = shader(
        f'OpCapability {capability} OpExtension "{extension}"',
        types="%n = OpConstant %uint 2000 %long = OpTypeVectorIdEXT %float %n",
    )
    assert spv.vulkan_needs(module).limits[limit] == 2000


@pytest.mark.parametrize("scope", [spv.Scope.Workgroup, spv.Scope.Subgroup])
def test_the_scope_of_a_cooperative_matrix(scope):
    module = shader(
        """OpCapability CooperativeMatrixKHR OpCapability VulkanMemoryModel
        OpExtension "SPV_KHR_cooperative_matrix" """,
        types=f"""%scope = OpConstant %uint {int(scope)} %n = OpConstant %uint 16
        %use = OpConstant %uint 0 %m = OpTypeCooperativeMatrixKHR %float %scope %n %n %use""",
        model="Vulkan",
    )
    assert ("10164" in needs_by_vuid(module)) == (scope == spv.Scope.Workgroup)


def test_an_input_of_8_bits():
    module = shader(
        "OpCapability Int8",
        "OpDecorate %v Location 0 OpDecorate %v Flat",
        "%byte = OpTypeInt 8 0 %p = OpTypePointer Input %byte %v = OpVariable %p Input",
        entry=FRAGMENT,
    )
    assert [each.vuid for each in spv.vulkan_needs(module).impossible] == [
        "VUID-RuntimeSpirv-None-10980"
    ]


def test_many_acceleration_structures_fit_a_bindless_shader(tmp_path):
    path = write_profile(
        tmp_path / "a.json",
        "1.3",
        extensions={"VK_KHR_acceleration_structure": 1, "VK_KHR_ray_query": 1},
    )
    types = """%one = OpTypeAccelerationStructureKHR %n = OpConstant %uint 17
        %all = OpTypeArray %one %n %p = OpTypePointer UniformConstant %all
        %v = OpVariable %p UniformConstant"""
    for bindless in (False, True):
        head = "OpCapability RuntimeDescriptorArray " * bindless
        head += 'OpCapability RayQueryKHR OpExtension "SPV_KHR_ray_query"'
        module = shader(head, BOUND, types, "%copy = OpCopyObject %p %v")
        assert spv.validate(module, device=spv.Device.load(path)).ok == bindless
