#version 450
layout(constant_id = 0) const bool USE_DETAIL = false;
layout(binding = 0) uniform sampler2D base;
layout(binding = 1) uniform sampler2D detail;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
    color = texture(base, uv);
    if (USE_DETAIL) color *= texture(detail, uv);
}
