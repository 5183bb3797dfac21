#version 460
// expect: error[data-race]
layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer In { int a[]; };
layout(binding = 1) buffer Out { int r[]; };
shared int tile[16];

void main() {
    uint i = gl_GlobalInvocationID.x;
    tile[i % 16] = a[i];
#ifndef NEW
    barrier();
#else
    // None.
#endif
    r[i] = tile[(i + 1) % 16];
}
