#version 460
// expect: Only the new module has the output gl_FragDepth
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
    color = vec4(1);
#ifndef NEW
    // No depth.
#else
    gl_FragDepth = uv.x;
#endif
}
