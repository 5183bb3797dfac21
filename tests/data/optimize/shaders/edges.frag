#version 450
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0) uniform texture2D pictures[2];
layout(binding = 1) uniform sampler smooth_sampler;
layout(location = 0) in vec2 uv;
layout(location = 1) flat in int which;
layout(location = 0) out vec4 color;

vec2 folded(vec2 at) {
    if (at.x > 0.5) return vec2(1.0 - at.x, at.y / at.x);
    return at;
}

void drop_if_clear(float alpha) {
    if (alpha < 0.1) discard;
}

void main() {
    const float weights[3] = float[](0.25, 0.5, 0.25);
    nonuniformEXT int index = which & 1;
    vec4 sum = vec4(0.0);
    for (int i = 0; i < 3; i++)
        sum += weights[i] * texture(sampler2D(pictures[index], smooth_sampler), folded(uv + float(i - 1) / 64.0));
    float before = dFdx(sum.r);
    drop_if_clear(sum.a);
    precise float edge = before * before + sum.g;
    color = vec4(sum.rgb, edge);
}
