import pytest

import spvtables as spv
from spvtables import Op, edit
from tests.support import SHADERS, lines_of, module_of

MAIN = """%1 = OpTypeVoid %2 = OpTypeFunction %1 %3 = OpTypeInt 32 0 %4 = OpConstant %3 1
%5 = OpConstant %3 0 {} %9 = OpFunction %1 None %2 %8 = OpLabel {} OpReturn OpFunctionEnd"""
GLSL, VULKAN = "OpMemoryModel Logical GLSL450", "OpMemoryModel Logical Vulkan"


def declared(version, model="", declarations="", code="", stage="GLCompute"):
    module = module_of(f'{model} OpEntryPoint {stage} %9 "main" {MAIN.format(declarations, code)}')
    module.header = module.header.replace(version=version)
    edit.declare_missing(module)
    return module


def features(module):
    return {
        line.split()[1].strip('"') for line in lines_of(module.find(Op.Capability, Op.Extension))
    }


@pytest.mark.parametrize("path", SHADERS, ids=lambda path: path.name)
def test_a_shader_is_valid_again(path):
    module, original = spv.load(path), spv.load(path)
    edit.declare_missing(module)
    assert module == original
    for each in module.find(Op.Capability, Op.Extension):
        module.remove(each)
    edit.declare_missing(module)
    assert spv.validate(module).problems == []


@pytest.mark.parametrize(
    ("version", "model", "declarations", "code", "expected"),
    [
        (
            (1, 0),
            GLSL,
            "%6 = OpTypeFloat 64 %7 = OpTypeVector %6 2 %10 = OpTypeMatrix %7 2",
            "",
            "Float64",
        ),
        (
            (1, 2),
            GLSL,
            "%6 = OpTypePointer StorageBuffer %3",
            "",
            "SPV_KHR_storage_buffer_storage_class",
        ),
        ((1, 3), GLSL, "%6 = OpTypePointer StorageBuffer %3", "", ""),
        (
            (1, 5),
            VULKAN,
            "%6 = OpConstant %3 66",
            "OpMemoryBarrier %4 %6",
            "VulkanMemoryModel VulkanMemoryModelDeviceScope",
        ),
        ((1, 3), VULKAN, "", "", "VulkanMemoryModel SPV_KHR_vulkan_memory_model"),
        ((1, 0), GLSL, "%6 = OpTypeFloat 16", "", "Float16"),
        (
            (1, 4),
            GLSL,
            "%6 = OpTypeAccelerationStructureKHR",
            "",
            "RayTracingKHR SPV_KHR_ray_tracing",
        ),
    ],
)
def test_what_is_declared(version, model, declarations, code, expected):
    assert features(declared(version, model, declarations, code)) - {"Shader"} == set(
        expected.split()
    )


@pytest.mark.parametrize(("version", "expected"), [((1, 3), (10,)), ((1, 4), (10, 11))])
def test_interfaces(version, expected):
    variables = """%6 = OpTypePointer Input %3 %7 = OpTypePointer Private %3
        %10 = OpVariable %6 Input %11 = OpVariable %7 Private %12 = OpVariable %6 Input"""
    module = declared(version, GLSL, variables, "OpCopyMemory %11 %10")
    assert module.find(Op.EntryPoint)[0].operands[3:] == expected


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, "Logical GLSL450"),
        ({"stage": "Kernel"}, "Physical64 OpenCL"),
        ({"model": "OpCapability VulkanMemoryModel"}, "Logical Vulkan"),
        (
            {"declarations": "%6 = OpTypePointer PhysicalStorageBuffer %3"},
            "PhysicalStorageBuffer64 GLSL450",
        ),
    ],
)
def test_a_missing_memory_model(options, expected):
    module = declared((1, 5), **options)
    assert lines_of(module.find(Op.MemoryModel)) == [f"OpMemoryModel {expected}"]
    assert len(features(module) & {"Kernel", "Shader"}) <= 1
    assert spv.validate(module).problems == []


def test_a_version_cannot_be_declared():
    with pytest.raises(spv.EditError, match=r"needs SPIR-V 1\.3, but is 1\.0"):
        declared(
            (1, 0),
            GLSL,
            "%6 = OpTypeBool %7 = OpConstant %3 3",
            "%10 = OpGroupNonUniformElect %6 %7",
        )


@pytest.mark.parametrize(("mode", "is_added"), [("LocalSize 1 1 1", True), ("Xfb", False)])
def test_what_only_vulkan_needs_is_added_where_it_is_enough(mode, is_added):
    samplers = """%6 = OpTypeSampler %7 = OpTypeRuntimeArray %6
        %10 = OpTypePointer UniformConstant %7 %11 = OpVariable %10 UniformConstant"""
    slot = "OpDecorate %11 DescriptorSet 0 OpDecorate %11 Binding 0"
    text = f'{GLSL} OpEntryPoint GLCompute %9 "a" OpExecutionMode %9 {mode} {slot} {MAIN.format(samplers, "")}'
    module = module_of(text)
    edit.declare_missing(module)
    assert ("RuntimeDescriptorArray" in features(module)) == is_added
    edit.declare_missing(module, target_env="vulkan1.3")
    assert "RuntimeDescriptorArray" in features(module)


def test_a_library_gets_linkage():
    module = module_of(MAIN.format("", ""))
    edit.declare_missing(module)
    assert features(module) == {"Linkage", "Shader"}


@pytest.mark.parametrize(
    ("version", "declarations", "code", "expected"),
    [
        # Both need one of two extensions, and one is enough.
        (
            (1, 0),
            "%6 = OpTypePointer StorageBuffer %3 %7 = OpTypePointer PhysicalStorageBuffer %3",
            "",
            "SPV_KHR_storage_buffer_storage_class PhysicalStorageBufferAddresses"
            " SPV_KHR_physical_storage_buffer",
        ),
        # The ray query leaves no choice, and then serves the type too.
        (
            (1, 4),
            "%6 = OpTypeAccelerationStructureKHR %7 = OpTypeRayQueryKHR",
            "",
            "RayQueryKHR SPV_KHR_ray_query",
        ),
    ],
)
def test_no_more_is_declared_than_it_takes(version, declarations, code, expected):
    module = declared(version, GLSL, declarations, code)
    assert features(module) - {"Shader"} == set(expected.split())
    assert len(module.find(Op.Capability, Op.Extension)) == len(features(module))


@pytest.mark.parametrize(
    ("version", "expected"),
    [((1, 0), {"SubgroupBallotKHR", "SPV_KHR_shader_ballot"}), ((1, 3), {"GroupNonUniform"})],
)
def test_the_version_decides_among_capabilities(version, expected):
    variable = "%6 = OpTypePointer Input %3 %7 = OpVariable %6 Input"
    module = module_of(f"{GLSL} OpDecorate %7 BuiltIn SubgroupSize {MAIN.format(variable, '')}")
    module.header = module.header.replace(version=version)
    edit.declare_missing(module)
    assert features(module) - {"Shader", "Linkage"} == expected
