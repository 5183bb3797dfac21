"""Values that leave a shader with an array or a workgroup that cannot be."""

import pytest

import spvtables as spv
from tests.support import module_of

SHADER = module_of("""
    OpCapability Shader  OpMemoryModel Logical GLSL450  OpEntryPoint GLCompute %main "main"
    OpDecorate %size BuiltIn WorkgroupSize
    OpDecorate %rows SpecId 0  OpDecorate %taps SpecId 1  OpDecorate %width SpecId 2
    %void = OpTypeVoid  %signature = OpTypeFunction %void
    %int = OpTypeInt 32 1  %uint = OpTypeInt 32 0  %uvec3 = OpTypeVector %uint 3
    %one = OpConstant %uint 1  %rows = OpSpecConstant %int 4  %taps = OpSpecConstant %int 1
    %width = OpSpecConstant %uint 8  %size = OpSpecConstantComposite %uvec3 %width %one %one
    %Weights = OpTypeArray %uint %taps  %weights = OpConstantComposite %Weights %one
    %Tile = OpTypeArray %uint %rows  %pointer = OpTypePointer Workgroup %Tile
    %tile = OpVariable %pointer Workgroup
    %main = OpFunction %void None %signature  %entry = OpLabel
    %all = OpLoad %Tile %tile  OpReturn  OpFunctionEnd
""")


@pytest.mark.parametrize(
    ("values", "in_needs", "in_pipeline"),
    [
        ({0: -1}, "would have -1 elements", "would have -1 elements"),
        ({0: 0}, "would have 0 elements", "would have 0 elements"),
        ({1: 3}, "its array would have 3", "its array would have 3"),
        ({2: 0}, "make a workgroup empty", "workgroups of (0, 1, 1)"),
    ],
)
def test_needs_and_a_pipeline_say_so(values, in_needs, in_pipeline):
    with pytest.raises(spv.EncodeError, match=in_needs):
        spv.vulkan_needs(SHADER, spec_constants=values)
    (problem,) = spv.pipeline(SHADER, spec_constants=values).problems
    assert problem.rule == "unknown-size" and in_pipeline in problem.message


def test_good_values_pass():
    assert spv.pipeline(SHADER, spec_constants={0: 5}).problems == []
    limits = spv.vulkan_needs(SHADER, spec_constants={0: 5}).limits
    assert limits["maxComputeSharedMemorySize"] == 20


def test_a_default_that_waits_for_its_value_still_has_needs():
    module = SHADER.copy()
    rows = module.find(spv.Op.SpecConstant)[0]
    module.replace(rows, module.make(rows.opcode, [0], type_id=rows.type, result_id=rows.result))
    assert spv.vulkan_needs(module).limits["maxComputeWorkGroupInvocations"] == 8
    assert [each.rule for each in spv.pipeline(module).problems] == ["unknown-size"]
