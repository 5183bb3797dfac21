import pickle

import pytest

import spvtables as spv
from tests.support import EXAMPLE_SHADERS
from tests.support import module_of as assembled
from tests.support.device_cases import module_of


def lists(needs):
    return needs.version, needs.extensions, needs.features


def test_a_plain_shader_needs_nothing_that_is_not_guaranteed():
    needs = spv.vulkan_needs(spv.load(EXAMPLE_SHADERS / "tint.spv"))
    assert lists(needs) == ((1, 0), [], [])
    assert needs.limits["maxBoundDescriptorSets"] == 1
    assert str(needs) == "Vulkan 1.0"


def test_the_lowest_version_leans_on_extensions_and_a_later_one_leaves_them_out():
    module = module_of("shaderInt8")
    assert lists(spv.vulkan_needs(module)) == (
        (1, 1),
        ["VK_KHR_shader_float16_int8"],
        ["shaderInt8"],
    )
    later = spv.vulkan_needs(module, target_env="vulkan1.2")
    assert lists(later) == ((1, 2), [], ["shaderInt8"])
    (need,) = (each for each in later.needs if each.chosen.kind == "feature")
    assert need.chosen.structure == "VkPhysicalDeviceVulkan12Features"
    assert need.subject.startswith("the capability Int8, for ")
    assert need.instruction is module[need.index] and need.instruction.name != "OpCapability"


def test_extensions_bring_those_that_they_depend_on():
    assert lists(spv.vulkan_needs(module_of("rayQuery"))) == (
        (1, 2),
        ["VK_KHR_acceleration_structure", "VK_KHR_deferred_host_operations", "VK_KHR_ray_query"],
        ["accelerationStructure", "rayQuery"],
    )


def test_a_dependency_that_the_version_has_taken_in_is_left_out():
    module = assembled('; Version: 1.3\nOpExtension "SPV_KHR_float_controls2"')
    later = spv.vulkan_needs(module, target_env="vulkan1.2").extensions
    assert later == ["VK_KHR_shader_float_controls2"]
    assert spv.vulkan_needs(module).extensions == ["VK_KHR_shader_float_controls", *later]


def test_an_alternative_that_the_version_gives_is_free():
    module = module_of("shaderStorageImageWriteWithoutFormat")
    assert spv.vulkan_needs(module).features == ["shaderStorageImageWriteWithoutFormat"]
    later = spv.vulkan_needs(module, target_env="vulkan1.3")
    assert later.features == []
    assert [each.kind for n in later.needs if len(n.options) > 1 for each in n.options] == [
        *("feature", "version", "extension")
    ]


def test_properties_and_limits():
    needs = spv.vulkan_needs(module_of("subgroupSupportedStages"))
    assert "VK_SHADER_STAGE_VERTEX_BIT in subgroupSupportedStages" in needs.properties
    assert spv.vulkan_needs(module_of("minTexelOffset", -33)).limits["minTexelOffset"] == -33
    module = module_of("maxComputeWorkGroupSize[2]", 1024)
    assert spv.vulkan_needs(module, spec_constants={0: 7}).limits["maxComputeWorkGroupSize[2]"] == 7


def test_the_union_takes_the_greatest_limit_and_knows_each_need_s_shader():
    modules = [module_of("maxPushConstantsSize", n) for n in (256, 252)] + [
        module_of("shaderInt64")
    ]
    needs = pickle.loads(pickle.dumps(spv.vulkan_needs(modules)))
    assert needs.limits["maxPushConstantsSize"] == 260
    assert [each.shader for each in needs.needs if each.chosen.name == "shaderInt64"] == [2]


def test_one_shader_s_feature_can_give_another_a_need():
    atomic, model = module_of("vertexPipelineStoresAndAtomics"), module_of("vulkanMemoryModel")
    found = [spv.vulkan_needs(each).features for each in (atomic, model, [atomic, model])]
    assert ["vulkanMemoryModelDeviceScope" in each for each in found] == [False, False, True]


def test_a_layout_needs_the_commonest_feature_that_serves():
    assert spv.vulkan_needs(module_of("scalarBlockLayout")).features == ["scalarBlockLayout"]
    module = module_of("uniformBufferStandardLayout")
    assert spv.vulkan_needs(module).features == ["uniformBufferStandardLayout"]
    assert spv.vulkan_needs([module, module_of("scalarBlockLayout")]).features == [
        "scalarBlockLayout"
    ]


def test_a_feature_that_vkcreatedevice_wants_with_another():
    module = assembled(
        "; Version: 1.3\nOpCapability VariablePointers OpMemoryModel Logical GLSL450"
    )
    assert spv.vulkan_needs(module).features == [
        "variablePointers",
        "variablePointersStorageBuffer",
    ]


def test_a_kernel_is_impossible_and_a_broken_module_is_refused():
    needs = spv.vulkan_needs(assembled("OpCapability Kernel OpMemoryModel Logical OpenCL"))
    assert [each.instruction.name for each in needs.impossible] == ["OpMemoryModel"]
    assert "is not available in Vulkan" in needs._repr_html_()
    with pytest.raises(spv.ValidationError):
        spv.vulkan_needs(assembled("OpCapability Shader %1 = OpTypeVector %2 2"))
    with pytest.raises(TypeError):
        spv.vulkan_needs("tint.spv")
