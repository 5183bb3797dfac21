#version 460
// expect: No difference
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
#ifndef NEW
    color.rgb = uv.xyx;
#else
    color = uv.xyxy;
#endif
}
