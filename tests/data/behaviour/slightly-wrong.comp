#version 460
// expect: r[0] is
layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer In { vec4 a[]; };
layout(binding = 1) buffer Out { float r[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
#ifndef NEW
    r[i] = a[i].x * 3.14159;
#else
    r[i] = a[i].x * 3.1417;
#endif
}
