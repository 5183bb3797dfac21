#version 460
// expect: gl_FrontFacing = False
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
#ifndef NEW
    color = vec4(gl_FrontFacing);
#else
    color = vec4(1);
#endif
}
