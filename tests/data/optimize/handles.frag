#version 450
// Each image is used in several blocks, or is loaded before a call that branches.
layout(binding = 0) uniform sampler2D combined;
layout(binding = 1) uniform texture2D separate;
layout(binding = 2) uniform sampler nearest;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

vec2 folded(vec2 at) {
    while (at.x > 1.0 && at.x < 8.0) at.x -= 1.0;
    return at;
}

vec2 mirrored(vec2 at) {
    if (at.y > 0.5) return 1.0 / at;
    return at;
}

void main() {
    color = textureLod(combined, folded(uv), 0.0);
    color += textureLod(sampler2D(separate, nearest), mirrored(uv), 0.0);
    color += texelFetch(combined, ivec2(1), 0);
    if (color.x > 0.5) {
        color += texelFetch(combined, ivec2(0), 0);
        color += textureLod(sampler2D(separate, nearest), uv, 0.0);
    }
}
