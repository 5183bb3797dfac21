"""What the stored cases cannot show: needs, and modules in which two large numbers meet."""

import pytest

import spvtables as spv
from spvtables._binary.tables.spellings import name_of
from spvtables._validate.needs import unmet_needs
from tests.support.interfaces import entry_point
from tests.support.short_form import completed

MANY = 1500
EACH = range(MANY)


def report_on(lines):
    binary = spv.assemble(completed(lines), target_env="vulkan1.3")
    return spv.validate(binary, target_env="vulkan1.3")


@pytest.mark.parametrize(
    ("lines", "capability"),
    [
        (
            [
                "OpCapability Geometry",
                *entry_point("Vertex"),
                "OpDecorate %var_Output_int BuiltIn Layer",
                "OpStore %var_Output_int %int_1",
            ],
            "ShaderLayer",
        ),
        (
            [
                "%S = OpTypeStruct %int",
                "OpDecorate %S Block",
                "OpMemberDecorate %S 0 Offset 0",
                "%v = OpVariable %ptr_Workgroup_S Workgroup",
            ],
            "WorkgroupMemoryExplicitLayoutKHR",
        ),
        (
            ["OpDecorate %x FPRoundingMode RTE", "%x = OpFConvert %half %float_1"],
            "StorageBuffer16BitAccess",
        ),
    ],
)
def test_a_capability_that_only_prose_asks_for_is_a_need(lines, capability):
    module = spv.decode(spv.assemble(completed(lines), target_env="vulkan1.3"))
    (need,) = unmet_needs(module, target_env="vulkan1.3")
    assert name_of("Capability", need.capabilities[0]) == capability


def test_many_entry_points_with_huge_arrays():
    lines = [f'OpEntryPoint Vertex %main "e{n}" %v{n}x' for n in EACH]
    lines += [f"OpDecorate %v{n}x Location 0" for n in EACH]
    lines += [f"%v{n}x = OpVariable %ptr_Output_arr_float_4294967295 Output" for n in EACH]
    assert report_on(lines).ok


def test_a_problem_for_each_pair_ends_at_a_limit():
    lines = [f'OpEntryPoint Vertex %main "e{n}"' for n in EACH]
    lines += [f"%v{n}x = OpVariable %ptr_Private_float Private" for n in EACH]
    lines += [f"%x{n} = OpLoad %float %v{n}x" for n in EACH]
    report = report_on(lines)
    assert {problem.rule for problem in report.problems} == {"interface-missing"}
    assert 0 < report.omitted < MANY


@pytest.mark.parametrize(("widest", "rules"), [(32, []), (48, ["layout-overlap"])])
def test_the_widest_matrix_stride_counts_at_any_depth_of_arrays(widest, rules):
    lines = ["%A0 = OpTypeArray %m2v2float %uint_1", "OpDecorate %A0 ArrayStride 64"]
    for n in EACH:
        lines += [f"%A{n + 1} = OpTypeArray %A{n} %uint_1", f"OpDecorate %A{n + 1} ArrayStride 128"]
    lines += [f"%S = OpTypeStruct %A{MANY} %A{MANY} %A{MANY}", "OpDecorate %S Block"]
    for member, stride in enumerate((8, widest, 16)):
        for decoration in (f"Offset {128 * member}", "ColMajor", f"MatrixStride {stride}"):
            lines.append(f"OpMemberDecorate %S {member} {decoration}")
    lines.append("%v = OpVariable %ptr_PushConstant_S PushConstant")
    assert [problem.rule for problem in report_on(lines).problems] == rules


def test_a_member_gets_the_advice_for_its_decoration():
    report = report_on(
        [
            "OpCapability Float8EXT",
            'OpExtension "SPV_EXT_float8"',
            "OpMemberDecorate %s 0 SaturatedToLargestFloat8NormalConversionEXT",
            "%s = OpTypeStruct %float",
        ]
    )
    assert [each.rule for each in report.warnings] == ["decoration-target"]
