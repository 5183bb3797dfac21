#version 460
// expect: The cause may be
layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer In { int a[]; };
layout(binding = 1) buffer Out { int r[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
#ifndef NEW
    r[0] = a[i] + 1;
#else
    r[0] = a[i] + 2;
#endif
}
