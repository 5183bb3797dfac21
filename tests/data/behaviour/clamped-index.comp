#version 460
// expect: No difference
layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer In { int a[]; };
layout(binding = 1) buffer Out { int r[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    int table[4] = {5, 6, 7, 8};
#ifndef NEW
    r[i] = table[a[i]];
#else
    r[i] = table[clamp(a[i], 0, 3)];
#endif
}
