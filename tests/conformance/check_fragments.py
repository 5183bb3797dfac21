"""Whole fragment shaders give lavapipe's pixels."""

import numpy
import pytest

import spvtables as spv
from examples import draw_floor
from tests.conformance import lavapipe
from tests.conformance.image_cases import for_lavapipe, texture
from tests.conformance.lavapipe.floor import floor_resources

HEAD = """#version 450
#extension GL_EXT_demote_to_helper_invocation : require
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
layout(binding = 0) uniform sampler2D picture;
"""
SHADERS = {
    "a blur with a loop that differs between pixels": """void main() {
        vec4 sum = vec4(0);
        int reach = int(gl_FragCoord.x) / 16 + 1;
        for (int i = -reach; i <= reach; i++)
            sum += textureLod(picture, uv + vec2(i, -i) / textureSize(picture, 0), 0) * exp(-abs(i));
        color = sum / sum.a;
    }""",
    "a cut-out that is demoted, and still helps with derivatives": """void main() {
        if (textureLod(picture, uv, 0).a < 0.4) demote;
        float height = texture(picture, uv * 0.3).r;
        color = vec4(normalize(vec3(dFdxFine(height), dFdyFine(height), 0.1)), fwidthFine(uv.x));
    }""",
    "a marched sphere that discards, and writes its depth": """
    float distanceTo(vec3 p) { return length(p - vec3(0, 0, 3)) - 1; }
    void main() {
        vec3 ray = normalize(vec3(uv - 0.5, 1));
        if (length(cross(ray, vec3(0, 0, 3))) > 0.9) discard;
        float far = 0;
        for (int i = 0; i < 64 && distanceTo(ray * far) > 1e-6; i++) far += distanceTo(ray * far);
        vec3 normal = normalize(ray * far - vec3(0, 0, 3));
        color = textureLod(picture, reflect(ray, normal).xy, 0) * max(-normal.z, 0);
        gl_FragDepth = far / 4;
    }""",
    "edges, through a function that takes the texture": """
    float grey(sampler2D image, ivec2 at) {
        return dot(texelFetch(image, clamp(at, ivec2(0), textureSize(image, 0) - 1), 0).rgb, vec3(0.3));
    }
    void main() {
        mat3 around;
        for (int x = 0; x < 3; x++) for (int y = 0; y < 3; y++)
            around[x][y] = grey(picture, ivec2(gl_FragCoord.xy / 3) + ivec2(x, y) - 1);
        vec2 slope = vec2(dot(around[2] - around[0], vec3(1, 2, 1)), dot(vec3(-1, 0, 1) * around, vec3(1, 2, 1)));
        color = vec4(slope, smoothstep(0.2, 1.0, length(slope)), uv.x);
    }""",
}
# Odd, so that helpers complete the quads at two edges.
SIZE = 61, 45


@pytest.mark.parametrize("name", SHADERS)
@pytest.mark.parametrize("flags", [(), ("-Os",)], ids=["plain", "optimised"])
def test_a_shader_draws_what_lavapipe_draws(name, flags):
    code = lavapipe.compile_glsl(HEAD + SHADERS[name], "frag", *flags)
    picture = texture(numpy.random.default_rng(1), "2D", address="mirrored_repeat")
    ours = spv.run(code, {(0, 0): picture}, inputs={0: draw_floor.grid(*SIZE)})
    theirs = lavapipe.draw(code, {(0, 0): for_lavapipe(picture)}, SIZE)
    kept = ~numpy.isnan(theirs.colors[0][..., 0])
    assert (ours.discarded != kept).all() and kept.mean() > 0.2
    assert abs(ours.outputs[0] - theirs.colors[0])[kept].max() < 1e-3
    if "depth" in name:
        assert abs(ours.outputs["FragDepth"] - theirs.depth)[kept].max() < 1e-5


def test_the_floor_of_the_manual():
    size, code = (320, 180), draw_floor.SHADER.read_bytes()
    for_us, for_them = floor_resources()
    ours = spv.run(code, for_us, inputs={0: draw_floor.grid(*size)}).outputs[0]
    differences = abs(ours - lavapipe.draw(code, for_them, size).colors[0])
    # lavapipe blends with weights of 8 bits, and a highlight magnifies an error in a normal.
    assert differences.mean() < 0.001 and differences.max() < 0.03
