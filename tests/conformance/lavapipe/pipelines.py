"""Shader modules, layouts and pipelines. Each gives None where the validation layer refuses."""

import struct
from dataclasses import dataclass, field

import spvtables as spv

from .loader import constant, ffi, vk

PUSH_CONSTANT_BYTES = 256


@dataclass
class Stage:
    """A shader in a pipeline. `stage` is a name such as "vertex", or Vulkan's bit.

    `spec_constants` maps ids to bytes, numpy scalars, or Python numbers, which take 32 bits.
    """

    code: bytes
    stage: str | int = "compute"
    entry_point: str = "main"
    spec_constants: dict = field(default_factory=dict)


def shader_module(device, code):
    info = vk.VkShaderModuleCreateInfo(codeSize=len(code), pCode=bytes(code))
    return device.create("ShaderModule", info)


def reflected_bindings(*codes):
    """{(set, binding): (descriptor type, count)}, where a runtime array counts as one."""
    resources = [each for code in codes for each in spv.reflect(spv.decode(code)).resources]
    return {(each.set, each.binding): (int(each.kind), each.count or 1) for each in resources}


def set_layouts(device, bindings):
    layouts = []
    for number in range(max((place[0] + 1 for place in bindings), default=0)):
        entries = [
            vk.VkDescriptorSetLayoutBinding(binding, kind, count, _stages_of(kind))
            for (in_set, binding), (kind, count) in bindings.items()
            if in_set == number
        ]
        info = vk.VkDescriptorSetLayoutCreateInfo(pBindings=entries)
        layouts.append(device.create("DescriptorSetLayout", info))
    return layouts


def _stages_of(kind):
    is_attachment = kind == vk.VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT
    return vk.VK_SHADER_STAGE_FRAGMENT_BIT if is_attachment else vk.VK_SHADER_STAGE_ALL


def pipeline_layout(device, bindings, push_constants=None):
    """`bindings` is {(set, binding): (descriptor type, count)}.

    `push_constants` lists (stages, offset, size); by default all stages see all the bytes.
    """
    if push_constants is None:
        push_constants = [(vk.VK_SHADER_STAGE_ALL, 0, PUSH_CONSTANT_BYTES)]
    info = vk.VkPipelineLayoutCreateInfo(
        pSetLayouts=set_layouts(device, bindings),
        pPushConstantRanges=[vk.VkPushConstantRange(*map(int, each)) for each in push_constants],
    )
    return device.create("PipelineLayout", info)


def _constant_bytes(value):
    if type(value) is float:
        return struct.pack("<f", value)
    return struct.pack("<I", value % 2**32) if isinstance(value, int) else bytes(memoryview(value))


def _stage_info(device, stage):
    data, entries = b"", []
    for number, value in stage.spec_constants.items():
        packed = _constant_bytes(value)
        entries.append(vk.VkSpecializationMapEntry(number, len(data), len(packed)))
        data += packed
    bit = f"{stage.stage}_bit" if isinstance(stage.stage, str) else stage.stage
    module = shader_module(device, stage.code)
    return module and vk.VkPipelineShaderStageCreateInfo(
        stage=constant("SHADER_STAGE", bit),
        module=module,
        pName=stage.entry_point,
        pSpecializationInfo=vk.VkSpecializationInfo(
            pMapEntries=entries, dataSize=len(data), pData=ffi.new("char[]", data)
        ),
    )


def _pipeline(device, create, info):
    made = device.call(create, device.handle, vk.VK_NULL_HANDLE, 1, [info], None)
    return device.own(made and made[0], vk.vkDestroyPipeline)


def compute_pipeline(device, stage, layout=None):
    """`stage` is a `Stage` or a module's bytes. The default layout comes from reflection."""
    stage = stage if isinstance(stage, Stage) else Stage(stage)
    layout = layout or pipeline_layout(device, reflected_bindings(stage.code))
    stage_info = _stage_info(device, stage)
    if stage_info is None:
        return None
    info = vk.VkComputePipelineCreateInfo(stage=stage_info, layout=layout)
    return _pipeline(device, vk.vkCreateComputePipelines, info)


def render_pass(device, colors, inputs=(), depth=None):
    """One subpass. The arguments are formats, and the attachments are numbered in that order."""
    formats = [*colors, *inputs] + [depth] * (depth is not None)
    general = vk.VK_IMAGE_LAYOUT_GENERAL
    attachments = [
        vk.VkAttachmentDescription(
            format=constant("FORMAT", each), samples=1, initialLayout=general, finalLayout=general
        )
        for each in formats
    ]
    references = [vk.VkAttachmentReference(at, general) for at in range(len(formats))]
    subpass = vk.VkSubpassDescription(
        pColorAttachments=references[: len(colors)],
        pInputAttachments=references[len(colors) :][: len(inputs)],
        pDepthStencilAttachment=None if depth is None else references[-1],
    )
    info = vk.VkRenderPassCreateInfo(pAttachments=attachments, pSubpasses=[subpass])
    return device.create("RenderPass", info)


def graphics_pipeline(
    device,
    stages,
    layout=None,
    *,
    attributes=None,
    colors=("r32g32b32a32_sfloat",),
    inputs=(),
    depth=None,
    topology="triangle_list",
    size=(1, 1),
):
    """`attributes` is {location: format}. `colors`, `inputs` and `depth` are attachments' formats.

    Without a fragment stage, nothing is rasterised.
    """
    layout = layout or pipeline_layout(device, reflected_bindings(*(e.code for e in stages)))
    stage_infos = [_stage_info(device, each) for each in stages]
    if any(each is None for each in stage_infos):
        return None
    bits = sum(each.stage for each in stage_infos)
    if bits & vk.VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT:
        topology = "patch_list"
    described = [
        vk.VkVertexInputAttributeDescription(location, 0, constant("FORMAT", each), 0)
        for location, each in (attributes or {}).items()
    ]
    viewport, scissor = vk.VkViewport(0, 0, *size, 0, 1), whole(size)
    blend = vk.VkPipelineColorBlendAttachmentState(colorWriteMask=0b1111)
    info = vk.VkGraphicsPipelineCreateInfo(
        pStages=stage_infos,
        pVertexInputState=vk.VkPipelineVertexInputStateCreateInfo(
            pVertexBindingDescriptions=[vk.VkVertexInputBindingDescription(0, 32)],
            pVertexAttributeDescriptions=described,
        ),
        pInputAssemblyState=vk.VkPipelineInputAssemblyStateCreateInfo(
            topology=constant("PRIMITIVE_TOPOLOGY", topology)
        ),
        pTessellationState=vk.VkPipelineTessellationStateCreateInfo(patchControlPoints=3),
        pViewportState=vk.VkPipelineViewportStateCreateInfo(
            pViewports=[viewport], pScissors=[scissor]
        ),
        pRasterizationState=vk.VkPipelineRasterizationStateCreateInfo(
            rasterizerDiscardEnable=not bits & vk.VK_SHADER_STAGE_FRAGMENT_BIT, lineWidth=1.0
        ),
        pMultisampleState=vk.VkPipelineMultisampleStateCreateInfo(rasterizationSamples=1),
        pDepthStencilState=vk.VkPipelineDepthStencilStateCreateInfo(
            depthTestEnable=True, depthWriteEnable=True, depthCompareOp=vk.VK_COMPARE_OP_ALWAYS
        ),
        pColorBlendState=vk.VkPipelineColorBlendStateCreateInfo(pAttachments=[blend] * len(colors)),
        layout=layout,
        renderPass=render_pass(device, colors, inputs, depth),
    )
    return _pipeline(device, vk.vkCreateGraphicsPipelines, info)


def whole(size):
    return vk.VkRect2D(vk.VkOffset2D(0, 0), vk.VkExtent2D(*size))
