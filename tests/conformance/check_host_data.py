"""Drivers read the bytes that we pack, and C compilers take the headers that we write."""

import struct
import subprocess

import numpy
import pytest
import wgpu

import spvtables as spv
from tests.conformance import lavapipe
from tests.conformance.check_pipelines import glsl, stored
from tests.conformance.check_vulkan import vulkan_device
from tests.conformance.slang import compile_slang
from tests.support import DATA
from tests.support.shaders import STAGES

SHIFT = numpy.array([[1, 0, 0, 10], [0, 1, 0, 20], [0, 0, 1, 30], [0, 0, 0, 1]])


def source(name, major):
    text = (STAGES / name).read_text()
    if name.endswith("comp"):
        return text.replace("mat4 m", f"layout({major}) mat4 m")
    return text.replace("float4x4 m", f"{major} float4x4 m")


@pytest.mark.parametrize("major", ["row_major", "column_major"])
@pytest.mark.parametrize("language", ["GLSL", "HLSL", "Slang"])
def test_a_translation_moves_a_point(language, major):
    if language == "GLSL":
        code = lavapipe.compile_glsl(source("mat.comp", major))
        written = [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [10, 20, 30, 1]]
    else:
        text = source("mat.hlsl", major)
        is_slang = language == "Slang"
        code = (
            compile_slang(text)
            if is_slang
            else lavapipe.compile_glsl(text, "comp", "-D", "-e", "main")
        )
        written = [[1, 0, 0, 10], [0, 1, 0, 20], [0, 0, 1, 30], [0, 0, 0, 1]]
    type = spv.pipeline(spv.decode(code)).bindings[0].type
    for matrix, transpose in ((written, None), (SHIFT, language == "GLSL")):
        data = spv.HostLayout(type, transpose=transpose).pack({"m": matrix, "p": [1, 2, 3]})
        done = lavapipe.dispatch(code, {(0, 0): data, (0, 1): bytes(16)})
        assert (len(data), struct.unpack("<4f", done[0, 1])) == (80, (11, 22, 33, 1))


def test_wgpu_takes_a_packed_buffer():
    device, code = vulkan_device(), stored("mat.comp")
    host = spv.HostLayout(spv.pipeline(spv.decode(code)).bindings[0].type, transpose=True)
    buffers = [
        device.create_buffer_with_data(
            data=host.pack({"m": SHIFT, "p": [1, 2, 3]}), usage="UNIFORM"
        ),
        device.create_buffer(size=16, usage=wgpu.BufferUsage.STORAGE | wgpu.BufferUsage.COPY_SRC),
    ]
    stage = {"module": device.create_shader_module(code=code), "entry_point": "main"}
    pipeline = device.create_compute_pipeline(layout="auto", compute=stage)
    entries = [{"binding": n, "resource": {"buffer": each}} for n, each in enumerate(buffers)]
    commands = device.create_command_encoder()
    compute = commands.begin_compute_pass()
    compute.set_pipeline(pipeline)
    compute.set_bind_group(
        0, device.create_bind_group(layout=pipeline.get_bind_group_layout(0), entries=entries)
    )
    compute.dispatch_workgroups(1)
    compute.end()
    device.queue.submit([commands.finish()])
    assert device.queue.read_buffer(buffers[1]).cast("f").tolist() == [11, 22, 33, 1]


@pytest.mark.parametrize("compiler", ["gcc -x c -std=c11", "g++ -x c++ -std=c++11"])
def test_headers_compile_together(compiler):
    shared = "struct Lamp { vec3 at; }; layout(binding = 0) uniform Frame { Lamp lamp; float NDEBUG; } frame;"
    codes = [
        glsl("vert", shared, "gl_Position = vec4(frame.lamp.at, 1);"),
        glsl("frag", shared + "layout(location = 0) out float o;", "o = frame.NDEBUG;"),
    ]
    layout = spv.pipeline([spv.decode(code) for code in codes])
    headers = [spv.pipeline_header(layout)]
    headers += [spv.HostLayout(each.type).to_c() for each in layout.bindings[0].resources]
    for number, path in enumerate(sorted(DATA.glob("[sp]*/*.spv"))):
        module = spv.load(path)
        if spv.validate(module, target_env="vulkan1.3", scalar_block_layout=True):
            headers.append(spv.pipeline_header(spv.pipeline(module), prefix=f"p{number}_"))
    program = "\n".join([*headers, "Frame frames[FRAME_BINDING + 1];\n"])
    command = [*compiler.split(), "-DNDEBUG", "-Wall", "-Werror", "-pedantic", "-fsyntax-only", "-"]
    result = subprocess.run(command, input=program, text=True, capture_output=True)
    assert (len(headers) > 30, result.returncode) == (True, 0), result.stderr[:2000]
