"""One dispatch, or one draw of a triangle that covers the screen."""

from dataclasses import dataclass, field

import numpy

from .compiling import compile_glsl
from .device import shared_device
from .loader import ffi, vk
from .pipelines import (
    Stage,
    compute_pipeline,
    graphics_pipeline,
    pipeline_layout,
    reflected_bindings,
    render_pass,
    set_layouts,
    whole,
)
from .resources import BoundImage, Image, bound, submit

FULL_SCREEN = """#version 450
layout(location = 0) out vec2 uv;
void main() {
    uv = vec2((gl_VertexIndex << 1) & 2, gl_VertexIndex & 2);
    gl_Position = vec4(uv * 2.0 - 1.0, 0.5, 1.0);
}
"""


@dataclass
class Outcome:
    """`outcome[set, binding]` is a resource after the first round, in the form given.

    `seconds` is the fastest round, from its submission until the queue is idle. lavapipe
    compiles during the first, so time more than one.
    """

    resources: dict
    seconds: float
    colors: list = field(default_factory=list)
    depth: numpy.ndarray | None = None

    def __getitem__(self, place):
        return self.resources[place]


class _Descriptors:
    """The resources on the device, with their layout and their sets."""

    def __init__(self, device, codes, resources):
        self.device, self.given = device, resources
        self.bindings = reflected_bindings(*codes)
        self.copies = {}
        for place, given in resources.items():
            kind = self.bindings.get(place, (vk.VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,))[0]
            several = given if isinstance(given, list) else [given]
            self.copies[place] = [bound(device, each, kind) for each in several]
            self.bindings[place] = kind, len(several)
        self.layout = pipeline_layout(device, self.bindings)
        self.sets = self._written_sets() if self.bindings else []

    def _written_sets(self):
        device, layouts = self.device, set_layouts(self.device, self.bindings)
        sizes = [vk.VkDescriptorPoolSize(*each) for each in self.bindings.values()]
        info = vk.VkDescriptorPoolCreateInfo(maxSets=len(layouts), pPoolSizes=sizes)
        pool = device.create("DescriptorPool", info)
        info = vk.VkDescriptorSetAllocateInfo(descriptorPool=pool, pSetLayouts=layouts)
        sets = vk.vkAllocateDescriptorSets(device.handle, info)
        for (number, binding), copies in self.copies.items():
            members, infos = zip(*(each.descriptor() for each in copies), strict=True)
            write = vk.VkWriteDescriptorSet(
                dstSet=sets[number],
                dstBinding=binding,
                descriptorCount=len(infos),
                descriptorType=self.bindings[number, binding][0],
                **{members[0]: list(infos)},
            )
            vk.vkUpdateDescriptorSets(device.handle, 1, [write], 0, None)
        return sets

    def bind(self, commands, point, pipeline, push_constants):
        if pipeline is None:
            raise ValueError("\n".join(self.device.messages))
        vk.vkCmdBindPipeline(commands, point, pipeline)
        if count := len(self.sets):
            vk.vkCmdBindDescriptorSets(commands, point, self.layout, 0, count, self.sets, 0, None)
        if push_constants is not None and (data := bytes(memoryview(push_constants))):
            stages = vk.VK_SHADER_STAGE_ALL
            vk.vkCmdPushConstants(
                commands, self.layout, stages, 0, len(data), ffi.from_buffer(data)
            )

    def read(self):
        found = {place: [each.read() for each in copies] for place, copies in self.copies.items()}
        return {
            place: contents if isinstance(self.given[place], list) else contents[0]
            for place, contents in found.items()
        }


def _timed_again(device, record, outcome, rounds):
    if rounds > 1:
        outcome.seconds = min(outcome.seconds, submit(device, record, rounds - 1))
    return outcome


def dispatch(
    code,
    resources,
    groups=(1, 1, 1),
    push_constants=None,
    spec_constants=None,
    entry_point="main",
    *,
    device=None,
    rounds=1,
):
    """Runs a compute shader, and gives an `Outcome`.

    `resources` maps (set, binding) to bytes, an array, an `Image`, a `Sampler`, a `TexelBuffer`
    or a `Buffer`, or to a list of them for an array of descriptors.
    """
    with (device or shared_device()).scope() as device:
        descriptors = _Descriptors(device, [code], resources)
        stage = Stage(code, "compute", entry_point, spec_constants or {})
        pipeline = compute_pipeline(device, stage, descriptors.layout)
        counts = (*numpy.atleast_1d(groups).tolist(), 1, 1)[:3]

        def record(commands):
            descriptors.bind(commands, vk.VK_PIPELINE_BIND_POINT_COMPUTE, pipeline, push_constants)
            vk.vkCmdDispatch(commands, *counts)

        seconds = submit(device, record)
        return _timed_again(device, record, Outcome(descriptors.read(), seconds), rounds)


def draw(
    fragment,
    resources,
    size,
    push_constants=None,
    spec_constants=None,
    entry_point="main",
    *,
    vertex=None,
    colors=1,
    device=None,
    rounds=1,
):
    """Runs a fragment shader on each pixel of `size`, a width and a height.

    The default vertex shader gives a `vec2` at location 0, which goes from 0 to 1 over the screen.
    The outcome has `colors` arrays of (height, width, 4) floats and the `depth`. Where nothing was
    written they hold NaN and 1. Input attachments are numbered in the order of `resources`.
    """
    vertex = vertex or compile_glsl(FULL_SCREEN, "vert")
    with (device or shared_device()).scope() as device:
        descriptors = _Descriptors(device, [vertex, fragment], resources)
        blank = Image(numpy.full((*size[::-1], 4), numpy.nan, "f4"))
        far = Image(numpy.ones((*size[::-1], 1), "f4"), "d32_sfloat")
        targets = [
            BoundImage(device, blank, vk.VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT) for _ in range(colors)
        ]
        depth = BoundImage(device, far, vk.VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT)
        inputs = [
            copies[0]
            for place, copies in descriptors.copies.items()
            if descriptors.bindings[place][0] == vk.VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT
        ]
        formats = {
            "colors": [blank.format] * colors,
            "inputs": [each.given.format for each in inputs],
            "depth": far.format,
        }
        stages = [
            Stage(vertex, "vertex"),
            Stage(fragment, "fragment", entry_point, spec_constants or {}),
        ]
        pipeline = graphics_pipeline(device, stages, descriptors.layout, size=size, **formats)
        passes = render_pass(device, **formats)
        frame = vk.VkFramebufferCreateInfo(
            renderPass=passes,
            pAttachments=[each.view for each in (*targets, *inputs, depth)],
            width=size[0],
            height=size[1],
            layers=1,
        )
        begin = vk.VkRenderPassBeginInfo(
            renderPass=passes,
            framebuffer=device.create("Framebuffer", frame),
            renderArea=whole(size),
        )

        def record(commands):
            vk.vkCmdBeginRenderPass(commands, begin, vk.VK_SUBPASS_CONTENTS_INLINE)
            descriptors.bind(commands, vk.VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline, push_constants)
            vk.vkCmdDraw(commands, 3, 1, 0, 0)
            vk.vkCmdEndRenderPass(commands)

        seconds = submit(device, record)
        pictures = [each.read() for each in targets]
        outcome = Outcome(descriptors.read(), seconds, pictures, depth.read()[..., 0])
        return _timed_again(device, record, outcome, rounds)
