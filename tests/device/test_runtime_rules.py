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


def option_names(module):
    return {option.name for need in spv.vulkan_needs(module).needs for option in need.options}


COOPERATIVE = {
    "08985": (
        'OpCapability CooperativeMatrixKHR OpExtension "SPV_KHR_cooperative_matrix"',
        "OpTypeCooperativeMatrixKHR %float %three %n %n %zero",
    ),
    "06322": (
        'OpCapability CooperativeMatrixNV OpExtension "SPV_NV_cooperative_matrix"',
        "OpTypeCooperativeMatrixNV %float %three %n %n",
    ),
    "10091": (
        'OpCapability CooperativeVectorNV OpExtension "SPV_NV_cooperative_vector"',
        "OpTypeVectorIdEXT %float %n",
    ),
}
NUMBERS = "%zero = OpConstant %uint 0 %three = OpConstant %uint 3 %n = OpConstant %uint 16"


@pytest.mark.parametrize("vuid", COOPERATIVE)
@pytest.mark.parametrize(("entry", "flag"), [(COMPUTE, "COMPUTE"), (FRAGMENT, "FRAGMENT")])
def test_the_stage_of_a_cooperative_type(vuid, entry, flag):
    head, type = COOPERATIVE[vuid]
    module = shader(
        f"OpCapability VulkanMemoryModel {head}",
        types=f"{NUMBERS} %t = {type}",
        body="%unset = OpUndef %t",
        entry=entry,
        model="Vulkan",
    )
    (option,) = needs_by_vuid(module)[vuid]
    assert "SupportedStages" in option and f"VK_SHADER_STAGE_{flag}_BIT" in option


@pytest.mark.parametrize(
    ("operation", "width"),
    [
        ("ReduceSumAccumulateNV %at %zero %halves", 16),
        ("ReduceSumAccumulateNV %at %zero %floats", 32),
        ("OuterProductAccumulateNV %at %zero %halves %halves %three %zero", 16),
        ("OuterProductAccumulateNV %at %zero %halves %halves %three %one", 32),
    ],
)
def test_the_width_in_which_vectors_accumulate(operation, width):
    module = shader(
        f"OpCapability Float16 OpCapability CooperativeVectorTrainingNV {COOPERATIVE['10091'][0]}",
        f"""{BOUND} OpDecorate %block Block OpMemberDecorate %block 0 Offset 0
        OpDecorate %array ArrayStride 4""",
        f"""{NUMBERS} %one = OpConstant %uint 1 %half = OpTypeFloat 16
        %h = OpTypeVectorIdEXT %half %n %f = OpTypeVectorIdEXT %float %n
        %halves = OpConstantNull %h %floats = OpConstantNull %f
        %array = OpTypeRuntimeArray %float %block = OpTypeStruct %array
        %p = OpTypePointer StorageBuffer %block %q = OpTypePointer StorageBuffer %array
        %v = OpVariable %p StorageBuffer""",
        f"%at = OpAccessChain %q %v %zero OpCooperativeVector{operation}",
    )
    spv.validate(module, target_env="vulkan1.3").check()
    assert {each for each in option_names(module) if "Accumulation" in each} == {
        f"cooperativeVectorTrainingFloat{width}Accumulation"
    }


@pytest.mark.parametrize(("entry", "ok"), [(COMPUTE, True), (FRAGMENT, False)])
def test_uniform_control_flow_needs_subgroups_in_its_stage(entry, ok, tmp_path):
    module = shader(
        'OpExtension "SPV_KHR_subgroup_uniform_control_flow"',
        "OpExecutionMode %main SubgroupUniformControlFlowKHR",
        entry=entry,
    )
    extensions = {"VK_KHR_shader_subgroup_uniform_control_flow": 1}
    device = spv.Device.load(write_profile(tmp_path / "a.json", "1.3", extensions=extensions))
    assert spv.validate(module, device=device).ok == ok


@pytest.mark.parametrize("side", ["Front", "Back"])
@pytest.mark.parametrize("change", ["Unchanged", "Greater", "Less"])
def test_a_promise_about_the_stencil(change, side):
    module = shader(
        """OpCapability StencilExportEXT OpExtension "SPV_EXT_shader_stencil_export"
        OpExtension "SPV_AMD_shader_early_and_late_fragment_tests" """,
        f"OpExecutionMode %main StencilRef{change}{side}AMD",
        entry=FRAGMENT,
    )
    assert "shaderEarlyAndLateFragmentTests" in spv.vulkan_needs(module).features


def test_the_sizes_of_an_nvidia_mesh_shader():
    entry = MESH.replace("MeshEXT", "MeshNV").replace("LocalSize 1 1 1", "LocalSize 64 2 1")
    module = shader('OpCapability MeshShadingNV OpExtension "SPV_NV_mesh_shader"', entry=entry)
    prefix = "VkPhysicalDeviceMeshShaderPropertiesNV::maxMesh"
    limits = spv.vulkan_needs(module).limits
    assert {name.removeprefix(prefix): amount for name, amount in limits.items()} == {
        "WorkGroupSize[0]": 64,
        "WorkGroupSize[1]": 2,
        "WorkGroupSize[2]": 1,
        "WorkGroupInvocations": 128,
        "OutputVertices": 3,
        "OutputPrimitives": 1,
    }


def test_all_that_a_patch_puts_out():
    module = shader(
        "OpCapability Tessellation",
        "OpDecorate %v Location 0 OpDecorate %once Location 1 OpDecorate %once Patch",
        """%n = OpConstant %uint 5 %vec3 = OpTypeVector %float 3 %all = OpTypeArray %vec3 %n
        %p = OpTypePointer Output %all %v = OpVariable %p Output
        %q = OpTypePointer Output %float %once = OpVariable %q Output""",
        entry='TessellationControl %main "main" {} %once OpExecutionMode %main OutputVertices 5',
    )
    assert spv.vulkan_needs(module).limits["maxTessellationControlTotalOutputComponents"] == 16


@pytest.mark.parametrize(
    ("descriptor", "feature"),
    [
        ("OpTypeSampler", "SampledImage"),
        ("OpTypeImage %float 2D 0 0 0 1 Unknown", "SampledImage"),
        ("OpTypeImage %float 2D 0 0 0 2 R32f", "StorageImage"),
        ("OpTypeImage %float Buffer 0 0 0 1 Unknown", "UniformTexelBuffer"),
        ("OpTypeImage %float Buffer 0 0 0 2 R32f", "StorageTexelBuffer"),
    ],
)
@pytest.mark.parametrize("index", ["%zero", "%settable", "%computed"])
def test_an_index_into_an_array_of_descriptors(descriptor, feature, index):
    module = shader(
        "OpCapability ImageBuffer",
        BOUND,
        f"""{NUMBERS} %settable = OpSpecConstant %uint 1 %one = {descriptor}
        %all = OpTypeArray %one %n %p = OpTypePointer UniformConstant %all
        %q = OpTypePointer UniformConstant %one %v = OpVariable %p UniformConstant""",
        f"""%computed = OpIAdd %uint %zero %three %copy = OpCopyObject %p %v
        %at = OpAccessChain %q %copy {index}""",
    )
    spv.validate(module, target_env="vulkan1.3").check()
    expected = [f"shader{feature}ArrayDynamicIndexing"] * (index == "%computed")
    assert [each for each in spv.vulkan_needs(module).features if "Dynamic" in each] == expected


@pytest.mark.parametrize(("marked", "is_needed"), [("%copy", True), ("%index", False)])
def test_an_image_that_is_marked_only_after_it_has_its_sampler(marked, is_needed):
    module = shader(
        "OpCapability ShaderNonUniform",
        f"{BOUND} OpDecorate {marked} NonUniform",
        f"""{NUMBERS} %one = OpTypeImage %float 2D 0 0 0 1 Unknown %all = OpTypeArray %one %n
        %p = OpTypePointer UniformConstant %all %q = OpTypePointer UniformConstant %one
        %v = OpVariable %p UniformConstant %sampler = OpTypeSampler %both = OpTypeSampledImage %one
        %s = OpUndef %sampler""",
        """%index = OpIAdd %uint %zero %zero %other = OpIAdd %uint %zero %three
        %at = OpAccessChain %q %v %other %image = OpLoad %one %at
        %pair = OpSampledImage %both %image %s %copy = OpCopyObject %both %pair""",
    )
    assert ("shaderSampledImageArrayNonUniformIndexing" in option_names(module)) == is_needed


def test_images_and_samplers_in_one_slot_count_apart():
    module = shader(
        notes=f"{BOUND} {BOUND.replace('%v', '%w')}",
        types="""%many = OpConstant %uint 20 %few = OpConstant %uint 18 %sampler = OpTypeSampler
        %image = OpTypeImage %float 2D 0 0 0 1 Unknown %images = OpTypeArray %image %few
        %samplers = OpTypeArray %sampler %many %p = OpTypePointer UniformConstant %images
        %q = OpTypePointer UniformConstant %samplers
        %v = OpVariable %p UniformConstant %w = OpVariable %q UniformConstant""",
        body="%a = OpCopyObject %p %v %b = OpCopyObject %q %w",
        entry=COMPUTE.replace("{}", "{} %w"),
    )
    limits = spv.vulkan_needs(module).limits
    kinds = ("DescriptorSamplers", "DescriptorSampledImages", "Resources")
    assert [limits[f"maxPerStage{each}"] for each in kinds] == [20, 18, 18]


@pytest.mark.parametrize("vendor", ["NV", "KHR"])
def test_a_feature_comes_from_the_extension_that_the_module_needs_anyway(vendor):
    module = shader(
        f"""OpCapability FragmentBarycentricKHR
        OpExtension "SPV_{vendor}_fragment_shader_barycentric" """,
        entry=FRAGMENT,
    )
    assert spv.vulkan_needs(module).extensions == [f"VK_{vendor}_fragment_shader_barycentric"]


def test_one_block_that_needs_two_relaxations():
    """As HLSL lays out `float a; float3 b; float2 c[2]; float d;`."""
    offsets = " ".join(f"OpMemberDecorate %b {n} Offset {x}" for n, x in enumerate((0, 4, 16, 40)))
    module = spv.assemble(f"""; Version: 1.0
        OpCapability Shader OpMemoryModel Logical GLSL450 OpEntryPoint {COMPUTE.format("")}
        {BOUND} OpDecorate %b Block {offsets} OpDecorate %two ArrayStride 16
        %void = OpTypeVoid %type = OpTypeFunction %void %float = OpTypeFloat 32
        %uint = OpTypeInt 32 0 %n = OpConstant %uint 2 %vec2 = OpTypeVector %float 2
        %vec3 = OpTypeVector %float 3 %two = OpTypeArray %vec2 %n
        %b = OpTypeStruct %float %vec3 %two %float %p = OpTypePointer Uniform %b
        %v = OpVariable %p Uniform
        %main = OpFunction %void None %type %start = OpLabel OpReturn OpFunctionEnd""")
    needs = spv.vulkan_needs(spv.decode(module))
    assert needs.features == ["uniformBufferStandardLayout"]
    assert "VK_KHR_relaxed_block_layout" in needs.extensions


@pytest.mark.parametrize("built_in", ["PrimitiveShadingRateKHR", "PrimitiveId"])
def test_a_mesh_that_sets_its_shading_rate(built_in):
    module = shader(
        """OpCapability MeshShadingEXT OpCapability FragmentShadingRateKHR
        OpExtension "SPV_EXT_mesh_shader" OpExtension "SPV_KHR_fragment_shading_rate" """,
        f"OpDecorate %v BuiltIn {built_in} OpDecorate %v PerPrimitiveEXT",
        """%n = OpConstant %uint 1 %all = OpTypeArray %uint %n %p = OpTypePointer Output %all
        %v = OpVariable %p Output""",
        entry=MESH,
    )
    both = {"primitiveFragmentShadingRate", "primitiveFragmentShadingRateMeshShader"}
    assert (both <= {*spv.vulkan_needs(module).features}) == ("Rate" in built_in)
