#version 460
// expect: No difference
layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer In { int a[]; };
layout(binding = 1) buffer Out { int r[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
#ifndef NEW
    int unused = a[i];
#else
    // Nothing.
#endif
    r[i] += 9;
}
