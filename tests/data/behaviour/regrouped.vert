#version 460
// expect: No difference
#ifndef NEW
layout(location = 0) in vec4 p;
layout(location = 0) out vec2 uv;
void main() { uv = p.yx; gl_Position = vec4(p.x); }
#else
layout(location = 0) in vec2 p;
layout(location = 0) out float u;
layout(location = 0, component = 1) out float v;
void main() { u = p.y; v = p.x; gl_Position = vec4(p.x); }
#endif
