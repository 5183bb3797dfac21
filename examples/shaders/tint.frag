#version 450
layout(set = 0, binding = 0) uniform sampler2D picture;
layout(set = 0, binding = 1) uniform Tint { vec4 color; } tint;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 result;

void main() {
    result = sqrt(texture(picture, uv)) * tint.color;
}
