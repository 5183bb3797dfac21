#version 460
// expect: Only the old module discards pixel
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
    color = vec4(1);
#ifndef NEW
    if (uv.x > 0.5) discard;
#else
    if (uv.x > 0.75) discard;
#endif
}
