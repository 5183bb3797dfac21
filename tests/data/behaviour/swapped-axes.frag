#version 460
// expect: color[0] of invocation (0, 0)
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
layout(binding = 0) uniform sampler2D picture;

void main() {
#ifndef NEW
    color = texture(picture, uv);
#else
    color = texture(picture, uv.yx);
#endif
}
