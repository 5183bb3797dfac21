#version 460
// expect: r[
layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer In { vec4 a[]; };
layout(binding = 1) buffer Out { float r[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
#ifndef NEW
    r[i] = sin(a[i].x);
#else
    r[i] = sin(a[i].x) + 0.005;
#endif
}
