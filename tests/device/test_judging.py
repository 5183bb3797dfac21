import pytest

import spvtables as spv
from tests.support import ROOT
from tests.support.device_cases import (
    BY_TITLE,
    CASES,
    LAVAPIPE,
    module_of,
    with_enabled,
    write_profile,
)

WHOLE = spv.Device.load(LAVAPIPE)
TWICE = ROOT / "examples/devices/twice.spv"


@pytest.fixture
def device(tmp_path):
    def made(version="1.0", limits=None, **block):
        if limits:
            block["properties"] = {"VkPhysicalDeviceProperties": {"limits": limits}}
        return spv.Device.load(write_profile(tmp_path / "gpu.json", version, **block))

    return made


def messages(module, device, **options):
    return [each.message for each in spv.validate(module, device=device, **options).problems]


def compute(head="", modes="", types="", body=""):
    return spv.assemble(f"""; Version: 1.3
        OpCapability Shader {head} OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main" OpExecutionMode %main LocalSize 1 1 1 {modes}
        %void = OpTypeVoid %type = OpTypeFunction %void {types}
        %main = OpFunction %void None %type %start = OpLabel {body} OpReturn OpFunctionEnd""")


@pytest.mark.parametrize("case", CASES, ids=str)
def test_each_case_passes_with_what_it_needs_and_fails_without(case, tmp_path):
    """Conformance holds the same verdicts against the validation layer."""
    within, *beyond = map(case.binary, case.numbers)
    if beyond or case.name == "nothing" or case.is_offered_by(WHOLE):
        assert messages(within, WHOLE) == []
    if case.name == "nothing":
        assert spv.vulkan_needs(spv.decode(within)).features == []
        return
    lacking = WHOLE
    if case.is_offered_by(WHOLE):
        needs = spv.vulkan_needs(spv.decode(within), target_env=f"vulkan{case.version}")
        assert case.name in needs.features
        others = set(needs.features) - {case.name}
        lacking = with_enabled(tmp_path / "a.json", case.version, others, needs.extensions)
    problems = spv.validate([within, *beyond][-1], device=lacking).problems
    assert any(case.name in each.message for each in problems)
    assert all(each.rule.startswith("device-") for each in problems)


def test_a_problem_says_what_is_needed_what_the_device_has_and_where(device):
    first, _, last = spv.validate(spv.load(TWICE), device=device("1.1")).problems
    assert (first.rule, first.vuid) == ("device-limit", "VUID-RuntimeSpirv-x-06429")
    assert first.message.endswith("needs maxComputeWorkGroupSize[0] >= 512, but GPU has 128")
    assert last.message == "the type float64 needs the feature shaderFloat64, which GPU lacks"
    assert (last.instruction.name, last.source.line) == ("OpFConvert", 9)


def test_the_environment_is_the_device_s(device):
    module = module_of("shaderSubgroupExtendedTypes")
    assert "SPIR-V 1.3 needs Vulkan 1.1, but GPU has Vulkan 1.0" in messages(module, device())
    assert {each.rule[:7] for each in spv.validate(module, device=device()).problems} == {"device-"}
    assert messages(module, WHOLE, target_env="vulkan1.0")[0].endswith("has Vulkan 1.0")
    newer = spv.assemble("; Version: 1.4\n" + spv.disassemble(compute()).partition("Schema: 0")[2])
    assert len(messages(newer, device("1.1"))) == 1
    assert messages(newer, device("1.1", extensions={"VK_KHR_spirv_1_4": 1})) == []
    assert messages(newer, device("1.9")) == []


def test_wrong_arguments():
    with pytest.raises(TypeError, match=r"Device\.load"):
        spv.validate(compute(), device=str(LAVAPIPE))
    with pytest.raises(spv.UnknownNameError, match="no version of Vulkan"):
        spv.validate(compute(), device=WHOLE, target_env="opencl2.0")


def test_a_layout_names_its_feature_and_a_wrong_one_stays_wrong(device):
    (said,) = messages(module_of("scalarBlockLayout"), device("1.2"))
    assert said.endswith("; that needs the feature scalarBlockLayout, which GPU lacks")
    assert messages(module_of("uniformBufferStandardLayout"), device("1.2")) == []
    (said,) = messages(module_of("nothing/relaxed"), device())
    assert "VK_KHR_relaxed_block_layout" in said
    text = spv.disassemble(module_of("scalarBlockLayout")).replace("Stride 12", "Stride 2")
    problems = spv.validate(
        spv.assemble(text, target_env="vulkan1.1"), device=device("1.1")
    ).problems
    assert problems and not any(each.rule.startswith("device-") for each in problems)


@pytest.mark.parametrize(
    ("title", "count"), [("meshShader", 1), ("rayQuery", 2), ("shaderBufferInt64Atomics", 2)]
)
def test_a_missing_feature_is_said_once_without_its_extension_and_limits(device, title, count):
    said = messages(module_of(title), device("1.2"))
    assert len(said) == count and all("needs the feature" in each for each in said)


@pytest.mark.parametrize(("members", "ok"), [((0, 1), True), ((1,), False)])
def test_a_buffer_is_read_only_if_all_its_members_are(device, members, ok):
    marks = " ".join(f"OpMemberDecorate %block {each} NonWritable" for each in members)
    module = spv.assemble(f"""; Version: 1.3
        OpCapability Shader OpMemoryModel Logical GLSL450 OpEntryPoint Vertex %main "main" {marks}
        OpDecorate %block Block OpMemberDecorate %block 0 Offset 0 OpMemberDecorate %block 1 Offset 4
        OpDecorate %data DescriptorSet 0 OpDecorate %data Binding 0
        %void = OpTypeVoid %type = OpTypeFunction %void %uint = OpTypeInt 32 0
        %block = OpTypeStruct %uint %uint %pointer = OpTypePointer StorageBuffer %block
        %data = OpVariable %pointer StorageBuffer %main = OpFunction %void None %type
        %start = OpLabel %both = OpLoad %block %data OpReturn OpFunctionEnd""")
    assert spv.validate(module, device=device("1.1")).ok == ok


def test_what_vulkan_does_not_have():
    (said,) = messages(compute('OpExtension "SPV_ACME_\x1b"'), WHOLE)
    assert said == r"the extension SPV_ACME_\x1b is not available in Vulkan"


def test_the_portability_subset_counts_only_where_it_is(device):
    module = compute("OpCapability InterpolationFunction")
    stated = {"VkPhysicalDeviceFeatures": {"sampleRateShading": True}}
    assert messages(module, device("1.1", features=stated)) == []
    (said,) = messages(
        module, device("1.1", features=stated, extensions={"VK_KHR_portability_subset": 1})
    )
    assert "shaderSampleRateInterpolationFunctions" in said


@pytest.mark.parametrize(
    ("independence", "width", "ok"),
    [("NONE", 32, False), ("32_BIT_ONLY", 32, True), ("32_BIT_ONLY", 64, False), ("ALL", 64, True)],
)
def test_float_modes_that_differ_by_width(device, independence, width, ok):
    stated = {f"shaderRoundingMode{each}": True for each in ("RTEFloat16", f"RTZFloat{width}")}
    stated["roundingModeIndependence"] = f"VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_{independence}"
    module = compute(
        'OpCapability RoundingModeRTE OpCapability RoundingModeRTZ OpExtension "SPV_KHR_float_controls"',
        f"OpExecutionMode %main RoundingModeRTE 16 OpExecutionMode %main RoundingModeRTZ {width}",
    )
    gpu = device("1.2", properties={"VkPhysicalDeviceVulkan12Properties": stated})
    assert spv.validate(module, device=gpu).ok == ok


def test_only_a_bindless_shader_may_use_the_limits_of_update_after_bind(device):
    indexing = {"extensions": {"VK_EXT_descriptor_indexing": 1}}
    module = module_of("maxPerStageDescriptorSampledImages", 64)
    assert len(messages(module, device("1.2", **indexing))) == 2
    spv.edit.add_instruction(
        module, spv.Instruction(spv.Op.Capability, [spv.Capability.ShaderNonUniform])
    )
    assert messages(module, device("1.2", **indexing)) == []


def test_a_capability_from_a_newer_grammar_is_not_called_impossible():
    module = spv.decode(compute("OpCapability !99999"))
    assert [each.rule for each in spv.validate(module, device=WHOLE).problems] == ["grammar"]
    with pytest.raises(spv.ValidationError, match="unknown Capability"):
        spv.vulkan_needs(module)


def test_a_damaged_module_gets_problems_and_no_exception():
    binary = BY_TITLE["maxMeshPayloadAndOutputMemorySize"].binary(4096)
    for at in range(20, len(binary), 12):
        damaged = binary[:at] + bytes([binary[at] ^ 5]) + binary[at + 1 :]
        if not spv.validate(damaged, target_env="vulkan1.4", scalar_block_layout=True).ok:
            assert not spv.validate(damaged, device=WHOLE).ok


def test_a_pipeline_follows_its_constants():
    module = module_of("maxComputeWorkGroupSize[0]", 1025)
    assert [each.rule for each in spv.pipeline(module, device=WHOLE).problems] == [
        "device-limit"
    ] * 2
    assert spv.pipeline(module, device=WHOLE, spec_constants={0: 64}).problems == []


def test_a_pipeline_adds_the_descriptors_of_its_stages(device):
    vertex, fragment = map(
        module_of, ("vertexPipelineStoresAndAtomics", "fragmentStoresAndAtomics")
    )
    spv.edit.remap_bindings(fragment, {(0, 0): (0, 1)})
    gpu = device(
        "1.4",
        {"maxDescriptorSetStorageBuffers": 1},
        features={"VkPhysicalDeviceFeatures": {"vertexPipelineStoresAndAtomics": True}},
    )
    assert messages(vertex, gpu) == messages(fragment, gpu) == []
    (problem,) = spv.pipeline([vertex, fragment], device=gpu).problems
    assert problem.message.endswith("needs maxDescriptorSetStorageBuffers >= 2, but GPU has 1")
    assert problem.stages == spv.ShaderStage.VERTEX | spv.ShaderStage.FRAGMENT


def test_a_pipeline_says_a_stage_s_count_once_and_counts_runtime_arrays(device):
    module = module_of("maxPerStageDescriptorStorageImages", 64)
    said = [each.message for each in spv.pipeline(module, device=device()).problems]
    assert sum("maxPerStageDescriptorStorageImages >= 64" in each for each in said) == 1
    module = spv.decode(
        compute(
            'OpCapability RuntimeDescriptorArray OpExtension "SPV_EXT_descriptor_indexing"',
            "OpDecorate %all DescriptorSet 0 OpDecorate %all Binding 0",
            """%sampler = OpTypeSampler %array = OpTypeRuntimeArray %sampler
        %pointer = OpTypePointer UniformConstant %array %all = OpVariable %pointer UniformConstant""",
            "%copy = OpCopyObject %pointer %all",
        )
    )
    assert spv.pipeline(module, device=WHOLE).problems == []
    problems = spv.pipeline(module, device=WHOLE, runtime_counts={(0, 0): 2_000_000}).problems
    assert ["in one stage" in each.message for each in problems] == [True, False]


def test_a_limit_that_is_not_stated_names_the_feature_that_brings_it(device):
    case = BY_TITLE["maxTexelGatherOffset"]
    said = messages(case.binary(case.numbers[0]), device("1.1"))
    assert said[0].endswith("that comes with the feature shaderImageGatherExtended")
