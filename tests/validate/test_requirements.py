import pytest

import spvtables as spv
from tests.support import SHADERS, module_of

SHADER = "OpCapability Shader "


@pytest.mark.parametrize("path", SHADERS, ids=lambda path: path.name)
def test_valid_shaders_lack_nothing(path):
    found = spv.requirements(spv.load(path))
    assert found.capabilities
    assert found.missing == []


@pytest.mark.parametrize(
    ("text", "missing"),
    [
        ("OpKill", ["OpKill needs the capability Shader"]),
        ("OpCapability Geometry %1 = OpTypeMatrix %2 2", []),
        ("OpCapability ImageQuery %1 = OpImageQuerySize %2 %3", []),
        (
            "%1 = OpImageQuerySize %2 %3",
            ["OpImageQuerySize needs the capability Kernel or the capability ImageQuery"],
        ),
        (
            SHADER + "%1 = OpImageRead %2 %3 %4 Lod|MinLod %5 %6",
            ["ImageOperands MinLod needs the capability MinLod"],
        ),
        (SHADER + "OpDecorate %1 BuiltIn ClipDistance", []),
        (
            "OpCapability DrawParameters",
            ["Capability DrawParameters needs SPIR-V 1.3 or SPV_KHR_shader_draw_parameters"],
        ),
        ('OpCapability DrawParameters OpExtension "SPV_KHR_shader_draw_parameters"', []),
        ("; Version: 1.3\nOpCapability DrawParameters", []),
        (
            SHADER + "OpTerminateInvocation",
            ["OpTerminateInvocation needs SPIR-V 1.6 or SPV_KHR_terminate_invocation"],
        ),
        (
            "; Version: 1.4\n" + SHADER + "OpDecorate %1 BufferBlock",
            ["Decoration BufferBlock needs SPIR-V 1.3 or older"],
        ),
        ('OpExtension "SPV_AMD_shader_ballot" %1 = OpGroupIAddNonUniformAMD %2 %3 Reduce %4', []),
        (
            '%1 = OpExtInstImport "GLSL.std.450" %2 = OpExtInst %3 %1 PackDouble2x32 %4',
            ["PackDouble2x32 needs the capability Float64"],
        ),
    ],
)
def test_missing(text, missing):
    module = module_of(text if text[0] == ";" else f"; Version: 1.0\n{text}")
    assert list(map(str, spv.requirements(module).missing)) == missing


def test_each_need_names_its_first_instruction():
    module = module_of("OpNop OpKill OpKill %1 = OpCopyLogical %2 %3")
    found = spv.requirements(module)
    assert found.missing[0].instruction is module[1]
    assert (found.missing[0].capabilities, found.version) == ((spv.Capability.Shader,), (1, 4))


def test_it_knows_what_only_the_prose_demands():
    module = module_of(f"{SHADER} OpCapability Float64 %1 = OpTypeFloat 64 %2 = OpTypeInt 64 0")
    found = spv.requirements(module)
    assert str(found.needed[0]) == "a float of 64 bits needs the capability Float64"
    assert found.needed[0].instruction is module[2]
    assert list(map(str, found.missing)) == ["an integer of 64 bits needs the capability Int64"]


@pytest.mark.parametrize(
    ("text", "version"),
    [
        ('OpCapability RayTracingKHR OpExtension "SPV_KHR_ray_tracing"', (1, 4)),
        ('OpEntryPoint MeshEXT %1 "main"', (1, 4)),
        ("OpCapability GroupNonUniform", (1, 3)),
        ("OpCapability DrawParameters", (1, 0)),
    ],
)
def test_the_version_allows_for_what_an_extension_needs(text, version):
    assert spv.requirements(module_of(text)).version == version


def test_a_met_need_names_the_first_of_many_instructions_that_are_alike():
    selects = " ".join(f"%s{n} = OpSelect %pair %yes %none %none" for n in range(40))
    module = module_of(f"""; Version: 1.4
        {SHADER} OpCapability Linkage OpMemoryModel Logical GLSL450
        %bool = OpTypeBool %pair = OpTypeStruct %bool %bool %void = OpTypeVoid
        %type = OpTypeFunction %void %yes = OpConstantTrue %bool %none = OpConstantNull %pair
        %f = OpFunction %void None %type %start = OpLabel {selects} OpReturn OpFunctionEnd""")
    found = spv.requirements(module)
    assert (found.version, found.missing) == ((1, 4), [])
    assert found.needed[-1].instruction is module.find(spv.Op.Select)[0]


def test_a_version_that_is_too_low_is_not_a_missing_extension():
    module = module_of(f"""; Version: 1.3
        {SHADER} OpCapability Linkage OpExtension "SPV_KHR_ray_tracing" OpMemoryModel Logical GLSL450
        %bool = OpTypeBool %pair = OpTypeStruct %bool %bool %void = OpTypeVoid
        %type = OpTypeFunction %void %yes = OpConstantTrue %bool %none = OpConstantNull %pair
        %f = OpFunction %void None %type %start = OpLabel
        %chosen = OpSelect %pair %yes %none %none OpReturn OpFunctionEnd""")
    report = spv.validate(module)
    assert [each.rule for each in report.problems + report.warnings] == ["version", "version"]
    module.remove(module.find(spv.Op.Select)[0])
    spv.edit.declare_missing(module)
    assert spv.validate(module).ok
