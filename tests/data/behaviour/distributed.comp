#version 460
// expect: No difference
layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer In { vec4 a[]; };
layout(binding = 1) buffer Out { float r[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
#ifndef NEW
    r[i] = (a[i].x - a[i].y) * a[i].z;
#else
    r[i] = a[i].x * a[i].z - a[i].y * a[i].z;
#endif
}
