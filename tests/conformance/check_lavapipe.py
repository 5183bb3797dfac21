"""The harness itself gives known values, and the validation layer has nothing against its calls."""

import numpy
import pytest

from tests.conformance import lavapipe

SCALE = """#version 450
layout(local_size_x = 4) in;
layout(constant_id = 3) const float SHIFT = 0;
layout(push_constant) uniform Push { float factor; };
layout(set = 1, binding = 2) buffer Data { float data[]; };
void main() { data[gl_GlobalInvocationID.x] = data[gl_GlobalInvocationID.x] * factor + SHIFT; }
"""
DOUBLES = """#version 450
layout(binding = 0) buffer Data { double value; };
void main() { value *= 2; }
"""
TEXTURED = """#version 450
layout(binding = 0) uniform sampler2D picture;
layout(binding = 1, input_attachment_index = 0) uniform subpassInput before;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
void main() { color = texture(picture, uv) + subpassLoad(before); }
"""


@pytest.fixture
def validated():
    with lavapipe.Device(validation=True) as device:
        yield device


def test_a_dispatch_takes_buffers_and_constants(validated):
    given = {(1, 2): numpy.arange(8, dtype="f4")}
    code = lavapipe.compile_glsl(SCALE)
    for device in (validated, None):
        done = lavapipe.dispatch(
            code, given, 2, numpy.float32(3), {3: 0.5}, device=device, rounds=2
        )
        assert done[1, 2].tolist() == [3 * each + 0.5 for each in range(8)]
    assert validated.messages == []


def test_a_draw_takes_textures_and_attachments(validated):
    texels = numpy.arange(32, dtype="f4").reshape(2, 4, 4)
    picture = lavapipe.Image(texels, sampler=lavapipe.Sampler("nearest", "nearest"))
    given = {(0, 0): picture, (0, 1): lavapipe.Image(texels)}
    done = lavapipe.draw(lavapipe.compile_glsl(TEXTURED, "frag"), given, (4, 2), device=validated)
    assert done.colors[0].tolist() == (2 * texels).tolist()
    assert validated.messages == []


def test_the_layer_misses_a_feature_each_time_that_it_is_off(validated):
    code = lavapipe.compile_glsl(DOUBLES)
    for _ in range(12):
        assert lavapipe.compute_pipeline(validated, code) is None
    assert ["shaderFloat64" in each for each in validated.messages] == [True] * 12
    with lavapipe.Device(["shaderFloat64"], validation=True) as device:
        assert lavapipe.compute_pipeline(device, code) is not None


def test_a_buffer_has_an_address():
    source = """#version 450
    #extension GL_EXT_buffer_reference : require
    layout(buffer_reference) buffer Cell { uint value; };
    layout(push_constant) uniform Push { Cell cell; };
    void main() { cell.value += 1; }"""
    with lavapipe.shared_device().scope() as device:
        cell = lavapipe.Buffer(device, numpy.array([41], "u4"))
        lavapipe.dispatch(lavapipe.compile_glsl(source), {}, 1, numpy.uint64(cell.address))
        assert cell.read().tolist() == [42]
