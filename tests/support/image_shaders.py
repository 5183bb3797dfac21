"""Fragment shaders of one image instruction, for any type of image."""

from functools import cache

import numpy as np

import spvtables as spv

_TEXT = """
OpCapability Shader OpCapability Image1D OpCapability ImageBuffer OpCapability ImageQuery
OpCapability ImageCubeArray OpCapability InputAttachment OpCapability ImageGatherExtended
OpCapability MinLod OpCapability SparseResidency OpCapability StorageImageExtendedFormats
OpCapability StorageImageReadWithoutFormat OpCapability StorageImageWriteWithoutFormat
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %main "main" %a_in %b_in %out
OpExecutionMode %main OriginUpperLeft
OpName %picture "picture" OpName %a_in "a" OpName %b_in "b" OpName %out "color"
OpDecorate %picture DescriptorSet 0 OpDecorate %picture Binding 0 {notes}
OpDecorate %a_in Location 0 OpDecorate %b_in Location 1 OpDecorate %out Location 0
%void = OpTypeVoid %plain = OpTypeFunction %void %bool = OpTypeBool
%float = OpTypeFloat 32 %int = OpTypeInt 32 1 %uint = OpTypeInt 32 0
%float2 = OpTypeVector %float 2 %float3 = OpTypeVector %float 3 %float4 = OpTypeVector %float 4
%int2 = OpTypeVector %int 2 %int3 = OpTypeVector %int 3 %int4 = OpTypeVector %int 4
%uint4 = OpTypeVector %uint 4 %sparse = OpTypeStruct %int %float4
%zero = OpConstant %int 0 %origin = OpConstantNull %int2 %none = OpConstant %float 0
%image = OpTypeImage {image}
{held}
%to_held = OpTypePointer UniformConstant {holder} %picture = OpVariable %to_held UniformConstant
%to_input = OpTypePointer Input %float4 %to_output = OpTypePointer Output %{result}
%a_in = OpVariable %to_input Input %b_in = OpVariable %to_input Input
%out = OpVariable %to_output Output
%main = OpFunction %void None %plain
%start = OpLabel
%a = OpLoad %float4 %a_in %b = OpLoad %float4 %b_in
%i = OpConvertFToS %int4 %a %j = OpConvertFToS %int4 %b
%b0 = OpCompositeExtract %float %b 0
%j0 = OpCompositeExtract %int %j 0 %j01 = OpVectorShuffle %int2 %j %j 0 1
%b01 = OpVectorShuffle %float2 %b %b 0 1 %b23 = OpVectorShuffle %float2 %b %b 2 3
%t = OpLoad {holder} %picture
{code}
OpStore %out %result
OpReturn
OpFunctionEnd
"""


@cache
def image_shader(image, code, result="float4"):
    """`image` is the operands of OpTypeImage, and `code` makes %result from the resource %t.

    The inputs are %a and %b, and as integers %i and %j. %b0 and %j01 are components of them.
    """
    is_sampled = image.split()[5] == "1" and "Buffer" not in image
    text = _TEXT.format(
        image=image,
        held="%sampled = OpTypeSampledImage %image" * is_sampled,
        holder="%sampled" if is_sampled else "%image",
        notes="OpDecorate %picture InputAttachmentIndex 0" * ("Subpass" in image),
        code=code if "=" in code else f"%result = Op{code.replace(' ', f' %{result} %t ', 1)}",
        result=result,
    )
    return spv.decode(spv.assemble(text, target_env="vulkan1.0"))


def run_pixels(module, picture, a, b=(0,), **options):
    """`a` and `b` are one vector, a row of them or a grid, and are filled up with zeros."""
    given = [np.array(each, np.float32, ndmin=3) for each in (a, b)]
    padded = [np.pad(each, [(0, 0), (0, 0), (0, 4 - each.shape[2])]) for each in given]
    inputs = dict(zip("ab", np.broadcast_arrays(*padded), strict=True))
    return spv.run(module, {"picture": picture}, inputs=inputs, **options)
