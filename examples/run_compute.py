"""Run examples/shaders/lit.spv on Vulkan, with bindings and bytes from its own layout."""

from pathlib import Path

import wgpu.utils

import spvtables as spv

shader = spv.load(Path(__file__).with_name("shaders") / "lit.spv")
lights = [{"position": (1, 0, 0), "power": 10}, {"position": (0, 1, 1), "power": 100}]
scene = {"ambient": 0.5, "shift": (1, 2, 3), "turn": [(0, 1, 0), (0, 0, 2), (3, 0, 0)]}
values = {0: {**scene, "lights": lights}, 1: {"points": [(n, 1, 2, 0) for n in range(4)]}}
device, slots, entries = wgpu.utils.get_default_device(), [], []
for each in spv.pipeline([shader]).bindings:
    host, kind = spv.HostLayout(each.type), each.kind.name.removesuffix("_BUFFER")
    data = host.pack(values[each.binding])
    buffer = device.create_buffer_with_data(data=data, usage=f"{kind}|COPY_SRC")
    slots += [{"binding": each.binding, "visibility": "COMPUTE", "buffer": {"type": kind.lower()}}]
    entries += [{"binding": each.binding, "resource": {"buffer": buffer}}]
group = device.create_bind_group_layout(entries=slots)
layout = device.create_pipeline_layout(bind_group_layouts=[group])
stage = {"module": device.create_shader_module(code=spv.encode(shader)), "entry_point": "main"}
commands = device.create_command_encoder()
compute = commands.begin_compute_pass()
compute.set_pipeline(device.create_compute_pipeline(layout=layout, compute=stage))
compute.set_bind_group(0, device.create_bind_group(layout=group, entries=entries))
compute.dispatch_workgroups(1)
compute.end()
device.queue.submit([commands.finish()])
print(host.unpack(device.queue.read_buffer(buffer))["points"])  # The last binding has the points.
