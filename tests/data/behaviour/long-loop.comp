#version 460
// expect: No difference
layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer In { int a[]; };
layout(binding = 1) buffer Out { int r[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    int sum = 0;
#ifndef NEW
    for (int k = 0; k < 1500; k++) sum++;
#else
    sum = 1500;
#endif
    r[i] = sum;
}
