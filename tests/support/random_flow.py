"""Compute shaders around random control flow, in shapes that no one compiler writes.

Each of 8 invocations mixes the blocks that it passes into its own word at binding 0.
"""

import re

import spvtables as spv
from tests.support.control_flow import disturbed, structured

_TEXT = """
OpCapability Shader OpCapability GroupNonUniformArithmetic
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %lane
OpExecutionMode %main LocalSize 8 1 1
OpDecorate %lane BuiltIn LocalInvocationIndex
OpDecorate %Data Block OpMemberDecorate %Data 0 Offset 0 OpDecorate %words ArrayStride 4
OpDecorate %data DescriptorSet 0 OpDecorate %data Binding 0
%void = OpTypeVoid %bool = OpTypeBool %uint = OpTypeInt 32 0
%true = OpConstantTrue %bool %false = OpConstantFalse %bool
%int_0 = OpConstant %uint 0 %int_1 = OpConstant %uint 1 %int_3 = OpConstant %uint 3
%factor = OpConstant %uint 2654435761 %middle = OpConstant %uint 0x80000000
%top = OpConstant %uint 30
%words = OpTypeRuntimeArray %uint %Data = OpTypeStruct %words
%to_data = OpTypePointer StorageBuffer %Data %to_word = OpTypePointer StorageBuffer %uint
%to_input = OpTypePointer Input %uint %to_uint = OpTypePointer Function %uint
%action = OpTypeFunction %void %walking = OpTypeFunction %void %to_uint %uint
%data = OpVariable %to_data StorageBuffer %lane = OpVariable %to_input Input
%main = OpFunction %void None %action %entry = OpLabel
%sum = OpVariable %to_uint Function %int_1
%at = OpLoad %uint %lane %own = OpAccessChain %to_word %data %int_0 %at %given = OpLoad %uint %own
{calls}
%total = OpLoad %uint %sum OpStore %own %total OpReturn OpFunctionEnd
%walk = OpFunction %void None %walking
%path = OpFunctionParameter %to_uint %seed = OpFunctionParameter %uint
%start = OpLabel %dice = OpVariable %to_uint Function OpStore %dice %seed
{body}
OpFunctionEnd
"""


def random_flow(random):
    """A valid module. Some of its loops may never end."""
    lines = structured(random)
    changed = _module(random, disturbed(random, lines, random.randrange(3)))
    return changed if spv.validate(changed) else _module(random, lines)


def _module(random, lines):
    body = []
    work = random.choice([0.1, 0.5, 0.9])
    for at, line in enumerate(lines):
        if re.match("OpBranchConditional|OpSwitch", line):
            code, choice = _choice(random, at, line.startswith("OpSwitch"))
            body.insert(len(body) - ("Merge" in "".join(body[-1:])), code)
            line = re.sub("%true|%int_1", choice, line)
        body.append(line)
        if line.endswith("OpLabel") and random.random() < work:
            body.append(_mixed("%path", f"%p{at}", random.random() < 0.2))
    calls = [f"%call{at} = OpFunctionCall %void %walk %sum %given" for at in range(2)]
    text = _TEXT.format(body="\n".join(body), calls="\n".join(calls[: random.choice([1, 1, 2])]))
    return spv.decode(spv.assemble(text, target_env="spv1.3"))


def _choice(random, at, is_switch):
    if random.random() < 0.35:
        return "", random.choice(
            ["%int_0", "%int_1", "%int_3"] if is_switch else ["%true", "%false"]
        )
    name = f"%d{at}"
    test = (
        f"OpShiftRightLogical %uint {name} %top"
        if is_switch
        else f"OpULessThan %bool {name} %middle"
    )
    return f"{_mixed('%dice', name, False)} {name}_test = {test}", f"{name}_test"


def _mixed(pointer, name, with_others):
    step = "OpGroupNonUniformIAdd %uint %int_3 Reduce" if with_others else "OpIAdd %uint %int_1"
    return f"""{name}_old = OpLoad %uint {pointer} {name}_on = {step} {name}_old
        {name} = OpIMul %uint {name}_on %factor OpStore {pointer} {name}"""
